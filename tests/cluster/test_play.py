"""Runs on a real scheduler and real workers, judged by the same runs on one machine."""

import json
import runpy
import signal

import pytest

from harness import api
from tests.bots.classes import BEGINNER, RANDOM, seats
from tests.cluster.clusters import deals_so_far, running, traveller
from tests.support import cli, counted_deals, event, launch, log_lines, wait_for

BOARDS = 96
MATCH = {"seed": "one seed", "count": BOARDS}


def match(bot, *more):
    return ("match", bot, f"away={bot}", "--seed", MATCH["seed"], "--count", BOARDS, *more)


def meeting(folder, jobs):
    """Options that hold the bot up until that many jobs are playing."""
    folder.mkdir()
    return ("--option", f"away.meet={folder}", "--option", f"away.jobs={jobs}")


def stalling(gate, workers):
    """Options that stop the bot in mid-slice on those workers until `gate` exists."""
    return ("--option", f"away.stall={workers}", "--option", f"away.until={gate}")


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    return traveller(tmp_path_factory.mktemp("bot"))


@pytest.fixture(scope="module")
def expected(bot):
    kind = runpy.run_path(bot)["Traveller"]
    deals = counted_deals(api.match(("traveller", kind), ("away", kind), out=bot.parent / "run", **MATCH))
    assert len({deal["deal"] for deal in deals}) == BOARDS
    assert sum(bool(deal["play"]) for deal in deals) > 10
    return deals


@pytest.mark.slow
def test_a_table_on_a_cluster_plays_as_it_does_here(dask, here):
    options = {"format": "teams", "count": 4, "seed": "one seed"}
    there = api.play(north="random", robots="beginner", cluster=dask.start("one").address, **options)
    assert counted_deals(there) == counted_deals(api.play(**seats(BEGINNER, north=RANDOM), **options)) != []
    assert len(list((there.folder / "bots").iterdir())) == 4 and dask.leftovers() == []


@pytest.mark.slow
def test_one_seed_gives_the_same_deals_calls_and_cards_whatever_the_jobs_and_tables(bot, expected, tmp_path):
    event(tmp_path / "jobs", *match(bot, "--jobs", 4, *meeting(tmp_path / "met-here", 4)))
    assert counted_deals(tmp_path / "jobs") == expected
    api.match(bot, ("away", bot), tables=1, jobs=1, out=tmp_path / "tables", **MATCH)
    assert counted_deals(tmp_path / "tables") == expected


@pytest.mark.slow
def test_a_cluster_gives_them_too_though_a_worker_is_killed_in_mid_slice(dask, bot, expected, tmp_path):
    dask.start("one", "two")
    run, held = tmp_path / "run", (*meeting(tmp_path / "met", 2), *stalling(tmp_path / "gate", "one"))
    with running(launch(*match(bot, *held, "--tables", 1, "--cluster", dask.address, "--out", run))) as coordinator:
        wait_for((tmp_path / "gate-one").exists)
        # Until part of its slice is in the log. The first slices are of 16 boards.
        wait_for(lambda: {1, 17} <= {deal["unit"] for deal in deals_so_far(run)})
        # A worker forwards its bots' output once a second, and loses the rest when it is killed.
        output = run / "bots/away-1-open-E.log"
        wait_for(lambda: output.exists() and "started on one" in output.read_text())
        dask.workers["one"].kill()
        _, said = coordinator.communicate(timeout=120)
    assert coordinator.returncode == 0, said
    assert "was lost. Its unfinished deals will be played again." in said
    assert "Traceback" not in said
    assert counted_deals(run) == expected
    assert len(log_lines(run, "deal")) == 2 * BOARDS
    # Each worker started the seat once for all its slices, and what it printed has come back.
    assert sorted(output.read_text().splitlines()) == ["started on one", "started on two"]
    wait_for(lambda: not dask.leftovers())


@pytest.mark.slow
def test_a_run_is_resumed_after_ctrl_c_and_after_a_kill(dask, bot, expected, tmp_path):
    dask.start("one")
    run, gate, stalled = tmp_path / "run", tmp_path / "gate", tmp_path / "gate-one"
    arguments = match(bot, *stalling(gate, "one"), "--tables", 1, "--cluster", dask.address, "--out", run)
    with running(launch(*arguments)) as coordinator:
        wait_for(lambda: stalled.exists() and deals_so_far(run))
        assert dask.leftovers()
        coordinator.send_signal(signal.SIGINT)
        _, said = coordinator.communicate(timeout=60)
    assert coordinator.returncode == 130, said
    assert "bridge-harness resume" in said
    # Sooner than the lease would end them.
    wait_for(lambda: not dask.leftovers(), seconds=7)

    stalled.unlink()
    with running(launch("resume", run, "--cluster", dask.address)) as coordinator:
        wait_for(stalled.exists)
    wait_for(lambda: not dask.leftovers())

    gate.touch()
    done = cli("resume", run, "--cluster", dask.address, "--json")
    assert json.loads(done.stdout)["matches"][0]["units"] == BOARDS
    assert "Warning" not in done.stderr
    assert counted_deals(run) == expected


@pytest.mark.slow
def test_a_run_waits_for_workers_takes_on_new_ones_and_stops_without_its_scheduler(dask, bot, tmp_path):
    dask.start()
    held = (*meeting(tmp_path / "met", 2), *stalling(tmp_path / "gate", "one,two"))
    table = ("play", "--north", f"away={bot}", "--robots", "random", "--format", "teams", "--count", BOARDS)
    with running(launch(*table, *held, "--cluster", dask.address, "--out", tmp_path / "run")) as coordinator:
        assert f"Waiting for one: dask worker {dask.address}" in coordinator.stderr.readline()
        dask.add("one")
        wait_for(lambda: list((tmp_path / "met").iterdir()))
        dask.add("two")
        wait_for(lambda: (tmp_path / "gate-one").exists() and (tmp_path / "gate-two").exists())
        dask.scheduler.kill()
        _, said = coordinator.communicate(timeout=120)
    assert coordinator.returncode == 2, said
    assert f"Lost the connection to the Dask scheduler at {dask.address}" in said
    assert "bridge-harness resume" in said
    assert "Traceback" not in said and "distributed." not in said, said
    wait_for(lambda: not dask.leftovers())


@pytest.mark.slow
def test_composed_bots_stages_and_a_ruling_on_a_cluster(dask, bot, here):
    address = dask.start("one").address
    options = {
        "cards": {"a": bot},
        "partner": {"b": bot},
        "swiss": 2,
        "knockout": 2,
        "deal_time": 600,
        "same_deals": True,
    }
    bots, runs = [("a", "beginner"), ("b", "random"), ("c", "random")], []
    for where in ({"cluster": address}, {}):
        run = api.tournament(bots, count=2, seed="one seed", **options, **where)
        api.amend(run, reason="Mended", replace=("b", "beginner"))
        runs.append(api.resume(run, **where))
        assert api.verify(run).ok and not any(row.faults for row in run.standings)
    assert runs[0].matches == runs[1].matches and runs[0].winner == runs[1].winner is not None
