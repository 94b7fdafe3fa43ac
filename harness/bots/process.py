"""The referee's handle on one running bot, through the bot's supervisor."""

import asyncio
import contextlib
import json
import os
import signal
import socket
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from harness.bots.forks import SupervisorHandle
from harness.bots.output import Output
from harness.bots.process_tree import descendants, send_signal
from harness.bots.supervisor import KILL, TERMINATE

# Seconds from the closing of a bot's input: to SIGTERM for one that has not noticed, and to SIGKILL for any.
EXIT_TIME, CLOSING_TIME = 1.0, 10.0


class StartFailure(NamedTuple):
    """Why the bot's program never ran. `step` is one of the supervisor's."""

    step: str
    errno: int
    reason: str


class Process:
    """One running bot or build, with its children.

    `ended` resolves to the exit status, once the bot's children are dead too and its output is read.
    `pid` is the supervisor's id. `socket_link` appears once a confined bot listens, and leads to its socket.
    """

    def __init__(self, started: SupervisorHandle, socket_link: Path, on_end: Callable[["Process"], None]) -> None:
        self.pid = started.pid
        self.output = Output()
        self.start_failure: StartFailure | None = None
        self.is_closing = self.was_killed_late = self._is_paused = False
        self._timers: list[asyncio.TimerHandle] = []
        self._control, self._socket_link, self._on_end = started.control, socket_link, on_end
        self._stdin, self._stdout = open(started.stdin, "wb", 0), open(started.output, "rb", 0)  # noqa: SIM115
        self._socket: int | None = None
        self._ending = b""
        self._excess: str | None = None
        self._loop = asyncio.get_running_loop()
        self.ended: asyncio.Future[int] = self._loop.create_future()
        self._control.setblocking(False)
        for descriptor in (started.stdin, started.output):
            os.set_blocking(descriptor, False)
        self._loop.add_reader(self._stdout, self._read)
        self._loop.add_reader(self._control, self._hear_supervisor)

    def close_input(self) -> None:
        """Tells the bot that the referee has gone."""
        self._stdin.close()

    async def wait(self, seconds: float | None = None) -> bool:
        """Whether the process ended within that time."""
        await asyncio.wait([self.ended], timeout=seconds)
        return self.ended.done()

    def stop(self, exit_time: float = EXIT_TIME) -> None:
        """Asks the bot to end, and gives it time to save its work. This does not wait."""
        if self.is_closing or self.ended.done():
            return
        self.is_closing = True
        self.resume()
        # The supervisor sees whether the bot reads this byte, and so whether it watches its input.
        with contextlib.suppress(OSError, ValueError):
            self._stdin.write(b"\n")
        self.close_input()
        self._timers.append(self._loop.call_later(exit_time, self._order, TERMINATE))
        self._timers.append(self._loop.call_later(CLOSING_TIME, self._kill_late))

    def pause(self) -> None:
        """Stops the bot and its children from running until `resume`, so that they take no processor time."""
        self._is_paused = True
        self._signal_bot(signal.SIGSTOP)

    def resume(self) -> None:
        if self._is_paused:
            self._is_paused = False
            self._signal_bot(signal.SIGCONT)

    def _signal_bot(self, number: int) -> None:
        for pid in () if self.ended.done() else descendants(self.pid):
            send_signal(pid, number)

    async def kill(self) -> None:
        if not self.ended.done():
            self._order(KILL)
            await self.wait()

    def abandon(self) -> None:
        """Kills the bot and waits for that without the event loop, so that a cancellation cannot cut it short."""
        self._order(KILL)
        self._control.setblocking(True)
        while not self.ended.done():
            self._hear_supervisor()

    def read_output(self) -> None:
        """Takes in what the bot has printed so far."""
        for _ in range(32):
            if self._stdout.closed or not self._read():
                break

    def describe_end(self) -> str:
        status = self.ended.result()
        if self._excess or status >= 0:
            return self._excess or f"exited with status {status}"
        with contextlib.suppress(ValueError):
            return f"was killed by {signal.Signals(-status).name}"
        return f"was killed by signal {-status}"

    def memory(self) -> int:
        """Resident bytes, its children's included."""
        import psutil

        total = 0
        for pid in descendants(self.pid):
            with contextlib.suppress(psutil.Error):
                total += psutil.Process(pid).memory_info().rss
        return total

    def _kill_late(self) -> None:
        self.was_killed_late = True
        self.output.add(f"\n[killed: it had not exited {CLOSING_TIME:g} s after its input closed]\n".encode())
        self._order(KILL)

    def _order(self, order: bytes) -> None:
        with contextlib.suppress(OSError):
            self._control.send(order)

    def _read(self) -> bool:
        data = self._stdout.read(1 << 16)
        if data:
            self.output.add(data)
        elif data is not None:
            self._loop.remove_reader(self._stdout)
        return bool(data)

    def _hear_supervisor(self) -> None:
        try:
            data, sockets, *_ = socket.recv_fds(self._control, 1 << 16, 1)
        except BlockingIOError:
            return
        except ConnectionError:
            data, sockets = b"", []
        self._ending += data.lstrip() if not self._ending else data
        for descriptor in sockets:
            self._link_to(descriptor)
        if not data:
            self._end()

    def _link_to(self, descriptor: int) -> None:
        if self._socket is None:
            self._socket = descriptor
            os.set_inheritable(descriptor, False)
            with contextlib.suppress(OSError):
                self._socket_link.symlink_to(f"/proc/{os.getpid()}/fd/{descriptor}")
        else:
            os.dup2(descriptor, self._socket, inheritable=False)
            os.close(descriptor)

    def _end(self) -> None:
        # A supervisor that is killed says nothing, and its bot dies with it.
        ending = json.loads(self._ending or "{}")
        self._excess = ending.get("excess")
        self.start_failure = ending.get("failure") and StartFailure(*ending["failure"])
        self.ended.set_result(ending.get("status", -signal.SIGKILL))
        for timer in self._timers:
            timer.cancel()
        self.read_output()
        for stream in (self._control, self._stdout):
            self._loop.remove_reader(stream)
            stream.close()
        self._stdin.close()
        self.output.close()
        # This removes the link, before its descriptor's number can become another bot's.
        self._on_end(self)
        if self._socket is not None:
            os.close(self._socket)
