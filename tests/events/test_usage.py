"""What bots report that their actions cost."""

import math
import zipfile

import pytest

from harness import api
from harness.sdk import Action, Bot
from tests.support import log_lines


class Payer(Bot):
    """Each action costs ten tokens, and each card half a cent too."""

    def call(self, turn):
        return Action(turn.legal_calls[-1 if turn.action_number == 0 else 0], usage={"tokens": 10})

    def play(self, turn):
        return Action(turn.legal_cards[0], usage={"tokens": 10, "cents": 0.5})


def match(home, away="random", **options):
    return api.match(home, away, **{"count": 2, "seed": 1, "progress": False} | options)


def test_the_log_and_the_standings_have_the_sums(here):
    run = match(Payer)
    for deal in run.deals():
        for seat, name in deal.players.items():
            assert deal.usage[seat].get("tokens", 0) == 10 * deal.thinking[seat].actions * (name == "Payer")
    turns = [turn for deal in run.deals() for turn, _ in deal.turns() if deal.players[turn.seat.value] == "Payer"]
    wanted = {"tokens": 10 * len(turns), "cents": sum(0.5 for turn in turns if turn.legal_cards)}
    assert {row.name: row.usage for row in run.standings} == {"Payer": wanted, "random": {}}
    assert f"Usage of Payer: tokens {10 * len(turns):,}, cents" in repr(run)
    assert api.verify(run).standings == run.standings
    api.publish(run, "site")
    with zipfile.ZipFile("site/private/random.zip") as copy:
        assert b"tokens" not in copy.read("log.jsonl")


def test_amounts_that_make_no_sense_are_ignored_and_an_illegal_action_costs_too(here):
    class Odd(Bot):
        def call(self, turn):
            usage = {"a": 1, "less": -5, "nan": math.nan, "inf": math.inf, "b" * 100: 2}
            return Action(turn.legal_calls[0].REDOUBLE, usage=usage | {f"n{number}": 0 for number in range(99)})

    api.play(**dict.fromkeys(("north", "east", "south", "west"), Odd), format="teams", out="run", progress=False)
    [deal] = log_lines("run", "deal")
    assert len(deal["faults"]) == 4 and len(deal["usage"]["N"]) == 16
    assert {name: amount for name, amount in deal["usage"]["N"].items() if amount} == {"a": 1, "b" * 64: 2}


@pytest.mark.parametrize("usage", [{"tokens": "many"}, 812])
def test_usage_of_the_wrong_type_is_the_bots_error(here, usage):
    class Wrong(Bot):
        def call(self, turn):
            return Action(turn.legal_calls[0], usage=usage)

    [deal] = api.play(north=Wrong, format="teams", bidding_only=True, progress=False).deals()
    assert "usage has a number for each name" in deal.faults[0].detail
