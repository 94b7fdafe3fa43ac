"""A fault gains no thinking time, and costs an honest bot no more than it must."""

import pytest

from harness import api
from harness.protocol import bot_pb2 as pb
from harness.rules import Call
from tests.bots.classes import Honest, seats
from tests.referee.scripted import Broken, Scripted, opening, response
from tests.support import log_lines, write_bot

CRASH = Broken("crash", "exited", 0.0)


@pytest.fixture
def north(monkeypatch):
    """Makes a scripted seat whose restarts take that long. By default its bot can keep files."""

    def make(start_seconds, *arguments, confinement=None, grants=(), **settings):
        facts = {"start_seconds": start_seconds, "confinement": confinement, "grants": dict(grants)}
        seat = type("Seat", (Scripted,), facts)(*arguments, **settings)
        monkeypatch.setattr("harness.referee.player.monotonic", seat.now)
        return seat

    return make


def crashes_on_batches(units):
    return CRASH if len(units) > 1 else opening(units)


@pytest.mark.parametrize("clock", [{"move_time": 1}, {"deal_time": 1}], ids=str)
@pytest.mark.parametrize(
    "kind", [{}, {"confinement": "confined", "grants": {"network": True}}], ids=["files", "network"]
)
def test_a_long_restart_costs_one_fault_and_the_turns_that_were_shown_and_no_others(north, clock, kind):
    seat = north(5, 4, parallel=3, **kind, **clock).ask(crashes_on_batches)
    assert (seat.sent, seat.calls) == ([[1, 2, 3], [4]], ["Pass", "Pass", "Pass", "1C"])
    assert (seat.faults, seat.times) == ([(1, "crash", None)], [5, 5, 5, 0])
    assert seat.tables[0].faults[0].detail == "exited when sent 3 turns"
    assert [list(table.notes) for table in seat.tables] == [[0], [0], [0], []]


def test_a_restart_within_the_clock_costs_no_turn(north):
    seat = north(0.75, 3, parallel=3, move_time=1).ask(crashes_on_batches)
    assert (seat.calls, seat.times, seat.faults) == (["1C"] * 3, [0.75] * 3, [(1, "crash", None)])


@pytest.mark.parametrize("settings", [{"confinement": "confined", "move_time": 1, "deal_time": 2}, {}], ids=str)
def test_a_restart_is_free_for_a_bot_that_keeps_nothing_or_has_no_clock(north, settings):
    seat = north(50, 3, parallel=3, **settings).ask(crashes_on_batches)
    assert (seat.calls, seat.times, seat.faults) == (["1C"] * 3, [0] * 3, [(1, "crash", None)])


@pytest.mark.parametrize("confinement", [None, "confined"])
def test_a_malformed_response_buys_no_time_on_the_later_turns_of_its_batch(north, confinement):
    seat = north(0, 4, parallel=4, move_time=1, confinement=confinement)
    seat.ask(lambda units: (b"\xff", 0) if len(units) > 1 else opening(units, 0.5))
    assert (seat.calls, seat.times) == (["1C", "1C", "Pass", "Pass"], [0.5, 1, 1, 1])
    assert seat.faults == [(1, "malformed", None)]


@pytest.mark.parametrize("dies_later", [False, True])
def test_a_turn_that_an_update_showed_runs_through_the_restart(north, dies_later):
    seat = north(5, subscription=pb.SUBSCRIPTION_EVERY_ACTION, move_time=1)
    seat.tell(lambda _: (b"", 0) if dies_later else CRASH)
    if dies_later:
        seat.die()
    seat.ask(opening)
    assert (seat.calls, seat.times, seat.faults) == (["Pass"], [5], [(1, "crash", None)])


def test_a_turn_that_was_never_shown_has_its_whole_clock(north):
    seat = north(5, 2, move_time=1).ask(lambda units: CRASH if units == [1] else opening(units, 1))
    assert (seat.calls, seat.faults) == (["Pass", "1C"], [(1, "crash", 0)])


@pytest.mark.parametrize(("restart", "left", "is_asked"), [(3, [2.5, 2.5, 4], True), (9, [0, 0, 4], False)])
def test_the_banks_of_the_deals_that_it_has_seen_share_the_restart(north, restart, left, is_asked):
    seat = north(restart, 3, deal_time=4)
    first, second, unseen = seat.tables
    seat.ask(opening, [first, second]).die()
    seat.ask(opening, [unseen])
    assert [seat.player.clock.bank_left(table.times) for table in seat.tables] == left
    for call in ("1S", "Pass", "Pass"):
        second.call(Call.parse(call))
    seat.sent.clear()
    seat.ask(lambda _: (response(pb.Action(call=pb.CALL_PASS)), 0), [second])
    assert (bool(seat.sent), bool(second.notes)) == (is_asked, not is_asked)
    assert seat.faults == [(1, "crash", None)]


class Passer(Honest):
    def call(self, turn):
        return Call.PASS


SAVER = """
    import os, pathlib, time

    class Saver(Bot):
        '''Saves its first batch, crashes, works on it while it starts again, and then bids 7NT at once.'''

        parallel_turns = 4

        def start(self):
            self.saved = pathlib.Path(self.seating.options["file"])
            self.solved = self.saved.read_text().split() if self.saved.exists() else []
            time.sleep(1.5 if self.solved else 0)

        def act(self, turns):
            if not self.solved:
                self.saved.write_text(" ".join(f"{turn.board}/{turn.action_number}" for turn in turns))
                os._exit(1)
            return [
                Call.parse("7NT") if f"{turn.board}/{turn.action_number}" in self.solved else Call.PASS
                for turn in turns
            ]
"""


@pytest.mark.parametrize("clock", [{"move_time": 1}, pytest.param({"deal_time": 1}, marks=pytest.mark.slow)], ids=str)
def test_a_real_bot_that_saves_a_batch_and_crashes_gets_no_use_of_its_restart(tmp_path, clock):
    bot, saved, out = write_bot(tmp_path / "saver.py", SAVER), tmp_path / "saved", tmp_path / "run"
    keywords = {"options": {"saver": {"file": saved}}, "sandbox": False, "bidding_only": True, "jobs": 1, **clock}
    run = api.play(**seats(Passer, north=bot), format="teams", count=16, out=out, **keywords)
    deals = {deal["board"]: deal for deal in log_lines(out, "deal")}
    shown = [int(each.split("/")[0]) for each in saved.read_text().split()]
    assert len(shown) == 4 and all(deals[board]["thinking"]["N"]["worst"] >= 1.5 for board in shown)
    assert all(deal["auction"] == ["Pass"] * 4 for deal in deals.values())
    assert [fault["kind"] for deal in deals.values() for fault in deal["faults"]] == ["crash"]
    assert {board for board, deal in deals.items() if deal["notes"]} == set(shown)
    assert api.verify(run).ok
