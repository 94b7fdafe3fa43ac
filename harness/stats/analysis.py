"""Measures the bots against perfect play, given a deal's double-dummy solutions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from harness.rules import Seat, Side, duplicate_score, imps
from harness.rules.play import tricks_of
from harness.runs.lines import DealRecord, chooser_of
from harness.solver import Par, TrickTable, par


class CardMistake(NamedTuple):
    """A card that gave tricks away, double dummy.

    `card` is its position in the play, from 0 for the opening lead. For a card of dummy's, `seat` is declarer.
    """

    card: int
    seat: Seat
    tricks: int


@dataclass(frozen=True, slots=True)
class DealAnalysis:
    """A deal's double-dummy analysis. `auction_ns` is the contract's duplicate score with perfect play."""

    table: TrickTable
    par: Par
    auction_ns: int
    slips: Sequence[CardMistake]


def analyse(deal: DealRecord, table: TrickTable, totals: Sequence[int]) -> DealAnalysis:
    """Analyses a deal. `totals` is declarer's tricks with perfect play before the lead and after each card."""
    board, contract = deal.board, deal.contract
    best = par(table, board.dealer, board.vulnerability)
    if contract is None:
        return DealAnalysis(table, best, 0, ())
    score = duplicate_score(contract, table[contract.strain, contract.declarer], board.vulnerability)
    return DealAnalysis(table, best, _gain(contract.declarer.side, score), slips_of(deal, totals))


def slips_of(deal: DealRecord, totals: Sequence[int]) -> list[CardMistake]:
    """The cards that gave tricks away. `totals` is as for `analyse`."""
    contract = deal.contract
    assert contract is not None
    hands = [seat for trick in tricks_of(contract, deal.play) for seat, _ in trick]
    return [
        CardMistake(card, contract.declarer if hands[card] is contract.dummy else hands[card], abs(after - before))
        for card, (before, after) in enumerate(pairwise(totals))
        if after != before
    ]


def _gain(side: Side, score_ns: int) -> int:
    return score_ns if side is Side.NORTH_SOUTH else -score_ns


@dataclass(slots=True)
class Rate:
    """A total, and the number of deals that it comes from."""

    total: int = 0
    deals: int = 0

    def add(self, amount: int) -> None:
        self.total += amount
        self.deals += 1


class Accuracy:
    """One bot's losses against perfect play.

    A contract that is worse than par for one side is as much better for the other. Only the side that it is worse
    for is charged, or else two opponents would always be equally far from par.
    """

    def __init__(self) -> None:
        self.imps_below_par = Rate()
        self.reached_par = Rate()
        self.declaring = Rate()
        self.leading = Rate()
        self.defending = Rate()

    def add(self, deal: DealRecord, found: DealAnalysis, seats: Sequence[Seat], stand_ins: Sequence[Seat]) -> None:
        """Counts a deal on which the bot held these seats of one side."""
        side = seats[0].side
        shortfall = max(0, _gain(side, found.par.score_ns - found.auction_ns))
        self.imps_below_par.add(imps(shortfall))
        self.reached_par.add(not shortfall)
        if deal.contract is None or not deal.play:
            return
        declarer = deal.contract.declarer
        own = [slip for slip in found.slips if slip.seat in seats]
        if chooser_of(declarer, deal.contract, stand_ins) in seats:
            self.declaring.add(sum(slip.tricks for slip in found.slips if slip.seat is declarer))
        if declarer.left in seats:
            self.leading.add(sum(slip.tricks for slip in own if slip.card == 0))
        if declarer.side is not side:
            self.defending.add(sum(slip.tricks for slip in own if slip.card > 0))


def add_to_bots(
    bots: dict[str, Accuracy], deal: DealRecord, found: DealAnalysis, stand_ins: Sequence[Seat] = ()
) -> None:
    """Counts a deal toward the accuracy of each bot that played it."""
    held: dict[tuple[str, Side], list[Seat]] = {}
    for seat, name in zip(Seat, deal.players, strict=True):
        held.setdefault((name, seat.side), []).append(seat)
    for (name, _), seats in held.items():
        bots.setdefault(name, Accuracy()).add(deal, found, seats, stand_ins)
