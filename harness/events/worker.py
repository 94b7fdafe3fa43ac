"""A worker process, and the coordinator's handle on it. They exchange pickles over a private socket pair."""

import asyncio
import contextlib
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
    """The process starts with its first slice, and again after it has been lost or stopped."""

    def __init__(self) -> None:
        self._running: tuple[subprocess.Popen[bytes], Pipe] | None = None

    async def play(self, piece: Slice, emit: Emit) -> Played:
        try:
            _, pipe = self._running or await self._start()
            _send(pipe, piece)
            while isinstance(message := await _receive(pipe), list):
                emit(message)
            if isinstance(message, Played):
                return message
            raise message or WorkerLost("a worker process ended")
        except BaseException:
            await self.close(at_once=True)
            raise

    async def close(self, at_once: bool) -> None:
        if self._running is None:
            return
        (process, pipe), self._running = self._running, None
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

    async def play(piece: Slice) -> None:
        try:
            _send(pipe, await host.play(piece, lambda deals: _send(pipe, deals)))
        except UserError as error:
            _send(pipe, UserError(str(error)))
        except Exception:
            _send(pipe, RuntimeError(f"A worker failed:\n{traceback.format_exc()}"))

    async with Launcher() as launcher:
        host = Host(launcher)
        playing: asyncio.Task[None] | None = None
        while isinstance(message := await _receive(pipe), Slice):
            playing = asyncio.create_task(play(message))
        if playing is not None:
            playing.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await playing
        await host.close(at_once=message is None)


if __name__ == "__main__":
    tune_collector()
    asyncio.run(_serve())
