"""Writes every unit of a long run in files beside the page, which loads each when it is wanted.

They are scripts, since a page that is opened as a file can load nothing else. Their names begin with a stamp of
what they were made from, so they are written once, and no page or cache can mix two runs of them.
"""

import contextlib
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from harness.common.atomic_write import replace_file
from harness.runs.files import REPORT_DEALS
from harness.runs.state import State
from harness.web.report_analysis import Json, ReportAnalysis
from harness.web.report_units import encode, unit_data
from harness.web.selection import UnitKey

# How many bytes of the log's lines go into one file.
FILE_BYTES = 1_000_000
_OWN = re.compile(r"([0-9a-f]{16})(-\d+\.js|-list\.js|\.json)")


def write_files(state: State, findings: ReportAnalysis, script_hash: str) -> Json:
    """Writes the files unless they are up to date. Returns the page's index of them, and the analysis of the run.

    `script_hash` identifies the page's scripts, which have to be able to read the files.
    """
    folder, stamp = state.log.folder / REPORT_DEALS, _stamp(state, findings, script_hash)
    contents = folder / f"{stamp}.json"
    with contextlib.suppress(OSError, ValueError):
        kept: Json = json.loads(contents.read_bytes())
        if all((folder / f"{stamp}-{name}.js").is_file() for name in ("list", *range(len(kept["files"]["starts"])))):
            return kept
    folder.mkdir(exist_ok=True)
    starts: list[UnitKey] = []

    def rows() -> Iterator[bytes]:
        for batch in _batches(state):
            made = [unit_data(state.tallies[match - 1], unit, lines, findings) for (match, unit), lines in batch]
            replace_file(folder / f"{stamp}-{len(starts)}.js", _script([encode([whole for whole, _ in made])]))
            starts.append(batch[0][0])
            yield encode([row for _, row in made])

    try:
        replace_file(folder / f"{stamp}-list.js", _script(rows()))
        written = {"files": {"prefix": f"{REPORT_DEALS}/{stamp}", "starts": starts}} | findings.in_sum()
        replace_file(contents, [encode(written)])
    except BaseException:
        # They may have filled the disk.
        _remove(folder.glob(f"{stamp}*"))
        raise
    return written


def remove_others(state: State, files: Json | None) -> None:
    """Removes the files that earlier reports wrote, keeping those that `files` indexes."""
    folder = state.log.folder / REPORT_DEALS
    stamp = files and files["prefix"].partition("/")[2]
    _remove(path for path in folder.glob("*") if (found := _OWN.fullmatch(path.name)) and found[1] != stamp)
    with contextlib.suppress(OSError):
        folder.rmdir()


def _remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        with contextlib.suppress(OSError):
            path.unlink()


def _stamp(state: State, findings: ReportAnalysis, script_hash: str) -> str:
    log = state.log.absolute.stat()
    # The log may have grown since it was read. With its inode, files that came with a stranger's run are not used.
    shown = [(tally.pairing.number, tally.units, len(tally.places(tally.units + 1))) for tally in state.counting]
    made_from = script_hash, log.st_ino, log.st_size, log.st_ctime_ns, shown, findings.count
    return hashlib.sha256(repr(made_from).encode()).hexdigest()[:16]


def _batches(state: State) -> Iterator[list[tuple[UnitKey, list[bytes]]]]:
    batch, size = [], 0
    for tally in state.counting:
        lines = state.log.lines_at(place for unit in tally.shown_units() for place in tally.places(unit))
        for unit in tally.shown_units():
            batch.append(((tally.pairing.number, unit), own := list(islice(lines, len(tally.places(unit))))))
            if (size := size + sum(map(len, own))) >= FILE_BYTES:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def _script(lists: Iterable[bytes]) -> Iterator[bytes]:
    """A script that stores the JSON lists as a property of its own element, where the page reads them."""
    yield b"document.currentScript.lists = [\n"
    for each in lists:
        yield each
        yield b",\n"
    yield b"];\n"
