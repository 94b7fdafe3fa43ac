"""The one shape of network that the master uses. `scripts/train-master` makes its weights.

It looks at each strain with the same weights, then at the whole, and then at each strain again.
"""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path

import numpy as np
from threadpoolctl import ThreadpoolController

from reference_bots.master.arrays import Array

Weights = Mapping[str, Array]
Networks = Mapping[str, Weights]
FILE = Path(__file__).with_name("weights.npz")


def run(weights: Weights, strains: Array, whole: Array) -> tuple[Array, Array]:
    """From features `[feature, strain, n]` and `[feature, n]`, outputs of the same two kinds."""
    count = whole.shape[-1]

    def each(name: str, inputs: Array) -> Array:
        return (weights[name] @ inputs.reshape(len(inputs), -1)).reshape(-1, strains.shape[1], count)

    first = _positive(each("first", strains) + (weights["context"] @ whole)[:, None])
    overall = _positive(weights["gather"] @ first.reshape(-1, count) + weights["whole"] @ whole)
    overall = overall + _positive(weights["think"] @ overall)
    second = _positive(each("second", first) + (weights["scatter"] @ overall)[:, None])
    second = second + _positive(each("third", second))
    return each("out", second), weights["out whole"] @ overall


def _positive(values: Array) -> Array:
    return np.maximum(values, 0, out=values) if isinstance(values, np.ndarray) else values * (values > 0)


def load(file: Path) -> dict[str, dict[str, Array]]:
    networks: dict[str, dict[str, Array]] = {}
    with np.load(file) as stored:
        for key, weights in stored.items():
            network, name = key.split("/")
            networks.setdefault(network, {})[name] = weights.astype(np.float32)
    return networks


_pools = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[object]:
    """The matrices are small, so more threads would only spin."""
    limited: AbstractContextManager[object] = _pools().limit(limits=1)
    return limited


@cache
def trained() -> Networks:
    return load(FILE)
