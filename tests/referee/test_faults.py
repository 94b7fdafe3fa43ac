"""Misbehaving bots, as real processes. East is the puppet; it calls 1D over North's 1C, and so declares.

test_room.py has the policy itself.
"""

import os
import signal
import time

import pytest

from harness import api
from harness.protocol import bot_pb2 as pb
from harness.rules import Call
from tests.bots.classes import BEGINNER, RANDOM, Honest, seats
from tests.support import PUPPET, counted_deals, launch, log_lines, puppet, recorded, wait_for

BAD = "bad", PUPPET
pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture
def table(left_running, capfd):
    def play(settings=(), others=Honest, **options):
        """Gives the faults by board, and what the terminal showed."""
        api.play(**seats(others, east=BAD), options={"bad": {"seat": "E", **options}}, out="run", **dict(settings))
        assert not left_running()
        deals = counted_deals("run")
        assert all(len(deal["play"]) == 52 for deal in deals)
        return [(deal["board"], fault) for deal in deals for fault in deal["faults"]], capfd.readouterr().err

    return play


@pytest.mark.parametrize(
    ("misdeed", "kind", "words"),
    [
        ("illegal", "illegal", "redoubled, which needs an opponent's double"),
        pytest.param("wrong-kind", "malformed", "sent the card ♠A when a call was due", marks=pytest.mark.slow),
        pytest.param("unknown", "malformed", "call number -7", marks=pytest.mark.slow),
        pytest.param("empty", "malformed", "CALL_1NT", marks=pytest.mark.slow),
        ("error", "error", "trouble"),
        ("few", "malformed", "0 actions for 1 turn"),
        pytest.param("many", "malformed", "2 actions for 1 turn", marks=pytest.mark.slow),
        ("garbage", "malformed", "not a PlayResponse"),
        ("huge", "malformed", "too large"),
        pytest.param("vast", "malformed", "too large", marks=pytest.mark.slow),
        ("crash", "crash", "exited with status 3"),
        ("orphan", "crash", "exited with status 3"),
        ("end-stream", "crash", "ended its stream"),
        pytest.param("hang", "timeout", "did not answer in 1.5 s", marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow
def test_only_the_guilty_turn_of_a_batch_is_charged(table, tmp_path, misdeed, kind, words):
    limit = {"hang_time": 1.5} if misdeed == "hang" else {}
    faults, told = table({"count": 9, **limit}, misdeed=misdeed, board=5, action=1, parallel=8)
    [(board, fault)] = faults
    assert (board, fault["seat"], fault["kind"], fault["action"]) == (5, "E", kind, 1)
    assert words in fault["detail"]
    assert counted_deals(tmp_path / "run")[4]["auction"][1] == "Pass"
    assert words in told and "bad (East)" in told and "\x1b" not in told
    if misdeed == "crash":
        assert "last words" in (tmp_path / "run/bots/bad-1-open-E.log").read_text()


def test_a_failure_that_no_turn_repeats_is_one_fault_on_the_earliest_unit(table, tmp_path):
    once = tmp_path / "once"
    faults, _ = table({"count": 9}, misdeed="crash", board=5, action=1, parallel=8, once=once)
    assert [(board, fault["kind"], fault["action"]) for board, fault in faults] == [(1, "crash", None)]


def test_a_second_answer_is_the_senders_fault(table):
    class Unhurried(Honest):
        def call(self, turn):
            time.sleep(0.05)  # So that it arrives before East's next request.
            return super().call(turn)

    faults, _ = table(others=Unhurried, misdeed="twice", action=1)
    assert [(fault["seat"], fault["kind"], fault["action"]) for _, fault in faults] == [("E", "malformed", None)]


def test_a_crash_on_the_last_update_is_charged_to_that_deal(table):
    faults, _ = table(misdeed="crash", on="updates", action=57, subscription=1)
    assert [(board, fault["kind"], fault["action"]) for board, fault in faults] == [(1, "crash", None)]


def test_the_referee_plays_the_first_legal_card_for_dummy_and_tells_declarer_alone(table, tmp_path):
    (heard := tmp_path / "heard").mkdir()
    faults, told = table(others=BAD, misdeed="illegal", action=6, subscription=2, record=heard)
    assert [(fault["seat"], fault["kind"], fault["action"]) for _, fault in faults] == [("E", "illegal", 6)]
    requests = [request for stream in recorded(heard) for request in stream]
    [asked] = [turn for request in requests for turn in request.turns.turns if len(turn.view.played) == 1]
    [update] = [update for request in requests for update in request.updates.updates if update.fault]
    assert (asked.acting, update.view.seat) == (pb.SEAT_WEST, pb.SEAT_EAST)
    assert update.view.played[-1] == asked.legal_cards[0]
    assert "on board 1, trick 1: it played" in told and "bots/bad-1-open-E.log" in told


def test_long_texts_are_cut_and_cost_the_opponents_nothing(table, tmp_path):
    faults, _ = table(misdeed="long-texts", action=1)
    [deal] = log_lines(tmp_path / "run", "deal")
    assert (faults, deal["explanations"][0]["text"], deal["notes"][0]["text"]) == ([], "é" * 100, "é" * 2048)


def test_a_flood_of_output_is_capped_and_keeps_its_end(table, tmp_path):
    faults, _ = table(misdeed="flood", action=1)
    output = (tmp_path / "run/bots/bad-1-open-E.log").read_text()
    assert faults == [] and 500_000 < len(output) <= 1 << 20 and output.endswith("the end\n")


@pytest.mark.parametrize(("late", "processes"), [(1.4, 1), (600, 2)])
@pytest.mark.slow
def test_a_late_answer_is_not_taken_for_the_next_turn(table, tmp_path, late, processes):
    (heard := tmp_path / "heard").mkdir()
    faults, _ = table({"move_time": 1}, misdeed="late", late=late, action=1, record=heard)
    assert [(fault["seat"], fault["kind"], fault["action"]) for _, fault in faults] == [("E", "timeout", 1)]
    [deal] = log_lines(tmp_path / "run", "deal")
    assert deal["thinking"]["E"]["worst"] >= 1 > deal["thinking"]["N"]["worst"]
    assert [stream[0].hello.move_time_ms for stream in recorded(heard)] == [1000] * processes


@pytest.mark.slow
def test_a_stalled_referee_charges_nobody(tmp_path):
    spec, option = puppet("prompt", think=0.05)
    everyone = [f"--{seat}={spec}" for seat in seats()]
    referee = launch("play", *everyone, option, "--move-time", 0.7, "--jobs", 1, "--out", tmp_path / "run", "--json")
    wait_for(lambda: len(list(tmp_path.glob("run/bots/*"))) == 4)
    time.sleep(0.3)
    os.kill(referee.pid, signal.SIGSTOP)
    time.sleep(2)
    os.kill(referee.pid, signal.SIGCONT)
    referee.communicate(timeout=60)
    assert [deal["faults"] for deal in log_lines(tmp_path / "run", "deal")] == [[]]


@pytest.mark.slow
def test_a_forfeit_comes_at_the_same_unit_however_the_work_is_cut():
    options = {"bad": {"misdeed": "illegal", "action": 20}}
    common = {"options": options, "count": 3000, "max_faults": 30, "seed": "forfeit"}
    result = api.match(BAD, ("good", Honest), tables=1, out="one", **common).to_json()
    assert api.match(BAD, ("good", PUPPET), jobs=2, out="many", **common).to_json() == result
    assert counted_deals("one") == counted_deals("many")
    [match] = result["matches"]
    assert (match["units"], match["forfeits"]) == (31, ["bad"]) and match["margin"] <= -3 * (3000 - 31)
    assert result["standings"] == [
        {"name": "good", "score": 20, "faults": 0, "usage": {}},
        {"name": "bad", "score": 0, "faults": 31, "usage": {}},
    ]


def slips_on(board):
    class Slips(Honest):
        parallel_turns = 16

        def call(self, turn):
            return Call.REDOUBLE if (turn.board, turn.action_number) == (board, 0) else super().call(turn)

    return Slips


def test_a_crash_beyond_the_opponents_forfeit_is_not_charged_to_an_earlier_unit():
    options = {"bad": {"misdeed": "crash", "board": 10, "action": 0, "parallel": 16}}
    [match] = api.match(slips_on(3), BAD, options=options, count=16, max_faults=0).matches
    assert (match.units, match.forfeits) == (3, ["Slips"])


def test_the_units_before_a_forfeit_are_still_played_side_by_side():
    requests = []

    class Counting(slips_on(14)):
        def act(self, turns):
            requests.append(turns)
            return [self.call(turn) if turn.legal_calls else self.play(turn) for turn in turns]

    run = api.play(**seats(Counting), count=16, max_faults=0)
    # One at a time, 14 deals of 57 actions would take 798 requests.
    assert len(list(run.deals())) == 14 and len(requests) < 400


@pytest.mark.parametrize("misdeed", ["crash", pytest.param("vast", marks=pytest.mark.slow)])
def test_a_bot_that_always_breaks_down_forfeits_without_a_restart_for_every_turn(misdeed):
    run = api.match(BAD, RANDOM, options={"bad": {"misdeed": misdeed}}, format="rubber", max_faults=1)
    assert [(match.units, match.forfeits) for match in run.matches] == [(1, ["bad"])]
    assert 2 <= run.standings[1].faults <= 6


@pytest.mark.slow
def test_a_bot_that_no_longer_starts_forfeits_and_the_tournament_goes_on(tmp_path):
    options = {"bad": {"misdeed": "break", "broken": tmp_path / "broken"}}
    run = api.tournament([BAD, RANDOM, BEGINNER], options=options, count=4)
    for match in run.matches:
        assert (match.units, match.forfeits) == ((1, ["bad"]) if "bad" in match.values() else (4, []))
    faults = [fault for deal in counted_deals(run) for fault in deal["faults"] if fault.get("fatal")]
    assert faults and all("exited with status 4" in fault["detail"] for fault in faults)
    assert api.verify(run).ok
