"""The IMP and victory point scales of a teams match."""

import math
from bisect import bisect_right
from functools import lru_cache

_IMP_STEPS = (
    *(20, 50, 90, 130, 170, 220, 270, 320, 370, 430, 500, 600),
    *(750, 900, 1100, 1300, 1500, 1750, 2000, 2250, 2500, 3000, 3500, 4000),
)


def imps(difference: int) -> int:
    """The IMPs for a difference in points, with its sign."""
    size = bisect_right(_IMP_STEPS, abs(difference))
    return size if difference >= 0 else -size


def victory_points(margin: int, boards: int) -> float:
    """A team's share of 20 on the World Bridge Federation's continuous scale; a loser's margin is negative."""
    if boards < 1:
        raise ValueError(f"a match has at least one board, not {boards}")
    scale = _scale(boards)
    winner = scale[min(abs(margin), len(scale) - 1)]
    return (winner if margin >= 0 else 2000 - winner) / 100


@lru_cache(maxsize=64)
def _scale(boards: int) -> list[int]:
    """The winner's hundredths of a victory point for each margin, up to the first that takes all."""
    ratio = ((math.sqrt(5) - 1) / 2) ** 3
    blitz = 15 * math.sqrt(boards)
    scale = [
        min(2000, round(1000 + 1000 * (1 - ratio ** (margin / blitz)) / (1 - ratio)))
        for margin in range(math.ceil(blitz) + 2)
    ]
    # Rounding can make an IMP worth more than the one before it. A repair can upset only the margin just below.
    margin = 1
    while margin < len(scale) - 1:
        if scale[margin + 1] - scale[margin] > scale[margin] - scale[margin - 1]:
            scale[margin] += 1
            margin = max(1, margin - 1)
        else:
            margin += 1
    return scale
