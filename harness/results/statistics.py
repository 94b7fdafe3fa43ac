"""What a match's units say about the difference between two bots."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Estimate:
    """The margin for one unit, with its standard error and 95% interval where there are units enough."""

    mean: float | None
    stderr: float | None
    interval: tuple[float, float] | None


def estimate(margins: Sequence[int]) -> Estimate:
    count = len(margins)
    if count < 2:
        return Estimate(float(margins[0]) if count else None, None, None)
    mean = sum(margins) / count
    stderr = math.sqrt(sum((margin - mean) ** 2 for margin in margins) / (count - 1) / count)
    return Estimate(mean, stderr, (mean - 1.96 * stderr, mean + 1.96 * stderr))
