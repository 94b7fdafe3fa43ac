"""What the coordinator and a worker process tell each other, whoever carries it. An answer has its request's number."""

import asyncio
import itertools
import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from harness.bots.archives import PackedBot
from harness.workers.outputs import Printed, deliver
from harness.workers.slices import Emit, Played, Slice, TryOut, WorkerLost


@dataclass(frozen=True, slots=True)
class Chunk:
    """The next part of the archive of the bots' files. It has no answer."""

    data: bytes


@dataclass(frozen=True, slots=True)
class Unpack:
    """For a worker that lacks the bots' files. Answered by `Tried`, or by a `UserError` if it is of no use at all."""

    packed_bots: Mapping[str, PackedBot]
    try_out: TryOut
    most_jobs: int = 1


@dataclass(frozen=True, slots=True)
class Play:
    """Answered by `Played`, or by None if it is stopped."""

    job: int
    piece: Slice


@dataclass(frozen=True, slots=True)
class Stop:
    """Stops the slice of that number, which may even be still on its way."""

    job: int
    number: int


@dataclass(frozen=True, slots=True)
class Finish:
    """Lets the bots exit by themselves. Answered by None, after the last of their output."""


@dataclass(frozen=True, slots=True)
class Deals:
    """From the worker, while it plays the slice of that number."""

    number: int
    lines: list[bytes]


class Remote:
    """The coordinator's end. A carrier gives it `post`, and calls `hear`.

    Once lost it stays lost, so that nothing more is taken from a worker whose slices have gone to others.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.loss: WorkerLost | None = None
        self.outputs: Path | None = None
        self._numbers = itertools.count(1)
        self._mail: dict[int, asyncio.Queue[object]] = {}

    def post(self, number: int, message: object) -> None:
        raise NotImplementedError

    def hear(self, number: int, data: bytes) -> None:
        message = pickle.loads(data)
        if isinstance(message, Printed):
            assert self.outputs is not None
            deliver(message, self.outputs)
        elif mail := self._mail.get(message.number if isinstance(message, Deals) else number):
            mail.put_nowait(message)

    def lose(self, how: str = "was lost") -> WorkerLost:
        if self.loss is None:
            self.loss = WorkerLost(f"{self.name} {how}")
            for mail in self._mail.values():
                mail.put_nowait(self.loss)
        return self.loss

    def blame(self, request: object, error: Exception) -> Exception:
        """What to raise for an error that the worker has answered with."""
        return error

    async def play(self, job: int, piece: Slice, emit: Emit) -> Played:
        self.outputs = piece.match.outputs
        played = await self.ask(Play(job, piece), emit)
        assert isinstance(played, Played)
        return played

    async def ask(self, request: object, emit: Emit = lambda lines: None) -> object:
        """Raises the answer if it is an error."""
        if self.loss:
            raise self.loss
        number = next(self._numbers)
        mail = self._mail[number] = asyncio.Queue()
        try:
            self.post(number, request)
            while isinstance(answer := await mail.get(), Deals):
                emit(answer.lines)
        except BaseException:
            if isinstance(request, Play):
                self.post(0, Stop(request.job, number))
            raise
        finally:
            del self._mail[number]
        if isinstance(answer, Exception):
            raise self.blame(request, answer)
        return answer
