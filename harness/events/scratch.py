"""A temporary folder in which a command that has no run folder unpacks zipped bots."""

import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.bots import reaper
from harness.bots.confinement.builds import build_cache


class ScratchFolder:
    """A temporary folder. A reaper process removes it and its bots' build caches, however the command ends."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.gettempdir(), f"bridge-entries-{secrets.token_hex(8)}").resolve()
        self._reaper: subprocess.Popen[bytes] | None = None

    def make(self) -> Path:
        """Makes the folder, on first use only: most commands need none, and so start no reaper."""
        if self._reaper is None:
            self._reaper = subprocess.Popen(
                [sys.executable, "-I", "-S", reaper.__file__, self.folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,
            )
            self.folder.mkdir(0o700)
        return self.folder

    def add_caches(self) -> None:
        """Has the reaper remove the bots' build caches too. They are keyed by folder, so no later run can use them."""
        if self._reaper and self._reaper.stdin:
            for cache in map(build_cache, self.folder.glob("*")):
                self._reaper.stdin.write(f"{os.fsencode(cache).hex()}\n".encode())

    def close(self) -> None:
        if self._reaper:
            self._reaper.communicate()
