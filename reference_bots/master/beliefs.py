"""What the table knows of a hand: a probability for each count of points, and for each length of each suit."""

from math import comb

import numpy as np

from reference_bots.master.arrays import Array, library

# The last count and the last length each stand for that many or more.
COUNTS, LENGTHS = 28, 9
BINS = COUNTS + 4 * LENGTHS
# Nothing is ruled out for good, because players depart from their systems.
FLOOR = 2e-5


def by_suit(belief: Array) -> Array:
    """The part about lengths, as `[suit, length, n]`."""
    return belief[COUNTS:].reshape(4, LENGTHS, -1)


def split(belief: Array) -> list[Array]:
    """The part about points, and then the part about each suit."""
    return [belief[:COUNTS], *by_suit(belief)]


def normalised(weights: Array) -> Array:
    """The belief whose probabilities are in proportion to the weights."""
    xp, points, lengths = library(weights), weights[:COUNTS], by_suit(weights)
    lengths = (lengths / lengths.sum(1, keepdims=True)).reshape(4 * LENGTHS, -1)
    belief: Array = xp.maximum(xp.concatenate([points / points.sum(0), lengths]), FLOOR)
    return belief


def moments(probabilities: Array) -> tuple[Array, Array]:
    """The mean and the standard deviation of a count, from probabilities `[..., count, n]`."""
    counts = np.arange(probabilities.shape[-2], dtype=np.float32)[:, None]
    mean = (probabilities * counts).sum(-2)
    return mean, abs((probabilities * counts**2).sum(-2) - mean**2) ** 0.5


def at_least(probabilities: Array, least: Array) -> Array:
    """The probability that a count reaches `least`, which is `[..., n]`."""
    counts = np.arange(probabilities.shape[-2])[:, None]
    reached: Array = (probabilities * (counts >= least[..., None, :])).sum(-2)
    return reached


def _prior() -> Array:
    ways = np.zeros((17, 41))
    ways[0, 0] = 1
    for points in (1, 2, 3, 4) * 4:
        ways[1:, points:] += ways[:-1, :-points].copy()
    counts = np.array([float(comb(36, 13 - honours)) for honours in range(14)]) @ ways[:14]
    lengths = [float(comb(13, cards) * comb(39, 13 - cards)) for cards in range(LENGTHS)]
    return normalised(np.array([*counts[:COUNTS], *lengths * 4], np.float32)[:, None])


PRIOR = _prior()
