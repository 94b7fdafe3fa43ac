"""Standard output and error that fail: on a full disk, a closed terminal, or a reader such as `head`."""

import contextlib
import io
import os
import sys
from collections.abc import Iterator
from typing import Any

from harness.common.errors import UserError


class _Unwritable(Exception):
    """Not an OSError, which a caller would take for its own file's."""


class _Stream(io.FileIO):
    """After its first failure it takes whatever it is given, and keeps nothing."""

    failure: OSError | None = None
    stops_command = False

    def write(self, data: Any) -> int:
        try:
            return len(data) if self.failure else super().write(data)
        except OSError as error:
            self.failure = error
        if self.stops_command:
            raise _Unwritable
        return len(data)


def _replace(name: str) -> _Stream:
    old = getattr(sys, name) or open(os.devnull, "w")  # noqa: SIM115
    raw = _Stream(os.dup(old.fileno()), "w")
    # A terminal that has no suit symbols is no reason to lose a result.
    text = io.TextIOWrapper(io.BufferedWriter(raw), old.encoding, "backslashreplace", line_buffering=old.line_buffering)
    setattr(sys, name, text)
    return raw


@contextlib.contextmanager
def guarded() -> Iterator[None]:
    """Raises `UserError` at the end if output was lost, unless its reader had seen enough."""
    _replace("stderr")
    out = _replace("stdout")
    out.stops_command = True
    try:
        with contextlib.suppress(_Unwritable):
            yield
    finally:
        out.stops_command = False
        sys.stdout.flush()
        if out.failure and not isinstance(out.failure, BrokenPipeError):
            raise UserError(f"Cannot write to standard output: {out.failure.strerror}.")


def outlast_failure() -> None:
    """For a run, which is worth more than what it prints."""
    if isinstance(raw := getattr(sys.stdout.buffer, "raw", None), _Stream):
        raw.stops_command = False
