"""The double-dummy analysis that the report shows for a deal, a unit and the whole run. It solves nothing itself."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from harness.rules import Seat, Strain
from harness.runs.lines import AWAY, HOME, DealRecord, team_at
from harness.runs.state import State
from harness.runs.tally import Tally
from harness.stats.analysis import DealAnalysis, slips_of
from harness.stats.breakdown import MarginBreakdown
from harness.stats.explain import team_names
from harness.stats.parts import PLAY_PARTS, first_call
from harness.stats.solutions import Solutions
from harness.stats.units import SolvedUnit, solved_unit, solved_units

Json = dict[str, Any]
# A partly solved match has a chart only if at least this many of its first units are solved.
_FEWEST_UNITS = 20


class ReportAnalysis:
    """Turns the solutions that a run already has into the report's data."""

    def __init__(self, state: State, solutions: Solutions) -> None:
        self._state, self._solutions = state, solutions
        self.count = len(solutions)
        # Auctions alone are explained without a solve.
        self.has_any = bool(self.count or state.run.settings.bidding_only)

    def of_deal(self, deal: DealRecord) -> Json | None:
        """A deal's analysis. `explain` solves enough for the costly cards, and `--analyse` the rest."""
        if (totals := self._solutions.totals(deal)) is None:
            return None
        found: Json = {}
        if totals:
            found["slips"] = {slip.card: slip.tricks for slip in slips_of(deal, totals)}
        if analysis := self._solutions.of(deal):
            found |= _par(analysis)
        if values := self._solutions.values(deal):
            found["values"] = ["".join(f"{card}{tricks:x}" for card, tricks in each.items()) for each in values]
        return found or None

    def of_unit(self, tally: Tally, number: int, deals: Sequence[DealRecord]) -> Json:
        if number > tally.units or (unit := solved_unit(self._solutions, tally, number, deals)) is None:
            return {}
        found: Json = {}
        if any(deal.cards for deal in deals):
            found["given"] = _tricks_given_away(unit)
        if unit.parts:
            found |= {"parts": unit.parts, "call": first_call(unit.deals, HOME)}
        if unit.mistake:
            kind, deal, action = unit.mistake
            found |= {"kind": kind, "costlyCall": [tally.pairing.rooms.index(deal.room), deal.index, action]}
        return found

    def in_sum(self) -> Json:
        if not self.has_any:
            return {"analysis": None, "explained": {}}
        accounts = {str(tally.pairing.number): self._account(tally) for tally in self._state.counting}
        return {"analysis": self._accuracy(), "explained": {key: found for key, found in accounts.items() if found}}

    def _account(self, tally: Tally) -> Json | None:
        """The breakdown of a match up to its first unsolved unit. Later ones were selected, and would bias it."""
        account = MarginBreakdown(tally.run.format, team_names(tally))
        for number, unit in zip(tally.shown_units(), solved_units(self._state, self._solutions, tally), strict=False):
            if unit.number != number:
                break
            account.add(unit, HOME)
        found = account.to_json()
        return found if found["units"] >= max(1, min(tally.units, tally.shown_count, _FEWEST_UNITS)) else None

    def _accuracy(self) -> Json | None:
        bots, solved, total = self._solutions.accuracy()
        rows = [
            {"bot": number, **{name: asdict(rate) for name, rate in vars(bots[bot]).items()}}
            for number, bot in enumerate(self._state.bots)
            if bot in bots
        ]
        return {"bots": rows, "solved": solved, "deals": total} if solved else None


def _tricks_given_away(unit: SolvedUnit) -> list[dict[str, int]]:
    """The tricks that home and away gave away, in each part of the play."""
    given = [dict.fromkeys(PLAY_PARTS, 0) for _ in (HOME, AWAY)]
    for each in unit.deals:
        for slip in each.slips:
            given[team_at(each.deal.room, slip.seat)][each.part_of(slip)] += slip.tricks
    return given


def _par(found: DealAnalysis) -> Json:
    contract = found.par.contract
    return {
        "table": {seat.value: [found.table[strain, seat] for strain in Strain] for seat in Seat},
        "par": {
            "contract": str(contract or "Pass"),
            "declarer": contract and contract.declarer.value,
            "tricks": found.par.tricks,
            "score_ns": found.par.score_ns,
        },
        "auction": found.auction_ns,
    }
