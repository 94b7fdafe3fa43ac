from types import SimpleNamespace

import pytest

from harness.config.options import Settings
from harness.rules import Format
from harness.stats.matches import MatchResult
from harness.stats.statistics import estimate
from harness.stats.verdict import verdict

CLOSE = [10, -7, 0, 1, -1, 0, 5, -4] * 4


def say(margins, format=Format.TEAMS, sprt=None, decision=None, forfeits=(), home="new", given=()):
    match = MatchResult(
        number=1,
        home=home,
        away="old",
        units=len(margins),
        margin=sum(margins),
        reason="forfeit" if forfeits else "sprt" if decision else "complete",
        forfeits=forfeits,
        scores=(0, 0),
        estimate=estimate(margins),
        decision=decision,
    )
    return verdict(match, SimpleNamespace(format=format, count=32, given=given, settings=Settings(sprt=sprt)))


def test_a_small_lead_says_how_much_more_play_it_needs():
    assert say(CLOSE) == (
        "new gained 0.50 IMPs a board on old over 32 boards (standard error 0.88, 95% interval -1.29 to +2.29). "
        "The difference is not shown: at this rate, about 350 more boards would show it."
    )


def test_the_figures_are_the_leaders():
    assert say([-900, -1200, -700, -1000], Format.RUBBER) == (
        "old gained 950 points a rubber on new over 4 rubbers (standard error 104, 95% interval +619 to +1,281). "
        "The difference is shown: old is better."
    )


@pytest.mark.parametrize(
    ("margins", "words"),
    [
        ([], "No board was played."),
        ([0], "tied the one board"),
        ([-1], "old gained 1 IMP on new in 1 board. One board cannot show"),
        ([0] * 32, "tied on each of 32 boards. No difference is shown, though they may yet differ on up to 11%"),
        ([5, -5], "are level over 2 boards"),
        ([5, 5], "about 4 more boards"),
        ([0] * 29 + [1, 10, -3], "Only 3 boards swung"),
    ],
)
def test_thin_evidence_is_called_thin(margins, words):
    assert words in say(margins)
    assert "is better" not in say(margins)


def test_the_sequential_tests_outcome():
    assert "HIGH: new's margin in IMPs a board is +1 or more rather than 0 or less" in say(
        CLOSE, sprt=(0, 1), decision="high"
    )
    assert "LOW: new's margin in IMPs a board is 0 or less rather than +1 or more" in say(
        CLOSE, sprt=(0, 1), decision="low"
    )
    assert "reached its cap of 32 boards without deciding between -0.5 and +1" in say(CLOSE, sprt=(-0.5, 1))
    assert "more deals in the file" in say(CLOSE, sprt=(0, 1), given=["a board"] * 32)


def test_a_forfeit_comes_first_and_is_not_called_the_cap():
    words = say(CLOSE[:8], sprt=(0, 1), forfeits=("new", "old"))
    assert words.startswith("new and old forfeited after 8 of 32 boards")
    assert "cap" not in words


def test_a_name_cannot_drive_the_terminal():
    assert "\x1b" not in say(CLOSE, home="\x1b[2J")
