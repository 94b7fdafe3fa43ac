"""Starts a worker process, and carries numbered messages to it and from it over a private socket pair."""

import asyncio
import socket
import struct
import subprocess
import sys
from collections.abc import Callable
from typing import cast

# A message's length, and the number of the request that it is or that it answers.
_HEADER = struct.Struct(">QQ")


class Pipe(asyncio.Protocol):
    """One end of the socket pair.

    A message is delivered as it arrives, without a turn of the event loop, whose turns are long in a large slice.
    """

    _transport: asyncio.Transport

    def __init__(self, on_message: Callable[[int, bytes], None]) -> None:
        self._on_message = on_message
        self._unread = bytearray()
        self.ended = asyncio.get_running_loop().create_future()

    async def open(self, end: socket.socket) -> None:
        await asyncio.get_running_loop().create_connection(lambda: self, sock=end)

    def send(self, number: int, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(_HEADER.pack(len(data), number) + data)

    def close(self) -> None:
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        unread = self._unread
        unread += data
        while len(unread) >= _HEADER.size:
            size, number = _HEADER.unpack_from(unread)
            if len(unread) < (end := _HEADER.size + size):
                break
            message = bytes(unread[_HEADER.size : end])
            del unread[:end]
            self._on_message(number, message)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.ended.done():
            self.ended.set_result(None)


class WorkerProcess(Pipe):
    """A worker process. It stops its bots and ends when its pipe closes, as that does if this process dies."""

    async def start(self, *arguments: str) -> None:
        """Raises OSError."""
        ours, theirs = socket.socketpair()
        with theirs:
            # A new interpreter, because grpcio does not survive a fork.
            command = [sys.executable, "-P", "-m", "harness.workers", *arguments]
            self._process = subprocess.Popen(
                command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL, start_new_session=True
            )
        await self.open(ours)

    async def stop(self, seconds: float) -> None:
        self.close()
        try:
            for _ in range(int(100 * seconds)):
                if self._process.poll() is not None:
                    break
                await asyncio.sleep(0.01)
        finally:
            # Its reaper then stops its bots.
            self._process.kill()
            self._process.wait()
