"""Many hands at once. A holding is 13 bits, from the two up. Hands are `[suit, n]`, and layouts `[seat, suit, n]`."""

from collections.abc import Iterable

import numpy as np

from harness.rules import Card, Hand
from reference_bots.intermediate.play.sight import PACK
from reference_bots.master.arrays import Array

# These tables are indexed by a holding.
HAS = (np.arange(1 << 13) >> np.arange(13)[:, None] & 1).astype(np.int16)
TEN, JACK, QUEEN, KING, ACE = HAS[8:]
LENGTH = HAS.sum(0, np.int32)
POINTS = (4 * ACE + 3 * KING + 2 * QUEEN + JACK).astype(np.int32)
CONTROL = (ACE | KING | (LENGTH < 2)).astype(bool)
STOPPER = ACE | KING & (LENGTH > 1) | QUEEN & (LENGTH > 2) | JACK & (LENGTH > 3)
_LOSERS = np.minimum(LENGTH, 3) - ACE - KING * (LENGTH > 1) - QUEEN * (LENGTH > 2)
TRAITS = np.array(
    [*HAS[7:], *(cards < LENGTH for cards in range(7)), (LENGTH - 3) / 2, POINTS / 4, STOPPER, _LOSERS / 2], np.float32
)


def holdings(cards: Iterable[Card]) -> Array:
    suits = [0] * 4
    for card in cards:
        suits[card.suit] |= 1 << card.rank - 2
    return np.array(suits)


def hand_of(suits: Array) -> Hand:
    return Hand(PACK[index] for index in np.flatnonzero(HAS[:, suits].T).tolist())


def layouts_of(owners: Array, cards: Array) -> Array:
    """The layouts in which seat `owners[i, n]` has the card whose index is `cards[i]`."""
    bits = (cards // 13 == np.arange(4)[:, None]) * 2.0 ** (cards % 13)
    layouts: Array = (bits @ (owners == np.arange(4)[:, None, None])).astype(int)
    return layouts


def shuffled(random: np.random.Generator, count: int) -> Array:
    cards = np.arange(52)
    return layouts_of(random.permuted(np.tile(cards % 4, (count, 1)), axis=1).T, cards)
