"""Cuts one match into slices: small for slow bots, so that little is in progress to lose; large for quick ones."""

import math
import time
from dataclasses import replace

from harness.config.options import PLAY_OUT, Settings
from harness.rules import Format
from harness.runs.lines import Run
from harness.runs.sequential import LEAST_UNITS
from harness.runs.tally import Tally
from harness.workers.slices import Played

_SLICE_SECONDS = 16.0
# Less than this is not worth a slice of its own: it would go on requests that hold few turns.
_SHORTEST_SECONDS = 0.5
_GROWTH = 32
# More than the tables that bots accept, so that a room stays full while its longest deals run on.
_LARGEST = 8192
# A slice's deals wait in memory until its first unit has ended.
_MOST_DEALS = 2 * _LARGEST
# The least time that a deal in two rooms takes, which stands in until a slice has been long enough to tell.
_QUICKEST_DEAL = 0.002
_DEALS_A_RUBBER = 8
# Bots that think for longer than this in one unit make a wasted unit cost more than a small slice does.
_SLOW_UNIT_SECONDS = 0.1


def last_unit_to_begin(tally: Tally, parallel_turns: int) -> int:
    """How far a match may be handed out for now.

    Units begun after the one that decides a sequential test are wasted. So unless its bots have proved quick, it
    runs ahead by only a quarter of the units that it is sure to need, and four, or by one batch of `parallel_turns`.
    """
    if not tally.run.settings.sprt or sum(seat.total for seat in tally.thinking) < _SLOW_UNIT_SECONDS * tally.units:
        return tally.length
    needed = max(LEAST_UNITS, tally.units + 1)
    return min(tally.length, max(needed + needed // 4 + 4, tally.units + parallel_turns))


class Slicer:
    """`start_seconds` is what it costs one more job to start this match's bots."""

    def __init__(
        self, run: Run, settings: Settings, first: int, jobs: int, parallel_turns: int, start_seconds: float
    ) -> None:
        deals_a_unit = _DEALS_A_RUBBER if run.format is Format.RUBBER else 1
        self._next, self._last, self._jobs, self._start_seconds = first, run.count, jobs, start_seconds
        self._again: list[range] = []
        # When each slice's play began; None while its bots are starting.
        self._in_play: dict[range, float | None] = {}
        self._deals_a_unit = 1.0
        self._unit_seconds = _QUICKEST_DEAL * deals_a_unit
        self._least = max(8 // deals_a_unit, settings.tables or 0, 4 * min(parallel_turns, 1024))
        self._size = max(16, self._least)
        # Rubbers of which only one deal each is played at first, to learn the bots' pace.
        self.taster: range | None = None
        if settings.is_timed:
            # On a clock a job uses one core, so even a short match is shared out.
            self._size = min(self._size, max(1, math.ceil(self._left / jobs)))
        elif run.format is Format.RUBBER:
            # Each slice waits for its longest rubber, so there are few. A job's referee and bots fill two cores.
            self._jobs = max(1, jobs // 2)
            # Under that rule a unit's deals are held back until it ends. A sequential test begins fewer units.
            can_probe = not run.is_one_table and settings.forfeit_rule != PLAY_OUT and not settings.sprt
            if self._left > self._size and can_probe:
                self.taster = range(first, first + self._size)

    @property
    def has_more(self) -> bool:
        return bool(self._again) or self._left > 0

    @property
    def has_lost(self) -> bool:
        return bool(self._again)

    @property
    def is_idle(self) -> bool:
        return not self._in_play

    @property
    def wants_help(self) -> bool:
        """Whether another job would save more time than it takes to start."""
        so_far = [self._seconds_played(units) / len(units) for units in self._in_play]
        pace = max([0 if self.taster else self._unit_seconds, *(seconds for seconds in so_far if seconds > 0.1)])
        return bool(self._again) or self._left * pace > 2 * self._start_seconds * len(self._in_play)

    @property
    def _left(self) -> int:
        return self._last - self._next + 1

    def _seconds_played(self, units: range) -> float:
        began = self._in_play[units]
        return 0 if began is None else time.monotonic() - began

    def extend(self, last: int) -> None:
        self._last = last

    def take(self) -> range:
        if self._again:
            units = self._again.pop(0)
        elif self.taster and not self._in_play:
            units, self._next = self.taster, self.taster.stop
        else:
            # At most an even share of all that is still to play, so that the jobs finish together. Not much
            # less either, since each slice ends in requests that hold few turns.
            begun = sum(max(0, len(each) - self._seconds_played(each) / self._unit_seconds) for each in self._in_play)
            share = max(math.ceil((self._left + begun) / self._jobs), self._least)
            if (self._left - share) * self._unit_seconds < _SHORTEST_SECONDS * self._deals_a_unit:
                share = self._left
            units = range(self._next, self._next + min(self._size, share, self._left))
            self._next = units.stop
        self._in_play[units] = None
        return units

    def seated(self, units: range) -> None:
        self._in_play[units] = time.monotonic()

    def done(self, units: range, played: Played) -> None:
        del self._in_play[units]
        # A short slice gives only an upper bound: most of its time goes on requests that hold few turns.
        is_telling = played.seconds > 2 or len(units) >= 256
        if played.is_part:
            self._give_back(units)
            played = replace(played, seconds=_DEALS_A_RUBBER * played.seconds, deals=_DEALS_A_RUBBER * played.deals)
        self.taster = None if units == self.taster else self.taster
        if played.forfeited:
            self._last = min(self._last, units[-1])
        pace = max(played.seconds / len(units), 1e-6)
        # Solves take as long in a slice of any size, and only another job can share them.
        self._unit_seconds = pace if is_telling else max(min(pace, self._unit_seconds), played.solving / len(units))
        # A unit has one deal in progress at a time, and the earlier ones are in the log. Paced by whole rubbers,
        # slices would shrink and shrink, since the longest rubber takes as long in a small slice as in a large.
        self._deals_a_unit = max(1, played.deals / len(units))
        paced = int(min(_SLICE_SECONDS * self._deals_a_unit / self._unit_seconds, _MOST_DEALS / self._deals_a_unit))
        self._size = max(self._least, min(paced, max(self._size, _GROWTH * len(units)), _LARGEST))

    def lost(self, units: range) -> None:
        del self._in_play[units]
        self._again.append(units)
        self.taster = None

    def _give_back(self, units: range) -> None:
        if self._next == units.stop:
            self._next = units.start
        else:
            self._again.append(units)
