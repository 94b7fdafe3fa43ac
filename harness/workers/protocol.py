"""The messages between the coordinator and a worker process. An answer has its request's number."""

import asyncio
import itertools
import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from harness.bots.archives import PackedBot
from harness.workers.outputs import BotOutput, deliver
from harness.workers.slices import Emit, Slice, SliceResult, StartCheck, WorkerLost


@dataclass(frozen=True, slots=True)
class ArchiveChunk:
    """The next part of the archive of the bots' files. It has no answer."""

    data: bytes


@dataclass(frozen=True, slots=True)
class Unpack:
    """Asks a cluster's worker to unpack the bots' files and check their starts.

    The answer is `StartResults`, or a `UserError` if the worker is of no use at all.
    """

    packed_bots: Mapping[str, PackedBot]
    start_check: StartCheck
    most_jobs: int = 1


@dataclass(frozen=True, slots=True)
class Play:
    """Asks a job to play a slice. The answer is a `SliceResult`, or None if the slice is stopped."""

    job: int
    slice_: Slice


@dataclass(frozen=True, slots=True)
class Stop:
    """Stops the slice of that number, which may even be still on its way."""

    job: int
    number: int


@dataclass(frozen=True, slots=True)
class Finish:
    """Asks for the bots to exit by themselves. The answer is None, after the last of their output."""


@dataclass(frozen=True, slots=True)
class LogLines:
    """Lines for the log, which a worker sends while it plays the slice of that number."""

    number: int
    lines: list[bytes]


class WorkerConnection:
    """The coordinator's connection to one worker process. A subclass implements `post`, and calls `on_message`.

    Once lost it stays lost, so that nothing more is taken from a worker whose slices have gone to others.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.loss: WorkerLost | None = None
        self.outputs: Path | None = None
        self._numbers = itertools.count(1)
        self._inboxes: dict[int, asyncio.Queue[object]] = {}

    def post(self, number: int, message: object) -> None:
        raise NotImplementedError

    def on_message(self, number: int, data: bytes) -> None:
        message = pickle.loads(data)
        if isinstance(message, BotOutput):
            assert self.outputs is not None
            deliver(message, self.outputs)
        elif inbox := self._inboxes.get(message.number if isinstance(message, LogLines) else number):
            inbox.put_nowait(message)

    def lose(self, how: str = "was lost") -> WorkerLost:
        """Marks the worker as lost, which fails every request that is waiting."""
        if self.loss is None:
            self.loss = WorkerLost(f"{self.name} {how}")
            for inbox in self._inboxes.values():
                inbox.put_nowait(self.loss)
        return self.loss

    def error_for(self, request: object, error: Exception) -> Exception:
        """What to raise for an error that the worker has answered with."""
        return error

    async def play(self, job: int, slice_: Slice, emit: Emit) -> SliceResult:
        self.outputs = slice_.match.outputs
        result = await self.ask(Play(job, slice_), emit)
        assert isinstance(result, SliceResult)
        return result

    async def ask(self, request: object, emit: Emit = lambda lines: None) -> object:
        """Sends a request and returns its answer, or raises the answer if it is an error."""
        if self.loss:
            raise self.loss
        number = next(self._numbers)
        inbox = self._inboxes[number] = asyncio.Queue()
        try:
            self.post(number, request)
            while isinstance(answer := await inbox.get(), LogLines):
                emit(answer.lines)
        except BaseException:
            if isinstance(request, Play):
                self.post(0, Stop(request.job, number))
            raise
        finally:
            del self._inboxes[number]
        if isinstance(answer, Exception):
            raise self.error_for(request, answer)
        return answer
