"""Writes a run as a table, one row a deal."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from harness.common.text import one_line
from harness.rules import Format, Vulnerability, imps
from harness.runs.lines import DealRecord
from harness.runs.state import State
from harness.runs.tally import Tally

COLUMNS = (
    *("round", "match", "room", "unit", "index", "board", "north", "east", "south", "west"),
    *("dealer", "vulnerability", "deal", "contract", "declarer", "tricks", "score_ns"),
    *("auction", "play", "explanations", "faults"),
    *("imps_ns", "vulnerable"),
)
# pandas reads None as a missing value.
_VULNERABLE = {Vulnerability.NONE: "Neither", Vulnerability.BOTH: "Both"}
# Where a spreadsheet would see a formula begin. In many countries it also splits cells at a semicolon.
_FORMULA = re.compile(r'(^|;)(?=["\s]*+[-=+@＝＋－＠])')


def write_csv(state: State, tallies: Sequence[Tally]) -> Iterator[str]:
    yield _line(COLUMNS)
    for row in rows(state, tallies):
        yield _line(row.values())


def rows(state: State, tallies: Sequence[Tally]) -> Iterator[dict[str, object]]:
    """Each deal as plain values, with None for an empty cell and with its text as the log has it."""
    for _, unit in groupby(state.deals(tallies, begun=True), lambda deal: (deal.match, deal.unit)):
        deals = list(unit)
        is_compared = state.run.format is Format.TEAMS and len(deals) == 2
        for deal, other in zip(deals, reversed(deals), strict=True):
            swing = imps(deal.score_ns - other.score_ns) if is_compared else None
            yield dict(zip(COLUMNS, _cells(deal, swing), strict=True))


def _cells(deal: DealRecord, imps_ns: int | None) -> Iterable[object]:
    board, contract = deal.board, deal.contract
    explained = ((call, deal.explanations.get(place)) for place, call in enumerate(deal.auction))
    return (
        *(deal.round, deal.match, deal.room, deal.unit, deal.index, board.number, *deal.players),
        *(board.dealer.value, board.vulnerability.value, str(board.deal)),
        *((str(contract), contract.declarer.value) if contract else ("Pass", None)),
        *(deal.tricks, deal.score_ns, " ".join(map(str, deal.auction)), " ".join(map(str, deal.play))),
        " | ".join(f"{call}: {text}" for call, text in explained if text),
        " ".join(f"{fault.seat.value}:{fault.kind}" for fault in deal.faults),
        *(imps_ns, _VULNERABLE.get(board.vulnerability, board.vulnerability.value)),
    )


def _line(cells: Iterable[object]) -> str:
    row = io.StringIO()
    csv.writer(row).writerow(_FORMULA.sub(r"\1'", one_line(cell)) if isinstance(cell, str) else cell for cell in cells)
    return row.getvalue()
