"""The process of a Blue Chip client that the adapter starts."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence

from harness.bots.bluechip.control import CHOSEN_TMPDIR, TERMINATION_TIME
from harness.bots.process_tree import send_signal
from harness.bots.reaper import remove_folder
from harness.protocol import ADDRESS_VARIABLE, WATCH_STDIN_VARIABLE


class Client:
    """A running client, with a process group and a temporary folder of its own."""

    def __init__(self, words: Sequence[str]) -> None:
        """Raises OSError if the program cannot be run."""
        # Not the adapter's own, in which the files of clients that were started afresh would pile up.
        self._folder = tempfile.mkdtemp(prefix="")
        env = {"PYTHONUNBUFFERED": "1", **os.environ}
        env["TMPDIR"] = env.pop(CHOSEN_TMPDIR, self._folder)
        for name in (ADDRESS_VARIABLE, WATCH_STDIN_VARIABLE):
            env.pop(name, None)
        try:
            self._process = subprocess.Popen(words, stdin=subprocess.DEVNULL, env=env, process_group=0)
        except OSError:
            os.rmdir(self._folder)
            raise

    def has_ended(self, within: float = 0) -> bool:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(within)
        return self._process.returncode is not None

    def ending(self) -> str:
        status = self._process.returncode
        with contextlib.suppress(ValueError):
            if status < 0:
                return f"was killed by {signal.Signals(-status).name}"
        return f"exited with status {status}"

    def terminate(self) -> None:
        """Its children too, since the program may be behind a script."""
        send_signal(-self._process.pid, signal.SIGTERM)

    def clean_up(self) -> None:
        """Gives it time to act on `terminate`, and then leaves nothing of it."""
        deadline = time.monotonic() + TERMINATION_TIME
        self.has_ended(TERMINATION_TIME)
        while self._has_processes() and time.monotonic() < deadline:
            time.sleep(0.05)
        send_signal(-self._process.pid)
        self.has_ended(0.5)
        remove_folder(self._folder)

    def _has_processes(self) -> bool:
        """Any that has left the client's process group is for the seat's supervisor to end."""
        try:
            os.killpg(self._process.pid, 0)
        except (ProcessLookupError, PermissionError):
            return False
        return True
