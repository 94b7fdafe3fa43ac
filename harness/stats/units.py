"""A match's units with their double-dummy solutions, and the split of each one's margin."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from harness.rules import Format
from harness.runs.lines import AWAY, HOME, DealRecord
from harness.runs.state import State
from harness.runs.tally import Tally
from harness.stats.parts import BiddingMistake, SolvedDeal, bidding_mistake, split
from harness.stats.solutions import Solutions


@dataclass(frozen=True, slots=True)
class SolvedUnit:
    """A board, deal or rubber of a match, with its deals solved.

    `parts` splits the home bot's margin, and is empty for a rubber or at one table. `mistake` is the loser's, where
    the bidding swung.
    """

    tally: Tally
    number: int
    deals: Sequence[SolvedDeal]
    parts: dict[str, int]
    mistake: BiddingMistake | None

    def margin(self, team: int) -> int:
        return self.tally.margins[self.number - 1] * (1 if team == HOME else -1)

    @property
    def board(self) -> str:
        """What is the same wherever the unit is played again: its first deal's cards."""
        return self.deals[0].deal.deal


def solved_units(state: State, solutions: Solutions, tally: Tally) -> Iterator[SolvedUnit]:
    """The units of a match that count, and whose deals are solved."""
    for number, deals in groupby(state.deals([tally]), lambda deal: deal.unit):
        if unit := solved_unit(solutions, tally, number, deals):
            yield unit


def solved_unit(solutions: Solutions, tally: Tally, number: int, records: Iterable[DealRecord]) -> SolvedUnit | None:
    """The unit that these deals make up, or None unless all of them are solved."""
    totals = [(deal, solutions.totals(deal)) for deal in records]
    deals = [SolvedDeal.of(deal, found) for deal, found in totals if found is not None]
    if len(deals) < len(totals):
        return None
    can_split = tally.run.format is not Format.RUBBER and not tally.run.is_one_table
    parts = split(deals, tally.run.format) if can_split else {}
    mistake = bidding_mistake(deals, HOME if parts["bidding"] < 0 else AWAY) if parts.get("bidding") else None
    return SolvedUnit(tally, number, deals, parts, mistake)
