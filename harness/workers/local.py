"""This machine's workers: one in this process, and the others in processes of their own."""

import asyncio
import contextlib
import gc
import pickle
from collections.abc import AsyncIterator, Iterator, Sequence

from harness.bots.launcher import Launcher, OutOfResources
from harness.bots.process import CLOSING_TIME
from harness.workers.pipe import WorkerProcess
from harness.workers.protocol import Finish, WorkerConnection
from harness.workers.slices import Emit, Slice, SliceResult, StartCheck, StartResults, Worker, WorkerLost
from harness.workers.worker import LocalWorker

_THRESHOLDS = (50_000, 20, 20)


class _SubprocessConnection(WorkerConnection):
    """The coordinator's connection to a worker process on this machine."""

    def __init__(self) -> None:
        super().__init__("a worker process")
        self.child = WorkerProcess(self.on_message)
        self.child.ended.add_done_callback(lambda _: self.lose("ended"))

    def post(self, number: int, message: object) -> None:
        self.child.send(number, pickle.dumps(message, pickle.HIGHEST_PROTOCOL))


class _SubprocessWorker:
    """A worker in its own process, which starts with its first slice and again after it has been lost."""

    def __init__(self) -> None:
        self._process: _SubprocessConnection | None = None

    async def play(self, slice_: Slice, emit: Emit) -> SliceResult:
        if self._process is None or self._process.loss:
            await self.close(at_once=True)
            process = _SubprocessConnection()
            try:
                await process.child.start()
            except OSError as error:
                raise OutOfResources(f"Cannot start a worker: {error.strerror}. Try fewer --jobs.") from None
            self._process = process
        return await self._process.play(0, slice_, emit)

    async def close(self, at_once: bool) -> None:
        if process := self._process:
            self._process = None
            try:
                with contextlib.suppress(WorkerLost, TimeoutError):
                    if not at_once:
                        await asyncio.wait_for(process.ask(Finish()), CLOSING_TIME + 10)
            finally:
                await process.child.stop(1)


class LocalWorkerGroup:
    """The `WorkerGroup` of this machine."""

    is_one_machine = True

    def __init__(self, launcher: Launcher) -> None:
        self._own = LocalWorker(launcher)
        self._others: list[_SubprocessWorker] = []
        self._fitting = 1

    async def check_starts(self, request: StartCheck) -> StartResults:
        start_results = await self._own.check_starts(request)
        self._fitting = start_results.jobs
        return start_results

    def workers(self, jobs: int | None) -> Sequence[Worker]:
        self._others = [_SubprocessWorker() for _ in range((jobs or self._fitting) - 1)]
        return [self._own, *self._others]

    async def close(self, at_once: bool) -> None:
        await asyncio.gather(self._own.close(at_once), *(worker.close(at_once) for worker in self._others))


@contextlib.contextmanager
def _rare_collections() -> Iterator[None]:
    """Collects garbage less often. With thousands of open tables the usual thresholds waste much time."""
    usual = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(*_THRESHOLDS)
    try:
        yield
    finally:
        if usual != _THRESHOLDS:  # Or it is for another run to put them back.
            gc.set_threshold(*usual)
            gc.unfreeze()


@contextlib.asynccontextmanager
async def open_local_workers() -> AsyncIterator[LocalWorkerGroup]:
    async with Launcher() as launcher:
        worker_group, at_once = LocalWorkerGroup(launcher), True
        try:
            with _rare_collections():
                yield worker_group
            at_once = False
        finally:
            await worker_group.close(at_once)
