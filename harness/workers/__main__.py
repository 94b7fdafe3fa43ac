"""A worker process: it answers the coordinator on its standard input. Given a folder, it keeps bots' files there."""

import asyncio
import os
import pickle
import signal
import socket
import sys
import tempfile
import traceback
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path

from harness.bots.archives import unpack
from harness.bots.confinement.builds import BUILDS_VARIABLE
from harness.bots.entrant import Entrant, with_parts
from harness.bots.reaper import remove_folder
from harness.common.errors import UserError
from harness.solver import require_solver
from harness.workers.local import LocalWorkerGroup, open_local_workers
from harness.workers.outputs import OutputFolder
from harness.workers.pipe import Pipe
from harness.workers.protocol import ArchiveChunk, Finish, LogLines, Play, Stop, Unpack
from harness.workers.slices import SliceResult, StartResults, WorkerLost


class Server:
    """Answers the coordinator's requests with this process's workers."""

    def __init__(self, worker_group: LocalWorkerGroup, folder: Path | None) -> None:
        self.pipe = Pipe(lambda number, data: self._handle(number, pickle.loads(data)))
        self._worker_group, self._folder = worker_group, folder
        self._archive = tempfile.TemporaryFile(dir=folder) if folder else None  # noqa: SIM115
        self._output_folder = OutputFolder(folder / "output") if folder else None
        self._entrants: dict[str, Entrant] = {}
        self._jobs = worker_group.workers(1)
        self._tasks: set[asyncio.Task[None]] = set()
        # By job: the number of the latest slice that it has heard of, and the slice that it last began.
        self._latest: dict[int, int] = {}
        self._playing: dict[int, asyncio.Task[None]] = {}

    async def serve(self) -> None:
        while not (await asyncio.wait([self.pipe.ended], timeout=1))[0]:
            self._forward_output()
        for task in self._tasks:
            _cancel(task)
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._worker_group.close(at_once=True)

    def _handle(self, number: int, message: object) -> None:
        match message:
            case ArchiveChunk(data) if self._archive:
                self._archive.write(data)
            case Unpack():
                self._answer(number, lambda: self._unpack(message))
            case Play(job) if number > self._latest.get(job, 0):
                before = self._stop(job, number)
                self._playing[job] = self._answer(number, lambda: self._play(number, message, before))
            case Play():
                self._send(None, number)
            case Stop(job, stopped) if stopped >= self._latest.get(job, 0):
                self._stop(job, stopped)
            case Finish():
                self._answer(number, self._finish)

    def _stop(self, job: int, number: int) -> asyncio.Task[None] | None:
        self._latest[job] = number
        if task := self._playing.get(job):
            _cancel(task)
        return task

    def _answer(self, number: int, work: Callable[[], Awaitable[object]]) -> asyncio.Task[None]:
        answer: object = None

        async def find() -> None:
            nonlocal answer
            try:
                answer = await work()
            except WorkerLost as loss:
                answer = loss
            except (UserError, OSError) as error:
                answer = UserError(str(error))
            except Exception:
                answer = RuntimeError(f"A worker failed:\n{traceback.format_exc()}")

        def send(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            self._forward_output(tidy=True)
            self._send(answer, number)

        self._tasks.add(task := asyncio.create_task(find()))
        task.add_done_callback(send)
        return task

    async def _unpack(self, request: Unpack) -> StartResults:
        assert self._archive and self._folder
        if request.start_check.settings.bidding_only:
            require_solver()
        if request.start_check.settings.sandbox:
            # Confined builds' caches go by the bot's folder, so no later run could use them.
            os.environ[BUILDS_VARIABLE] = str(self._folder.resolve() / "cache")
        with self._archive:
            self._entrants = with_parts(
                request.start_check.entrants, unpack(self._archive, request.packed_bots, self._folder / "bots")
            )
        start_results = await self._worker_group.check_starts(replace(request.start_check, entrants=self._entrants))
        self._entrants = start_results.with_versions(self._entrants)
        self._jobs = self._worker_group.workers(min(request.most_jobs, start_results.jobs))
        return replace(start_results, jobs=len(self._jobs))

    async def _play(self, number: int, request: Play, before: asyncio.Task[None] | None) -> SliceResult:
        if before is not None:
            await asyncio.wait([before])
        match = request.slice_.match
        if self._output_folder:
            match = replace(match, entrants={name: self._entrants[name] for name in match.entrants})
            match = self._output_folder.assign(request.job, match)

        def emit(lines: list[bytes]) -> None:
            # The message about a fault points to the bot's output, which should be there by then.
            if self._output_folder and any(b'"faults":[]' not in line for line in lines):
                self._forward_output()
            self._send(LogLines(number, lines))

        return await self._jobs[request.job].play(replace(request.slice_, match=match), emit)

    async def _finish(self) -> None:
        if stopping := [self._playing[job] for job in self._playing if self._stop(job, self._latest[job])]:
            await asyncio.wait(stopping)
        await self._worker_group.close(at_once=False)

    def _forward_output(self, tidy: bool = False) -> None:
        for printed in self._output_folder.new_output(tidy) if self._output_folder else ():
            self._send(printed)

    def _send(self, message: object, number: int = 0) -> None:
        self.pipe.send(number, pickle.dumps(message, pickle.HIGHEST_PROTOCOL))


def _cancel(task: asyncio.Task[None]) -> None:
    # Once only, or the second time would cut short the stopping of its bots.
    if not task.cancelling():
        task.cancel()


async def _serve(folder: Path | None) -> None:
    async with open_local_workers() as worker_group:
        server = Server(worker_group, folder)
        await server.pipe.open(socket.socket(fileno=0))
        # A batch system ends a worker by signalling all its processes.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, server.pipe.close)
        await server.serve()


if __name__ == "__main__":
    try:
        asyncio.run(_serve(Path(sys.argv[1]) if sys.argv[1:] else None))
    finally:
        for own in sys.argv[1:]:
            remove_folder(own)
