"""The mean margin of a match, and its 95% confidence interval.

docs/reference/statistics.md gives the method and its reasons.
"""

import math
import sys
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from harness.rules import Format

# A large swing in each format, such as a slam that is bid in one room only.
LARGE_SWING = {Format.TEAMS: 13, Format.SINGLE: 800, Format.RUBBER: 1500}
# The "rule of three": one sample in twenty lacks an event that it would hold three times on average.
_UNSEEN_SWINGS = 3
# A sequential test stops when luck has pushed the mean furthest, so the usual interval would miss too often.
_SEQUENTIAL_WIDENING = 1.15

_NORMAL_PERCENTILE = 1.959963984540054
# Student's 97.5th percentile for 1 to 7 degrees of freedom, where the series below is not good to five figures.
_STUDENT_PERCENTILES = (12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624)


@dataclass(frozen=True, slots=True)
class Estimate:
    """The mean margin of a unit, with its standard error and 95% interval.

    The mean needs one unit, and the other two need two. `swings` counts the units that were not tied.
    """

    mean: float | None
    stderr: float | None
    interval: tuple[float, float] | None
    swings: int = 0

    @property
    def sign(self) -> int:
        """1 if the margin is significantly above 0, -1 if it is significantly below, and otherwise 0."""
        low, high = self.interval or (0, 0)
        return (low > 0) - (high < 0)


class Sample:
    """Running sums of margins, which give an `Estimate` at any time and take constant memory.

    `large_swing` overrides the format's, for margins that are neither IMPs nor points.
    """

    def __init__(self, format: Format = Format.TEAMS, large_swing: float | None = None) -> None:
        self._large_swing = large_swing or LARGE_SWING[format]
        self.count = 0
        self.total: float = 0
        self._squares: float = 0
        self._cubes: float = 0
        self._swings = 0

    def add(self, margin: float, times: int = 1) -> None:
        self.count += times
        self.total += margin * times
        self._squares += margin * margin * times
        self._cubes += margin * margin * margin * times
        self._swings += times if margin else 0

    def extend(self, margins: Iterable[float]) -> None:
        for margin in margins:
            self.add(margin)

    def estimate(self, sequential: bool = False) -> Estimate:
        """`sequential` says that a sequential test chose when to stop, which calls for a wider interval."""
        count, total = self.count, self.total
        if count < 2:
            return Estimate(float(total) if count else None, None, None, self._swings)
        mean = total / count
        # Whole margins stay whole up to the division, so that equal ones give exactly 0.
        spread = max(0, count * self._squares - total**2)
        stderr = math.sqrt(spread / (count * count * (count - 1)))
        half = half_width(mean, stderr, count, self._large_swing / count)
        if sequential:
            half *= _SEQUENTIAL_WIDENING
        # Sums of the squares and the cubes of what each unit's deviation adds to the mean.
        squares = spread / count**3
        cubes = (count * count * self._cubes - 3 * count * total * self._squares + 2 * total**3) / count**5
        return Estimate(mean, stderr, skewed(mean, half, squares, cubes, 1 - self._swings / count), self._swings)


def estimate(margins: Iterable[float], format: Format = Format.TEAMS, sequential: bool = False) -> Estimate:
    """The estimate from every unit's margin, ties included."""
    sample = Sample(format)
    sample.extend(margins)
    return sample.estimate(sequential)


def running_estimates(
    margins: Sequence[int], points: int, format: Format = Format.TEAMS, sequential: bool = False
) -> list[tuple[int, Estimate]]:
    """The estimate after n units, for at most `points` evenly spread values of n that end with the last."""
    points = min(points, len(margins))
    sample, estimates = Sample(format), []
    for point in range(1, points + 1):
        sample.extend(margins[sample.count : point * len(margins) // points])
        estimates.append((sample.count, sample.estimate(sequential)))
    return estimates


def units_for_significance(found: Estimate, units: int, format: Format = Format.TEAMS) -> int | None:
    """How many units in all would make the margin significant, if its mean and its spread stayed as they are."""
    if not found.mean or found.stderr is None:
        return None
    mean, deviation, large_swing = abs(found.mean), found.stderr * math.sqrt(units), LARGE_SWING[format]

    def is_enough(count: int) -> bool:
        return half_width(mean, deviation / math.sqrt(count), count, large_swing / count) < mean

    return bisect_left(range(sys.maxsize), True, lo=units + 1, key=is_enough)


def half_width(mean: float, stderr: float, count: int, swing_effect: float) -> float:
    """How far the 95% interval of a mean of `count` units reaches to each side.

    Student's interval knows only the swings that were seen, so it is too narrow when swings are rare. This one adds
    an allowance for large swings that the sample missed, which fades as the measured spread outgrows it.
    `swing_effect` is how far one large swing would move the mean.
    """
    # Equal margins have no spread to measure. They get the sign test's bound, which five equal wins do not pass.
    measured = student_percentile(count - 1) * stderr if stderr else 2 * abs(mean) * unseen_share(count)
    unseen = _UNSEEN_SWINGS * swing_effect
    return math.hypot(measured, unseen * unseen / math.hypot(measured, unseen))


def skewed(mean: float, half: float, squares: float, cubes: float, tied_share: float) -> tuple[float, float]:
    """The interval that reaches `half` to each side of the mean, lengthened on the side of the longer tail.

    Where rare swings mostly go one way, a sample that is short of them understates both the mean and the spread.
    This adds the first term of the Edgeworth correction for that, weighted by the share of ties. `squares` and
    `cubes` are sums over the units, of what each one's deviation adds to the mean.
    """
    shift = tied_share * (2 * _NORMAL_PERCENTILE**2 + 1) / 6 * cubes / squares if squares else 0
    return mean - half + min(0, shift), mean + half + max(0, shift)


def student_percentile(degrees: int) -> float:
    """The 97.5th percentile of Student's t distribution with these degrees of freedom."""
    if degrees <= len(_STUDENT_PERCENTILES):
        return _STUDENT_PERCENTILES[degrees - 1]
    # Fisher's expansion about the normal percentile.
    z = _NORMAL_PERCENTILE
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / float(degrees) ** power for power, term in enumerate(terms, 1))


def unseen_share(units: int) -> float:
    """The upper 97.5% confidence limit for how often an event happens, given that none of `units` had it."""
    return 1 - math.pow(0.025, 1 / units)
