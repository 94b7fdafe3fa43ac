"""Bots' processes that are forked, and kept from match to match."""

import asyncio
import json
import os
import sys
from collections import defaultdict

import pytest

from harness import api
from harness.bots.connection import start
from harness.bots.launcher import Launcher
from harness.bots.pool import KeepAlivePolicy, Pool
from harness.bots.specs import parse_bot
from harness.common import machine
from harness.protocol import bot_pb2 as pb
from tests.bots.classes import BEGINNER, RANDOM
from tests.support import counted_deals, log_lines, processes_marked, write_bot

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")]

SPY = """
import json, os, random, sys
from reference_bots import Random

DRAW = random.random()
sys.loads = getattr(sys, "loads", 0) + 1

class Spy(Random):
    def start(self):
        print("against", self.seating.opponents)

    def call(self, turn):
        seen = [self.seating.team, turn.seat.value, DRAW, sys.loads]
        seen += [self.seating.opponents, turn.deal_id, str(turn.hand)]
        with open(f"heard/{os.getpid()}", "a") as file:
            print(json.dumps(seen), file=file)
        return super().call(turn)
"""


def spies(folder, names="abcd", **options):
    """The run, and for each process what it saw at each of its calls."""
    (folder / "heard").mkdir()
    run = api.tournament([write_bot(folder / f"{name}.py", SPY) for name in names], count=2, **options)
    assert not any(row.faults for row in run.standings)
    return run, [list(map(json.loads, path.read_text().splitlines())) for path in (folder / "heard").iterdir()]


@pytest.mark.parametrize(
    ("options", "processes"),
    [
        ({"jobs": 1}, [16]),
        pytest.param({"jobs": 2}, range(16, 33), marks=pytest.mark.slow),
        pytest.param({"jobs": 1, "same_deals": True}, [48], marks=pytest.mark.slow),
    ],
)
def test_no_process_meets_the_same_cards_twice_nor_shares_anything(tmp_path, options, processes):
    run, heard = spies(tmp_path, **options)
    deals = {hand: deal["deal"] for deal in log_lines(run, "deal") for hand in deal["deal"][2:].split()}
    assert len(heard) in processes and len({calls[0][2] for calls in heard}) == len(heard)
    for calls in heard:
        assert {(team, seat, loads) for team, seat, _, loads, *_ in calls} == {(*calls[0][:2], 1)}
        meetings = {(opponents, deal_id, deals[hand]) for *_, opponents, deal_id, hand in calls}
        assert len({deal for *_, deal in meetings}) == len({deal_id for _, deal_id, _ in meetings}) == len(meetings)
    outputs = defaultdict(set)
    for path in (run.folder / "bots").iterdir():
        outputs[path.name.split("-")[1]].add(path.read_text())
    assert outputs == {str(n): {f"against {m.home}\n", f"against {m.away}\n"} for n, m in enumerate(run.matches, 1)}


def test_a_process_that_was_tried_out_has_its_stream_ended_with_its_match(tmp_path):
    async def is_ended():
        async with Launcher() as launcher:
            pool, bot, hello = Pool(launcher), parse_bot("random"), pb.Hello(seat=pb.SEAT_NORTH, scoring=1)
            pool.keep(tried := await start(launcher, bot, hello, 60))
            await pool.make_room(["random"], 1, KeepAlivePolicy())
            assert await pool.take(bot, hello, 1, 60, False, tmp_path / "output") is tried
            pool.keep(tried)
            await pool.make_room([], 2, KeepAlivePolicy(["random"]))
            failure = tried.link.failure
            await pool.abort()
            return failure is not None

    assert asyncio.run(is_ended())


def test_with_no_memory_to_spare_only_the_next_matchs_bots_stay(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "free_memory", lambda: 1 << 20)
    _, heard = spies(tmp_path, "abc", jobs=1)
    assert len(heard) == 16


@pytest.mark.parametrize("then", ["os._exit(0)", pytest.param("time.sleep(600)", marks=pytest.mark.slow)])
def test_a_bot_that_serves_one_stream_alone_makes_no_fault(tmp_path, then):
    source = f"""
import os, time
from reference_bots import Random

class Once(Random):
    def start(self):
        if hasattr(Once, "has_sat"):
            {then}
        Once.has_sat = True
"""
    run = api.tournament([write_bot(tmp_path / "once.py", source), RANDOM, BEGINNER], cycles=2, count=1)
    assert len(log_lines(run, "deal")) == 12 and not any(row.faults for row in run.standings)


def test_a_forked_bot_shows_its_name_and_leaves_no_stray_child(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_MARK", str(tmp_path))
    source = """
import os, time
from reference_bots import Random

class Leaver(Random):
    def call(self, turn):
        print("ps says", open("/proc/self/comm").read())
        if not os.fork():
            os.setsid()
            os.closerange(0, 1000)
            time.sleep(600)
        os._exit(7)
"""
    run = api.play(north=write_bot(tmp_path / "leaver.py", source), robots="random", max_faults=0)
    assert "exited with status 7" in log_lines(run, "deal")[0]["faults"][0]["detail"]
    assert "ps says leaver" in next((run.folder / "bots").glob("leaver*")).read_text()
    assert set(processes_marked(f"MARK={tmp_path}")) <= {os.getpid()}


def test_the_fork_servers_death_is_nobodys_fault(tmp_path):
    source = """
import contextlib, os, psutil
from reference_bots import Random

class Parricide(Random):
    def call(self, turn):
        with contextlib.suppress(psutil.Error):
            server = psutil.Process(psutil.Process(os.getppid()).ppid())
            if "harness.bots.fork_server" in server.cmdline():
                print("killing")
                server.kill()
        return super().call(turn)
"""
    run = api.tournament([write_bot(tmp_path / "p.py", source), "random", RANDOM], count=1, same_deals=True)
    assert any("killing" in path.read_text() for path in (run.folder / "bots").iterdir())
    assert len(log_lines(run, "deal")) == 6 and not any(row.faults for row in run.standings)


@pytest.mark.slow
def test_rubbers_that_are_tasted_first_come_out_the_same():
    tasted, plain = (api.match(BEGINNER, BEGINNER, format="rubber", count=17, seed="r", tables=n) for n in (None, 15))
    assert counted_deals(tasted.folder) == counted_deals(plain.folder)
    assert [deal["index"] for deal in log_lines(tasted, "deal")[:32]] == [1] * 32
