"""A forfeit in a tournament of single deals or rubbers is played out."""

import pytest

from harness import api
from tests.bots.classes import BEGINNER, Meek
from tests.support import PUPPET, command, counted_deals, log_lines, write_lines

pytestmark = pytest.mark.usefixtures("here")


class Broken(Meek):
    def play(self, turn):
        raise ValueError


def cards(run):
    return [(deal["match"], deal["room"], deal["auction"], deal["play"]) for deal in counted_deals(run)]


@pytest.mark.parametrize(("format", "count"), [("single", 40), ("rubber", 3)])
def test_a_forfeit_scores_as_the_referees_choices_would(format, count):
    meek, run = (api.tournament([BEGINNER, ("x", x)], format=format, count=count, seed="s4") for x in (Meek, Broken))
    assert [row.score for row in run.standings] == [row.score for row in meek.standings]
    assert cards(run) == cards(meek) and len(log_lines(run)) == len(log_lines(meek))
    [end] = log_lines(run, "match_end")
    assert (end["units"], end["reason"], end["forfeits"]) == (count, "forfeit", ["x"])
    assert {deal["unit"] for deal in counted_deals(run) if deal["faults"]} == {1}
    assert api.verify(run).ok

    lines = log_lines(run)
    lines[-2]["faults"] = [{"seat": seat, "kind": "crash", "action": None, "detail": ""} for seat in "NE"]
    write_lines(run, lines)
    assert "though its side had forfeited" in command("verify", run.folder, status=1).stdout


@pytest.mark.slow
def test_a_play_out_is_the_same_however_it_is_cut_and_resumed():
    options = {
        "a": {"misdeed": "illegal", "board": 5, "action": 20},
        "b": {"misdeed": "crash", "board": 30, "action": 20},
    }
    bots = {"a": PUPPET, "b": PUPPET}
    common = {"options": options, "format": "single", "count": 34, "max_faults": 0, "seed": "out"}
    one, many = api.tournament(bots, tables=1, jobs=1, **common), api.tournament(bots, jobs=2, **common)
    assert many.to_json() == one.to_json() and counted_deals(one) == counted_deals(many)
    assert [(match.units, match.margin, match.forfeits) for match in one.matches] == [(34, 0, ["a", "b"])]
    for kept in (20, 10):
        write_lines(many, log_lines(one)[:kept])
        assert api.resume(many, tables=64).to_json() == one.to_json() and counted_deals(one) == counted_deals(many)
    assert api.verify(many).ok
