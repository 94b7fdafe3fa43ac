"""Writes `public/` and `private/`, each in a draft that then takes the old one's place."""

import html
import os
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from harness.common.errors import InputError
from harness.common.text import file_names
from harness.formats.export import exported
from harness.publishing import redaction
from harness.publishing.folder import PRIVATE, PUBLIC, update_folder
from harness.rules import Seat
from harness.runs.files import BOT_OUTPUT
from harness.runs.log import LOG_NAME, Log, encode
from harness.runs.state import State
from harness.stats.solutions import Solutions
from harness.terminal.results import results_html
from harness.verify.run import require_verified
from harness.web.report import write_report
from harness.workers.slices import output_name

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Results</title>
<link rel="icon" href="data:,">
<style>
:root {{ color-scheme: light dark; background: #f5f3ee; color: #1d2420; --accent: #17694a; }}
@media (prefers-color-scheme: dark) {{ :root {{ background: #111614; color: #e7ebe7; --accent: #5fcb9c; }} }}
body {{ max-width: 60rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif; }}
a, h1, h2, caption {{ color: var(--accent); }}
a {{ white-space: nowrap; }}
p:has(> b) {{ margin-bottom: 0; }}
p:has(> b) + p {{ margin-top: 0; }}
table {{ display: block; overflow-x: auto; margin: 1.5rem 0; border-collapse: collapse; }}
caption {{ text-align: left; font-weight: 600; font-size: 1.15rem; white-space: nowrap; }}
th, td {{ padding: .3rem .7rem; border-bottom: 1px solid #8885; text-align: right; white-space: nowrap; }}
th:nth-child(2), td:nth-child(2) {{ min-width: 7em; text-align: left; white-space: normal; }}
code, p, td {{ overflow-wrap: anywhere; }}
@media (max-width: 620px) {{ table {{ font-size: 13px; }} th, td {{ padding-inline: .3rem; }} }}
</style>
<h1>Results</h1>
<p><a href="report.html"><b>The report</b></a> replays the deals.{status}</p>
{results}
<h2>Records</h2>
<p>{links}</p>
<p>The seed's hash is <code>{hash}</code>.{proof}</p>
</html>
"""


def publish(log: Log, folder: Path) -> State:
    """Gives the run as the public sees it."""
    if log.run.published:
        raise InputError(f"{log.path} is a published copy. Publish from the run's own folder.")
    if log.run.compared:
        raise InputError(f"{log.folder} is a comparison, which has no site. To share it, send its report.html.")
    state = State(log)
    last_line = max(state.read(), default=1)
    require_verified(log.path, "published")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as name:
            draft = Path(name)
            shown = _write_public(state, last_line, draft / PUBLIC)
            _write_private(state, last_line, draft / PRIVATE)
            update_folder(folder, draft)
    except OSError as error:
        raise InputError(f"Cannot write {error.filename or folder}: {error.strerror}.") from None
    return shown


def _write(path: Path, pieces: Iterable[str]) -> None:
    with path.open("wb") as file:
        file.writelines(map(str.encode, pieces))


def _write_public(state: State, last_line: int, site: Path) -> State:
    site.mkdir()
    with (site / LOG_NAME).open("wb") as file:
        file.writelines(map(encode, redaction.public_lines(state, last_line)))
    shown = State.of(site)
    write_report(shown, solutions=Solutions(shown, state.log.folder))
    files = {"deals.pbn": ("pbn", None), "deals.csv": ("csv", None)} | {
        f"match-{tally.pairing.number}.lin": ("lin", tally.pairing.number) for tally in shown.counting if tally.units
    }
    for name, (to, match) in files.items():
        _write(site / name, exported(shown, to, match, lambda _: None))
    names = [LOG_NAME] * state.is_over + list(files)
    page = _PAGE.format(
        status="" if state.is_over else " A match appears once nobody has its deals still to play.",
        results=results_html(shown),
        links=" · ".join(f'<a href="{quote(name)}">{html.escape(name)}</a>' for name in names),
        hash=state.run.hash,
        proof=" To prove the results: <code>bridge-harness verify log.jsonl --seed-hash HASH</code>" * state.is_over,
    )
    _write(site / "index.html", [page])
    if not state.is_over:
        (site / LOG_NAME).unlink()
    return shown


def _write_private(state: State, last_line: int, folder: Path) -> None:
    folder.mkdir(mode=0o700)
    schedule = redaction.schedule_lines(state, last_line)
    for name, stem in file_names(state.bots).items():
        with zipfile.ZipFile(folder / f"{stem}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            with archive.open(LOG_NAME, "w", force_zip64=True) as file:
                for line in redaction.private_lines(state, name, schedule):
                    file.write(encode(line))
            for output in _outputs(state, name):
                if os.path.isfile(output) and not output.is_symlink():
                    archive.write(output, f"bots/{output.name}")


def _outputs(state: State, name: str) -> list[Path]:
    return [
        state.log.folder / BOT_OUTPUT / output_name(part.name, tally.pairing.number, room, seat)
        for tally in redaction.own_matches(state, name)
        for room in tally.pairing.rooms
        for seat, player in zip(Seat, tally.pairing.seated(room), strict=True)
        if player == name
        for part in state.bots[name].parts
    ]
