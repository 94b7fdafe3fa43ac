"""An entrant's audit in the form of `audit --json`: its totals, its findings, and its convention card as played."""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from harness.audit.calls import CallIndex, Statement, Turn
from harness.audit.findings import FALSE_ALARM_RATE, LEAST_CALLS, DeviationFinder, Suspicion, group_by
from harness.common.text import plural
from harness.rules import Call
from harness.rules.meanings import LIMITS, range_text

Json = dict[str, Any]
# The parts of a convention card, in order.
SECTIONS = (
    "Opening bids",
    "Responses",
    "Opener's rebids",
    "Overcalls and doubles",
    "Competitive bidding",
    "Later bidding",
)
# A card has every opening bid, and this many of the commonest other calls.
_OTHER_LINES = 80
_EXAMPLES = 12
# The share of hands that a usual range leaves out at each end.
_UNUSUAL = 0.05


@dataclass(frozen=True, slots=True)
class EntrantAudit:
    """The audit of one entrant. `is_suspicious` means that more deals may well give a finding."""

    json: Json
    findings: list[Suspicion]
    is_suspicious: bool


def audit_entrant(
    book: CallIndex, name: str, tests_artificial: bool = True, false_alarm_rate: float = FALSE_ALARM_RATE
) -> EntrantAudit:
    examination = DeviationFinder(tests_artificial, false_alarm_rate)
    openings: list[Json] = []
    # A heap of the commonest lines, with their order of arrival to settle ties.
    others: list[tuple[int, int, Json]] = []
    arrivals = 0
    for auction, turns in book.auctions(name, LEAST_CALLS):
        examination.add(auction, turns)
        for call, made in group_by(turns, lambda turn: turn.choice.call).items():
            if call is Call.PASS and not any(turn.choice.statement for turn in made):
                continue
            if not auction:
                openings.append(_card_line(auction, call, made))
            elif len(made) >= LEAST_CALLS and (len(others) < _OTHER_LINES or len(made) > others[0][0]):
                arrivals += 1
                add = heapq.heappush if len(others) < _OTHER_LINES else heapq.heappushpop
                add(others, (len(made), -arrivals, _card_line(auction, call, made)))
    card = sorted(openings + [line for _, _, line in others], key=_place_on_card)
    findings = examination.findings()
    json = {"name": name, **asdict(book.totals[name]), "findings": list(map(_finding, findings)), "card": card}
    return EntrantAudit(json, findings, examination.is_suspicious)


def _card_line(auction: Sequence[Call], call: Call, made: Sequence[Turn]) -> Json:
    statement = _commonest_statement(made)
    return {
        "section": _section(auction),
        "auction": list(map(str, auction)),
        "call": str(call),
        "times": len(made),
        "said": statement and str(statement),
        "artificial": bool(statement and statement.meaning.artificial),
        "forcing": bool(statement and statement.meaning.forcing),
        "untrue": sum(turn.is_untrue for turn in made),
        "held": _ranges(made),
        "usual": _ranges(made, _UNUSUAL),
        "boards": _boards(made[:_EXAMPLES]),
        "examples": list(map(_example, made[:_EXAMPLES])),
    }


def _finding(finding: Suspicion) -> Json:
    statement = _commonest_statement(finding.departures)
    return {
        "kind": finding.kind,
        "auction": list(map(str, finding.auction)),
        "call": str(finding.call),
        "said": statement and str(statement),
        "held": _ranges(finding.tested),
        "times": len(finding.tested),
        "departures": len(finding.departures),
        "summary": summary(finding),
        "boards": _boards(finding.departures),
        "examples": list(map(_example, finding.departures[:_EXAMPLES])),
    }


def summary(finding: Suspicion) -> str:
    """The finding as a sentence."""
    call, departures = finding.call, finding.departures
    after = " ".join(each.symbol for each in finding.auction)
    subject = f"{call.symbol} after {after}" if after else f"An opening {call.symbol}"
    how_often = f"{len(departures):,} of {plural(len(finding.tested), 'hand')}"
    if (statement := _commonest_statement(departures)) is None:
        length = range_text(_ranges(departures)[str(call.suit)], 14)
        return f"{subject} looks artificial and was not explained: {how_often} had only {length} {call.suit}."
    broken: dict[str, list[Turn]] = {name: [] for name in LIMITS}
    for turn in departures:
        for name in turn.choice.statement.meaning.broken_by(turn.counts) if turn.choice.statement else ():
            broken[name].append(turn)
    name = max(broken, key=lambda name: len(broken[name]))
    held = f"{range_text(_ranges(broken[name])[name], LIMITS[name] + 1)} {'HCP' if name == 'points' else name}"
    having = "they had" if len(broken[name]) == len(departures) else f"{len(broken[name]):,} of them had"
    return f'{subject} was explained as "{statement}", but {how_often} did not fit: {having} {held}.'


def _commonest_statement(turns: Sequence[Turn]) -> Statement | None:
    return Counter(turn.choice.statement for turn in turns).most_common(1)[0][0]


def _ranges(turns: Sequence[Turn], left_out: float = 0.0) -> dict[str, tuple[int, int]]:
    """The least and the most of points and of each suit, without that share of the hands at each end."""
    skip = int(left_out * len(turns))
    columns = map(sorted, zip(*(turn.counts for turn in turns), strict=True))
    return {name: (column[skip], column[-1 - skip]) for name, column in zip(LIMITS, columns, strict=True)}


def _boards(turns: Sequence[Turn]) -> list[int]:
    return sorted({turn.place.board for turn in turns if turn.place.board is not None})


def _example(turn: Turn) -> Json:
    return turn.place._asdict() | {"action": turn.action, "seat": turn.seat.value, "hand": turn.hand}


def _section(auction: Sequence[Call]) -> str:
    """`auction` runs from the opening bid to the call before the entrant's."""
    ours, theirs = auction[len(auction) % 2 :: 2], auction[1 - len(auction) % 2 :: 2]
    if all(call is Call.PASS for call in theirs):
        return {0: SECTIONS[0], 2: SECTIONS[1], 4: SECTIONS[2]}.get(len(auction), SECTIONS[5])
    return SECTIONS[3] if all(call is Call.PASS for call in ours) else SECTIONS[4]


def _place_on_card(line: Json) -> tuple[int, list[int], int]:
    auction = [Call.parse(call).index for call in line["auction"]]
    return SECTIONS.index(line["section"]), auction, Call.parse(line["call"]).index
