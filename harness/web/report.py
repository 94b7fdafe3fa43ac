"""Writes `report.html`, and a published site's `index.html`. Neither needs anything from another host."""

import base64
import contextlib
import hashlib
import html
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.common.atomic_write import replace_file
from harness.common.errors import InputError
from harness.rules.formats import UNIT_NOUN
from harness.runs.files import REPORT_NAME, is_replaceable
from harness.runs.sharing import shareable
from harness.runs.state import State
from harness.stats.solutions import Solutions
from harness.web.bundle import bundle
from harness.web.report_analysis import Json, ReportAnalysis
from harness.web.report_audits import report_audits
from harness.web.report_data import report_data
from harness.web.report_files import remove_others, write_files
from harness.web.report_units import encode, unit_data
from harness.web.selection import UnitKey, select

# In the head of every report that any release has written.
_OWN_PAGE = rb'<title>bridge-harness report</title>|<meta name="boards" '
_STATIC = Path(__file__).with_name("static")
_STYLES = (
    "table.css",
    *(f"report/{name}.css" for name in ("page", "results", "list", "board", "comparison", "convention-card", "site")),
)
_COMMANDS = {
    "resume": "bridge-harness resume RUN",
    "report": "bridge-harness report RUN",
    "analyse": "bridge-harness report RUN --analyse",
}
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}' 'strict-dynamic'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="boards" content="{boards}">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<noscript><p>JavaScript is turned off, so this page shows only a summary.</p>{summary}</noscript>
<div id="page"></div>
<script type="application/json" id="data">{data}</script>
<script>{script}</script>
</body>
</html>
"""


@dataclass(frozen=True)
class Site:
    """What a published site's pages add to the run: `Site` of types.d.ts, and HTML for a browser without scripts."""

    data: Json
    summary: str


def write_report(
    state: State,
    boards: Sequence[int] = (),
    solutions: Solutions | None = None,
    site: Site | None = None,
) -> Path:
    """Writes the report beside the log, and with `site` the front page too.

    The report holds `boards` from now on, and opens at the first.
    The convention cards of a long run come from its first deals, except on a site, where they cover them all.
    """
    if not state.log.folder.is_dir():
        raise InputError(f"Unzip {state.log.folder} first: the report is written beside the log.")
    path = state.log.folder / REPORT_NAME
    state, withheld = shareable(state)
    for board in boards:
        if not _units_of(state, [board]):
            lack = f"has no {UNIT_NOUN[state.run.format]} {board} among those played"
            lack += " by every match that has its deals" if withheld else ""
            raise InputError(f"{state.log.folder} {lack}. Give --board one that it has.")
    kept = sorted({*boards, *_boards_of(path)})
    script = bundle(_STATIC / "report" / "main.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    findings = ReportAnalysis(state, solutions or Solutions(state))
    data = report_data(state)
    data["withheld"] = withheld
    data["audits"] = report_audits(state, is_whole=site is not None)
    held = select(state, _units_of(state, kept), ((fault["match"], fault["unit"]) for fault in data["faults"]))
    units = [unit_data(state.tallies[match - 1], unit, lines, findings)[0] for (match, unit), lines in held.items()]
    data["opensAt"] = next(iter(_units_of(state, boards[:1])), None)
    data["commands"] = None if site else _COMMANDS

    def page(units: list[Json], is_front: bool) -> bytes:
        return _PAGE.format(
            title=html.escape(data["run"]["title"] or "bridge-harness report"),
            digest=digest,
            boards=" ".join(map(str, kept)),
            style="\n".join((_STATIC / name).read_text(encoding="utf-8") for name in _STYLES),
            summary=site.summary if site and is_front else "",
            data=_embedded_json(data | {"site": site and site.data | {"isFront": is_front}}, encode(units)),
            script=script,
        ).encode()

    try:
        if not is_replaceable(path, _OWN_PAGE):
            raise InputError(f"{path} is not a report, so it was left alone. Move it, or move the log.")
        # A front page holds no units, so that it loads at once, and so it always needs the files.
        is_whole = site is None and len(held) == sum(tally.shown_count for tally in state.counting)
        data |= {"files": None} | findings.in_sum() if is_whole else write_files(state, findings, digest)
        replace_file(path, [page(units, is_front=False)])
        if site:
            replace_file(path.with_name("index.html"), [page([], is_front=True)])
        # A published site's files belong to `publish`, and its front page needs them.
        if not state.run.published:
            remove_others(state, data["files"])
    except OSError as error:
        raise InputError(f"Cannot write {error.filename2 or error.filename or path}: {error.strerror}.") from None
    return path


def _embedded_json(data: Json, units: bytes) -> str:
    """The data as JSON for a script element. "<" is escaped, so that no bot's text can end the element."""
    head = json.dumps(data, separators=(",", ":")).removesuffix("}")
    return f'{head},"units":{units.decode(errors="replace")}}}'.replace("<", "\\u003c")


def _boards_of(page: Path) -> list[int]:
    """The boards that --board added to an existing page."""
    with contextlib.suppress(OSError), page.open("rb") as file:
        if found := re.search(rb'<meta name="boards" content="([^"]*)">', file.read(1 << 20)):
            return [int(board) for board in re.findall(rb"-?\d{1,18}", found[1])]
    return []


def _units_of(state: State, boards: Sequence[int]) -> dict[UnitKey, None]:
    run, wanted = state.run, set(boards)
    units = [unit for unit in range(1, len(run.given) + 1) if run.board_number(unit) in wanted] if run.given else boards
    keys = ((t.pairing.number, unit) for t in state.counting for unit in units if t.is_shown(unit))
    return dict.fromkeys(keys)
