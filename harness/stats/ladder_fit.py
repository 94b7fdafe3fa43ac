"""Ratings whose differences come closest, by least squares, to the margins on the boards played."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np

from harness.rules import Format
from harness.stats.statistics import LARGE_SWING, half_width, skewed

# For each pair of bots, the first one's margin on each board that they played. Equal keys are the same board.
Meetings = Mapping[tuple[str, str], Mapping[int, float]]

_ROUNDING = 1e-9
# A pair's result is said to contradict the ratings only from this many IMPs a board, over this many boards.
_MISFIT_IMPS, _MISFIT_BOARDS = 0.5, 30


@dataclass(frozen=True, slots=True)
class Rating:
    """IMPs a board against the average bot of the group."""

    name: str
    rating: float
    interval: tuple[float, float] | None
    units: int


@dataclass(frozen=True, slots=True)
class Outlier:
    """A pair whose result contradicts the ratings: the winner's mean margin, and the one that the ratings give."""

    winner: str
    loser: str
    margin: float
    expected: float


@dataclass(frozen=True, slots=True)
class Group:
    """Bots that a chain of matches joins, best first, and the result that their ratings explain worst, if any."""

    ratings: list[Rating]
    misfit: Outlier | None


def rate(meetings: Meetings) -> list[Group]:
    """Rates each group of bots that matches connect. The largest group comes first."""
    joined: list[set[str]] = []
    for pair in meetings:
        met = [names for names in joined if not names.isdisjoint(pair)]
        joined = [*(names for names in joined if names.isdisjoint(pair)), set(pair).union(*met)]
    joined.sort(key=lambda names: (-len(names), min(names)))
    return [_fit(sorted(names), {pair: meetings[pair] for pair in meetings if pair[0] in names}) for names in joined]


def _fit(names: list[str], meetings: Meetings) -> Group:
    """Rates one connected group of bots."""
    # By pair.
    first, second = np.array([[names.index(name) for name in pair] for pair in meetings]).T
    counts = np.array([len(boards) for boards in meetings.values()])
    # By result: its margin, its pair and its board.
    margins = np.fromiter(chain.from_iterable(boards.values() for boards in meetings.values()), float)
    pairs = np.repeat(np.arange(len(counts)), counts)
    distinct, boards = np.unique(np.fromiter(chain.from_iterable(meetings.values()), np.int64), return_inverse=True)

    normal = np.zeros((len(names), len(names)))
    np.add.at(normal, (first, second), -counts)
    normal += normal.T
    played = -normal.sum(axis=1)
    # Margins fix only differences. Adding a constant makes the matrix invertible, and the ratings' mean 0.
    inverse = np.linalg.inv(normal + np.diag(played) + 1 / len(names))
    # What one IMP between each pair adds to each bot's rating.
    influence = inverse[:, first] - inverse[:, second]
    totals = np.bincount(pairs, margins)
    ratings = influence @ totals
    expected = ratings[first] - ratings[second]

    # The fit bends toward each result, and so hides some of its noise: all of it, where one board alone
    # joins two parts of the group. Such a board is taken to be as noisy as the rest.
    each = np.arange(len(counts))
    leverage = influence[first, each] - influence[second, each]
    visible = 1 - leverage
    hidden = visible < _ROUNDING
    visible[hidden] = 1
    residuals = margins - expected[pairs]
    noise = residuals / np.sqrt(visible[pairs])
    free = len(margins) - len(names) + 1
    typical = noise @ noise / max(1, len(margins) - hidden.sum())
    degrees = np.where(hidden, max(1, free), counts * visible)

    rated = []
    for name, rating, weights, units in zip(names, ratings, influence, played, strict=True):
        # Results on one board are summed before squaring: the same cards push them the same way.
        by_board = np.bincount(boards, weights[pairs] * noise)
        stderr = np.sqrt(by_board @ by_board + typical * (weights[hidden] ** 2).sum())
        # Satterthwaite's rule: a rating that hangs on one short match is as uncertain as that match.
        shares = counts * weights**2
        freedom = min(shares.sum() ** 2 / (shares**2 / degrees).sum(), len(distinct) - 1)
        interval = None
        if free and freedom:
            swing_effect = LARGE_SWING[Format.TEAMS] * float(np.abs(weights).max())
            half = half_width(_rounded(rating), _rounded(stderr), 1 + max(1, int(freedom + _ROUNDING)), swing_effect)
            deviations = np.bincount(boards, weights[pairs] * residuals).round(12)
            tied_share = np.average(margins == 0, weights=np.abs(weights[pairs]))
            low, high = skewed(rating, half, (deviations**2).sum(), (deviations**3).sum(), tied_share)
            interval = _rounded(low), _rounded(high)
        rated.append(Rating(name, _rounded(rating), interval, int(units)))

    means = totals / counts
    squares = np.bincount(pairs, (margins - means[pairs]) ** 2)
    covariance = (influence * squares) @ influence.T
    gaps = np.abs(means - expected)
    gap_variances = squares / counts**2 * (1 - 2 * counts * leverage)
    gap_variances += covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
    # A gap that chance would give in none of the pairs, 19 times in 20 or more.
    beyond_chance = gaps**2 > 2 * np.log(20 * len(counts)) * gap_variances
    gaps *= beyond_chance & (gaps >= _MISFIT_IMPS) & (counts >= _MISFIT_BOARDS)
    misfit = None
    if gaps[worst := gaps.argmax()]:
        sign = 1 if means[worst] >= 0 else -1
        winner, loser = (names[first[worst]], names[second[worst]])[::sign]
        misfit = Outlier(winner, loser, _rounded(sign * means[worst]), _rounded(sign * expected[worst]))
    return Group(sorted(rated, key=lambda bot: (-bot.rating, bot.name)), misfit)


def _rounded(number: float) -> float:
    """The number without rounding errors, which would order equal bots at random, and without a minus zero."""
    return round(float(number), 9) + 0.0
