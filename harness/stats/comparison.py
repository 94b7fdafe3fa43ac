"""The result of a comparison: its margin, its margin with failing contracts doubled, and the calls behind it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

from harness.rules import Doubling, Side, duplicate_score, imps
from harness.runs.comparison import Comparison, twin_tables
from harness.runs.lines import AWAY, HOME, ChangedCall, DealRecord, team_at
from harness.runs.state import State
from harness.stats.matches import MatchResult, gate_failures
from harness.stats.statistics import Estimate, Sample, estimate

# How many boards of each group are kept as examples.
_EXAMPLES = 3


class FirstDifference(NamedTuple):
    """Where the two versions part on a board: the calls that they share, and the next call of each."""

    auction: tuple[str, ...]
    new: str
    old: str


@dataclass(slots=True)
class CallGroup:
    """The boards with one first difference. `examples` has the margin and unit of its largest swings."""

    difference: FirstDifference
    boards: int = 0
    margin: int = 0
    examples: list[tuple[int, int]] = field(default_factory=list)

    def add(self, unit: int, margin: int) -> None:
        self.boards += 1
        self.margin += margin
        self.examples = sorted([*self.examples, (margin, unit)], key=lambda each: -abs(each[0]))[:_EXAMPLES]


@dataclass(frozen=True, slots=True)
class ComparisonResult:
    """The figures of one comparison of two versions.

    `match` treats the new version as home and the old one as away. `by_call` has the costliest group first.
    """

    match: MatchResult
    llr: float
    differing: int
    faults: Counter[str]
    doubled_margin: int
    doubled: Estimate
    by_call: list[CallGroup]
    rechecked: int
    changed_calls: Sequence[ChangedCall]


def comparison_result(state: State, comparison: Comparison) -> ComparisonResult:
    doubled, groups = Sample(), dict[FirstDifference, CallGroup]()
    for deals in _logged_boards(state, comparison):
        unit = deals[0].unit
        doubled.add(_doubled_margin(deals))
        margin = comparison.margins[unit - 1]
        if difference := _first_different_call(deals) or (margin and _first_different_explanation(deals)):
            groups.setdefault(difference, CallGroup(difference)).add(unit, margin)
    doubled.add(0, len(comparison.margins) - doubled.count)
    faults = Counter[str]()
    for tally in comparison.tallies:
        faults.update({tally.pairing.home: tally.faults[HOME], tally.pairing.away: tally.faults[AWAY]})
    recheck = comparison.recheck
    return ComparisonResult(
        match=_as_match(state, comparison),
        llr=comparison.test.llr if comparison.test else 0.0,
        differing=comparison.differing,
        faults=+faults,
        doubled_margin=int(doubled.total),
        doubled=doubled.estimate(sequential=comparison.test is not None),
        by_call=sorted(groups.values(), key=lambda group: (group.margin, -group.boards, group.difference)),
        rechecked=recheck.boards if recheck else 0,
        changed_calls=recheck.changes if recheck else (),
    )


def _as_match(state: State, comparison: Comparison) -> MatchResult:
    assert state.run.compared
    first, *others = comparison.tallies
    return MatchResult(
        number=first.pairing.number,
        home=state.run.compared.new,
        away=state.run.compared.old,
        units=len(comparison.margins),
        # A forfeit sets the margin of a match. The difference between two such margins would mean nothing.
        margin=sum(comparison.margins) if others else first.margin,
        forfeits=comparison.forfeits,
        scores=(0, 0),
        estimate=estimate(comparison.margins, sequential=comparison.test is not None),
        faults=(first.faults[HOME], others[0].faults[HOME] if others else first.faults[AWAY]),
        decision=comparison.test.decision if comparison.test else None,
        is_finished=comparison.is_over,
    )


def _logged_boards(state: State, comparison: Comparison) -> Iterator[list[DealRecord]]:
    """The deals of each board that counts and has any, in score-card order."""
    tallies = comparison.tallies
    places = (place for unit in tallies[0].shown_units() for tally in tallies for place in tally.places(unit))
    deals = state.log.deals_at(places)
    while board := list(islice(deals, 2 * len(tallies))):
        yield board


def _doubled_margin(deals: Sequence[DealRecord]) -> int:
    scores = list(map(_doubled_score, deals))
    new, *old = (imps(open - closed) for open, closed in zip(scores[::2], scores[1::2], strict=True))
    return new - sum(old)


def _doubled_score(deal: DealRecord) -> int:
    """North-South's score, had a failing contract been doubled."""
    contract, tricks = deal.contract, deal.tricks or 0
    if contract is None or contract.doubling is not Doubling.UNDOUBLED or tricks >= contract.tricks_needed:
        return deal.score_ns
    score = duplicate_score(replace(contract, doubling=Doubling.DOUBLED), tricks, deal.vulnerability)
    return score if contract.declarer.side is Side.NORTH_SOUTH else -score


def _first_different_call(deals: Sequence[DealRecord]) -> FirstDifference | None:
    differences = (
        _difference_at(place, one, other)
        for one, other in twin_tables(deals)
        for place, (call, twin_call) in enumerate(zip(one.calls, other.calls, strict=False))
        if call != twin_call
    )
    return min(differences, key=lambda each: len(each.auction), default=None)


def _first_different_explanation(deals: Sequence[DealRecord]) -> FirstDifference | None:
    """For a board that was bid alike, and swung because the card players were told different things."""
    differences = (
        _difference_at(place, one, other)
        for one, other in twin_tables(deals)
        for place in range(len(one.calls))
        if one.explanations.get(place) != other.explanations.get(place)
        or one.meanings.get(place) != other.meanings.get(place)
    )
    return min(differences, key=lambda each: len(each.auction), default=None)


def _difference_at(place: int, one: DealRecord, other: DealRecord) -> FirstDifference:
    # In a single match the new version has one side in the open room, and the other side in the closed room.
    is_swapped = one.match == other.match and team_at(one.room, one.dealer.after(place)) != HOME
    new, old = (other, one) if is_swapped else (one, other)
    return FirstDifference(tuple(one.calls[:place]), new.calls[place], old.calls[place])


def comparison_json(state: State, comparison: Comparison) -> dict[str, Any]:
    """What `compare --json` prints."""
    found, settings = comparison_result(state, comparison), state.run.settings
    match, figures = found.match, found.match.estimate
    result: dict[str, Any] = {
        "new": match.home,
        "old": match.away,
        "boards": match.units,
        "differing": found.differing,
        "margin": match.margin,
        "mean": figures.mean,
        "stderr": figures.stderr,
        "interval": figures.interval,
        "better": match.better,
        "faults": found.faults.total(),
        "forfeits": match.forfeits,
        "doubled": {"margin": found.doubled_margin, "mean": found.doubled.mean, "interval": found.doubled.interval},
        "by_call": [
            group.difference._asdict() | {"boards": group.boards, "margin": group.margin} for group in found.by_call
        ],
        "inconsistent": sorted({change.name for change in found.changed_calls}),
    }
    if settings.sprt:
        low, high = settings.sprt
        result["sprt"] = {"low": low, "high": high, "llr": found.llr, "decision": match.decision}
    if settings.gate:
        failures = gate_failures(match, state.run) if match.is_finished else ["the comparison is unfinished"]
        result |= {"passed": not failures, "gate_failures": failures}
    return result
