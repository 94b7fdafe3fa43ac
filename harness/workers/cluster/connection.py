"""The coordinator's connection to the worker process on one Dask worker."""

import asyncio
import contextlib
import os
import pickle
import re
import secrets
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from harness.bots.process import CLOSING_TIME
from harness.common.errors import UserError
from harness.workers.cluster import agent
from harness.workers.protocol import ArchiveChunk, Finish, Play, Unpack, WorkerConnection
from harness.workers.slices import Emit, Slice, SliceResult, StartResults, WorkerLost

# Seconds without an answer after which a worker is given up, though the scheduler may still list it.
_ANSWER_TIMEOUT = 30.0
_CHUNK = 2 << 20
# The scheduler passes on, as text alone, what a worker raised on looking for the agent.
_NOT_INSTALLED = re.compile(r"(ModuleNotFound|Import|Attribute)Error\b")


class UnusableWorker(Exception):
    """A worker that cannot play in this run. The message says why, and calls the worker "it"."""


@dataclass(frozen=True, slots=True)
class _Call:
    """A call that is made as it is unpickled. The scheduler sees only bytes, and so needs no bridge-harness."""

    function: Callable[..., None]
    arguments: tuple[object, ...]

    def __reduce__(self) -> tuple[Callable[..., None], tuple[object, ...]]:
        return self.function, self.arguments


class DaskConnection(WorkerConnection):
    """Carries requests and answers through Dask's scheduler, to the agent on the worker at `address`."""

    def __init__(self, client: Any, address: str, on_loss: Callable[["DaskConnection"], None]) -> None:
        super().__init__(f"the worker {address}")
        self.address = address
        self._client, self._on_loss = client, on_loss
        self._token = secrets.token_hex(8)
        # By job.
        self._dask_tasks: dict[int, Any] = {}
        self._background_tasks: set[asyncio.Task[None]] = set()

    async def open(self, identity: str, archive: IO[bytes], request: Unpack) -> StartResults:
        """Sends the bots, builds them and starts each once. Raises `UnusableWorker` or `WorkerLost`."""
        if refusal := await self._run(agent.open_worker, identity):
            raise UnusableWorker(f"{refusal}. Install the same on both")
        self._in_background(self._listen)
        offset = 0
        while data := os.pread(archive.fileno(), _CHUNK, offset):
            await self._run(agent.send, 0, pickle.dumps(ArchiveChunk(data)))
            offset += len(data)
        start_results = await self.ask(request)
        assert isinstance(start_results, StartResults)
        return start_results

    def post(self, number: int, message: object) -> None:
        if not isinstance(message, Play):
            return self._in_background(self._run, agent.send, number, pickle.dumps(message))
        # As a task, which waits its turn among other people's. Cancelling one that has begun does nothing.
        call = pickle.dumps(_Call(agent.play_slice, (self._token, number, pickle.dumps(message))))
        with self._errors_as_loss():
            key = f"bridge-slice-{self._token}-{number}"
            self._dask_tasks[message.job] = self._client.submit(pickle.loads, call, key=key, workers=[self.address])

    async def play(self, job: int, slice_: Slice, emit: Emit) -> SliceResult:
        try:
            return await super().play(job, slice_, emit)
        finally:
            if task := self._dask_tasks.pop(job, None):
                task.release()

    def error_for(self, request: object, error: Exception) -> Exception:
        if not isinstance(error, UserError):
            return error
        return (
            self.lose(f"could not continue ({str(error).rstrip('.')})")
            if isinstance(request, Play)
            else UnusableWorker(str(error))
        )

    def lose(self, how: str = "was lost") -> WorkerLost:
        is_news, loss = self.loss is None, super().lose(how)
        if is_news:
            self._on_loss(self)
        return loss

    async def close(self, at_once: bool) -> None:
        """Stops the worker process. A worker that does not get this message cleans up when its lease runs out."""
        try:
            with contextlib.suppress(Exception):
                if not at_once and self.outputs:
                    await asyncio.wait_for(self.ask(Finish()), CLOSING_TIME + 10)
            with contextlib.suppress(Exception):
                async with asyncio.timeout(1.2 if at_once or self.loss else 10):
                    await self._client.run(agent.close_worker, self._token, workers=[self.address])
        finally:
            for task in self._background_tasks:
                task.cancel()

    async def _listen(self) -> None:
        while (inbox := await self._run(agent.collect)) is not None:
            for number, data in inbox:
                self.on_message(number, data)
            if any(task.status in ("error", "cancelled") for task in self._dask_tasks.values()):
                break
        self.lose()

    async def _run(self, function: Callable[..., Any], *arguments: object) -> Any:
        if self.loss is None:
            with self._errors_as_loss():
                async with asyncio.timeout(_ANSWER_TIMEOUT):
                    answers = await self._client.run(function, self._token, *arguments, workers=[self.address])
                if self.loss is None:
                    return answers[self.address]
        raise self.lose()

    @contextlib.contextmanager
    def _errors_as_loss(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            raise self.lose("stopped answering") from None
        except Exception as error:  # Dask has many ways to say that a connection has broken.
            if not self._background_tasks and _NOT_INSTALLED.match(str(error)):
                raise UnusableWorker(
                    f"it lacks bridge-harness, or has another version: {error}. Install the same"
                ) from None
            raise self.lose() from None

    def _in_background(self, work: Callable[..., Awaitable[object]], *arguments: object) -> None:
        async def run() -> None:
            try:
                await work(*arguments)
            except (WorkerLost, UnusableWorker):
                self.lose()

        self._background_tasks.add(task := asyncio.create_task(run()))
        task.add_done_callback(self._background_tasks.discard)


@dataclass(frozen=True, slots=True)
class Job:
    """One of a Dask worker's jobs, which is a `Worker` to the coordinator."""

    connection: DaskConnection
    number: int

    async def play(self, slice_: Slice, emit: Emit) -> SliceResult:
        return await self.connection.play(self.number, slice_, emit)
