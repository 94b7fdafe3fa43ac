"""`tune`: its search, its one claim, and what it refuses."""

import random
import shutil

import pytest

from harness import api
from harness.config.vary import read_vary
from harness.runs.lines import VariedOption
from harness.runs.search import BoardAllocation
from tests.bots.classes import Meek
from tests.compare.bots import Planted
from tests.support import command, log_lines, write_lines

SEARCH = {"cards": Meek, "seed": "tune", "progress": False}


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    return api.tune(Planted, {"x": [1, 4, 7, 10, 13]}, count=240, out=tmp_path_factory.mktemp("tuned"), **SEARCH)


@pytest.fixture
def copied(tuned, tmp_path):
    return shutil.copytree(tuned.folder, tmp_path / "copy")


def matches_of(run):
    return [match for line in log_lines(run) for match in line.get("matches", ())]


def test_it_finds_a_planted_value_and_claims_only_its_test_on_new_boards(tuned):
    assert tuned.best == tuned.tried[0].options == {"x": "7"}
    assert tuned.confirmed.better == "Planted-tuned"
    assert sum(each.boards for each in tuned.tried) + tuned.confirmed.boards == 240
    deals, confirmation = log_lines(tuned, "deal"), matches_of(tuned)[-1]["match"]
    tested = {deal["deal"] for deal in deals if deal["match"] == confirmation}
    assert len(tested) == tuned.confirmed.differing
    assert tested.isdisjoint(deal["deal"] for deal in deals if deal["match"] != confirmation)
    assert "Best setting: x=7" in repr(tuned)
    assert api.verify(tuned).ok


def test_replay_gives_the_bot_its_best_setting(tuned):
    found = api.replay(tuned, "Planted-tuned", progress=False)
    assert found.decisions and not found.changed


@pytest.mark.slow
def test_it_resumes_in_mid_search(tuned, copied):
    lines = log_lines(tuned)
    write_lines(copied, lines[: len(lines) // 2])
    stopped = api.open_run(copied)
    assert (stopped.best, stopped.confirmed) == (None, None) and "unfinished" in repr(stopped)
    api.report(copied)
    assert api.resume(copied, bots=[Planted], progress=False).to_json() == tuned.to_json()


def test_verify_rejects_a_test_of_another_setting(copied):
    lines = log_lines(copied)
    [confirmation] = [line for line in lines if line.get("stage") == "confirmation"]
    confirmation["matches"][0]["options"] = {"x": "4"}
    write_lines(copied, lines)
    assert [problem.rule for problem in api.verify(copied).problems] == ["pairing"]


@pytest.mark.slow
def test_the_optimiser_searches_ranges_and_goes_on_alike_when_resumed(here):
    vary = {"x": (0, 14.0), "dice": (1, 1000)}
    run = api.tune(Planted, vary, count=1600, against=Meek, out="run", **SEARCH)
    assert abs(float(run.best["x"]) - 7) < 1.5 and run.confirmed.better == "Planted-tuned"
    assert all(each.options["dice"].isdigit() and 0 <= float(each.options["x"]) <= 14 for each in run.tried)
    assert sum(each.boards for each in run.tried) + run.confirmed.boards <= 1600

    result, lines = run.to_json(), log_lines(run)
    write_lines(run, lines[: len(lines) // 4])
    assert api.resume(run, bots=[Planted, Meek], progress=False).to_json() == result


def test_every_budget_gives_each_setting_boards_and_leaves_a_quarter_for_the_test():
    dice = random.Random(1)
    for _ in range(500):
        count = int(10 ** dice.uniform(2, 7))
        vary = [
            VariedOption(str(key), (), 0, dice.choice([1, 2, 5, 31, 1000, 1.0])) for key in range(dice.randint(1, 4))
        ]
        budget = BoardAllocation.of(vary, count)
        assert budget.round_boards >= budget.halving[0] and (budget.trial_boards or not budget.trials)
        assert budget.trials * budget.trial_boards + len(budget.halving) * budget.round_boards <= 0.75 * count


def test_vary_is_read_as_typed_or_as_python_gives_it():
    typed = read_vary(["a=-3..5", " b = 0 .. 0.5", "c=x, y,../z", "d=1e-3..2"])
    assert typed == {"a": (-3, 5), "b": (0.0, 0.5), "c": ["x", "y", "../z"], "d": (0.001, 2.0)}
    assert [type(end) for end in (*typed["a"], *typed["b"])] == [int, int, float, float]
    given = read_vary({"a": range(3), "b": (0, 0.5), "c": [True, False], "d": "1..2", "e": [1, 2]})
    assert given == {"a": (0, 2), "b": (0.0, 0.5), "c": ["true", "false"], "d": (1, 2), "e": ["1", "2"]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give --vary"),
        ("--vary x", "it has no values"),
        ("--vary =1..2", "an option's name"),
        ("--vary x=5..1", "backwards. Write 1..5"),
        ("--vary x=1..1", "only one value"),
        ("--vary x=1...5", "two dots"),
        ("--vary x=a..b", "'a' is not a number"),
        ("--vary x=0..inf", "must be numbers"),
        ("--vary x=nan..1", "must be numbers"),
        ("--vary x=a", "two or more different values"),
        ("--vary x=a,,b", "none of them empty"),
        ("--vary x=1..2 --vary x=3..4", "given twice"),
        ("--vary x=1..2 --count 50", "at least 100"),
    ],
)
def test_bad_input_is_refused_before_any_play(here, arguments, message):
    assert message in command("tune", "beginner", *arguments.split(), status=2).stderr
    assert not (here / "runs").exists()
