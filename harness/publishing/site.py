"""`publish`: writes the public site and the entrants' zips in a draft folder, and then copies them into place."""

import os
import re
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from harness.common.errors import InputError
from harness.common.text import file_name, file_names, one_line
from harness.formats.export import exported
from harness.publishing import redaction
from harness.publishing.folder import PRIVATE, PUBLIC, update_folder
from harness.rules import Seat
from harness.runs.files import BOT_OUTPUT
from harness.runs.lines import now
from harness.runs.log import LOG_NAME, Log, encode
from harness.runs.state import State
from harness.stats.solutions import Solutions
from harness.terminal.results import outcome_html
from harness.verify.run import require_verified
from harness.web.report import Site, write_report
from harness.workers.slices import output_name

_LONGEST_TITLE = 200
# The name of a run's folder where --out gave none. It makes a poor title.
_DEFAULT_FOLDER = re.compile(r"\d{8}-\d{6}-\w+(-\d+)?")


@dataclass(frozen=True)
class Download:
    """A file that the site links to. `path` never changes, and a browser saves it as `name`, after the event."""

    path: str
    name: str
    about: str
    match: int | None = None


def publish(log: Log, folder: Path, title: str | None = None) -> None:
    """Writes or updates folder/public and folder/private. `title` is the event's name."""
    if log.run.published:
        raise InputError(f"{log.path} is a published copy. Publish from the run's own folder.")
    if log.run.compared:
        raise InputError(f"{log.folder} is a comparison, which has no site. To share it, send its report.html.")
    if title is None:
        own = Path(os.path.abspath(log.folder)).name
        title = "" if _DEFAULT_FOLDER.fullmatch(own) else one_line(own)
    elif not isinstance(title, str) or not title.strip() or len(title) > _LONGEST_TITLE or one_line(title) != title:
        raise InputError(f"--title must be 1 to {_LONGEST_TITLE} printable characters.")
    state = State(log)
    last_line = max(state.read(), default=1)
    require_verified(log.path, "published")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as name:
            draft = Path(name)
            _write_public(state, last_line, title, draft / PUBLIC)
            _write_private(state, last_line, title, draft / PRIVATE)
            update_folder(folder, draft)
    except OSError as error:
        raise InputError(f"Cannot write {error.filename or folder}: {error.strerror}.") from None


def _write_public(state: State, last_line: int, title: str, site: Path) -> None:
    """Everything here is made from the public copy of the log, so that nothing private can get in."""
    site.mkdir()
    with (site / LOG_NAME).open("wb") as file:
        file.writelines(map(encode, redaction.public_lines(state, last_line, title)))
    shown = State.of(site)
    stem = _download_stem(title or f"{state.run.command} {state.run.started[:10]}")
    downloads = list(_exports(shown, stem))
    for each in downloads:
        with (site / each.path).open("wb") as file:
            file.writelines(map(str.encode, exported(shown, each.path.rpartition(".")[2], each.match, lambda _: None)))
    if state.is_over:
        downloads.append(
            Download(LOG_NAME, f"{stem}.jsonl", "The full record, from which every result can be checked.")
        )
    data = {"published": now(), "hasGivenDeals": bool(state.run.given), "downloads": list(map(asdict, downloads))}
    write_report(shown, solutions=Solutions(shown, state.log.folder), site=Site(data, outcome_html(shown)))
    if not state.is_over:
        (site / LOG_NAME).unlink()


def _download_stem(words: str) -> str:
    """The words as part of a file's name, such as "Spring-Cup-2026"."""
    return file_name("-".join(re.findall(r"\w+", words)) or "event")


def _exports(shown: State, stem: str) -> Iterator[Download]:
    yield Download("deals.pbn", f"{stem}.pbn", "Every deal, with its auction and play, for bridge programs.")
    yield Download("deals.csv", f"{stem}.csv", "A row for each deal, for a spreadsheet.")
    for pairing in (tally.pairing for tally in shown.counting if tally.units):
        name = f"{stem}-match-{pairing.number}-{_download_stem(f'{pairing.home} v {pairing.away}')}.lin"
        yield Download(f"match-{pairing.number}.lin", name, "It opens in Bridge Base's viewers.", pairing.number)


def _write_private(state: State, last_line: int, title: str, folder: Path) -> None:
    folder.mkdir(mode=0o700)
    schedule = redaction.schedule_lines(state, last_line)
    for name, stem in file_names(state.bots).items():
        with zipfile.ZipFile(folder / f"{stem}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            with archive.open(LOG_NAME, "w", force_zip64=True) as file:
                for line in redaction.private_lines(state, name, schedule, title):
                    file.write(encode(line))
            for output in _outputs(state, name):
                if os.path.isfile(output) and not output.is_symlink():
                    archive.write(output, f"bots/{output.name}")


def _outputs(state: State, name: str) -> list[Path]:
    """The files that may hold what an entrant's bots printed in its published matches."""
    return [
        state.log.folder / BOT_OUTPUT / output_name(part.name, tally.pairing.number, room, seat)
        for tally in redaction.own_matches(state, name)
        for room in tally.pairing.rooms
        for seat, player in zip(Seat, tally.pairing.seated(room), strict=True)
        if player == name
        for part in state.bots[name].parts
    ]
