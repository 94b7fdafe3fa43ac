"""Runs that are stopped, killed or starved, and carried on."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pytest

from harness import api
from tests.bots.classes import BEGINNER, RANDOM, Honest, seats
from tests.support import (
    ROOT,
    cli,
    command,
    counted_deals,
    launch,
    log_lines,
    processes_marked,
    puppet,
    wait_for,
    write_bot,
    write_lines,
)

# Starts a run of classes or carries it on, in a tenth of the time that eight bots' processes take to start.
CARRY_ON = """
import json, os, sys
from harness import api
from tests.bots.classes import BEGINNER, RANDOM
run, options = sys.argv[1], json.loads(sys.argv[2])
api.resume(run) if os.path.exists(run) else api.tournament([RANDOM, BEGINNER], out=run, tables=3, **options)
"""


def size(folder):
    log = folder / "log.jsonl"
    return log.stat().st_size if log.exists() else 0


def unbroken_run(folder, format, count):
    options = {"cycles": 2, "format": format, "count": count, "seed": "kills"}
    return api.tournament([RANDOM, BEGINNER], out=folder / "unbroken", **options), options


def assert_alike(result, run, unbroken):
    assert result == unbroken.to_json()
    assert counted_deals(run) == counted_deals(unbroken) and len(log_lines(run)) == len(log_lines(unbroken))


def kill_again_and_again(start, run, whole, kills, rng):
    for left in range(kills, 0, -1):
        with start() as referee:
            try:
                goal = size(run) + max(1, rng.uniform(0, (whole - size(run)) / (left + 2)))
                wait_for(lambda goal=goal: size(run) >= goal)
                time.sleep(rng.uniform(0, 0.01))
            finally:
                referee.kill()
        # Tear the last line, as a kill in mid-write would.
        if rng.random() < 0.5 and log_lines(run, "deal"):
            os.truncate(run / "log.jsonl", size(run) - rng.choice((1, rng.randrange(2, 80))))
    assert len(log_lines(run, "match_end")) < 2


@pytest.mark.parametrize(("format", "count"), [("teams", 6), ("single", 6), ("rubber", 1)])
@pytest.mark.slow
def test_cut_at_any_byte_a_run_ends_as_an_unbroken_one(tmp_path, format, count):
    rng, unbroken = random.Random(format), unbroken_run(tmp_path, format, count)[0]
    log = (unbroken.folder / "log.jsonl").read_bytes()
    ends = [place + 1 for place, byte in enumerate(log) if byte == ord("\n")]
    for cut in (rng.randrange(ends[0], len(log)), rng.choice(ends[1:]) - 1, ends[-2]):
        (tmp_path / "log.jsonl").write_bytes(log[:cut])
        assert_alike(api.resume(tmp_path).to_json(), tmp_path, unbroken)


@pytest.mark.slow
@pytest.mark.parametrize(("format", "count"), [("teams", 60), ("single", 60), ("rubber", 8)])
def test_killed_at_random_moments_a_run_ends_as_an_unbroken_one(tmp_path, format, count):
    run, (unbroken, options) = tmp_path / "run", unbroken_run(tmp_path, format, count)
    start = partial(subprocess.Popen, [sys.executable, "-c", CARRY_ON, run, json.dumps(options)], cwd=ROOT)
    kill_again_and_again(start, run, size(unbroken.folder), 12, random.Random(format))
    assert_alike(api.resume(run).to_json(), run, unbroken)


@pytest.mark.slow
def test_so_does_a_run_of_real_bots_that_the_command_resumes_from_anywhere(tmp_path):
    run, (unbroken, options) = tmp_path / "run", unbroken_run(tmp_path, "rubber", 2)
    flags = [f"--{key}={value}" for key, value in {**options, "jobs": 1, "tables": 3, "out": run}.items()]

    def start():
        return launch("resume", run, cwd="/") if size(run) else launch("tournament", "random", "beginner", *flags)

    kill_again_and_again(start, run, size(unbroken.folder), 2, random.Random(1))
    assert_alike(json.loads(cli("resume", run, "--json", cwd="/").stdout), run, unbroken)


@pytest.mark.parametrize(
    "number",
    [signal.SIGKILL, *(pytest.param(each, marks=pytest.mark.slow) for each in (signal.SIGINT, signal.SIGTERM))],
    ids=lambda n: n.name,
)
@pytest.mark.slow
def test_nothing_outlives_a_stopped_run(tmp_path, number):
    run = tmp_path / "run"
    with tempfile.TemporaryDirectory() as sockets:
        bots = [*puppet("stubborn", "stubborn", think=0.002), "random"]
        env = {**os.environ, "TMPDIR": sockets, "LC_MARK": sockets}
        referee = launch("tournament", *bots, "--cycles", 2, "--jobs", 2, "--count", 100_000, "--out", run, env=env)
        wait_for(lambda: size(run) and {deal["match"] for deal in log_lines(run, "deal")} == {1, 2})
        assert len(processes_marked(sockets)) > 24 and os.listdir(sockets)
        assert "Another referee" in command("resume", run, status=2).stderr
        os.killpg(referee.pid, number)
        _, told = referee.communicate(timeout=30)
        if number != signal.SIGKILL:
            assert referee.returncode == 130 and f"bridge-harness resume {run}" in told and "Traceback" not in told
        wait_for(lambda: not processes_marked(sockets) and not os.listdir(sockets), 10)
    assert not any(deal["faults"] for deal in log_lines(run, "deal"))


@pytest.mark.slow
def test_a_lost_worker_costs_no_deal(tmp_path):
    run = tmp_path / "run"
    common = ["tournament", *puppet("a", think=0.001), "random", "--cycles", 2, "--count", 12, "--seed", "lost"]
    referee = launch(*common, "--jobs", 2, "--tables", 2, "--out", run, env={**os.environ, "MARK": str(tmp_path)})
    wait_for(lambda: size(run) and any(deal["match"] == 2 for deal in log_lines(run, "deal")))
    marked = processes_marked(f"MARK={tmp_path}")
    [worker] = [pid for pid in marked if b"harness.workers" in Path(f"/proc/{pid}/cmdline").read_bytes()]
    os.kill(worker, signal.SIGKILL)
    _, told = referee.communicate(timeout=120)
    assert referee.returncode == 0 and "played again" in told
    api.tournament([("a", Honest), RANDOM], cycles=2, count=12, seed="lost", out=tmp_path / "unbroken")
    assert counted_deals(run) == counted_deals(tmp_path / "unbroken")


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs prlimit")
def test_a_log_that_can_grow_no_more_stops_the_run_resumably(tmp_path):
    bot, run = tmp_path / "mine.py", tmp_path / "run"
    shutil.copy(ROOT / "reference_bots" / "random.py", bot)
    referee = launch("match", bot, "random", "--count", 40, "--out", run)
    resource.prlimit(referee.pid, resource.RLIMIT_FSIZE, (30_000, 30_000))
    _, told = referee.communicate(timeout=120)
    assert referee.returncode == 2 and "Cannot write" in told and "bridge-harness resume" in told
    assert "Traceback" not in told

    bot.write_text(bot.read_text() + "# Edited.\n")
    assert "The files of mine have changed" in command("resume", run).stderr
    assert len(log_lines(run, "deal")) == 80
    before = (run / "log.jsonl").read_bytes()
    assert "Standings" in command("resume", run).stdout and (run / "log.jsonl").read_bytes() == before


def test_a_bot_that_is_swapped_before_a_resume_is_in_the_log(tmp_path):
    (tmp_path / "brain").mkdir()
    (tmp_path / "brain/__init__.py").write_text("from helper import PLACE\n")
    (tmp_path / "helper.py").write_text("PLACE = 0\n")
    source = "import brain\nclass Mine(Bot):\n  def act(self, turns):\n"
    bot = write_bot(tmp_path / "mine.py", source + "    return [(t.legal_calls or t.legal_cards)[0] for t in turns]")
    run = tmp_path / "run"
    api.play(**seats(north=bot), count=2, out=run)

    def resumed():
        kept = [line for line in log_lines(run) if line["type"] in ("run", "bot_changed")]
        write_lines(run, kept)
        api.resume(run)
        return [(line["name"], line["fingerprint"]) for line in log_lines(run, "bot_changed")]

    first = log_lines(run)[0]["bots"][0]["fingerprint"]
    (tmp_path / "helper.py").write_text("PLACE = -1\n")
    (tmp_path / "unrelated.py").write_text("")
    [(name, second)] = resumed()
    assert name == "mine" and second != first
    (tmp_path / "helper.py").write_text("PLACE = 0\n")
    assert resumed() == [("mine", second), ("mine", first)]
    assert command("verify", run).stdout.count("[bot-changed]") == 2
    assert '"changes":[{"bot":0' in (run / "report.html").read_text()


def test_a_swapped_bot_is_in_the_log_though_it_fails_its_try_out(tmp_path):
    source, run = "from reference_bots import Random\nclass Mine(Random): pass\n", tmp_path / "run"
    bot = write_bot(tmp_path / "mine.py", source)
    api.play(**seats(north=bot), out=run)
    write_lines(run, log_lines(run)[:1])
    write_bot(bot, source + "import os\nif not os.path.exists('tried'):\n  os.mkdir('tried')\n  os._exit(1)")
    api.resume(run, skip_broken=True)
    assert (tmp_path / "tried").exists() and [line["name"] for line in log_lines(run, "bot_changed")] == ["mine"]
