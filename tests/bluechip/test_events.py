"""Blue Chip bots in whole events, with other bots at the same table."""

import re
import shutil
import socket
import subprocess
import sys

import pytest

from harness import api
from harness.rules import Call
from harness.sdk import Action
from reference_bots.intermediate import Intermediate
from tests.bluechip.helpers import CLIENT, PLACES, manifest, scripted
from tests.bots.classes import BEGINNER, RANDOM, Meek, seats
from tests.support import command, launch, log_lines

BOARDS = ("--format", "teams", "--seed", "bluechip")
# South defends, and then opens 1NT.
DEALS = """
[Board "1"]
[Deal "E:AKQ.KQ2.AT65.Q95 J52.AJ8.Q7432.K7 874.97543..AT643 T963.T6.KJ98.J82"]

[Board "2"]
[Deal "N:T963.T6.KJ98.J82 J52.J98.Q7432.K7 AKQ.KQ2.AT65.Q95 874.A7543..AT643"]
"""
ENDED_WELL = "The session ended well"


def south_plays(folder, bot, **options):
    """Each deal's faults, and whether the adapter gave default actions in it; and what the client printed."""
    (folder / "deals.pbn").write_text(DEALS)
    table = seats(Intermediate, south=bot) | options
    api.play(**table, format="teams", seed="bluechip", deals=folder / "deals.pbn", out=folder / "run")
    deals = log_lines(folder / "run", "deal")
    faults = [[(fault["seat"], fault["kind"]) for fault in deal["faults"]] for deal in deals]
    defaults = [any("A default action" in note["text"] for note in deal["notes"]) for deal in deals]
    return faults, defaults, (folder / "run" / "bots" / f"{bot.name}-1-open-S.log").read_text()


def test_a_match_verifies_and_leaves_no_process(tmp_path, left_running):
    bot = scripted(tmp_path / "chip", "after-call= Alert. Mine")
    run = api.match(bot, BEGINNER, seed="bluechip", count=3, out=tmp_path / "run")
    assert [row.faults for row in run.standings] == [0, 0]
    assert all(
        {"Mine"} <= {each["text"] for each in deal["explanations"]} for deal in log_lines(tmp_path / "run", "deal")
    )
    outputs = [path.read_text() for path in (tmp_path / "run" / "bots").glob("chip-*")]
    assert [(output.count("Client started"), output.count("> End of session")) for output in outputs] == [(1, 1)] * 4
    assert not left_running()
    assert api.verify(run).ok


@pytest.mark.slow
def test_a_slow_restart_is_off_the_clock(tmp_path):
    bot = scripted(tmp_path / "chip", "call=South redoubles", "start-delay=3.5")
    faults, defaults, output = south_plays(tmp_path, bot, move_time=3)
    assert (faults, defaults) == ([[("S", "illegal")], []], [True, False])
    assert output.count("Client started") == 2


@pytest.mark.parametrize(
    ("quirk", "options", "kind"),
    [
        ("cards=exit", {}, "crash"),
        pytest.param("call=sleep60", {"hang_time": 4}, "timeout", marks=pytest.mark.slow),
        # Late, but soon enough that the referee keeps the adapter.
        pytest.param("call=sleep3.5", {"move_time": 3}, "timeout", marks=pytest.mark.slow),
    ],
)
def test_a_breakdown_is_one_fault_and_the_next_deal_is_played(tmp_path, quirk, options, kind):
    faults, defaults, output = south_plays(tmp_path, scripted(tmp_path / "chip", quirk), **options)
    assert (faults, defaults) == ([[("S", kind)], []], [True, False])
    assert output.count("Client started") == 2


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (
            [sys.executable, "-S", "-c", "print('No licence'); raise SystemExit(4)", "{port}"],
            "chip did not start: it exited with status 4 before it had taken its seat.*last output:.*\n    No licence",
        ),
        (["no-such-program", "{port}"], "it needs 'no-such-program', which is not"),
    ],
)
def test_a_client_that_does_not_start_is_explained(tmp_path, words, said):
    with pytest.raises(api.Error, match=f"(?s){said}"):
        api.match(manifest(tmp_path / "chip", command=words), RANDOM, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_a_client_that_never_connects_is_stopped_with_its_children(tmp_path, left_running):
    bot = manifest(tmp_path / "chip", command=["sh", "-c", "sleep 600 & wait", "{port}"])
    done = command("check", bot, "--start-time", 5, status=2)
    assert "did not connect and take its seat within 5 s (see --start-time)" in done.stdout
    assert "connect to {host} at {port}" in done.stdout and "start-time in its bot.toml" in done.stdout
    assert "BRIDGE_BOT_ADDRESS" not in done.stdout
    assert not left_running()


def by_hand(arguments, quirks=(), before=lambda host, port, seat: None):
    """Runs an event, starting a client wherever the referee asks for one. Gives the requests and the last lines."""
    asked, clients = [], []
    with launch(*arguments) as referee:
        try:
            for line in referee.stderr:
                if found := re.match(r"chip: (\w+) should (.*) to (.*):(\d+) ", line):
                    seat, what, host, port = found.groups()
                    asked.append((seat, what, port))
                    assert host == "127.0.0.1"
                    before(host, port, seat)
                    words = [*CLIENT, host, port, seat, "Mine", *quirks]
                    clients.append(subprocess.Popen(words, stdout=subprocess.PIPE, text=True))
            assert referee.wait() == 0
            return asked, [client.communicate(timeout=60)[0].splitlines()[-1] for client in clients]
        finally:
            for process in (referee, *clients):
                process.kill()


@pytest.mark.slow
def test_by_hand_each_seat_connects_once(tmp_path):
    silent = []

    def wrong_callers(host, port, seat):
        silent.append(socket.create_connection((host, int(port))))
        with socket.create_connection((host, int(port))) as wrong, wrong.makefile("rb") as answer:
            wrong.sendall(
                f'Connecting "x" as {"West" if seat == "East" else "East"} using protocol version 18\r\n'.encode()
            )
            assert f"is {seat}'s" in answer.readline().decode()

    # On a clock, two jobs would share out even these two boards.
    options = [*BOARDS, "--count", 2, "--jobs", 2, "--move-time", 30, "--out", tmp_path / "run"]
    asked, endings = by_hand(["match", "random", manifest(tmp_path / "chip"), *options], before=wrong_callers)
    for connection in silent:
        connection.close()
    assert sorted(each[:2] for each in asked) == [(seat, "connect") for seat in ("East", "North", "South", "West")]
    assert endings == [ENDED_WELL] * 4
    assert [deal["faults"] for deal in log_lines(tmp_path / "run", "deal")] == [[]] * 4
    assert [bot["trusted"] for bot in log_lines(tmp_path / "run", "run")[0]["bots"]] == [False, True]


@pytest.mark.slow
def test_by_hand_a_client_is_asked_back_after_a_fault(tmp_path):
    options = ["--south", manifest(tmp_path / "chip"), *BOARDS, "--count", 2, "--json", "--out", tmp_path / "run"]
    asked, endings = by_hand(["play", *options], ["call=South redoubles"])
    assert asked == [("South", "connect", asked[0][2]), ("South", "restart and connect", asked[0][2])]
    assert endings[1] == ENDED_WELL
    assert [len(deal["faults"]) for deal in log_lines(tmp_path / "run", "deal")] == [1, 0]


@pytest.mark.slow
def test_by_hand_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = command("check", manifest(tmp_path / "chip", port=port - 2), status=2)
    assert f"cannot be given port {port} on 127.0.0.1" in done.stdout


@pytest.mark.slow
def test_check_plays_whole_deals_and_says_what_does_not_apply(tmp_path, capsys):
    bot = scripted(tmp_path / "chip", "call=North redoubles", "board=1")
    result = api.check(bot, count=2)
    assert [(case["name"], case["status"]) for case in result["cases"]] == [
        ("start", "pass"),
        ("deals-north", "fail"),
        *((f"deals-{seat}", "pass") for seat in ("east", "south", "west")),
    ]
    skipped = {case["name"]: case["detail"] for case in result["skipped"]}
    assert "does not apply to a Blue Chip client" in skipped["restart"]
    told = capsys.readouterr().err
    assert told.count(skipped["restart"]) == 1 and f"skip  {len(skipped) - 1} cases " in told


def test_an_alert_reaches_the_opponents_alone(tmp_path):
    class Talker(Meek):
        def call(self, turn):
            return Action(Call.PASS, explanation=f"♥ from\n{turn.seat}")

    bot = scripted(tmp_path / "chip", "alerts", alerts=True)
    faults, _, output = south_plays(tmp_path, bot, north=Talker, east=Talker)
    assert faults == [[], []]
    assert "> East passes Alert. H from East\n" in output
    assert "> North passes\n" in output and "from North" not in output


@pytest.mark.slow
def test_bidding_only_costs_no_fault(tmp_path):
    faults, defaults, output = south_plays(tmp_path, scripted(tmp_path / "chip"), bidding_only=True)
    assert (faults, defaults) == ([[], []], [False, False])
    assert output.count("Client started") == output.count("> Start of board") == 2


@pytest.mark.slow
def test_in_the_sandbox(tmp_path):
    if not shutil.which("bwrap") or subprocess.run(["bwrap", "--unshare-all", "--bind", "/", "/", "true"]).returncode:
        pytest.skip("needs bubblewrap")
    bot = manifest(tmp_path / "chip", command=["{python}", "client.py", *PLACES, "call=South redoubles"])
    shutil.copy(CLIENT[-1], bot)
    faults, defaults, _ = south_plays(tmp_path, bot, sandbox=True)
    assert (faults, defaults) == ([[("S", "illegal")], []], [True, False])

    options = ["--south", manifest(bot), "--sandbox", "--json", "--out", tmp_path / "by-hand"]
    assert by_hand(["play", *options])[1] == [ENDED_WELL]


@pytest.mark.slow
def test_a_client_bids_for_anothers_cards(tmp_path):
    folder = scripted(tmp_path / "client")
    run = api.match(("half", folder), "beginner", cards={"half": "beginner"}, count=3, out=tmp_path / "run")
    assert [row.faults for row in run.standings] == [0, 0] and any(deal.play for deal in run.deals())
    assert api.verify(run).ok and api.replay(run, "half").changed == []
    with pytest.raises(api.Error, match="only the contracts that it has bid"):
        api.match("beginner", "random", cards={"beginner": folder})
