"""Cuts a match into slices, which are ranges of units for one worker, and says when another job should join it.

Slices are small for slow bots, so that little is in progress to lose, and large for quick ones, so that each request
holds many turns. `scripts/bench controllers` shows what each rule here gains.
"""

import math
import time

from harness.config.options import PLAY_OUT, Settings
from harness.rules import Format
from harness.runs.lines import Run
from harness.runs.sequential import LEAST_UNITS
from harness.runs.tally import Tally
from harness.workers.slices import SliceResult

# The time that one deal of each unit of a slice should take.
_SLICE_SECONDS = 16.0
# The fixed part of that time: a room needs about 130 requests to play its deals, whether there are 16 or 500.
_OVERHEAD_SECONDS = 0.5
# The least time that a deal in two rooms takes, which is assumed until a slice has been long enough to measure.
_QUICKEST_DEAL = 0.002
_FIRST_SIZE, _GROWTH = 16, 32
# A slice's deals wait in memory until its first unit has ended.
_MOST_DEALS = 16_384
_USUAL_DEALS_A_RUBBER = 8
# Bots that think for longer than this in one unit make a wasted unit cost more than a small slice does.
_SLOW_UNIT_SECONDS = 0.1


def last_unit_to_begin(tally: Tally, parallel_turns: int) -> int:
    """The last unit of a match that may be handed out for now.

    Units begun after the one that decides a sequential test are wasted. So unless its bots have proved quick, it
    runs ahead by only a quarter of the units that it is sure to need, and four, or by one batch of `parallel_turns`.
    """
    if not tally.run.settings.sprt or sum(seat.total for seat in tally.thinking) < _SLOW_UNIT_SECONDS * tally.units:
        return tally.length
    needed = max(LEAST_UNITS, tally.units + 1)
    return min(tally.length, max(needed + needed // 4 + 4, tally.units + parallel_turns))


class Slicer:
    """Hands out the units of one match as ranges, sized by the pace of the latest slice.

    `first` is the first unit to play, and `start_seconds` is what it costs one more job to start this match's bots.
    """

    def __init__(
        self, run: Run, settings: Settings, first: int, jobs: int, parallel_turns: int, start_seconds: float
    ) -> None:
        self._next, self._last, self._jobs, self._start_seconds = first, run.count, jobs, start_seconds
        # Units that must be handed out again.
        self._again: list[range] = []
        # When each slice's play began; None while its bots are starting.
        self._in_play: dict[range, float | None] = {}
        self._deal_seconds = _QUICKEST_DEAL
        self._deals_a_unit: float = _USUAL_DEALS_A_RUBBER if run.format is Format.RUBBER else 1
        self._smallest = max(8 // int(self._deals_a_unit), settings.tables or 0, 4 * min(parallel_turns, 1024))
        self._size = max(_FIRST_SIZE, self._smallest)
        # The rubbers of which only one deal each is played at first, to learn the bots' pace.
        self.probe: range | None = None
        if settings.is_timed:
            # On a clock a job uses one core, so even a short match is shared out.
            self._size = min(self._size, max(1, math.ceil(self._left / jobs)))
        elif run.format is Format.RUBBER:
            # Each slice pays the overhead for every deal of its longest rubber, so there should be few. Hence the
            # probe, and half the jobs: a job's referee and bots fill two cores.
            self._jobs = max(1, jobs // 2)
            # Under that rule a unit's deals are held back until it ends. A sequential test begins fewer units.
            can_probe = not run.is_one_table and settings.forfeit_rule != PLAY_OUT and not settings.sprt
            if self._left > self._size and can_probe:
                self.probe = range(first, first + self._size)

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
        # A slow match should not have to finish a slice before it gets help.
        so_far = [self._seconds_played(units) / len(units) for units in self._in_play]
        pace = max([0 if self.probe else self._unit_seconds, *(seconds for seconds in so_far if seconds > 0.1)])
        return bool(self._again) or self._left * pace > 2 * self._start_seconds * len(self._in_play)

    @property
    def _left(self) -> int:
        return self._last - self._next + 1

    @property
    def _unit_seconds(self) -> float:
        return self._deal_seconds * self._deals_a_unit

    def _seconds_played(self, units: range) -> float:
        began = self._in_play[units]
        return 0 if began is None else time.monotonic() - began

    def extend(self, last: int) -> None:
        """Sets the last unit that may be handed out."""
        self._last = last

    def take(self) -> range:
        if self._again:
            units = self._again.pop(0)
        elif self.probe and not self._in_play:
            units, self._next = self.probe, self.probe.stop
        else:
            units = range(self._next, self._next + min(self._size, self._even_share(), self._left))
            self._next = units.stop
        self._in_play[units] = None
        return units

    def _even_share(self) -> int:
        """One job's part of all that is still to play, so that the jobs finish together."""
        begun = sum(max(0, len(each) - self._seconds_played(each) / self._unit_seconds) for each in self._in_play)
        share = max(math.ceil((self._left + begun) / self._jobs), self._smallest)
        is_rest_worth_a_slice = (self._left - share) * self._deal_seconds >= _OVERHEAD_SECONDS
        return share if is_rest_worth_a_slice else self._left

    def seated(self, units: range) -> None:
        self._in_play[units] = time.monotonic()

    def done(self, units: range, result: SliceResult) -> None:
        del self._in_play[units]
        if units == self.probe:
            self.probe = None
        if result.forfeited:
            self._last = min(self._last, units[-1])
        deals_a_unit = max(1, result.deals / len(units))
        if result.is_part:
            self._give_back(units)
        else:
            self._deals_a_unit = deals_a_unit
        # The pace is by deals, since a unit has one in progress at a time and its earlier ones are in the log.
        self._deal_seconds = max(_QUICKEST_DEAL, (result.seconds / deals_a_unit - _OVERHEAD_SECONDS) / len(units))
        size = min(_SLICE_SECONDS / self._deal_seconds, _MOST_DEALS / self._deals_a_unit)
        self._size = max(self._smallest, min(int(size), max(self._size, _GROWTH * len(units))))

    def lost(self, units: range) -> None:
        """The slice's worker has ended, so its units are handed out again."""
        del self._in_play[units]
        self._again.append(units)
        self.probe = None

    def _give_back(self, units: range) -> None:
        if self._next == units.stop:
            self._next = units.start
        else:
            self._again.append(units)
