"""The files that make up a run, and the one way to write a file that the user names without harming any."""

import filecmp
import os
import re
from collections.abc import Iterable
from pathlib import Path

from harness.common.atomic_write import draft_of
from harness.common.errors import InputError
from harness.runs.log import LOG_NAME

REPORT_NAME = "report.html"
# The folder of a long report's deals.
REPORT_DEALS = "report-deals"
ANALYSIS_CACHE = "analysis.cache"
SIGNATURES = ".made-here"
ENTRIES = "entries"
BOT_OUTPUT = "bots"
_RUN_PARTS = {LOG_NAME, REPORT_NAME, REPORT_DEALS, ANALYSIS_CACHE, SIGNATURES, ENTRIES, BOT_OUTPUT}
_LOG_START = re.compile(rb'\A(\xef\xbb\xbf)?\{\s*"type"\s*:\s*"run"')
# The same in a log that is damaged. Indented JSON, and PBN that begins with a comment, have a brace there too.
_ANY_LOG_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{[ \t]*"(?:type|version)"\s*:')


def is_run(path: Path) -> bool:
    """Whether the path is meant as a run, and not as a file of records. Raises `InputError` if it cannot be read."""
    try:
        if not path.is_file():
            path.stat()
            return path.is_dir()
        with path.open("rb") as file:
            # By its name too, because the log's reader says what to do about an empty log.
            return bool(_ANY_LOG_START.match(file.read(200))) or path.suffix.lower() in (".zip", ".jsonl")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def write_output(path: Path, pieces: Iterable[bytes], force: bool = False, earlier: bytes | None = None) -> None:
    """Writes a file whole or not at all. Raises `InputError` rather than lose a file that is there.

    An existing file is replaced if it is empty, has the same content, or matches `earlier`, a regular expression for
    the command's own earlier output. `force` allows any other file, except one of a run's.
    """
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device has nothing to lose, and a folder fails here.
            with path.open("wb") as stream:
                stream.writelines(pieces)
            return
        target = Path(os.path.realpath(path))
        if _belongs_to_a_run(target):
            raise InputError(f"{path} is a run's log or another of a run's own files. Choose another file.")
        with draft_of(target, pieces) as draft:
            if not (force or is_replaceable(target, earlier) or filecmp.cmp(draft, target, shallow=False)):
                raise InputError(
                    f"{path} already exists, with different content. Choose another name, or replace it with --force."
                )
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def is_replaceable(path: Path, earlier: bytes | None) -> bool:
    """Whether the file is missing, empty, or matches the regular expression `earlier` within its first MiB."""
    start = _start_of(path)
    return not start or (earlier is not None and re.search(earlier, start) is not None)


def _belongs_to_a_run(path: Path) -> bool:
    if path.name.casefold() == LOG_NAME or _LOG_START.match(_start_of(path)):
        return True
    return any(part.name.casefold() in _RUN_PARTS and _is_run(part.parent) for part in (path, *path.parents))


def _is_run(folder: Path) -> bool:
    return (folder / LOG_NAME).is_file() and _LOG_START.match(_start_of(folder / LOG_NAME)) is not None


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(1 << 20)
    except FileNotFoundError:
        return b""
