"""The one place that brings a stored run of format version 1 up to date."""

import re

from msgspec.structs import replace

from harness.config.options import PLAY_OUT
from harness.runs.lines import Entry, Ruling, Run

_VERSION_1_TIMES = {"start_time": 60.0, "hang_time": 120.0}


def upgraded(run: Run) -> Run:
    """The first line with the keys that the earliest logs lack.

    Those logs have no `given_times`. A time that the organiser set shows only by differing from its default.
    """
    if run.settings.given_times:
        return run
    given = tuple(name for name, default in _VERSION_1_TIMES.items() if getattr(run.settings, name) != default)
    return replace(run, settings=replace(run.settings, given_times=given)) if given else run


def outgrows_version_1(run: Run, entry: Entry) -> bool:
    """Whether a stored log has to say version 2 before this line is added to it."""
    return run.version == 1 and (isinstance(entry, Ruling) or run.settings.forfeit_rule == PLAY_OUT)


def version_offset(first_line: bytes) -> int | None:
    """Where the digit of `"version": 1` is, if the line has it."""
    found = re.search(rb'"version"\s*:\s*(1)\b', first_line)
    return found.start(1) if found else None
