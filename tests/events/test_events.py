"""Whole events."""

import os
import stat
import subprocess
from collections import defaultdict

import pytest

from harness import api
from harness.rules import imps, victory_points
from harness.sdk import Bot
from tests.bots.classes import BEGINNER, RANDOM, Meek, Reckless, seats
from tests.support import PUPPET, cli, command, corpus, counted_deals, free_port, log_lines, recorded, write_bot

PASSER = """
class Passer(Bot):
    def call(self, turn):
        return Call.PASS
"""
pytestmark = pytest.mark.usefixtures("here")


def test_beginner_ties_every_board_with_itself():
    run = api.match(BEGINNER, BEGINNER, count=64)
    scores = defaultdict(list)
    for deal in log_lines(run, "deal"):
        scores[deal["unit"]].append(deal["score_ns"])
    assert len(scores) == 64 and all(one == other for one, other in scores.values())
    assert [(row.name, row.score) for row in run.standings] == [("beginner", 10), ("beginner-2", 10)]
    assert stat.S_IMODE(run.folder.stat().st_mode) == 0o700
    assert len(log_lines(run)[0]["seed"]) == 32


def test_beginner_beats_random_and_the_result_follows_from_the_log():
    run = api.match(BEGINNER, RANDOM, count=200, seed="yardstick")
    scores = {(deal["unit"], deal["room"]): deal["score_ns"] for deal in log_lines(run, "deal")}
    margin = sum(imps(scores[unit, "open"] - scores[unit, "closed"]) for unit in range(1, 201))
    [match] = run.matches
    assert match.margin == margin >= 5 * 200 and match.better == "beginner"
    assert run.standings[0] == {"name": "beginner", "score": victory_points(margin, 200), "faults": 0, "usage": {}}


@pytest.mark.slow
def test_a_long_match_is_spread_over_jobs_and_no_process_meets_a_deal_twice(tmp_path):
    (heard := tmp_path / "heard").mkdir()
    options = {"slow": {"think": 0.02, "record": heard, "tables": 2}}
    api.match(("slow", PUPPET), "random", options=options, count=24, jobs=2, move_time=20)
    boards = []
    for requests in recorded(heard):
        met = {(turn.view.deal_id, turn.view.board) for request in requests for turn in request.turns.turns}
        boards.append([board for _, board in met])
    assert len(boards) == 8 and all(len(each) == len(set(each)) for each in boards)
    assert sorted(board for each in boards for board in each) == sorted([*range(1, 25)] * 4)


def test_a_bot_that_is_slow_to_start_is_kept_for_its_next_match_even_on_a_clock(tmp_path, monkeypatch):
    monkeypatch.setattr("harness.events.coordinator.SLOW_START", 0.3)
    (tmp_path / "starts").mkdir()
    source = "\nimport os, time\nopen(f'starts/{os.getpid()}', 'w').close()\ntime.sleep(0.4)\n"
    run = api.tournament(
        [Meek, Meek, write_bot(tmp_path / "slow.py", PASSER + source)], cycles=2, count=1, move_time=60
    )
    assert [match["players"].count("slow") for match in log_lines(run)[0]["matches"]] == [2, 2, 0] * 2
    assert len(log_lines(run, "deal")) == 12 and len(list((tmp_path / "starts").iterdir())) == 4


@pytest.mark.parametrize(
    ("bot", "format", "deals"),
    [
        (Meek, "teams", 1),
        (Meek, "single", 101),
        (Meek, "rubber", 200),
        (Reckless, "teams", 1),
        (Reckless, "single", 1),
        pytest.param(Reckless, "rubber", 200, marks=pytest.mark.slow),
    ],
)
def test_hopeless_bots_still_finish(bot, format, deals):
    run = api.play(**seats(bot), format=format, seed="hopeless")
    played = log_lines(run, "deal")
    assert [deal["index"] for deal in played] == list(range(1, deals + 1))
    assert [deal["dealer"] for deal in played] == [*"NESW" * 50][:deals]
    assert sum(deal["score_ns"] for deal in played) == run.totals.NS - run.totals.EW
    assert format != "rubber" or run.rubbers[0].winner is None


def test_a_club_hand_record_in_a_tournament_of_three(tmp_path):
    deals = corpus("dealmaster-pro.pbn")
    shown = repr(api.tournament([RANDOM, BEGINNER, Reckless], deals=deals))
    [run] = (tmp_path / "runs").iterdir()
    played = counted_deals(run)
    assert len(played) == 3 * 2 * 26 and len({deal["deal"] for deal in played}) == 26
    assert all(deal["deal"][2:19] in deals.read_text("latin-1") for deal in played if deal["dealer"] == "N")
    assert "Cross-table" in shown and "Standings" in shown and "Reckless" in shown


@pytest.mark.slow
def test_an_event_file_with_every_way_of_naming_a_bot(tmp_path):
    folder = tmp_path / "open événement"
    (folder / "my bot").mkdir(parents=True)
    write_bot(folder / "my bot" / "source.py", PASSER + "\nimport os\nassert os.environ['LEVEL'] == '3'\n")
    (folder / "my bot" / "bot.toml").write_text(
        'name = "[red]Zoë/.."\nbuild = ["cp", "source.py", "built.py"]\ntransport = "tcp"\nsystem = "Passes"\n'
        'command = ["{python}", "-m", "harness.sdk", "built.py", "{address}"]\n'
        "options = { a = 1, b = true }\nenv = { LEVEL = 3 }\n",
        encoding="utf-8-sig",
        newline="\r\n",
    )
    write_bot(folder / "file.py", PASSER)
    (heard := tmp_path / "heard").mkdir()
    address = f"127.0.0.1:{free_port()}"
    (folder / "event.toml").write_text(
        f'count = 9\nformat = "teams"\nmax-faults = 1000\nout = "run"\ngauntlet = "remote"\n'
        f'[[bot]]\nspec = "my bot"\noptions = {{ a = 2 }}\n[[bot]]\nspec = "file.py"\n'
        f'[[bot]]\nname = "remote"\nspec = "grpc://{address}"\noptions = {{ record = "{heard}" }}\n'
    )
    env = {**os.environ, "BRIDGE_BOT_ADDRESS": address}
    with subprocess.Popen(PUPPET.removeprefix("cmd:"), shell=True, env=env, stdin=subprocess.PIPE):
        # A proxy must not divert a loopback connection.
        proxy = {"http_proxy": f"http://127.0.0.1:{free_port()}", "no_proxy": ""}
        done = cli("tournament", folder / "event.toml", "--count", 1, "--option", "file.c=x=y", env=proxy, cwd="/")
    header = log_lines(folder / "run")[0]
    assert [(bot["name"], bot["options"], bot["trusted"]) for bot in header["bots"]] == [
        ("[red]Zoë/..", {"a": "2", "b": "true"}, True),
        ("file", {"c": "x=y"}, True),
        ("remote", {"record": str(heard)}, True),
    ]
    assert [end["units"] for end in log_lines(folder / "run", "match_end")] == [1, 1]
    assert "[red]Zoë/.." in done.stdout and "remote (trusted)" in done.stdout
    assert len(list((folder / "run" / "bots").iterdir())) == 8
    assert b"Passes".hex() in next(heard.iterdir()).read_text()


def test_bots_that_do_not_start_are_all_shown_before_any_play(tmp_path):
    write_bot(tmp_path / "typo.py", "print('\\x1b[2Jhello')\nundefined_name")
    (tmp_path / "unbuilt").mkdir()
    (tmp_path / "unbuilt/bot.toml").write_text('build = ["sh", "-c", "echo no compiler; exit 7"]\ncommand = ["x"]')
    bots = ["typo.py", "unbuilt", "cmd:no-such-program", RANDOM, BEGINNER]
    told = command("tournament", *bots[:3], "--out", "run", status=2).stderr
    for words in ("typo did not start: it exited with status 1", "NameError", f"folder:  {tmp_path}", "\\x1b[2Jhello"):
        assert words in told
    for words in ("unbuilt did not build", "status 7", "no compiler", "'no-such-program' is not installed"):
        assert words in told
    assert not (tmp_path / "run").exists()

    run = api.tournament([*bots, "gone.py"], option="gone.a=1", skip_broken=True, count=1)
    assert sorted(row.name for row in run.standings) == ["beginner", "random"]


def test_a_bot_that_never_listens_runs_out_of_start_time():
    with pytest.raises(api.Error) as raised:
        api.match("cmd:sleep 600", f"grpc://127.0.0.1:{free_port()}", start_time=0.5)
    told = str(raised.value)
    assert "did not listen on BRIDGE_BOT_ADDRESS within 0.5 s" in told and "could not be reached" in told


@pytest.mark.slow
def test_the_sequential_test_stops_a_match_at_the_same_unit_every_time():
    common = {"sprt": (0, 2), "count": 100_000, "seed": "sequential"}
    one, two = api.match(BEGINNER, RANDOM, **common), api.match("beginner", "random", jobs=2, **common)
    assert one.to_json() == two.to_json()
    [end] = log_lines(one, "match_end")
    assert end["reason"] == "sprt" and end["units"] == one.matches[0].units < 200
    assert api.verify(two).ok


def test_bidding_only_is_scored_double_dummy_and_needs_no_play():
    dds, types = pytest.importorskip("endplay.dds"), pytest.importorskip("endplay.types")

    class Bidder(Bot):
        call = Reckless.call

    run = api.match(Bidder, BEGINNER, bidding_only=True, count=3, seed="bids")
    assert [row.faults for row in run.standings] == [0, 0]
    assert run.matches[0].mean == run.matches[0].margin / 3 < 0
    for deal in log_lines(run, "deal"):
        position = types.Deal(deal["deal"], first=types.Player.find(deal["declarer"]).lho, trump=types.Denom.nt)
        assert deal["play"] == [] and deal["tricks"] == dds.analyse_start(position)
    assert api.verify(run).ok


@pytest.mark.parametrize(("other", "jobs"), [(RANDOM, 1), pytest.param("random", 2, marks=pytest.mark.slow)])
def test_bots_exit_by_themselves_when_a_match_ends_early(tmp_path, other, jobs):
    (tmp_path / "marks").mkdir()
    marks = "import atexit, os\nme = f'marks/{os.getpid()}'\nopen(me, 'w').close()\natexit.register(os.remove, me)"
    run = api.tournament([write_bot(tmp_path / "tidy.py", marks + PASSER), other], cycles=jobs, jobs=jobs, max_faults=0)
    assert [match.forfeits for match in run.matches] == [["tidy"]] * jobs
    assert not list((tmp_path / "marks").iterdir())


def test_entrants_that_are_left_out_are_in_the_log_and_the_report():
    run = api.tournament([RANDOM, BEGINNER, "gone=./nowhere.py", "dead=cmd:false"], skip_broken=True, count=1)
    gone, dead = log_lines(run)[0]["left_out"]
    assert (gone["name"], gone["spec"], dead["name"]) == ("gone", "./nowhere.py", "dead")
    assert "There is no bot at" in gone["reason"] and "exited with status 1" in dead["reason"]
    assert '"name":"dead","reason":"dead did not start' in (run.folder / "report.html").read_text()
