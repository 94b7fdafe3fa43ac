"""OpenSpiel's trajectories, with OpenSpiel itself as the judge."""

from random import Random

import pyspiel
import pytest

from harness.formats.files import read_games
from harness.rules import Seat
from harness.verify.game import verify_game
from tests.formats.samples import saved


def random_game(seed):
    state, chance = pyspiel.load_game("bridge(use_double_dummy_result=false)").new_initial_state(), Random(seed)
    while not state.is_terminal():
        actions = state.legal_actions()
        state.apply_action(52 if 52 in actions and chance.random() < 0.6 else chance.choice(actions[:12]))
    return state


def test_each_line_is_the_game_that_openspiel_played(tmp_path):
    states = [random_game(seed) for seed in range(20)]
    path = saved(tmp_path, "".join(" ".join(map(str, state.history())) + "\n" for state in states))
    for game, state in zip(read_games(path), states, strict=True):
        verdict = verify_game(game)
        assert (verdict.problems, verdict.score_ns, game.dealer) == ([], state.returns()[0], Seat.NORTH)
        assert len(game.calls) + len(game.cards) == len(state.history()) - 52


@pytest.mark.parametrize(
    ("numbers", "rule"), [([0, *range(51)], "deal"), ([*range(52), 90], "auction"), ([*range(52), 1, 52], "play")]
)
def test_a_wrong_number_is_a_problem(tmp_path, numbers, rule):
    [game] = read_games(saved(tmp_path, " ".join(map(str, numbers))))
    assert [problem.rule for problem in game.problems] == [rule]
