"""A worker process, and the coordinator's handle on it. They exchange pickles over a private socket pair."""

import asyncio
import gc
import pickle
import socket
import subprocess
import sys
import traceback
from typing import Any

from harness.errors import UserError
from harness.events.host import Host
from harness.events.slices import Emit, Played, Slice, WorkerLost
from harness.seats.launcher import Launcher, RefereeShortage

Pipe = tuple[asyncio.StreamReader, asyncio.StreamWriter]


def tune_collector() -> None:
    """Thousands of open tables make the default thresholds collect far too often."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)


def _send(pipe: Pipe, message: object) -> None:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    if not pipe[1].is_closing():
        pipe[1].write(len(data).to_bytes(8) + data)


async def _receive(pipe: Pipe) -> Any:
    """The next message, or None once the other side has gone."""
    try:
        return pickle.loads(await pipe[0].readexactly(int.from_bytes(await pipe[0].readexactly(8))))
    except (asyncio.IncompleteReadError, ConnectionError):
        return None


class WorkerProcess:
    """The process starts with its first slice, and again after it has been lost."""

    def __init__(self) -> None:
        self._running: tuple[subprocess.Popen[bytes], Pipe] | None = None
        # A read in progress outlasts a cancelled slice, or the next read would begin in mid-message.
        self._reading: asyncio.Task[Any] | None = None
        self._slices = 0

    async def play(self, piece: Slice, emit: Emit) -> Played:
        _, pipe = self._running or await self._start()
        self._slices += 1
        _send(pipe, (self._slices, piece))
        try:
            while (received := await self._next(pipe)) is not None:
                number, message = received
                if number != self._slices:
                    continue
                if isinstance(message, Played):
                    return message
                if isinstance(message, Exception):
                    raise message
                emit(message)
        except asyncio.CancelledError:
            _send(pipe, "stop")
            raise
        await self.close(at_once=True)
        raise WorkerLost("a worker process ended")

    async def _next(self, pipe: Pipe) -> Any:
        self._reading = self._reading or asyncio.create_task(_receive(pipe))
        received = await asyncio.shield(self._reading)
        self._reading = None
        return received

    async def close(self, at_once: bool) -> None:
        if self._running is None:
            return
        (process, pipe), self._running = self._running, None
        if self._reading is not None:
            self._reading.cancel()
            self._reading = None
        try:
            if at_once:
                pipe[1].close()
            else:
                _send(pipe, "close")
            for _ in range(100 if at_once else 500):
                if process.poll() is not None:
                    break
                await asyncio.sleep(0.01)
        finally:
            # Its warden then stops its bots.
            process.kill()
            process.wait()
            pipe[1].close()

    async def _start(self) -> tuple[subprocess.Popen[bytes], Pipe]:
        try:
            ours, theirs = socket.socketpair()
            with theirs:
                # A new interpreter, because grpcio does not survive a fork.
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "harness.events.worker"],
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    start_new_session=True,
                )
        except OSError as error:
            raise RefereeShortage(f"Cannot start a worker: {error.strerror}. Try fewer --jobs.") from None
        self._running = process, await asyncio.open_connection(sock=ours, limit=1 << 22)
        return self._running


async def _serve() -> None:
    pipe = await asyncio.open_connection(sock=socket.socket(fileno=0))

    async def play(number: int, piece: Slice) -> None:
        answer: object
        try:
            answer = await host.play(piece, lambda deals: _send(pipe, (number, deals)))
        except UserError as error:
            answer = UserError(str(error))
        except Exception:
            answer = RuntimeError(f"A worker failed:\n{traceback.format_exc()}")
        _send(pipe, (number, answer))

    async with Launcher() as launcher:
        host = Host(launcher)
        playing: asyncio.Task[None] | None = None
        while True:
            message = await _receive(pipe)
            if playing is not None:
                playing.cancel()
                await asyncio.wait([playing])
            if message is None or message == "close":
                return await host.close(at_once=message is None)
            playing = None if message == "stop" else asyncio.create_task(play(*message))


if __name__ == "__main__":
    tune_collector()
    asyncio.run(_serve())
