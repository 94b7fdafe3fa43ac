"""Array helpers that work with both NumPy and JAX, so that training compiles the same code that plays.

The last axis of every array counts the cases.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def library(array: Any) -> Any:
    """The module of functions for this array: `numpy` at the table, and `jax.numpy` in training."""
    return np if isinstance(array, np.ndarray) else array.__array_namespace__()


def look_up(table: Array, indices: Array) -> Array:
    """`table[..., indices]`, for a constant table."""
    found: Array = library(indices).asarray(table)[..., indices]
    return found


def pick(values: Array, rows: Array) -> Array:
    """From `values[row, n]`, each case's value in its own row."""
    picked: Array = (values * (np.arange(len(values))[:, None] == rows)).sum(0)
    return picked


def steps(values: Array, marks: Sequence[float]) -> Array:
    """For each mark, a ramp from 0 at one below the mark to 1 at the mark."""
    return (values.astype(np.float32) - np.array(marks, np.float32).reshape(-1, *[1] * values.ndim) + 1).clip(0, 1)


def stacked(rows: Sequence[Any], *shape: int) -> Array:
    """Features of that shape, given singly or in blocks."""
    xp = library(rows[-1])
    blocks = [row if row.ndim > len(shape) else row[None] for row in rows]
    blocks = [block if block.shape[1:] == shape else xp.broadcast_to(block, (len(block), *shape)) for block in blocks]
    features: Array = xp.concatenate(blocks, dtype=np.float32)
    return features


def with_notrump(by_suit: Array) -> Array:
    """An array `[..., suit, n]` as `[..., strain, n]`, with zeros for notrump."""
    xp = library(by_suit)
    by_strain: Array = xp.concatenate([by_suit, xp.zeros_like(by_suit[..., :1, :])], -2)
    return by_strain
