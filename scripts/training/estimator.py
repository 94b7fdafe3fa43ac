"""Fits the estimate of tricks to the solved deals."""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np

from reference_bots.master import tricks
from reference_bots.master.arrays import Array
from reference_bots.master.networks import Weights
from training import stock
from training.learning import Learner, fresh

BATCH, HELD_OUT = 512, 2000


def _loss(weights: Weights, suits: Array, whole: Array, taken: Array) -> jax.Array:
    middle, scale = tricks.estimate(weights, suits, whole)
    above, below = ((taken + half - middle) / jnp.exp(scale) for half in (0.5, -0.5))
    chance = jnp.where(taken == 13, 1, jax.nn.sigmoid(above)) - jnp.where(taken == 0, 0, jax.nn.sigmoid(below))
    return -jnp.log(chance + 1e-5).mean()


def fit(
    folder: Path, passes: int = 12, rate: float = 6e-3, decay: float = 0.3, size: tuple[int, int] = (48, 64)
) -> Weights:
    layouts, strains, taken = stock.solved(folder)
    random = np.random.default_rng(2)
    suits, whole = tricks.features(layouts, strains)
    learner = Learner(fresh(random, (suits, whole), *size, (1, 2)), _loss, decay=decay, memory=0.95)
    count = passes * (len(taken) - HELD_OUT) // BATCH
    for step in range(count):
        which = random.integers(HELD_OUT, len(taken), BATCH)
        learner.learn(rate * (1 - step / count), suits[..., which], whole[:, which], taken[which])
    for name, part in ("fitted", slice(HELD_OUT, 2 * HELD_OUT)), ("held out", slice(HELD_OUT)):
        cases = suits[..., part], whole[:, part]
        errors = tricks.estimate(learner.average, *cases)[0].clip(0, 13) - taken[part]
        loss, notrump = _loss(learner.average, *cases, taken[part]), strains[part] == 4
        print(
            f"{name}: error {errors[~notrump].std():.2f} in suits, {errors[notrump].std():.2f} in NT; loss {loss:.3f}"
        )
    return learner.average
