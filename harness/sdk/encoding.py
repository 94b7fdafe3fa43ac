"""What OpenSpiel's and pgx's encodings of a turn have in common."""

import operator
from collections.abc import Sequence
from typing import SupportsIndex, TypeVar

from harness.rules import Call, Card
from harness.sdk.turn import Turn
from harness.sdk.turn_text import require_legal

_Choice = TypeVar("_Choice", bound=Call | Card)
# Where the hand begins in `bidding_bits`, and where it ends.
_HAND = 4 + 4 + 35 * 3 * 4
BIDDING_SIZE = _HAND + 52


def card_number(card: Card) -> int:
    """Both libraries order a tensor's cards by rank and then suit: ♣2, ♦2, ♥2, ♠2, ♣3."""
    return 4 * (card.rank - 2) + card.suit


def bidding_bits(turn: Turn) -> list[int]:
    """The places of the ones. Players are counted clockwise from the seat itself.

    Two places say whether we are vulnerable, and two whether they are. Four are for passes before the opening bid.
    Each bid then has four for who made it, four for who doubled it and four for who redoubled. The hand comes last.
    """
    side, vulnerability = turn.seat.side, turn.vulnerability
    bits = [int(side in vulnerability), 2 + (side.opponents in vulnerability)]
    bid, own = None, turn.seat.index
    for seat, call in turn.auction:
        player = (seat.index - own) % 4
        if call.is_bid:
            bid = 8 + 12 * (call.index - 3)
            bits.append(bid + player)
        elif bid is None:
            bits.append(4 + player)
        elif call is not Call.PASS:
            bits.append(bid + (4 if call is Call.DOUBLE else 8) + player)
    return bits + [_HAND + card_number(card) for card in turn.hand]


def numbered(turn: Turn, action: SupportsIndex, actions: Sequence[_Choice]) -> _Choice:
    """The action with that number, if it is legal."""
    number = operator.index(action)
    if not 0 <= number < len(actions):
        raise ValueError(f"there is no action {number}: they are numbered 0 to {len(actions) - 1}")
    choice = actions[number]
    if choice not in (turn.legal_calls or turn.legal_cards):
        if isinstance(choice, Call) != bool(turn.legal_calls):
            wanted = "a call, 52 to 89," if turn.legal_calls else "a card, 0 to 51,"
            raise ValueError(f"action {number} is {choice}, but {wanted} is wanted")
        require_legal(turn, choice)
    return choice
