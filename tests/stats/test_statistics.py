import json
import math
import random
import statistics
from array import array
from dataclasses import asdict

import pytest

from harness.rules import Format, imps
from harness.stats.statistics import (
    Estimate,
    Sample,
    estimate,
    running_estimates,
    student_percentile,
    units_for_significance,
)
from tests.stats import swings
from tests.support import corpus


@pytest.mark.parametrize(("kind", "mean", "units"), swings.MATCHES, ids=lambda value: getattr(value, "name", None))
def test_intervals_cover_the_true_margin(kind, mean, units):
    covered, width = swings.coverage(kind, mean, units, 2000)
    assert covered >= 0.93
    assert units < 32 or width <= 1.15


@pytest.mark.parametrize(
    ("kind", "mean", "units"), swings.SPARSE_MATCHES, ids=lambda value: getattr(value, "name", None)
)
def test_intervals_cover_when_swings_are_rare(kind, mean, units):
    covered, width = swings.coverage(kind, mean, units, 1000)
    assert covered >= 0.93
    assert units < 2000 or width <= 1.03


def test_ties_alone_leave_room_for_three_large_swings():
    assert estimate([0] * 32).interval == pytest.approx((-39 / 32, 39 / 32))
    assert estimate([0] * 32, Format.SINGLE).interval == pytest.approx((-75, 75))


def test_a_sample_takes_equal_margins_at_once():
    sample = Sample()
    sample.add(0, 1900)
    sample.add(7, 100)
    assert sample.estimate() == estimate([0] * 1900 + [7] * 100) and sample.estimate().sign == 1


def test_intervals_cover_on_the_swings_of_a_real_match():
    head, *rows = (line.split("\t") for line in corpus("boards.tsv").read_text().splitlines())
    scores = [int(row[head.index("ns_score")]) for row in rows if row[0] == "camrose-ben-v-wbridge5.pbn"]
    margins = [imps(one - other) for one, other in zip(scores[::2], scores[1::2], strict=True)]
    assert abs(sum(margins)) == 397 - 385
    rng, mean = random.Random(1), statistics.mean(margins)
    intervals = [estimate(rng.choices(margins, k=32)).interval for _ in range(3000)]
    assert 0.93 <= sum(low <= mean <= high for low, high in intervals) / 3000 <= 0.98


def test_a_worked_example():
    found = estimate([10, 0, -1, 7])
    assert (found.mean, found.swings) == (4, 3)
    assert found.stderr == pytest.approx(statistics.stdev([10, 0, -1, 7]) / 2)
    students, unseen = 8.5196, 39 / 4
    half = math.sqrt(students**2 + unseen**4 / (students**2 + unseen**2))
    # A quarter of the units are tied, and the deviations from the mean are 6, -4, -5 and 3.
    skew = 0.25 * 1.44715 * (216 - 64 - 125 + 27) / (36 + 16 + 25 + 9) / 4
    assert found.interval == pytest.approx((4 - half, 4 + half + skew), abs=1e-4)


@pytest.mark.parametrize("degrees", [*range(1, 12), 31, 100, 10**6])
def test_students_percentile_leaves_five_percent_outside(degrees):
    # Simpson's rule over the density.
    scale = math.exp(math.lgamma((degrees + 1) / 2) - math.lgamma(degrees / 2)) / math.sqrt(degrees * math.pi)
    step = student_percentile(degrees) / 400
    heights = [scale * (1 + (step * n) ** 2 / degrees) ** (-(degrees + 1) / 2) for n in range(401)]
    area = step / 3 * (heights[0] + 4 * sum(heights[1::2]) + 2 * sum(heights[2:-1:2]) + heights[-1])
    assert 2 * area == pytest.approx(0.95, abs=1e-5)


def test_too_few_units_give_no_interval():
    assert estimate([]) == Estimate(None, None, None)
    assert estimate([-7]) == Estimate(-7, None, None, 1)


@pytest.mark.parametrize("count", range(2, 9))
def test_equal_margins_show_a_difference_only_when_the_sign_test_does(count):
    low, high = estimate([20] * count).interval
    assert low < 20 < high
    assert (low > 0) == (2 * 0.5**count < 0.05)
    assert estimate([-20] * count).interval == (-high, -low)


@pytest.mark.parametrize("margins", [[], [0], [0] * 32, [3, 3], [2**31 - 1, -(2**31)]])
def test_every_estimate_is_strict_json(margins):
    found = estimate(array("i", margins))
    assert json.loads(json.dumps(asdict(found), allow_nan=False))["mean"] == found.mean


@pytest.mark.parametrize("points", [0, 1, 7, 99, 100, 500])
def test_running_estimates_are_those_of_the_first_units(points):
    margins = swings.RIVALS.drawer(1, random.Random(points))(100)
    running = running_estimates(margins, points)
    counts = [count for count, _ in running]
    assert counts == sorted(set(counts)) and len(counts) == min(points, 100)
    assert not points or counts[-1] == 100
    assert all(found == estimate(margins[:count]) for count, found in running)
    assert running_estimates([], points) == []


def test_units_for_significance_is_where_a_match_that_goes_on_alike_becomes_significant():
    margins = [10, -7, 0, 1, -1, 0, 5, -4] * 4
    needed = units_for_significance(estimate(margins), 32)
    assert (
        estimate(margins * int(0.9 * needed / 32)).interval[0] < 0 < estimate(margins * (needed // 32 + 1)).interval[0]
    )
    assert units_for_significance(estimate([20, 20]), 2) == 6
    assert units_for_significance(estimate([4, -4]), 2) is None
