"""The policy on faults, clocks, batches and restarts, as docs/reference/faults.md gives it."""

import random

import pytest

from harness.protocol import bot_pb2 as pb
from harness.rules import Call, Seat
from tests.referee.scripted import Broken, Scripted, opening, response

EVERY_ACTION = pb.SUBSCRIPTION_EVERY_ACTION


def crash(seconds=0.0):
    return Broken("crash", "exited", seconds)


def silence(seconds):
    return Broken("timeout", "did not answer", seconds)


def test_a_wrong_action_is_charged_to_its_own_turn_and_nothing_is_asked_again():
    good, illegal = pb.Action(call=pb.CALL_1C), pb.Action(call=pb.CALL_DOUBLE)
    seat = Scripted(4, parallel=4).ask(lambda _: (response(illegal, good, pb.Action(), pb.Action(error="oops")), 0))
    assert seat.faults == [(1, "illegal", 0), (3, "malformed", 0), (4, "error", 0)]
    assert (seat.calls, seat.sizes, seat.starts) == (["Pass", "1C", "Pass", "Pass"], [4], 1)


@pytest.mark.parametrize(
    ("failure", "kind", "starts"),
    [(crash(), "crash", 3), (silence(120), "timeout", 3), ((b"\xff", 0), "malformed", 1), ((b"", 0), "malformed", 1)],
)
def test_a_batch_that_fails_is_asked_one_by_one_and_only_a_broken_stream_is_restarted(failure, kind, starts):
    seat = Scripted(3, parallel=3).ask(lambda units: failure if 2 in units else opening(units))
    assert seat.sent == [[1, 2, 3], [1], [2], [3]]
    assert (seat.calls, seat.faults, seat.starts) == (["1C", "Pass", "1C"], [(2, kind, 0)], starts)


def test_a_failure_that_no_turn_repeats_is_one_fault_outside_any_turn():
    seat = Scripted(3, parallel=3).ask(lambda units: crash() if len(units) > 1 else opening(units))
    assert (seat.calls, seat.faults) == (["1C"] * 3, [(1, "crash", None)])
    assert "when sent 3 turns, though on none of them alone" in seat.tables[0].faults[0].detail


def test_a_bot_that_died_between_requests_is_charged_and_still_gets_its_turn():
    seat = Scripted()
    seat.die()
    seat.ask(lambda units: opening(units, 0.25))
    assert (seat.calls, seat.faults, seat.times, seat.starts) == (["1C"], [(1, "crash", None)], [0.25], 2)


def test_a_bot_that_no_longer_starts_is_tried_once_and_charged_once():
    seat = Scripted(3)
    seat.ready = "Its file is gone."
    seat.ask(lambda _: crash())
    seat.ask(opening, tables=[])
    assert (seat.calls, seat.sent, seat.starts) == (["Pass"] * 3, [[1]], 2)
    assert seat.faults == [(1, "crash", 0), (1, "crash", None)] and seat.count.last_unit == 1
    assert seat.tables[0].faults[1].fatal and "Its file is gone." in seat.tables[0].faults[1].detail


def test_a_bot_that_has_forfeited_is_not_started_asked_or_charged():
    seat = Scripted(2, has_forfeited=True).ask(opening)
    assert (seat.calls, seat.starts, seat.sent, seat.faults, seat.times) == (["Pass"] * 2, 0, [], [], [])


def test_units_beyond_a_forfeit_are_not_asked_and_breakdowns_past_the_limit_cost_no_more_restarts():
    seat = Scripted(3, max_faults=0, move_time=1).ask(lambda units: crash() if units == [2] else opening(units))
    assert (seat.calls, seat.sent) == (["1C", "Pass", ""], [[1], [2]])
    for call in ("1S", "Pass", "Pass"):
        seat.tables[1].call(Call.parse(call))
    seat.ask(opening, seat.tables[1:2])
    assert (seat.calls[1], seat.sent, seat.starts) == ("Pass 1S Pass Pass Pass", [[1], [2]], 1)
    assert seat.faults == [(2, "crash", 0)]


@pytest.mark.parametrize(("seconds", "call", "faults"), [(1.04, "1C", []), (1.06, "Pass", [(1, "timeout", 0)])])
def test_the_clock_has_a_margin_and_a_late_answer_costs_no_restart(seconds, call, faults):
    seat = Scripted(move_time=1).ask(lambda units: opening(units, seconds))
    assert (seat.calls, seat.faults, seat.times, seat.player.is_seated) == ([call], faults, [seconds], True)


@pytest.mark.parametrize(
    ("settings", "limits"),
    [
        ({"hang_time": 7}, [7, 7]),
        ({"move_time": 0.25}, [1.25, 1.25]),
        ({"move_time": 3}, [6, 6]),
        ({"is_person": True}, [None, None]),
        ({"is_person": True, "move_time": 3}, [None, 3.05]),
    ],
    ids=str,
)
def test_how_long_an_update_and_a_turn_are_waited_for(settings, limits):
    assert Scripted(subscription=EVERY_ACTION, **settings).tell(lambda _: (b"", 0)).ask(opening).limits == limits


@pytest.mark.parametrize("reply", [opening("abc", 1.3), silence(2)], ids=["late", "silent"])
def test_every_turn_of_a_late_batch_is_late_and_none_is_asked_again(reply):
    seat = Scripted(3, parallel=3, move_time=1).ask(lambda _: reply)
    assert (seat.calls, seat.sizes) == (["Pass"] * 3, [3]) and min(seat.times) >= 1.3
    assert seat.faults == [(unit, "timeout", 0) for unit in (1, 2, 3)]


def test_a_turn_that_is_asked_again_has_only_what_is_left_of_its_clock():
    seconds = {1: 0.25, 2: 0.5}
    seat = Scripted(2, parallel=2, move_time=1)
    seat.ask(lambda units: crash(0.75) if len(units) > 1 else opening(units, seconds[units[0]]))
    assert (seat.calls, seat.times) == (["1C", "Pass"], [1, 1.25])
    assert seat.faults == [(1, "crash", None), (2, "timeout", 0)]


def test_the_overrun_of_a_late_update_comes_off_the_next_turn():
    seat = Scripted(subscription=EVERY_ACTION, move_time=1).tell(lambda _: (b"", 1.5))
    seat.ask(lambda units: opening(units, 0.75))
    assert (seat.calls, seat.times, seat.faults) == (["Pass"], [1.25], [(1, "timeout", None), (1, "timeout", 0)])


def test_a_bank_pays_once_for_a_late_update():
    seat = Scripted(subscription=EVERY_ACTION, move_time=1, deal_time=2)
    seat.tell(lambda _: (b"", 1.5)).ask(lambda units: opening(units, 0.25))
    left = seat.player.clock.bank_left(seat.tables[0].times)
    assert (seat.calls, seat.faults, left) == (["1C"], [(1, "timeout", None)], 0.25)


def test_on_a_clock_a_request_holds_no_more_than_the_bot_works_on_at_once():
    assert Scripted(10, parallel=3, move_time=5).ask(opening).sizes == [3, 3, 3, 1]


def test_with_no_clock_requests_double_while_they_are_quick_and_shrink_when_they_are_slow():
    assert Scripted(31).ask(opening).sizes == [1, 2, 4, 8, 16]
    seat = Scripted(23).ask(lambda units: opening(units, 4 if len(units) == 8 else 0))
    assert (seat.sizes, seat.faults) == ([1, 2, 4, 8, 2, 4, 2], [])
    # Turns that were not worked on side by side share their request's time.
    assert seat.times[7:15] == [0.5] * 8


def test_a_bot_is_not_charged_for_a_batch_that_was_the_referees_idea():
    def slow_from_unit_8(units):
        seconds = sum(unit >= 8 for unit in units) * 0.375
        return silence(2) if seconds > 2 else opening(units, seconds)

    seat = Scripted(25, hang_time=2).ask(slow_from_unit_8)
    assert (seat.calls, seat.faults, seat.sizes[:4]) == (["1C"] * 25, [], [1, 2, 4, 8])
    assert max(seat.sizes[4:]) == 2


@pytest.mark.parametrize(("parallel", "faults"), [(1, []), (4, [(1, "timeout", None)] * 3)])
def test_a_bot_is_charged_for_slow_updates_only_if_it_asked_for_so_many(parallel, faults):
    seat = Scripted(12, parallel, EVERY_ACTION).tell(lambda units: silence(120) if len(units) >= 4 else (b"", 0))
    assert seat.faults == faults
    assert seat.sizes == ([4] * 3 if faults else [1, 2, 4, 1, 1, 1, 1, 1])


def test_an_error_about_an_update_is_a_fault_outside_any_turn():
    seat = Scripted(subscription=EVERY_ACTION).tell(lambda _: (response(pb.Action(error="oops")), 0))
    assert (seat.faults, seat.starts, seat.calls) == ([(1, "error", None)], 1, [""])


def legal(table):
    return table.play.legal_cards if table.play else table.auction.legal_calls


def latest(table):
    return [*table.auction.calls, *(table.play.cards if table.play else ())][-1]


class Erratic:
    """Replies at random. For each unit it keeps its time in all, and the choice that it last sent soundly, if any."""

    def __init__(self, seat, rng):
        self.seat, self.rng, self.waited, self.chose = seat, rng, {}, {}

    def __call__(self, units):
        rng = self.rng
        if rng.random() < 0.01:
            self.seat.ready = "It is gone."
        seconds, actions = rng.choice((0, 0, 0, 0.25, 0.5, 0.75, 1, 1.25, 3)), []
        for unit in units:
            self.waited[unit] = self.waited.get(unit, 0) + seconds
            choice = self.chose[unit] = rng.choice(legal(self.seat.tables[unit - 1])[:4])
            actions.append(pb.Action(**{"call" if isinstance(choice, Call) else "card": choice.index + 1}))
            if rng.random() < 0.1:
                self.chose[unit], actions[-1] = None, rng.choice((pb.Action(card=99), pb.Action(error="oops")))
        if rng.random() < 0.75:
            return response(*actions), seconds
        self.chose |= dict.fromkeys(units)
        return rng.choice((crash(seconds), silence(seconds), (b"\xff", seconds), (response(*actions[1:]), seconds)))


@pytest.mark.parametrize("clock", [None, 1])
def test_whatever_the_replies_each_table_moves_on_once_is_timed_once_and_plays_nothing_late(clock):
    rng, seen = random.Random(clock or 0), set()
    for _ in range(60):
        seat = Scripted(rng.randint(1, 12), parallel=rng.choice((1, 3, 8)), move_time=clock)
        seat.count.add = lambda *_: None  # No forfeit, so that every table counts.
        for _ in range(8):
            for table in seat.tables:
                while not table.is_over and table.chooser is not Seat.NORTH:
                    table.make(rng.choice(legal(table)[:2]) if table.play or table.action_number < 4 else Call.PASS)
            tables = [table for table in seat.tables if not table.is_over]
            before = [(table.action_number, len(table.times.actions[0]), legal(table)[0]) for table in tables]
            if rng.random() < 0.1:
                seat.die()
            seat.ask(bot := Erratic(seat, rng), tables)

            for table, (action, timed, default) in zip(tables, before, strict=True):
                waited, chose = bot.waited.get(table.unit), bot.chose.get(table.unit)
                times = table.times.actions[0][timed:]
                faults = [fault for fault in table.faults if fault.action == action]
                assert table.action_number == action + 1
                is_late = clock is not None and sum(times) > clock
                has_lapsed = action in table.notes  # Its time ran out while other turns were asked again.
                assert latest(table) is (default if is_late or chose is None else chose)
                if seat.player.start_error and not times:
                    # It was never asked alone, and the referee acts for it without further faults.
                    assert faults == [] and (waited is None or chose is None)
                    seen.add("absent")
                    continue
                assert len(times) == 1 and (times[0] >= waited if clock else times[0] <= waited)
                assert len(faults) == (not has_lapsed and (is_late or chose is None))
                assert not has_lapsed or times[0] >= clock
                seen |= {type(default).__name__, faults[0].kind if faults else "played"}
    assert seen == {"Call", "Card", "played", "absent", "malformed", "error", "timeout", "crash"}
