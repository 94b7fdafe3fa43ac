"""Tells the referee which files a bot opens, so that it can fingerprint them and notice when one changes."""

import contextlib
import os
import stat
import sys
from importlib.util import source_from_cache
from typing import Any

from harness.protocol import FILE_REPORT_MARK, REPORT_FILES_VARIABLE

# The audit events that name a file, and the place of its path among their arguments.
_PATH_ARGUMENT = {"open": 0, "import": 1, "os.rename": 1, "sqlite3.connect": 0, "ctypes.dlopen": 0}
_WRITING = os.O_WRONLY | os.O_RDWR
_PROJECT = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_LIBRARIES = tuple(
    folder + os.sep for folder in (os.path.dirname(os.__file__), f"{_PROJECT}/harness", f"{_PROJECT}/reference_bots")
)
_is_reporting = False


def report_opened_files(*folders: str) -> None:
    """Reports the files in `folders`, and Python sources anywhere, from now on, if the referee has asked for that."""
    global _is_reporting
    if _is_reporting or REPORT_FILES_VARIABLE not in os.environ or not stat.S_ISFIFO(os.fstat(2).st_mode):
        return
    _is_reporting = True
    # A descriptor of its own, since the bot may redirect its output.
    pipe = os.dup(2)
    inside = tuple(os.path.join(folder, "") for folder in folders)
    reported: set[tuple[str, bool]] = set()

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _PATH_ARGUMENT:
            return
        # The argument may be a descriptor or None, and a failed report must not fail the bot's own call.
        with contextlib.suppress(OSError, TypeError, ValueError):
            path = os.path.abspath(os.fsdecode(arguments[_PATH_ARGUMENT[event]]))
            is_written = bool(arguments[2] & _WRITING) if event == "open" else event in ("os.rename", "sqlite3.connect")
            if path.endswith(".pyc") and not is_written:
                with contextlib.suppress(ValueError):
                    path = source_from_cache(path)
            is_source = path.endswith(".py")
            if (path, is_written) in reported or not (is_source or path.startswith(inside)) or _is_library(path):
                return
            os.write(pipe, FILE_REPORT_MARK + (b"w" if is_written else b"r") + os.fsencode(path) + b"\0")
            # The referee checks a source only when it is read, so it must hear of every reading.
            if not is_source:
                reported.add((path, is_written))

    sys.addaudithook(hook)


def _is_library(path: str) -> bool:
    return path.startswith(_LIBRARIES) or "/site-packages/" in path or "/dist-packages/" in path
