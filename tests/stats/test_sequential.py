import math
import random
import time
from fractions import Fraction
from statistics import pvariance

import pytest

from harness import api
from harness.rules import Format
from harness.runs.sequential import SequentialTest
from reference_bots import Beginner, Random
from tests.stats import swings


def decide(test, margins):
    for count, margin in enumerate(margins, 1):
        test.add(margin)
        if test.decision:
            return count, test.decision
    return None


def as_documented(low, high, large, margins):
    low, high = Fraction(str(low)), Fraction(str(high))
    for count in range(8, len(margins) + 1):
        seen = margins[:count]
        mean = Fraction(sum(seen), count)
        variance = pvariance(map(Fraction, seen)) + Fraction(max(large, *map(abs, seen)) ** 2, count)
        ratio = (high - low) * count * (mean - (low + high) / 2) / variance
        if abs(ratio) >= 3:
            return count, "high" if ratio > 0 else "low"
    return None


@pytest.mark.parametrize(
    ("kind", "low", "high", "large"),
    [(swings.RIVALS, -0.1, 2.7, 20), (swings.DEALS, -100, 150.5, 1500), (swings.RUBBER, 0, 600, 2000)],
)
def test_the_rule_is_the_documented_one(kind, low, high, large):
    draw = kind.drawer((low + high) / 2, random.Random(1))
    outcomes = set()
    for _ in range(25):
        margins = draw(60)
        found = decide(SequentialTest(low, high, kind.format), margins)
        assert found == as_documented(low, high, large, margins)
        outcomes.add(found and found[1])
    assert {"low", "high"} <= outcomes


def keeps_its_error_rates(kind, low, high, trials):
    """Whether it decides wrongly at most 5% of the time, and its interval misses at most 7%."""
    at_low, at_high = (swings.sequential_trials(kind, low, high, mean, trials) for mean in (low, high))
    # The simulation's own noise is allowed for, at two standard errors.
    noise = 2 * math.sqrt(0.05 * 0.95 / trials)
    return max(at_low[0], 1 - at_high[0]) <= 0.05 + noise and min(at_low[2], at_high[2]) >= 0.93 - noise


def test_error_rates_on_boards():
    assert keeps_its_error_rates(swings.RIVALS, 0, 1, 1500)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "low", "high"), swings.SEQUENTIAL_TESTS, ids=lambda value: getattr(value, "name", None)
)
def test_error_rates_on_every_kind_of_swing(kind, low, high):
    assert keeps_its_error_rates(kind, low, high, 1000)


def test_ties_decide_for_the_bound_nearer_zero_but_not_at_once():
    assert decide(SequentialTest(0, 1), [0] * 999) == (49, "low")
    assert decide(SequentialTest(-0.5, 0), [0] * 999) == (98, "high")
    assert decide(SequentialTest(0, 50, Format.SINGLE), [0] * 999) == (74, "low")
    assert decide(SequentialTest(-1, 1), [0] * 999) is None


def test_a_rout_takes_eight_units_and_the_decision_stays():
    test = SequentialTest(0, 5)
    assert decide(test, [20] * 99) == (8, "high")
    for _ in range(99):
        test.add(-20)
    assert test.decision == "high"


def test_extreme_bounds_do_not_overflow():
    assert decide(SequentialTest(0, 1e308), [5] * 9) == (8, "low")
    assert decide(SequentialTest(0, 5e-324), [5] * 99) is None


@pytest.mark.parametrize("bounds", [(1, 1), (2, 1), (0, math.inf), (math.nan, 1)])
def test_bounds_must_be_numbers_in_order(bounds):
    with pytest.raises(ValueError, match="lower first"):
        SequentialTest(*bounds)


@pytest.mark.slow
@pytest.mark.parametrize(("parallel_turns", "most_ahead"), [(1, 0), (40, 40)])
def test_slow_bots_begin_few_boards_that_the_test_does_not_need(tmp_path, parallel_turns, most_ahead):
    boards = set()

    class Slow(Beginner):
        def call(self, turn):
            boards.add(turn.board)
            time.sleep(0.02 / parallel_turns)
            return super().call(turn)

    Slow.parallel_turns = parallel_turns
    run = api.match(Slow, Random, sprt=(0, 4), bidding_only=True, count=500, seed="w", out=tmp_path / "run")
    needed = run.matches[0].units
    assert run.matches[0].sprt.decision == "high"
    assert max(needed, most_ahead) <= len(boards) <= max(1.25 * needed + 4, most_ahead)
