"""Plays a logged deal again, to give each turn as its seat was sent it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from harness.common.errors import InputError
from harness.referee import view
from harness.referee.table import Table
from harness.rules import Call, Card, IllegalAction, Rubber
from harness.rules.formats import UnitScore
from harness.runs.lines import DealRecord, Run
from harness.runs.state import State
from harness.sdk import Turn

T = TypeVar("T", bound=Table)


def with_rubbers(run: Run, deals: Iterable[DealRecord]) -> Iterator[tuple[DealRecord, Rubber | None]]:
    """Deals in the order of a score card, each with the rubber as it stood before it."""
    score = UnitScore(run.format)
    for deal in deals:
        score = UnitScore(run.format) if deal.index == 1 else score
        yield deal, score.rubber
        score.move_on(deal.contract, deal.tricks)


@dataclass(frozen=True, slots=True)
class Replay:
    state: State
    deal: DealRecord
    rubber: Rubber | None

    def table(self, deal_id: int, kind: type[T]) -> T:
        """As it was dealt."""
        plays_cards = not self.state.run.settings.bidding_only
        table = kind(self.deal.board, deal_id, self.state.seat_seeds(self.deal), self.rubber, plays_cards)
        table.stand_ins = self.state.tallies[self.deal.match - 1].pairing.stand_ins
        return table

    def turns(self) -> Iterator[tuple[Turn, Call | Card]]:
        table = self.table((self.deal.unit - 1) * 256 + self.deal.index, Table)
        return ((view.as_turn(table), made) for made in self.decisions(table))

    def decisions(self, table: Table, announce: Callable[[Table], None] = lambda _: None) -> Iterator[Call | Card]:
        """Moves the table on, pausing before each action that a bot was asked for to give what was then done."""
        deal, is_given = self.deal, self.state.run.settings.play_only
        # Once the referee stops asking a seat, it asks it no more in that deal.
        asked = [each.actions if deal.times else len(deal.calls) + 52 for each in deal.thinking]
        choices: list[Call | Card] = [*deal.auction, *deal.play]
        announce(table)
        for action, choice in enumerate(choices):
            try:
                if table.is_over or isinstance(choice, Card) != bool(table.play):
                    raise IllegalAction("out-of-turn", "it is not due")
                if asked[table.chooser.index] > 0 and (table.play or not is_given):
                    asked[table.chooser.index] -= 1
                    yield choice
                table.make(choice, deal.explanations.get(action, ""))
            except IllegalAction:
                where = f"board {deal.number} of match {deal.match}"
                raise InputError(f"The log has an illegal action on {where}. `verify` says more.") from None
            announce(table)
