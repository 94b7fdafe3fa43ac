"""The parent of one bot's process. Every bot and every build is started here, with or without a sandbox.

A supervisor confines its child, watches what it uses, tells the referee how it ended, and leaves none of its
descendants alive. It talks with the referee over a socket. A pickled `StartRequest` comes in, and then single bytes.
Out go the supervisor's id in ten digits, a space with each socket that a confined bot listens on, and at last the
ending as JSON. When the referee's end closes, the bot is killed.
"""

import contextlib
import fcntl
import json
import os
import pickle
import resource
import select
import signal
import socket
import stat
import sys
import termios
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from harness.bots.process_tree import descendants, send_signal
from harness.bots.sandbox import linux
from harness.bots.sandbox.spec import BUBBLEWRAP, Sandbox, SandboxSpec

if _IS_LINUX := sys.platform == "linux":
    from harness.bots.sandbox.bubblewrap import BubblewrapSandbox
    from harness.bots.sandbox.landlock import LandlockSandbox
    from harness.bots.sandbox.relay import start_relay
    from harness.bots.sandbox.usage import available_memory, memory_used

# What the referee can ask for. A bot that has begun to close is spared the first.
TERMINATE, KILL = b"t", b"k"
# The steps at which a start can fail.
CONFINING, RUNNING = "confining", "running"
MOST_PROCESSES = 512
# Bytes a second. The next check of a bot's memory comes before it could reach its cap at this rate.
_FASTEST_GROWTH = 4 << 30
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0
_MOST_SKIPPED = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class StartRequest:
    """What a supervisor is to run, and in which sandbox."""

    words: tuple[str, ...]
    folder: str
    # The whole environment.
    env: Mapping[str, str]
    # A folder for this process alone.
    place: str = ""
    # What `ps` calls a bot that is not run as a new program.
    name: str = ""
    sandbox: SandboxSpec | None = None
    # `words` run a Python module, and this interpreter will do.
    in_this_python: bool = False
    # The numbers that the referee's extra descriptors must have.
    inherited: tuple[int, ...] = ()
    # The port of a confined bot that listens on TCP.
    relayed_port: int | None = None


def supervise(descriptors: Sequence[int]) -> StartRequest:
    """`descriptors` are the socket to the referee, the bot's input and output, and any that it inherits.

    This returns only in the bot's own process, and only if the bot is to run in this Python.
    """
    referee = socket.socket(fileno=descriptors[0])
    with referee.makefile("rb") as file:
        request: StartRequest = pickle.load(file)
    referee.sendall(b"%10d" % os.getpid())
    step = CONFINING
    try:
        if _IS_LINUX:
            linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)
        sandbox = _make_sandbox(request.sandbox, request.place) if request.sandbox else None
        step = RUNNING
        failures, failure = _private_pipe()
        pid = os.fork()
    except OSError as error:
        _finish(referee, status=1, failure=_failure(step, error))
    if pid == 0:
        referee.close()
        os.close(failures)
        _become_bot(request, sandbox, descriptors[1:], failure)
        return request
    # A fault of the supervisor's own shows in the bot's output. The server's pipe would be common to all the seats.
    for standard in (0, 1, 2):
        os.dup2(descriptors[2], standard)
    for descriptor in (failure, *descriptors[2:]):
        os.close(descriptor)
    watch = _Watch(referee, request, sandbox, pid, descriptors[1])
    try:
        status = watch.until_exit()
    finally:
        send_signal(-pid)
        _kill_descendants()
    _finish(referee, status=status, excess=watch.excess, failure=json.loads(os.read(failures, 4096) or "null"))


def _make_sandbox(spec: SandboxSpec, place: str) -> Sandbox:
    if not spec.for_build:
        _lower_limit(resource.RLIMIT_FSIZE, spec.memory)
    _lower_limit(resource.RLIMIT_CORE, 0)
    # If the machine runs short before any cap is reached, the kernel kills a bot and not the user's other programs.
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    return (BubblewrapSandbox if spec.backend.name == BUBBLEWRAP else LandlockSandbox)(spec, place)


def _lower_limit(kind: int, most: int) -> None:
    soft, hard = (most if limit < 0 else min(limit, most) for limit in resource.getrlimit(kind))
    resource.setrlimit(kind, (soft, hard))


def _become_bot(request: StartRequest, sandbox: Sandbox | None, descriptors: Sequence[int], failure: int) -> None:
    step = CONFINING
    try:
        # Or Ctrl-C would reach the bot, and be scored as its crash.
        os.setsid()
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if sandbox:
            sandbox.enter()
        step = RUNNING
        failure = _arrange_descriptors(descriptors, request.inherited, failure)
        if _IS_LINUX:
            linux.prctl(linux.PR_SET_PDEATHSIG, signal.SIGKILL)
            linux.prctl(linux.PR_SET_NAME, request.name.encode(errors="replace"))
        if request.sandbox is None:
            os.chdir(request.folder)
        elif request.relayed_port:
            start_relay(request.sandbox.backend.socket_path(request.place), request.relayed_port)
        if not request.in_this_python:
            for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
                signal.signal(ignored_by_python, signal.SIG_DFL)
            os.execvpe(request.words[0], request.words, request.env)
    except OSError as error:
        os.write(failure, json.dumps(_failure(step, error)).encode())
        os._exit(127)
    os.close(failure)


def _arrange_descriptors(given: Sequence[int], inherited: Sequence[int], failure: int) -> int:
    """Gives each the number that the bot expects. Returns the new number of `failure`, which is moved aside."""
    out_of_the_way = max(2, *given, *inherited) + 1
    stdin, output, *others, failure = (_moved(each, out_of_the_way) for each in (*given, failure))
    for descriptor, number in zip((stdin, output, output, *others), (0, 1, 2, *inherited), strict=True):
        os.dup2(descriptor, number)
    for descriptor in (stdin, output, *others):
        os.close(descriptor)
    return failure


def _moved(descriptor: int, lowest: int) -> int:
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, lowest)
    os.close(descriptor)
    return moved


class _Watch:
    """The supervisor's loop while its bot runs. `excess` says which limit the bot was killed for passing."""

    def __init__(
        self, referee: socket.socket, request: StartRequest, sandbox: Sandbox | None, pid: int, stdin: int
    ) -> None:
        self._referee, self._spec, self._sandbox, self._pid, self._stdin = referee, request.sandbox, sandbox, pid, stdin
        self._socket: int | None = None
        self._began = self._next_search = time.monotonic()
        self._next_measure = self._began + _SHORTEST_PAUSE
        # At the last measure: the bytes that the bot had left, and those that the machine had.
        self._room = self._available = self._skipped = 0
        self.excess: str | None = None

    def until_exit(self) -> int:
        """Gives the bot's exit status."""
        woken, wake = _private_pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        os.write(wake, b".")  # It may have exited already.
        sandbox, poll = self._sandbox, select.poll()
        if sandbox:
            sandbox.attach()
        for descriptor in (woken, self._referee.fileno(), sandbox.requests if sandbox else None):
            if descriptor is not None:
                poll.register(descriptor, select.POLLIN)
        while True:
            for descriptor, events in poll.poll(1000 * self._inspect(sandbox) if sandbox else None):
                if descriptor == woken:
                    os.read(woken, 4096)
                    if (status := self._reap()) is not None:
                        return status
                elif descriptor == self._referee.fileno():
                    if not self._obey():
                        poll.unregister(descriptor)
                elif sandbox and events & select.POLLIN:
                    sandbox.answer()
                else:
                    poll.unregister(descriptor)

    def _reap(self) -> int | None:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == self._pid:
                return os.waitstatus_to_exitcode(ended[1])
        return None

    def _obey(self) -> bool:
        """Returns whether the referee may ask for more."""
        order = KILL
        with contextlib.suppress(OSError):
            order = self._referee.recv(1)
        if order != TERMINATE:
            self._kill()
        # The referee writes one byte before it closes a bot's input. A bot that has read it knows, and is closing.
        elif any(fcntl.ioctl(self._stdin, termios.FIONREAD, bytes(4))):
            send_signal(-self._pid, signal.SIGTERM)
        return order == TERMINATE

    def _kill(self) -> None:
        # With no chance to make its group yet, the bot is found by its id.
        for target in (*([] if _IS_LINUX else descendants(self._pid)), -self._pid, self._pid):
            send_signal(target)

    def _inspect(self, sandbox: Sandbox) -> float:
        """Does what is due, and gives the seconds until more is."""
        assert self._spec is not None
        now = time.monotonic()
        if now >= self._next_search:
            with contextlib.suppress(OSError):
                self._find_socket(sandbox.socket_path)
            is_awaited = self._socket is None and not self._spec.for_build
            self._next_search = now + (min(0.005 + (now - self._began) / 10, 0.2) if is_awaited else _LONGEST_PAUSE)
        if now >= self._next_measure:
            self._measure_if_due(sandbox, self._spec.memory)
            self._next_measure = now + min(max(self._room / _FASTEST_GROWTH, _SHORTEST_PAUSE), _LONGEST_PAUSE)
            if self._socket is not None:
                self._next_search = self._next_measure
        return min(self._next_search, self._next_measure) - now

    def _find_socket(self, path: str) -> None:
        """Sends the referee the socket itself, and no path, where the bot could put a link to another socket."""
        found = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        try:
            # A bot may have bound its address afresh.
            if stat.S_ISSOCK((facts := os.fstat(found)).st_mode) and facts.st_ino != self._socket:
                socket.send_fds(self._referee, [b" "], [found])
                self._socket = facts.st_ino
        finally:
            os.close(found)

    def _measure_if_due(self, sandbox: Sandbox, cap: int) -> None:
        """A measure costs a millisecond. Most are skipped while the whole machine's free memory hardly moves."""
        available = available_memory()
        self._skipped += 1
        if self._skipped > _MOST_SKIPPED or abs(available - self._available) > self._room / 4:
            self._room, self._available, self._skipped = self._measure(sandbox, cap), available, 0

    def _measure(self, sandbox: Sandbox, cap: int) -> int:
        """Kills a bot that is over a limit. Gives the bytes that it has left."""
        running, room = descendants(os.getpid()), cap
        try:
            room -= sandbox.scratch_bytes()
        except OSError as error:
            self.excess = f"was stopped because its scratch files could not be measured ({error.strerror})"
        if len(running) > MOST_PROCESSES:
            self.excess = f"was stopped for running more than {MOST_PROCESSES} processes"
        elif (room := room - memory_used(running, room)) < 0:
            self.excess = f"was stopped for using more than its {cap / 2**20:,.0f} MiB of memory"
        if self.excess:
            self._kill()
        return room


def _kill_descendants() -> None:
    """On Linux the orphans of a bot become the supervisor's children, so none escapes."""
    with contextlib.suppress(ChildProcessError):
        while True:
            for pid in descendants(os.getpid()) if _IS_LINUX else ():
                send_signal(pid)
            os.wait()
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


def _private_pipe() -> tuple[int, int]:
    """A pair of sockets, because a bot could open a pipe anew through /proc."""
    one, other = socket.socketpair()
    return one.detach(), other.detach()


def _failure(step: str, error: OSError) -> tuple[str, int, str]:
    return step, error.errno or 0, f"{error.strerror}"


def _finish(referee: socket.socket, **ending: object) -> NoReturn:
    _kill_descendants()
    with contextlib.suppress(OSError):
        referee.sendall(json.dumps(ending).encode())
    os._exit(0)
