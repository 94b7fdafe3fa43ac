"""The calls that read runs and files of records."""

from __future__ import annotations

import contextlib
import io
import json
import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING

from harness.api.arguments import (
    StrPath,
    as_list,
    as_path,
    as_whole_number,
    show_solving,
    state_of,
    watcher_for,
)
from harness.api.results.ladder import Ladder
from harness.api.results.record import RecordedDeal
from harness.api.results.run import Run
from harness.api.results.verify import Verification
from harness.common.errors import InputError

if TYPE_CHECKING:
    pass


def open_run(run: StrPath) -> Run:
    """Opens a run from its folder or its log. The run may be unfinished."""
    return Run(state_of(run))


def read(path: StrPath) -> Iterator[RecordedDeal]:
    """Yields the records of a file one at a time. The file may have any format that `--deals` accepts."""
    from harness.verify.positions import read_records

    records = read_records(as_path(path))
    first = next(records)  # So that a file which cannot be read is refused by this call.
    return map(RecordedDeal, chain([first], records))


def verify(path: StrPath, *, seed_hash: str | None = None) -> Verification:
    """Replays a run, or a file of records, through the rules. `ok` says whether everything agrees."""
    from harness.verify.output import open_verifier, write_json

    write_json(open_verifier(as_path(path), None if seed_hash is None else str(seed_hash)), text := io.StringIO())
    return Verification(json.loads(text.getvalue()))


def export(
    run: StrPath,
    to: str,
    output: StrPath | IO[bytes] | None = None,
    *,
    match: int | None = None,
    force: bool = False,
    progress: bool = True,
) -> str | None:
    """Writes a run's deals as "pbn", "lin" or "csv", to a path or a binary file.

    Without `output`, it returns the text. An existing file with other content is replaced only with `force`.
    """
    from harness.formats.export import exported
    from harness.runs.files import write_output

    state = state_of(run)
    pieces = exported(state, to, None if match is None else as_whole_number("match", match), watcher_for(progress).say)
    if output is None:
        return "".join(pieces)
    if isinstance(output, str | os.PathLike):
        write_output(as_path(output), map(str.encode, pieces), force)
    elif isinstance(output, io.TextIOBase) or not hasattr(output, "writelines"):
        raise InputError(f"output must be a path or a binary file, not {output!r:.80}")
    else:
        output.writelines(map(str.encode, pieces))
    return None


def report(run: StrPath, *, board: int | Iterable[int] = (), analyse: bool = False, progress: bool = True) -> Path:
    """Writes a run's report.html, and returns its path.

    The report always includes the boards that you list in `board`, and opens at the first of them.
    """
    from harness.stats.solutions import Solutions
    from harness.web.report import write_report

    state, boards = state_of(run), [as_whole_number("board", each) for each in as_list(board)]
    solutions = Solutions(state)
    if analyse:
        with contextlib.closing(watcher_for(progress)) as watcher:
            try:
                deals = (each for each in state.shown_deals() if not boards or each.number in boards)
                solutions.solve(deals, partial(show_solving, watcher))
            except KeyboardInterrupt:
                watcher.say("The results so far are saved. `report` shows them, and --analyse continues.")
                raise
    return write_report(state, boards, solutions)


def ladder(runs: Iterable[StrPath] | StrPath, *, include_house: bool = False, merge_versions: bool = False) -> Ladder:
    """Rates bots across runs, in IMPs a board. Each version has its own rating, unless `merge_versions` is set.

    Raises `Error` for a run that `verify` rejects.
    """
    from harness.stats.ladder import build_ladders
    from harness.verify.run import require_verified

    paths = [as_path(run) for run in as_list(runs)]
    return Ladder(build_ladders(paths, lambda path: require_verified(path, "rated"), include_house, merge_versions))
