"""Bridge-like margins whose true mean is known, for the tests and for `scripts/bench simulations`."""

import math
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate, combinations

from harness.rules import Format, imps
from harness.runs.sequential import SequentialTest
from harness.stats.ladder_fit import rate
from harness.stats.statistics import Sample, estimate, student_percentile

# What a board that is not tied swings, in points, and how often: overtricks, part-scores, games, slams, disasters.
_SIZES = (20, 30, 50, 60, 100, 150, 190, 240, 300, 400, 450, 500, 650, 720, 800, 1030, 1530, 2200)
POINTS = dict(zip(_SIZES, (5, 12, 11, 4, 8, 7, 8, 8, 5, 3, 6, 7, 4, 7, 2, 1.5, 1, 0.5), strict=True))
# A rubber's swing is the sum of about six deals' swings, so its sizes are close to a bell with a long tail.
RUBBERS = {size: math.exp(-((size / 1200) ** 2)) + 0.02 * math.exp(-size / 1400) for size in range(10, 5000, 10)}


@dataclass(frozen=True)
class Swings:
    name: str
    format: Format
    ties: float
    # Every swing has this size, if it is given.
    size: int | None = None

    def drawer(self, mean, rng):
        """A function that draws so many margins. The better bot wins more of the swings, not larger ones."""
        table = {self.size: 1} if self.size else RUBBERS if self.format is Format.RUBBER else POINTS
        sizes = [imps(size) if self.format is Format.TEAMS else size for size in table]
        shares = [(1 - self.ties) * weight / sum(table.values()) for weight in table.values()]
        wins = (1 + mean / sum(size * share for size, share in zip(sizes, shares, strict=True))) / 2
        assert 0 <= wins <= 1, f"{self.name} cannot have a mean of {mean}"
        margins = [0, *sizes, *(-size for size in sizes)]
        weights = [self.ties, *(wins * share for share in shares), *((1 - wins) * share for share in shares)]
        cumulative = list(accumulate(weights))
        return lambda count: rng.choices(margins, cum_weights=cumulative, k=count)


RIVALS = Swings("boards, 30% tied", Format.TEAMS, 0.3)
VERSIONS = Swings("boards, 80% tied", Format.TEAMS, 0.8)
TWINS = Swings("boards, 97% tied", Format.TEAMS, 0.97)
SMALL_CHANGE = Swings("boards, 95% tied", Format.TEAMS, 0.95)
RARE_SLAMS = Swings("boards, 98% tied, the rest 13 IMPs", Format.TEAMS, 0.98, 750)
DEALS = Swings("single deals, 30% tied", Format.SINGLE, 0.3)
TWIN_DEALS = Swings("single deals, 97% tied", Format.SINGLE, 0.97)
RUBBER = Swings("rubbers", Format.RUBBER, 0.02)

# The swings, their true mean, and the match's length.
MATCHES = [
    (RIVALS, 0, 32),
    (RIVALS, 2, 32),
    (RIVALS, 1, 16),
    (RIVALS, 0.5, 256),
    (VERSIONS, 0.3, 128),
    (DEALS, 80, 32),
    (RUBBER, 0, 4),
    (RUBBER, 300, 4),
]
# Matches with few swings, where Student's interval alone is too narrow.
SPARSE_MATCHES = [
    (VERSIONS, 0, 32),
    (VERSIONS, 0.5, 32),
    (TWINS, 0.1, 32),
    (TWINS, 0.1, 512),
    (TWIN_DEALS, 8, 32),
    (RARE_SLAMS, 0.25, 32),
    (RARE_SLAMS, 0.25, 128),
    (RARE_SLAMS, 0.25, 512),
    (SMALL_CHANGE, 0.05, 2000),
]
# The swings, and the two bounds.
SEQUENTIAL_TESTS = [
    (RIVALS, 0, 0.5),
    (RIVALS, 0, 1),
    (RIVALS, -1, 1),
    (VERSIONS, 0, 0.5),
    (TWINS, 0, 0.15),
    (DEALS, 0, 50),
    (TWIN_DEALS, 0, 8),
    (RUBBER, 0, 200),
]


def coverage(swings, mean, units, trials):
    """The share of matches whose interval holds the true mean, and its mean width as a multiple of Student's."""
    draw = swings.drawer(mean, random.Random(f"{swings.name} {mean} {units}"))
    covered = width = students_width = 0
    for _ in range(trials):
        sample = Sample(swings.format)
        for margin, times in Counter(draw(units)).items():
            sample.add(margin, times)
        found = sample.estimate()
        covered += found.interval[0] <= mean <= found.interval[1]
        width += (found.interval[1] - found.interval[0]) / 2
        students_width += student_percentile(units - 1) * found.stderr
    return covered / trials, width / students_width


def sequential_trials(swings, low, high, mean, trials):
    """Of sequential tests with this true mean: the share that decide HIGH, their mean length, and their coverage."""
    draw = swings.drawer(mean, random.Random(f"{swings.name} {low} {high} {mean}"))
    decided_high = units = covered = 0
    for _ in range(trials):
        test, margins = SequentialTest(low, high, swings.format), []
        while test.decision is None:
            for margin in draw(32):
                if test.decision is None:
                    test.add(margin)
                    margins.append(margin)
        interval = estimate(margins, swings.format, sequential=True).interval
        decided_high += test.decision == "high"
        units += len(margins)
        covered += interval[0] <= mean <= interval[1]
    return decided_high / trials, units / trials, covered / trials


def ladder_recovery(strengths, matches, trials, shared=0.0):
    """How often each bot's interval holds its true rating, and its mean rating less the true one.

    `matches` has each match's two bots and its boards, as a range. With the chance `shared`,
    a board ranks the bots the same way in every match.
    """
    rng = random.Random(f"{strengths} {matches}")
    centre = sum(strengths.values()) / len(strengths)
    draws = [RIVALS.drawer((strengths[home] - strengths[away]) / (1 - shared), rng) for home, away, _ in matches]
    covered, bias = Counter(), Counter()
    for _ in range(trials):
        luck = {
            board: {name: rng.choice((0, 0, 10)) for name in strengths}
            for board in range(max(boards.stop for _, _, boards in matches))
            if rng.random() < shared
        }
        meetings = defaultdict(dict)
        for (home, away, boards), draw in zip(matches, draws, strict=True):
            for board, margin in zip(boards, draw(len(boards)), strict=True):
                meetings[home, away][board] = luck[board][home] - luck[board][away] if board in luck else margin
        (group,) = rate(meetings)
        for bot in group.ratings:
            truth = strengths[bot.name] - centre
            covered[bot.name] += (bot.interval[0] <= truth <= bot.interval[1]) / trials
            bias[bot.name] += (bot.rating - truth) / trials
    return covered, bias


STRENGTHS = {"a": 1.0, "b": 0.5, "c": 0.25, "d": -0.25, "e": -0.75}
_PAIRS = list(combinations(STRENGTHS, 2))
# Each is the matches, and the chance that a board ranks the bots alike in all of them.
LADDERS = {
    "round-robin, 32 boards a match": ([(*pair, range(32 * n, 32 * n + 32)) for n, pair in enumerate(_PAIRS)], 0.0),
    "round-robin on the same 32 boards": ([(*pair, range(32)) for pair in _PAIRS], 0.5),
    "chain of 128, 8, 64 and 32 boards": (
        [("a", "b", range(128)), ("b", "c", range(128, 136)), ("c", "d", range(136, 200)), ("d", "e", range(200, 232))],
        0.0,
    ),
    "gauntlet on the same 32 boards": ([("c", name, range(32)) for name in "abde"], 0.5),
}
