"""The client of the fork server, through which the referee starts each bot's supervisor."""

import contextlib
import errno
import os
import pickle
import re
import socket
import subprocess
import sys
from dataclasses import dataclass

from harness.bots.fork_server import PLAIN, WITH_SDK
from harness.bots.supervisor import StartRequest
from harness.common.errors import UserError

_PYTHON = (sys.executable, "-P", "-u", "-m")
# What an interpreter, its libraries or gRPC read as they start. None of these holds a secret.
_START_VARIABLES = re.compile(
    r"PYTHON[A-Z]+|PYTHON_(GIL|JIT)|LANG|LC_\w+|TZ|LD_LIBRARY_PATH|DYLD_\w+|MALLOC_\w+|GRPC_\w+|PROTOCOL_BUFFERS_\w+"
)
_PATIENCE = 60.0


def start_variables() -> dict[str, str]:
    """The part of the referee's environment that the fork server has, and so every bot."""
    variables = {name: value for name, value in os.environ.items() if _START_VARIABLES.fullmatch(name)}
    if "PYTHONPATH" in variables:
        variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, variables["PYTHONPATH"].split(os.pathsep)))
    return variables


def can_run_in_fork(words: tuple[str, ...], env: dict[str, str]) -> bool:
    """Whether a fork of the server would run that command as a new interpreter does. Only Linux forks safely."""
    is_sdk = words[:5] in ((*_PYTHON, "harness.sdk"), (*_PYTHON, "reference_bots"))
    # A relative PYTHONPATH starts from the bot's folder, and the server's cannot.
    starts_alike = all(env.get(name) == value for name, value in start_variables().items()) and "LD_PRELOAD" not in env
    return sys.platform == "linux" and is_sdk and starts_alike


@dataclass(frozen=True, slots=True)
class SupervisorHandle:
    """A started supervisor: its id, the socket to it, and the referee's ends of the bot's input and output."""

    pid: int
    control: socket.socket
    stdin: int
    output: int


class ForkServer:
    """The server's process, which is started again if it dies. When the referee ends, it removes `folder`."""

    def __init__(self, folder: str = "") -> None:
        self._folder = folder
        self._start_server()

    def start(self, request: StartRequest) -> SupervisorHandle:
        """Raises `OSError` if the machine has run out of something."""
        try:
            return self._ask(request)
        except OSError:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(0.5)
            if self._process.returncode is None:
                raise
        if printed := self._stop_server():
            raise UserError(f"The process that starts bots has failed:\n{printed}")
        self._start_server()
        return self._ask(request)

    def close(self) -> None:
        """Waits until the supervisors have ended, which each does once its socket is closed."""
        self._requests.close()
        self._process.communicate()

    def _stop_server(self) -> str:
        """For a server that has died. Gives what it printed, which is nothing if it was killed."""
        assert self._process.stdout is not None
        self._requests.close()
        with self._process.stdout as output:
            os.set_blocking(output.fileno(), False)
            return (output.read() or b"").decode(errors="replace").strip() if self._process.returncode > 0 else ""

    def _ask(self, request: StartRequest) -> SupervisorHandle:
        with contextlib.ExitStack() as undo:
            with contextlib.ExitStack() as sent:
                control, theirs = socket.socketpair()
                undo.enter_context(control)
                ours, passed = [], [sent.enter_context(theirs).fileno()]
                for own_end in (1, 0):
                    ends = os.pipe()
                    ours.append(ends[own_end])
                    passed.append(ends[1 - own_end])
                    undo.callback(os.close, ours[-1])
                    sent.callback(os.close, passed[-1])
                kind = WITH_SDK if request.in_this_python else PLAIN
                socket.send_fds(self._requests, [kind], [*passed, *request.inherited])
            control.settimeout(_PATIENCE)
            try:
                control.sendall(pickle.dumps(request, pickle.HIGHEST_PROTOCOL))
                pid = int(control.recv(10, socket.MSG_WAITALL))
            except (OSError, ValueError):
                raise OSError(errno.EAGAIN, "no process could be started") from None
            undo.pop_all()
        return SupervisorHandle(pid, control, *ours)

    def _start_server(self) -> None:
        self._requests, theirs = socket.socketpair()
        # HOME leads Python to the packages of `pip install --user`.
        env = start_variables() | {name: os.environ[name] for name in ("HOME",) if name in os.environ}
        # Its output is a pipe, as a bot's is, since Python notes the kind as it starts.
        with theirs:
            self._process = subprocess.Popen(
                (*_PYTHON, "harness.bots.fork_server", self._folder),
                stdin=theirs.fileno(),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd="/",
                env=env,
                start_new_session=True,
            )
