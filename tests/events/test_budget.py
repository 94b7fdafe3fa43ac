"""`--budget`."""

import json

import pytest

from harness import api
from harness.rules import Call
from harness.sdk import Action, Bot
from tests.support import command, counted_deals, log_lines, write_bot, write_lines


def payer(parallel=1):
    """A bot that pays ten tokens for each pass, and a list of its payments."""
    paid = []

    class Payer(Bot):
        parallel_turns = parallel

        def call(self, turn):
            paid.append(10)
            return Action(Call.PASS, usage={"tokens": 10})

    return Payer, paid


@pytest.mark.parametrize("parallel", [1, 3])
def test_a_budget_stops_a_run_within_one_batch_and_resume_finishes_it(here, parallel):
    bot, paid = payer(parallel)
    bots = ("a", bot), ("b", bot)
    options = {"count": 12, "seed": 1, "progress": False}
    with pytest.raises(api.BudgetReached, match="--budget tokens=AMOUNT") as stopped:
        api.match(*bots, budget={"tokens": 300}, out="run", **options)
    run = stopped.value.run
    # A turn of each deal in progress, in two rooms, may be in flight.
    assert 300 <= sum(paid) < 300 + 2 * parallel * 10 and not run.is_finished
    assert sum(line["usage"]["tokens"] for line in log_lines("run", "spent")) == sum(paid)

    before = sum(paid)
    with pytest.raises(api.BudgetReached):
        api.resume(run, bots=bots, progress=False)
    assert sum(paid) == before
    with pytest.raises(api.BudgetReached):
        api.resume(run, bots=bots, budget="tokens=600", progress=False)
    assert 600 <= sum(paid) < 600 + 2 * parallel * 10
    assert api.resume(run, bots=bots, budget="tokens=1,000,000", progress=False).is_finished and api.verify(run).ok

    api.match(*bots, out="whole", **options)
    assert counted_deals("run") == counted_deals("whole")


def test_a_run_that_ends_as_its_budget_does_is_finished(here):
    bot, paid = payer()
    seats = dict.fromkeys(("north", "east", "south", "west"), bot)
    api.play(**seats, format="teams", progress=False)
    assert api.play(**seats, format="teams", budget={"tokens": sum(paid)}, progress=False).is_finished


def test_what_was_spent_before_there_was_a_budget_counts(here):
    bot, paid = payer()
    with pytest.raises(api.BudgetReached, match="budget for tokens"):
        api.match(("a", bot), ("b", bot), count=12, seed=1, budget={"tokens": 300}, out="run", progress=False)
    lines = [line for line in log_lines("run") if line["type"] not in ("budget", "spent")]
    write_lines("run", lines)
    logged = sum(seat.get("tokens", 0) for deal in log_lines("run", "deal") for seat in deal["usage"].values())
    paid.clear()
    with pytest.raises(api.BudgetReached):
        api.resume("run", bots=[("a", bot), ("b", bot)], budget={"tokens": logged + 100}, progress=False)
    assert logged > 0 and 100 <= sum(paid) <= 110


PAYER = """
    class Payer(Bot):
        def call(self, turn):
            opens = turn.board % 10 == 0 == turn.action_number and "bold" in self.seating.options
            return Action(turn.legal_calls[opens], usage={"tokens": 10})
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        ["tournament", "a=payer.py", "b=payer.py", "c=payer.py", "--count", 16, "--jobs", 2],
        ["compare", "a=payer.py", "b=payer.py", "--option", "a.bold=1", "--count", 30],
    ],
    ids=lambda arguments: arguments[0],
)
def test_the_command_exits_with_3(here, tmp_path, arguments):
    write_bot(tmp_path / "payer.py", PAYER)
    done = command(*arguments, "--seed", 1, "--budget", "tokens=700", "--out", "run", "--json", status=3)
    assert done.stdout == "" and "The budget for tokens is reached" in done.stderr
    assert not api.open_run("run").is_finished
    result = json.loads(command("resume", "run", "--budget", "tokens=1e6", "--json").stdout)
    assert result["usage"]["a"]["tokens"] > 700 and api.verify("run").ok


def test_a_limit_that_no_bot_reports_is_warned_of(here, capsys):
    assert api.play(north=payer()[0], format="teams", bidding_only=True, seed=1, budget={"token": 5}).is_finished
    assert "--budget token: no bot has reported any so far, only tokens" in capsys.readouterr().err


@pytest.mark.parametrize("budget", ["tokens", "tokens=many", "tokens=0", "tokens=-1", "tokens=nan", "=5", "tokens=1,5"])
def test_a_bad_budget_is_refused(here, budget):
    assert "KEY=AMOUNT" in command("match", "random", "random", "--budget", budget, status=2).stderr
