"""A match's result in words, and the gate."""

import json
from types import SimpleNamespace

import pytest

from harness import api
from harness.config.options import Settings
from harness.rules import Format
from harness.stats.matches import MatchResult
from harness.stats.statistics import estimate
from harness.stats.verdict import result_rows
from harness.terminal.columns import labelled
from reference_bots import Beginner, Random
from tests.support import command

CLOSE = [10, -7, 0, 1, -1, 0, 5, -4] * 4
ROUT = [10, 7, 0, 12] * 8


def rows(margins, format=Format.TEAMS, sprt=None, gate=False, given=(), **more):
    fields = {"home": "new", "away": "old", "forfeits": (), "scores": (0, 0)} | more
    match = MatchResult(1, units=len(margins), margin=sum(margins), estimate=estimate(margins, format), **fields)
    run = SimpleNamespace(format=format, count=32, given=given, settings=Settings(sprt=sprt, gate=gate))
    return dict(result_rows(match, run))


def test_a_small_lead_says_how_much_more_play_it_needs():
    assert labelled(list(rows(CLOSE).items())) == [
        "  IMPs a board    +0.50   95% interval -1.41 to +2.44",
        "  Verdict         Not significant. About 350 more boards are needed if the margin holds.",
    ]


def test_the_figures_are_the_home_bots():
    assert rows([-900, -1200, -700, -1000] * 2, Format.RUBBER) == {
        "Points a rubber": "-950   95% interval -1,514 to -386",
        "Verdict": "old is significantly better.",
    }


@pytest.mark.parametrize(
    ("margins", "words"),
    [
        ([], "No board was played."),
        ([-1], "One board is too few to judge."),
        ([0] * 32, "Every board was tied. They may still differ on up to 11% of boards."),
        ([5, -5], "Not significant: the scores are equal."),
        ([20, 20], "About 4 more boards"),
        ([0] * 29 + [1, 10, 10], "Not significant."),
    ],
)
def test_thin_evidence_is_called_thin(margins, words):
    assert words in rows(margins)["Verdict"]


def test_the_sequential_test_claims_only_what_it_ruled_out():
    def outcome(**more):
        found = rows(ROUT, **more)
        assert "Verdict" not in found
        return found["Sequential test"]

    risk = "IMPs a board, with a 5% risk of error."
    assert outcome(sprt=(0, 1), decision="high") == f"HIGH: new's margin is above 0 {risk}"
    assert outcome(sprt=(0, 1), decision="low") == f"LOW: new's margin is below +1 {risk}"
    assert "Undecided between -0.5 and +1 IMPs a board at the limit of 32 boards" in outcome(sprt=(-0.5, 1))
    assert "more deals" in outcome(sprt=(0, 1), given=["a board"] * 32)


def test_a_forfeit_comes_first_and_is_not_called_the_limit():
    found = rows(CLOSE[:8], sprt=(0, 1), forfeits=("new", "old"))
    assert next(iter(found.values())).startswith("new and old forfeited after 8 of 32 boards")
    assert "limit" not in found["Sequential test"]


def test_an_unfinished_match_has_no_verdict():
    assert rows(ROUT, gate=True, is_finished=False).keys() == {"IMPs a board", "Verdict"}
    assert "unfinished" in rows(ROUT, is_finished=False)["Verdict"]


def test_a_name_cannot_drive_the_terminal():
    assert "\x1b" not in rows(ROUT, home="\x1b[2J")["Verdict"]


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({}, "Passed."),
        ({"faults": (0, 3)}, "Passed."),
        ({"faults": (16, 0)}, "Failed: new made 16 faults."),
        ({"forfeits": ("old",)}, "Failed: old forfeited."),
        ({"sprt": (0, 1), "decision": "high", "faults": (1, 0)}, "Failed: new made 1 fault."),
        ({"sprt": (0, 1)}, "Failed: the sequential test did not decide HIGH."),
    ],
)
def test_the_gate_says_why_it_fails(more, words):
    assert rows(ROUT, gate=True, **more)["Gate"] == words


class Raises(Beginner):
    def play(self, turn):
        if not turn.played:
            raise ValueError("no lead")
        return super().play(turn)


def test_a_winner_that_raises_exceptions_fails_the_gate(tmp_path):
    run = api.match(Raises, Random, gate=True, count=24, seed="gate", max_faults=99, out=tmp_path / "r", progress=False)
    assert run.matches[0].better == "Raises" and not run.passed
    result = json.loads(command("resume", run.folder, "--json", status=1).stdout)
    assert result["gate_failures"] == [f"Raises made {run.standings[0].faults} faults"]
