"""The defenders' signals, given only with spot cards that cost nothing.

A high one encourages, on partner's lead or as a discard. On declarer's lead it shows an even number. Only a player's
first card in a side suit is a signal.
"""

import numpy as np

from harness.rules import Card, Rank, Seat, Trick
from reference_bots.master.arrays import Array
from reference_bots.master.holdings import ACE, JACK, KING, LENGTH, QUEEN

SPOTS = (1 << Rank.TEN - 2) - 1


def is_signal(before: Trick, card: Card) -> bool:
    """Whether a defender's first card in its suit, played to that trick, carries a message."""
    return bool(before.cards) and card.suit is not before.trump and card.rank < Rank.TEN and not before.would_win(card)


def wants_high(before: Trick, seat: Seat, card: Card, holding: Array) -> Array:
    """Whether these holdings of the card's suit call for a high one."""
    led = before.cards[0]
    if card.suit is not led.suit:
        return np.asarray(ACE[holding] | KING[holding], bool)
    if before.leader is not seat.partner:
        return np.asarray(LENGTH[holding] % 2 == 0)
    honour = ACE[holding] | KING[holding] | QUEEN[holding] | JACK[holding] * (led.rank is Rank.KING)
    ruff = (LENGTH[holding] == 2) & (before.trump is not None and led.rank >= Rank.KING)
    return np.asarray(honour | ruff, bool)
