"""A client's connection, a line at a time. Both ways are copied to the bot's output, for whoever must debug it."""

import contextlib
import re
import select
import socket
import sys
import time
from collections import deque

from harness.common.text import one_line

_LONGEST_LINE = 8192


class ClientLost(Exception):
    """The client has exited, hung up or failed for good. The message completes "The bot ..."."""


class Disconnected(ClientLost):
    """The client has closed its connection."""

    def __init__(self) -> None:
        super().__init__("closed its connection")


def trace(text: str) -> None:
    with contextlib.suppress(OSError):
        sys.stdout.buffer.write(f"{one_line(text)}\n".encode())
        sys.stdout.flush()


class LineSocket:
    """A TCP connection that sends and receives whole lines."""

    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self._lines: deque[bytes] = deque()
        self._rest = b""
        connection.setblocking(True)
        with contextlib.suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def fileno(self) -> int:
        return self._socket.fileno()

    def send(self, line: str) -> None:
        trace(f"> {line}")
        try:
            # Latin-1 gives a client back the very bytes of its own name. All else is ASCII.
            self._socket.sendall(f"{line}\r\n".encode("latin-1", errors="replace"))
        except OSError:
            raise Disconnected from None

    def receive(self, deadline: float | None) -> str | None:
        """The next line, a letter for each byte; None if there is none by that `time.monotonic`."""
        while not self._lines:
            wait = None if deadline is None else max(0.0, deadline - time.monotonic())
            try:
                if not select.select([self._socket], [], [], wait)[0]:
                    return None
                data = self._socket.recv(_LONGEST_LINE)
            except (OSError, ValueError):
                data = b""
            if not data:
                raise Disconnected
            *whole, self._rest = re.split(b"[\r\n]", self._rest + data.replace(b"\0", b""))
            if len(self._rest) > _LONGEST_LINE:
                raise ClientLost(f"sent a line of more than {_LONGEST_LINE:,} bytes")
            self._lines += filter(bytes.strip, whole)
            if wait == 0 and not self._lines:
                return None
        line = self._lines.popleft().decode("latin-1")
        trace(f"< {decoded(line)}")
        return line

    def close(self) -> None:
        # Closing with unread input would reset the connection, and the client could lose its last line.
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)
            self._socket.recv(1 << 16, socket.MSG_DONTWAIT)
        self._socket.close()


def decoded(text: str) -> str:
    """Part of a line, as UTF-8 if it is that, and otherwise as an old Windows program would mean it."""
    data = text.encode("latin-1")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
