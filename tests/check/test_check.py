"""The checker, as a bot's author uses it."""

import json
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import api
from harness.bots.launcher import Launcher
from harness.check.cases import all_cases
from tests.check.witness import Witness
from tests.support import command, free_port, launch, processes_marked, wait_for, write_bot

HERE = Path(__file__).parent


def check(*arguments, **keywords):
    return json.loads(command("check", *arguments, "--json", **keywords).stdout)


def statuses(result):
    return {case["name"]: case["status"] for case in result["cases"]}


@pytest.mark.parametrize(
    "robot",
    [
        "random",
        *(pytest.param(robot, marks=pytest.mark.slow) for robot in ("beginner", "intermediate", "expert", "master")),
    ],
)
def test_a_house_robot_passes_with_one_process_at_a_time(robot, monkeypatch):
    started, launch_one = [], Launcher.launch
    # One for each seat and format, two for the cases that need a new one, and two for `disclosure`.
    most = len({case.place for case in all_cases()} - {None}) + 4

    def launch_alone(*arguments):
        # The last case seats a partnership, if the bot explains its calls.
        is_partner = robot != "random" and len(started) == most - 1
        assert sum(not each.process.ended.done() for each in started) <= is_partner
        started.append(launch_one(*arguments))
        return started[-1]

    monkeypatch.setattr(Launcher, "launch", launch_alone)
    monkeypatch.setattr("harness.check.disclosure._DEALS", 20)
    monkeypatch.setattr("harness.check.disclosure._SILENT_DEALS", 20)
    result = api.check(robot, **{"count": 1, "option": f"{robot}.samples=2"} if robot in ("expert", "master") else {})
    assert set(statuses(result).values()) == {"pass"}
    assert [case["name"] for case in result["skipped"]] == ["fault-update", "clock"] + ["disclosure"] * (
        robot == "random"
    )
    assert result["ready"]["name"] == robot.title()
    assert len(started) <= most


@pytest.mark.slow
def test_a_bot_with_one_table_hears_each_deal_from_start_to_end():
    result = api.check(Witness, option="Witness.tables=1", count=2, move_time=30)
    assert set(statuses(result).values()) == {"pass"}
    assert {"fault-update", "clock"} <= set(statuses(result))
    assert [case["name"] for case in result["skipped"]] == [
        "batch",
        "interleaved-deals",
        "many-tables",
        "exit",
        "disclosure",
    ]


def test_bidding_only_asks_for_no_card_and_keeps_to_the_tables_claimed():
    result = api.check(Witness, option="Witness.tables=3", bidding_only=True)
    assert set(statuses(result).values()) == {"pass"}
    assert "opening-lead" not in statuses(result)
    assert {"name": "many-tables", "status": "pass", "detail": "3 of 3 tables", "rules": []} in result["cases"]


def test_a_failure_shows_the_position_and_how_to_see_it_again(monkeypatch):
    monkeypatch.chdir(HERE / "gallery")
    output = command("check", "revokes.py", "--case", "third-hand", "--case", "deals-east", status=1).stdout
    assert (
        """\
revokes (East) played ♥2, but clubs were led and it holds ♣K ♣7 ♣4.

  Board 1. South deals. Nobody vulnerable.
  4♠ by South, trick 1. Declarer has won 0, the defenders 0.

                      North (dummy)
                      ♠ K83
                      ♥ Q74
                      ♦ AJ62
                      ♣ T9
                      ┌──────────┐    East (the bot)
                      │    ♣5    │    ♠ J95
  West                │ ♣Q     ? │    ♥ T9852
                      │          │    ♦ Q8
                      └──────────┘    ♣ K74
                      South

  West   North  East   South
                       1♠
  Pass   2♠     Pass   4♠
  Pass   Pass   Pass

Rule:  revoke. A hand must follow suit if it can.
Legal: ♣K ♣7 ♣4
Rerun: bridge-harness check revokes.py --case third-hand
"""
        in output
    )
    assert "── fail: deals-east " in output
    assert 'Ready: name "Broken", version "", max_tables 1024' in output


def test_the_rerun_command_gives_the_same_failure():
    bot = f"my bot={HERE / 'gallery' / 'revokes.py'}"
    first = check(bot, "--case", "*-west", "--seed", "it's", "--count", 3, "--option", "my bot.a=b c", status=1)
    failure = first["cases"][-1]
    program, name, *arguments = shlex.split(failure["detail"].rpartition("Rerun: ")[2])
    assert (program, name) == ("bridge-harness", "check")
    assert check(*arguments, status=1)["cases"] == [failure]


def test_junit_and_the_terminal_keep_a_bots_text_harmless(tmp_path):
    bot = write_bot(
        tmp_path / "loud.py",
        """
        class Loud(Bot):
            version = "\\x1b[2J\\uffff"

            def call(self, turn):
                if turn.seat is Seat.EAST:
                    raise ValueError("</failure>\\x1b[31m\\x00\\uffff")
                return Call.PASS
        """,
    )
    path = tmp_path / "reports" / "check.xml"
    cases = ("--case", "dealer-north", "--case", "dealer-east", "--case", "clock")
    assert "\\x1b[31m" in command("check", bot, *cases, "--junit", path, status=1).stdout
    suite = ElementTree.parse(path).find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    assert [[part.tag for part in case] for case in suite.iter("testcase")] == [[], ["failure"], ["skipped"]]
    assert "ValueError: </failure>\\x1b[31m\\x00" in suite.find("testcase/failure").text


def test_a_bot_that_does_not_start(tmp_path):
    result = check(write_bot(tmp_path / "typo.py", "import no_such_module"), status=2)
    assert statuses(result) == {"start": "fail"}
    assert "No module named 'no_such_module'" in result["cases"][0]["detail"]
    assert result["ready"] is None


def test_a_bot_that_starts_too_slowly(tmp_path):
    bot = write_bot(tmp_path / "slow.py", "import time; time.sleep(60)")
    assert (
        "did not listen on BRIDGE_BOT_ADDRESS within 0.3 s"
        in command("check", bot, "--start-time", 0.3, status=2).stdout
    )


def test_a_bot_at_an_address():
    address = f"127.0.0.1:{free_port()}"
    with subprocess.Popen([sys.executable, "-m", "reference_bots", "random", address], stderr=subprocess.PIPE) as bot:
        try:
            bot.stderr.readline()
            result = api.check(f"grpc://{address}", count=1)
        finally:
            bot.kill()
    assert set(statuses(result).values()) == {"pass"}
    assert "exit" in [case["name"] for case in result["skipped"]]


@pytest.mark.unconfined
def test_an_interrupt_leaves_no_bot(tmp_path):
    source = f"""
        import pathlib, time

        class Stuck(Bot):
            def call(self, turn):
                pathlib.Path({str(tmp_path / "asked")!r}).touch()
                time.sleep(600)
        """
    stuck = write_bot(tmp_path / "stuck.py", source)
    with launch("check", stuck, "--trust", "stuck", env={"LC_MARK": str(tmp_path)}) as checker:
        wait_for((tmp_path / "asked").exists)
        checker.send_signal(signal.SIGINT)
        _, errors = checker.communicate()
    assert (checker.returncode, "Traceback" in errors) == (130, False)
    assert processes_marked(tmp_path) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--case", "viod"], "Did you mean 'void'?"),
        (["--case", "void", "--bidding-only"], "which --bidding-only leaves out"),
        (["--count", 0], "--count must be"),
        (["--junit", HERE], "--junit: Cannot write"),
    ],
)
def test_bad_input(arguments, message):
    assert message in command("check", "random", *arguments, status=2).stderr
