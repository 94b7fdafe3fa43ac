from types import SimpleNamespace

from harness.events.slices import Played
from harness.events.slicing import Slicer
from harness.records.run import Settings
from harness.rules import Format


def sizes(count, seconds):
    """The slices that one job is given, when `seconds` tells how long each takes from its size and place."""
    slicer = Slicer(SimpleNamespace(format=Format.TEAMS, count=count, settings=Settings()), 1, 1, 1, 1.0)
    taken = []
    while slicer.has_more:
        taken.append(slicer.take())
        slicer.done(taken[-1], Played(seconds(len(taken[-1]), len(taken)), False, {}))
    assert [unit for units in taken for unit in units] == list(range(1, count + 1))
    return list(map(len, taken))


def test_a_slow_first_slice_does_not_keep_the_later_ones_small():
    assert len(sizes(10_000, lambda size, place: 2.5 if place == 1 else 0.4 + size / 1000)) <= 6


def test_slow_bots_get_small_slices():
    assert set(sizes(96, lambda size, place: 5.0 * size)[1:]) == {8}
