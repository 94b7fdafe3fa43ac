"""Whole runs with --sandbox."""

import json
import shutil
import signal
import socket
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from harness import api
from tests.bluechip.helpers import CLIENT, PLACES, manifest
from tests.bots.classes import BEGINNER, RANDOM, seats
from tests.sandbox.probes import PRELUDE, folder_bot
from tests.support import cli, command, counted_deals, event, free_port, launch, log_lines, wait_for, write_bot

PASSER = """
class Passer(Bot):
    def call(self, turn):
        return Call.PASS

    def play(self, turn):
        return turn.legal_cards[0]
"""
SERVED = f"from harness.rules import *\nfrom harness.sdk import *\n{PASSER}\nserve(Passer)"
pytestmark = pytest.mark.usefixtures("backend")
PYTHON = ["{python}", "main.py"]


def reports(run, name):
    """What each process of a bot passed to `tell`."""
    lines = [line for path in (run / "bots").glob(f"{name}-*") for line in path.read_text().splitlines()]
    return [json.loads(line[4:]) for line in lines if line.startswith("TOLD")]


@pytest.mark.slow
def test_a_spy_learns_nothing_in_any_worker_nor_after_a_resume(tmp_path):
    run, seed = tmp_path / "run", "a-seed-that-is-long-enough"
    (tmp_path / "deals.pbn").write_text(
        "".join(
            f'[Board "{n}"]\n[Dealer "N"]\n[Vulnerable "None"]\n'
            f'[Deal "{seat}:KQT.Q2.AT865.953 952.AJ8.7432.AK8 763.T6.KQJ9.QJT2 AJ84.K97543..764"]\n\n'
            for n, seat in enumerate("NESW", 1)
        )
    )
    folder_bot(tmp_path / "rival", SERVED, 'transport = "tcp"', PYTHON)
    (tmp_path / "book").touch()
    paths = [str(tmp_path / name) for name in ("book", "event.toml", "deals.pbn", "rival/main.py", "run/log.jsonl")]
    source = f"""
import glob
words = [word for path in map(Path, glob.glob("/proc/[0-9]*/cmdline")) for word in path.read_text().split("\\0")]
tell([readable(*{paths}), os.environ.get("API_KEY") == "hunter2", "tournament" in words or "resume" in words])
"""
    write_bot(tmp_path / "spy.py", PRELUDE + source + PASSER)
    (tmp_path / "event.toml").write_text(
        f'sandbox = true\nseed = "{seed}"\ndeals = "deals.pbn"\nmemory = "1 GiB"\njobs = 2\n'
        '[[bot]]\nspec = "spy.py"\nread = ["book"]\nenv = ["API_KEY"]\nmemory = "0.5G"\n[[bot]]\nspec = "rival"\n'
    )
    env = {"API_KEY": "hunter2"}
    result = event(run, "tournament", tmp_path / "event.toml", env=env)
    assert [bot["faults"] for bot in result["standings"]] == [0, 0]
    header, first = log_lines(run)[0], len(reports(run, "spy"))
    assert header["settings"]["sandbox"] is True
    grants = [{"read": paths[:1], "env": ["API_KEY"], "memory": 512 << 20}, {"memory": 1 << 30}]
    assert [bot["grants"] for bot in header["bots"]] == grants
    assert "hunter2" not in (run / "log.jsonl").read_text()

    neither = {"PATH": str(tmp_path), "BRIDGE_HARNESS_SANDBOX": "bubblewrap"}
    (run / "log.jsonl").write_text(json.dumps(header) + "\n")
    assert "API_KEY, which is not set" in cli("resume", run, status=2).stderr
    assert "bubblewrap" in cli("resume", run, "--skip-broken", env=env | neither, status=2).stderr
    assert json.loads(cli("resume", run, "--json", "--jobs", 1, cwd="/", env=env).stdout) == result
    assert len(reports(run, "spy")) >= first + 4 >= 8
    for report in reports(run, "spy"):
        assert report == [[True, False, False, False, False], True, False]

    api.report(run)
    page = (run / "report.html").read_text()
    assert "API_KEY" in page and "hunter2" not in page


def test_the_sandbox_changes_no_call_or_card(tmp_path):
    bot = write_bot(tmp_path / "random.py", "from reference_bots import Random")
    api.play(north=bot, robots="beginner", seed="same", count=4, jobs=1, sandbox=True, out=tmp_path / "inside")
    api.play(**seats(BEGINNER, north=RANDOM), seed="same", count=4, out=tmp_path / "outside")
    assert counted_deals(tmp_path / "inside") == counted_deals(tmp_path / "outside") != []


def test_a_bot_that_holds_the_default_runs_folder_is_refused_or_skipped(here, capfd):
    folder_bot(here, SERVED, 'name = "here"', PYTHON)
    api.tournament([".", RANDOM, RANDOM], sandbox=True, skip_broken=True, count=1)
    errors = capfd.readouterr().err
    assert "holds the run's folder" in errors and "here is left out" in errors


@pytest.mark.slow
def test_going_over_the_memory_cap_is_a_crash_and_the_bot_is_restarted(tmp_path):
    source = """
    import time

    class Hog(Bot):
        def call(self, turn):
            if turn.board == 1 and not turn.auction.calls:
                kept = b"x" * (128 << 20)
                time.sleep(100)
            return Call.PASS

        def play(self, turn):
            return turn.legal_cards[0]
    """
    write_bot(tmp_path / "hog.py", source)
    (tmp_path / "event.toml").write_text('[[bot]]\nspec = "hog.py"\nmemory = "96 MiB"\n[[bot]]\nspec = "random"\n')
    api.tournament(tmp_path / "event.toml", sandbox=True, count=2, jobs=1, tables=1, out=tmp_path / "run")
    deals = counted_deals(tmp_path / "run")
    [fault] = [fault for deal in deals for fault in deal["faults"]]
    assert (len(deals), fault["seat"], fault["kind"]) == (4, "N", "crash")
    assert "more than its 96 MiB of memory" in fault["detail"]


def test_what_cannot_be_confined_is_said(tmp_path, here, capfd):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    words = [sys.executable, "-m", "harness.sdk", write_bot(tmp_path / "far.py", PASSER), address]
    with subprocess.Popen(words, stderr=subprocess.PIPE) as server:
        try:
            server.stderr.readline()
            api.play(**seats(f"far=grpc://{address}", west="random"), sandbox=True, out="run")
            assert "cannot confine it" in capfd.readouterr().err
            bot = f'[[bot]]\nspec = "grpc://{address}"\n'
            (tmp_path / "event.toml").write_text(f'memory = "1G"\ncount = 1\njobs = 1\n{bot}[[bot]]\nspec = "random"')
            assert "have no effect" in command("tournament", "event.toml", "--no-sandbox").stderr
        finally:
            server.kill()
    assert [bot["trusted"] for bot in log_lines(tmp_path / "run")[0]["bots"]] == [True, False]


def test_a_blue_chip_client_plays_over_the_sandboxs_own_loopback(tmp_path):
    bot = manifest(tmp_path / "bot", command=["{python}", "-S", "client.py", *PLACES])
    shutil.copy(CLIENT[-1], bot)
    api.play(**seats(north=bot), format="teams", sandbox=True, count=2, out=tmp_path / "run")
    assert [deal["faults"] for deal in counted_deals(tmp_path / "run")] == [[], []]


@pytest.mark.slow
def test_a_blue_chip_client_that_is_started_by_hand_can_reach_its_seat(tmp_path):
    port = free_port()
    table = "--north", manifest(tmp_path / "bot", port=port), "--robots", "random", "--format", "teams"

    def client_played():
        assert referee.poll() is None, referee.stderr.read()
        return (
            b"refused"
            not in subprocess.run([*CLIENT, "127.0.0.1", str(port), "North", "bot"], capture_output=True).stderr
        )

    with launch("play", *table, "--sandbox", "--out", tmp_path / "run") as referee:
        try:
            wait_for(client_played)
            assert "cannot confine it" in referee.communicate(timeout=60)[1]
        finally:
            referee.kill()
    assert [deal["faults"] for deal in counted_deals(tmp_path / "run")] == [[]]


def test_nothing_outlives_a_killed_referee_even_without_its_group_and_environment(tmp_path):
    mark = str(uuid.uuid4())
    source = f"""
        import subprocess
        subprocess.Popen(["/bin/sh", "-c", "sleep 100; : $0", "{mark}"], env={{}}, start_new_session=True)
        time.sleep(100)
    """
    folder_bot(tmp_path / "bot", source)

    def strays():
        found = []
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            try:
                found += [path] * (mark.encode() in path.read_bytes())
            except OSError:
                continue
        return found

    with launch("match", tmp_path / "bot", "random", "--sandbox", "--out", tmp_path / "run") as referee:
        try:
            wait_for(strays)
        finally:
            referee.send_signal(signal.SIGKILL)
    wait_for(lambda: not strays(), 20)
