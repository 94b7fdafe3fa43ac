from types import SimpleNamespace

from harness.config.options import Settings
from harness.events.slicing import Slicer
from harness.rules import Format
from harness.workers.slices import SliceResult


def sizes(count, seconds, format=Format.TEAMS, deals_a_unit=1):
    """The slices that one job is given, when `seconds` tells how long each takes from its size and place."""
    slicer = Slicer(SimpleNamespace(format=format, count=count, is_one_table=False), Settings(), 1, 1, 1, 1.0)
    taken = []
    while slicer.has_more:
        taken.append(slicer.take())
        size = len(taken[-1])
        slicer.done(taken[-1], SliceResult(seconds(size, len(taken)), False, size * deals_a_unit))
    assert [unit for units in taken for unit in units] == list(range(1, count + 1))
    return list(map(len, taken))


def test_a_slow_first_slice_does_not_keep_the_later_ones_small():
    assert len(sizes(10_000, lambda size, place: 2.5 if place == 1 else 0.4 + size / 1000)) <= 6


def test_slow_bots_get_small_slices():
    assert set(sizes(96, lambda size, place: 5.0 * size)[1:]) == {8}


def test_long_rubbers_do_not_keep_the_slices_small_nor_make_them_hold_too_many_deals():
    found = sizes(5_000, lambda size, place: 12 + size / 50, Format.RUBBER, deals_a_unit=16)
    assert len(found) <= 8
    assert max(found) == 1024


def test_slow_bots_have_no_more_rubbers_in_progress_than_boards():
    assert set(sizes(96, lambda size, place: 10 * 2.0 * size, Format.RUBBER, deals_a_unit=10)[1:]) == {8}


def test_a_slow_start_calls_for_no_second_job_but_slow_play_does(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr("harness.events.slicing.time", SimpleNamespace(monotonic=lambda: clock.now))
    slicer = Slicer(SimpleNamespace(format=Format.TEAMS, count=2000), Settings(), 1, 2, 1, 20.0)
    units = slicer.take()
    clock.now = 50
    assert not slicer.wants_help
    slicer.seated(units)
    clock.now = 51
    assert not slicer.wants_help
    clock.now = 55
    assert slicer.wants_help


def test_one_deal_of_each_tells_the_pace_and_then_quick_rubbers_take_one_slice():
    slicer = Slicer(SimpleNamespace(format=Format.RUBBER, count=400, is_one_table=False), Settings(), 1, 2, 1, 0.5)
    assert slicer.take() == slicer.probe == range(1, 17) and not slicer.wants_help
    slicer.done(range(1, 17), SliceResult(0.2, False, 16, is_part=True))
    assert slicer.take() == range(1, 401) and slicer.probe is None


def test_solves_are_shared_between_the_jobs_and_remembered_ones_are_not():
    def second_slice(solving):
        slicer = Slicer(SimpleNamespace(format=Format.TEAMS, count=500), Settings(), 1, 2, 1, 0.5)
        slicer.done(slicer.take(), SliceResult(0.2 + solving, False, 16))
        return len(slicer.take()), slicer.wants_help

    assert second_slice(solving=0.7) == (242, True)
    assert second_slice(solving=0.01) == (484, False)
