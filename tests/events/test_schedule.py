from collections import Counter
from itertools import combinations

import pytest

from harness.runs.schedules import round_robin


@pytest.mark.parametrize("size", range(2, 12))
def test_each_pair_meets_once_and_nobody_twice_in_a_round(size):
    names = [f"bot{number}" for number in range(size)]
    matches = round_robin(names)
    assert Counter(frozenset(match.players) for match in matches) == Counter(map(frozenset, combinations(names, 2)))
    assert set(Counter((match.round, name) for match in matches for name in match.players[:2]).values()) == {1}
    assert matches[-1].round == size - 1 + size % 2


def test_a_second_cycle_has_new_rounds_and_swaps_home_and_away():
    matches = round_robin(["a", "b"], cycles=2)
    assert [(each.number, each.round, each.home, each.away) for each in matches] == [(1, 1, "a", "b"), (2, 2, "b", "a")]


def test_a_gauntlet_plays_only_its_bots_matches():
    pairs = ["".join(sorted(match.players[:2])) for match in round_robin(list("abcde"), gauntlet=("a", "b"))]
    assert sorted(pairs) == ["ab", "ac", "ad", "ae", "bc", "bd", "be"]
