"""Par: where the auction ends when both sides see all the cards."""

from dataclasses import dataclass

from harness.rules import Contract, Doubling, Seat, Side, Strain, Vulnerability, duplicate_score
from harness.solver.analysis import TrickTable


@dataclass(frozen=True, slots=True)
class Par:
    """`contract` is one that gives the score, with declarer's `tricks`; both are None for a pass-out."""

    score_ns: int
    contract: Contract | None = None
    tricks: int | None = None


def par(table: TrickTable, dealer: Seat, vulnerability: Vulnerability) -> Par:
    """The result that neither side can better by bidding on, when whatever fails is doubled."""
    # Working down from 7NT: the best that each side can reach by bidding higher than the bid in hand.
    higher: dict[Side, Par | None] = dict.fromkeys(Side)
    for level in range(7, 0, -1):
        for strain in reversed(Strain):
            # The opponents choose between defending and outbidding.
            outcomes = {
                side: _best(side.opponents, _played(table, level, strain, side, vulnerability), higher[side.opponents])
                for side in Side
            }
            higher = {side: _best(side, outcomes[side], higher[side]) for side in Side}
    first = dealer.side
    return _best(first, _best(first.opponents, Par(0), higher[first.opponents]), higher[first])


def _best(side: Side, default: Par, other: Par | None) -> Par:
    sign = 1 if side is Side.NORTH_SOUTH else -1
    return other if other is not None and sign * other.score_ns > sign * default.score_ns else default


def _played(table: TrickTable, level: int, strain: Strain, side: Side, vulnerability: Vulnerability) -> Par:
    declarer = max((seat for seat in Seat if seat.side is side), key=lambda seat: table[strain, seat])
    tricks = table[strain, declarer]
    contract = Contract(level, strain, declarer, Doubling.UNDOUBLED if tricks >= level + 6 else Doubling.DOUBLED)
    score = duplicate_score(contract, tricks, vulnerability)
    return Par(score if side is Side.NORTH_SOUTH else -score, contract, tricks)
