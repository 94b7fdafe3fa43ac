"""What the stages that teach the auction share: new tables, batches of cases, and learning what calls mean."""

from collections.abc import Iterator, Sequence

import jax
import jax.numpy as jnp
import numpy as np

from reference_bots.master.arrays import Array, with_notrump
from reference_bots.master.beliefs import COUNTS, LENGTHS, by_suit
from reference_bots.master.bidders import call_meanings
from reference_bots.master.holdings import ACE, LENGTH, POINTS, STOPPER
from reference_bots.master.networks import Weights, run

# The share of sides with a part-score, and the usual part-scores.
_RUBBERS, _PARTS = 0.04, [20, 30, 40, 40, 60, 60, 60, 70, 80, 90]
_MOST_DOUBLED = 0.7


def conditions(random: np.random.Generator, count: int, strangers: bool) -> tuple[Array, Array, Array, Array]:
    """Random arguments for `auctions.opening`."""
    parts = random.choice(np.array(_PARTS, np.int32), (2, count)) * (random.random((2, count)) < _RUBBERS)
    flags = np.full(count, strangers, np.float32)
    return random.random((2, count)) < 0.5, parts, flags, flags * _MOST_DOUBLED * random.random(count, np.float32)


class Pile:
    """Cases that wait to make up a batch."""

    def __init__(self, size: int) -> None:
        self.size, self._count = size, 0
        self._parts: list[Sequence[Array]] = []

    def add(self, *arrays: Array) -> None:
        self._parts.append(arrays)
        self._count += arrays[0].shape[-1]

    def batches(self, random: np.random.Generator | None = None) -> Iterator[list[Array]]:
        """Takes out the full batches. They are shuffled if `random` is given."""
        if self._count < self.size:
            return
        arrays = [np.concatenate(each, -1) for each in zip(*self._parts, strict=True)]
        if random:
            order = random.permutation(self._count)
            arrays = [each.take(order, -1) for each in arrays]
        end, self._count = self._count // self.size * self.size, self._count % self.size
        self._parts = [[each[..., end:] for each in arrays]]
        for start in range(0, end, self.size):
            yield [each[..., start : start + self.size] for each in arrays]


def truth(hands: Array, taken: Array) -> tuple[Array, Array, Array, Array]:
    """What a meaning should predict: the hands' points, lengths, estimates and aces.

    `taken` has the tricks of the caller's side and the other, by strain.
    """
    suits = with_notrump(np.stack([POINTS[hands] / 2 - 1.25, 2 * STOPPER[hands] - 1.1]))
    estimates = np.concatenate([suits, (taken - 6.25) / 2], dtype=np.float32)
    points, lengths = np.minimum(POINTS[hands].sum(0), COUNTS - 1), np.minimum(LENGTH[hands], LENGTHS - 1)
    return points, lengths, estimates, ACE[hands].sum(0) - 1


def meaning_loss(weights: Weights, *batch: Array) -> jax.Array:
    """The batch has the calls' features, then the caller's prior belief, estimates and aces, and then the `truth`."""
    strains, whole, prior, earlier_estimates, earlier_aces, points, lengths, estimates, aces = batch
    logs, more_estimates, more_aces = call_meanings(*run(weights, strains, whole))
    logs += jnp.log(prior)
    fit = jnp.take_along_axis(jax.nn.log_softmax(logs[:COUNTS], 0), points[None], 0)[0]
    fit += jnp.take_along_axis(jax.nn.log_softmax(by_suit(logs), 1), lengths[:, None], 1).sum((0, 1))
    errors = 0.3 * ((earlier_estimates + more_estimates - estimates) ** 2).sum((0, 1))
    return jnp.mean(errors + (earlier_aces + more_aces - aces) ** 2 - fit)
