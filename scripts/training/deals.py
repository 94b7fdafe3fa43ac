"""Random deals, with the estimated tricks of every contract."""

from typing import NamedTuple

import jax
import numpy as np

from reference_bots.master import tricks
from reference_bots.master.arrays import Array
from reference_bots.master.holdings import shuffled
from reference_bots.master.networks import Weights

_estimate = jax.jit(tricks.estimate)


class Deals(NamedTuple):
    """`middle` and `scale` are the `tricks.estimate`, by declarer and strain. `taken` is by side and strain."""

    layouts: Array
    middle: Array
    scale: Array
    taken: Array


def estimated(weights: Weights, layouts: Array) -> Deals:
    count = layouts.shape[-1]
    strains = np.arange(5).repeat(count)
    by_declarer = [
        _estimate(weights, *tricks.features(np.tile(np.roll(layouts, -seat, 0), 5), strains)) for seat in range(4)
    ]
    middle, scale = np.array(by_declarer).reshape(4, 2, 5, count).swapaxes(0, 1)
    return Deals(layouts, middle, scale, np.maximum(middle[:2], middle[2:]).clip(0, 13))


def new(weights: Weights, random: np.random.Generator, count: int) -> Deals:
    return estimated(weights, shuffled(random, count).astype(np.int32))
