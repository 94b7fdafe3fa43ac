"""This machine as a crew: a worker in this process, and others in processes of their own."""

import asyncio
import contextlib
import gc
import pickle
from collections.abc import AsyncIterator, Iterator, Sequence

from harness.bots.launcher import Launcher, RefereeShortage
from harness.bots.process import CLOSING_TIME
from harness.workers.pipe import Child
from harness.workers.protocol import Finish, Remote
from harness.workers.slices import Emit, Played, Slice, Tried, TryOut, Worker, WorkerLost
from harness.workers.worker import LocalWorker

_THRESHOLDS = (50_000, 20, 20)


class _Process(Remote):
    def __init__(self) -> None:
        super().__init__("a worker process")
        self.child = Child(self.hear)
        self.child.ended.add_done_callback(lambda _: self.lose("ended"))

    def post(self, number: int, message: object) -> None:
        self.child.send(number, pickle.dumps(message, pickle.HIGHEST_PROTOCOL))


class _OtherWorker:
    """Its process starts with its first slice, and again after it has been lost."""

    def __init__(self) -> None:
        self._process: _Process | None = None

    async def play(self, piece: Slice, emit: Emit) -> Played:
        if self._process is None or self._process.loss:
            await self.close(at_once=True)
            process = _Process()
            try:
                await process.child.start()
            except OSError as error:
                raise RefereeShortage(f"Cannot start a worker: {error.strerror}. Try fewer --jobs.") from None
            self._process = process
        return await self._process.play(0, piece, emit)

    async def close(self, at_once: bool) -> None:
        if process := self._process:
            self._process = None
            try:
                with contextlib.suppress(WorkerLost, TimeoutError):
                    if not at_once:
                        await asyncio.wait_for(process.ask(Finish()), CLOSING_TIME + 10)
            finally:
                await process.child.stop(1)


class Machine:
    is_one_machine = True

    def __init__(self, launcher: Launcher) -> None:
        self._own = LocalWorker(launcher)
        self._others: list[_OtherWorker] = []
        self._fitting = 1

    async def try_out(self, request: TryOut) -> Tried:
        tried = await self._own.try_out(request)
        self._fitting = tried.jobs
        return tried

    def workers(self, jobs: int | None) -> Sequence[Worker]:
        self._others = [_OtherWorker() for _ in range((jobs or self._fitting) - 1)]
        return [self._own, *self._others]

    async def close(self, at_once: bool) -> None:
        await asyncio.gather(self._own.close(at_once), *(worker.close(at_once) for worker in self._others))


@contextlib.contextmanager
def _rare_collections() -> Iterator[None]:
    """Thousands of open tables make the usual thresholds collect far too often."""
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
async def this_machine() -> AsyncIterator[Machine]:
    async with Launcher() as launcher:
        crew, at_once = Machine(launcher), True
        try:
            with _rare_collections():
                yield crew
            at_once = False
        finally:
            await crew.close(at_once)
