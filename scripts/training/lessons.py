"""What the two stages of teaching the auction share: fresh tables, and learning what calls mean."""

from collections.abc import Iterator, Sequence

import jax
import jax.numpy as jnp
import numpy as np

from reference_bots.master.auctions import Auctions, Features, meaning
from reference_bots.master.holdings import ACE, LENGTH, POINTS, Array
from reference_bots.master.networks import Networks, Weights
from reference_bots.master.system.book import COUNTS, LENGTHS, Book


def tables(networks: Networks, book: Book, random: np.random.Generator, count: int, rubbers: float = 0.0) -> Auctions:
    """Auctions yet to begin. That share of sides has a part-score."""
    parts = random.choice([20, 30, 40, 40, 60, 60, 60, 70, 80, 90], (2, count)) * (random.random((2, count)) < rubbers)
    return Auctions(networks, book, random.random((2, count)) < 0.5, parts)


class Pile:
    """Cases that wait to make up a batch."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._parts: list[Sequence[Array]] = []

    def add(self, *arrays: Array) -> None:
        self._parts.append(arrays)

    def batches(self, random: np.random.Generator) -> Iterator[list[Array]]:
        if not self._parts:
            return
        arrays = [np.concatenate(each, -1) for each in zip(*self._parts, strict=True)]
        order = random.permutation(arrays[0].shape[-1])
        *whole, rest = np.split(order, range(self.size, len(order) + 1, self.size))
        self._parts = [[each.take(rest, -1) for each in arrays]]
        for which in whole:
            yield [each.take(which, -1) for each in arrays]


def meaning_cases(at: Auctions, features: Features, calls: Array, hands: Array, which: Array) -> tuple[Array, ...]:
    """Each chosen call's features, what was known of its hand before, and the truth."""
    seat, hands = at.made % 4, hands[:, which]
    possible = at.book.entries(at.position[which], calls[which])[1]
    return (
        *(each.take(which, -1) for each in features),
        at.shown[seat][:, which] - np.float32(40) * ~possible,
        np.minimum(POINTS[hands].sum(0), COUNTS - 1),
        np.minimum(LENGTH[hands], LENGTHS - 1),
        POINTS[hands] - at.honours[seat, :4][:, which],
        ACE[hands].sum(0) - at.aces[seat, which],
    )


def meaning_loss(
    weights: Weights,
    strains: Array,
    whole: Array,
    before: Array,
    points: Array,
    lengths: Array,
    honours: Array,
    aces: Array,
) -> jax.Array:
    of_points, of_lengths, of_honours, of_aces = meaning(weights, strains, whole)
    by_points = jax.nn.log_softmax(before[:COUNTS] + of_points, 0)
    by_length = jax.nn.log_softmax((before[COUNTS:] + of_lengths).reshape(4, LENGTHS, -1), 1)
    fit = jnp.take_along_axis(by_points, points[None], 0)[0]
    fit += jnp.take_along_axis(by_length, lengths[:, None], 1).sum((0, 1))
    return jnp.mean(((of_honours - honours) ** 2).sum(0) / 8 + (of_aces - aces) ** 2 - fit)
