"""New networks, their optimiser, and their files."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import jax
import numpy as np
import optax

from reference_bots.master.arrays import Array
from reference_bots.master.features import Features
from reference_bots.master.networks import Networks, Weights


def fresh(random: np.random.Generator, features: Features, width: int, depth: int, outputs: tuple[int, int]) -> Weights:
    """Weights for those features. `width` is that of a strain's layers, and `depth` that of the whole's."""
    (each, strains, _), (whole, _) = (part.shape for part in features)
    shapes = {
        "first": (width, each),
        "context": (width, whole),
        "gather": (depth, width * strains),
        "whole": (depth, whole),
        "think": (depth, depth),
        "second": (width, width),
        "scatter": (width, depth),
        "third": (width, width),
        "out": (outputs[0], width),
        "out whole": (outputs[1], depth),
    }
    return {
        name: (random.normal(size=shape) * (0.05 if name.startswith("out") else 0.8) / shape[1] ** 0.5).astype("f")
        for name, shape in shapes.items()
    }


class Learner:
    """`weights` change at each step; `average` follows them, with less of the noise."""

    def __init__(
        self, weights: Weights, loss: Callable[..., jax.Array], decay: float = 0.01, memory: float = 0.99
    ) -> None:
        self.weights: Weights = jax.device_put(dict(weights))
        self.average: Weights = self.weights
        optimiser = optax.contrib.muon(1.0, beta=0.9, weight_decay=decay, consistent_rms=0.2)
        self._state = optimiser.init(self.weights)

        def step(
            weights: Weights, average: Weights, state: optax.OptState, rate: float, batch: tuple[Array, ...]
        ) -> tuple[Weights, Weights, optax.OptState, jax.Array]:
            value, gradient = jax.value_and_grad(loss)(weights, *batch)
            change, state = optimiser.update(gradient, state, weights)
            weights = jax.tree.map(lambda old, new: old + rate * new, weights, change)
            return weights, optax.incremental_update(weights, average, 1 - memory), state, value

        self._step = jax.jit(step)

    def learn(self, rate: float, *batch: Array) -> float:
        self.weights, self.average, self._state, value = self._step(
            self.weights, self.average, self._state, rate, batch
        )
        return float(value)


def save(file: Path, networks: Networks, kind: type[np.floating] = np.float32) -> None:
    """Writes the file, which is whole at every moment."""
    flat: Mapping[str, Any] = {
        f"{network}/{name}": np.asarray(each, kind) for network, held in networks.items() for name, each in held.items()
    }
    np.savez_compressed(draft := file.with_suffix(".draft"), **flat)
    draft.with_suffix(".draft.npz").replace(file)
