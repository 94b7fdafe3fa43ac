"""Layouts of the unseen cards, weighted by how well they explain the calls and cards so far.

Shapes are drawn exactly and thousands of layouts dealt to them. These are weighed by their points and by the play,
and the best few hundred again by whether partner would have made each of its calls, passes included.
"""

from collections.abc import Sequence
from math import factorial

import numpy as np

from harness.rules import Card, Seat
from harness.sdk import Turn
from reference_bots.intermediate.bidding.hands import SHAPES
from reference_bots.master.arrays import Array
from reference_bots.master.beliefs import COUNTS, LENGTHS, PRIOR
from reference_bots.master.clues import Clues
from reference_bots.master.holdings import HAS, LENGTH, POINTS, holdings
from reference_bots.master.reading import Step

_FACTORIALS = np.array([factorial(count) for count in range(14)], float)
_SHAPES = np.array(SHAPES).T
_SUITS = np.arange(4)[:, None]
_CARDS = np.arange(14)
# How often a hand is quite unlike its calls.
_SURPRISE = 0.004
# The IMPs by which a call must be better for partner to be e times as likely to make it.
_TEMPERATURE = 0.17
# An opponent's points and lengths are not independent evidence, so their odds are raised to this power.
_DISCOUNT = 0.6


def layouts(turn: Turn, history: Sequence[Step], random: np.random.Generator, count: int) -> Array:
    """The hands as they were dealt, the dealer's first. Any run of them from the first is a fair sample."""
    seats = [turn.auction.dealer.after(place) for place in range(4)]
    known = np.array([holdings(_seen(turn, seat)) for seat in seats])
    hidden = [place for place, seat in enumerate(seats) if seat is not turn.seat and not _is_face_up(turn, seat)]
    clues = {place: Clues(turn, seats[place]) for place in hidden}
    # The pass that ends an auction is given no meaning.
    at = history[-2 if turn.auction.is_over else -1].at
    odds = np.roll(at.beliefs[..., 0], at.made[0], 0) / PRIOR[:, 0]
    odds[[seat.side is not turn.seat.side for seat in seats]] **= _DISCOUNT
    odds += _SURPRISE
    of_lengths = odds[:, COUNTS:].reshape(4, 4, LENGTHS)[..., np.minimum(_CARDS, LENGTHS - 1)]
    for place in hidden:
        for suit in clues[place].voids:
            of_lengths[place, suit, LENGTH[known[place, suit]] + 1 :] = 0

    dealt = _dealt(known, hidden, of_lengths, random, 40 * count + 1000)
    by_points = odds[_SUITS, np.minimum(POINTS[dealt].sum(1), COUNTS - 1)]
    weights = by_points[hidden].prod(0) * np.prod([clues[place].odds(dealt[place]) for place in hidden], 0)

    partner = seats.index(turn.seat.partner)
    if partner in hidden and len(turn.auction) > partner:
        which, weights = np.unique(_drawn(weights, random, 5 * count + 50), return_counts=True)
        dealt = dealt[..., which]
        counted = by_points[partner, which] * of_lengths[partner][_SUITS, LENGTH[dealt[partner]]].prod(0)
        # The ranges have been counted once already. Some of their weight stays, for a partner who is not our like.
        weights = (
            weights
            * _would_call(turn, history, partner, dealt[partner])
            / np.maximum(counted, 0.05 * counted.mean()) ** 0.8
        )
    # In this order, an even spread over the weights is an even spread over the high cards too.
    order = np.lexsort((LENGTH[dealt[hidden[0], 3]], POINTS[dealt[hidden[0]]].sum(0)))
    return dealt[..., order[_drawn(weights[order], random, count)]]


def _is_face_up(turn: Turn, seat: Seat) -> bool:
    return turn.contract is not None and bool(turn.played) and seat is turn.contract.dummy


def _seen(turn: Turn, seat: Seat) -> list[Card]:
    played = [card for trick in (*turn.tricks, turn.trick) for player, card in trick if player is seat]
    return [*played, *(turn.hand if seat is turn.seat else turn.dummy if _is_face_up(turn, seat) else ())]


def _drawn(weights: Array, random: np.random.Generator, count: int) -> Array:
    """Indices in proportion to the weights. Steps of the golden ratio spread them more evenly than chance would."""
    totals = weights.cumsum()
    shares = (random.random() + np.arange(count) * 0.6180339887498949) % 1
    return np.asarray(np.searchsorted(totals, shares * totals[-1], "right"))


def _dealt(known: Array, hidden: list[int], of_lengths: Array, random: np.random.Generator, count: int) -> Array:
    unseen = (1 << 13) - 1 - known.sum(0)
    left = LENGTH[unseen]

    def ways(place: int, cards: Array) -> Array:
        """By suit: the weight of that seat having so many of the unseen cards."""
        lengths = LENGTH[known[place]][:, None] + cards
        weights = of_lengths[place][_SUITS, lengths.clip(0, 13)] / _FACTORIALS[cards.clip(0, 13)]
        return np.where((cards >= 0) & (cards <= left[:, None]), weights, 0)

    def shapes(place: int) -> tuple[Array, Array]:
        cards = _SHAPES - LENGTH[known[place]][:, None]
        weights = ways(place, cards).prod(0)
        return cards[:, weights > 0], weights[weights > 0]

    first, weights = shapes(hidden[0])
    if len(hidden) == 2:
        first = first[:, _drawn(weights * ways(hidden[1], left[:, None] - first).prod(0), random, count)]
        second = left[:, None] - first
    else:
        second, others = shapes(hidden[1])
        joint, last = weights[:, None] * others, ways(hidden[2], left[:, None] - np.arange(27))
        for suit in range(4):
            joint *= last[suit, first[suit, :, None] + second[suit]]
        pairs = _drawn(joint.ravel(), random, count)
        first, second = first[:, pairs // len(others)], second[:, pairs % len(others)]

    dealt = np.repeat(known[..., None], count, -1)
    for suit in range(4):
        cards = 1 << np.flatnonzero(HAS[:, unseen[suit]])
        piles = np.zeros((count, len(cards) + 1), int)
        piles[:, 1:] = cards[random.random((count, len(cards))).argsort(1)].cumsum(1)
        one, two = (piles[np.arange(count), cut] for cut in (first[suit], first[suit] + second[suit]))
        for place, holding in zip(hidden, (one, two - one, unseen[suit] - two), strict=False):
            dealt[place, suit] += holding
    return dealt


def _would_call(turn: Turn, history: Sequence[Step], partner: int, hands: Array) -> Array:
    """For each hand, the chance that partner makes all the calls that it did."""
    chances = np.ones(hands.shape[-1])
    # The last eight of partner's calls say enough.
    for place in range(partner, len(turn.auction), 4)[-8:]:
        values = history[place].values(hands)
        odds = np.exp((values - values.max(0)) / _TEMPERATURE)
        made = odds[turn.auction.calls[place].index] / odds.sum(0)
        chances *= made + 0.02 * made.mean() + 0.002
    return chances
