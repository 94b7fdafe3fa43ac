"""Hands slices to the workers, and alone writes what they finish to the log."""

import asyncio
import contextlib
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from msgspec import structs

from harness.bots.entrant import Entrant
from harness.bots.pool import SLOW_START, KeepAlivePolicy
from harness.common import machine
from harness.common.errors import UserError
from harness.config.options import Settings
from harness.events.budget import UnusedLimitWarner, check_budget
from harness.events.slicing import Slicer, last_unit_to_begin
from harness.events.watcher import Watcher
from harness.rules.formats import UNIT_NOUN
from harness.runs.lines import AWAY, HOME, DealRecord
from harness.runs.log import decode
from harness.runs.recorder import Recorder
from harness.runs.tally import Tally
from harness.workers.slices import MatchSetup, Slice, SliceResult, StartMeasurement, Worker, WorkerLost

_MOST_SLOW_KEPT = 8
_MOST_LOSSES = 5
_MOST_HELD = 50_000


@dataclass(slots=True, eq=False)
class _ActiveMatch:
    """A match that has begun and not ended, with its slices in play."""

    match: MatchSetup
    tally: Tally
    slicer: Slicer
    # The last unit that the slicer may hand out.
    last_unit: int
    parallel_turns: int
    tasks: set[asyncio.Task[SliceResult]] = field(default_factory=set)
    losses: Counter[range] = field(default_factory=Counter)
    # Under the play-out rule, by unit: deals not logged yet, since a forfeit in an earlier unit would change them.
    held: dict[int, list[bytes]] = field(default_factory=dict)
    is_over: bool = False

    @property
    def has_more(self) -> bool:
        return not self.is_over and self.slicer.has_more and (len(self.held) < _MOST_HELD or self.slicer.has_lost)


class Coordinator:
    """Plays all the matches that a run still needs, keeping each worker busy with a slice."""

    def __init__(
        self,
        recorder: Recorder,
        settings: Settings,
        entrants: Mapping[str, Entrant],
        measurements: Mapping[str, StartMeasurement],
        workers: Sequence[Worker],
        watcher: Watcher,
    ) -> None:
        self._run, self._settings = recorder.state.run, settings
        self._recorder, self._entrants, self._measurements, self._watcher = recorder, entrants, measurements, watcher
        self._workers = workers
        self._to_come: deque[Tally] = deque()
        self._warned: set[str] = set()
        self._unread_options: dict[str, frozenset[str]] = {}
        self._unused_limits = UnusedLimitWarner(recorder.state, watcher.warn)
        self._in_play: list[_ActiveMatch] = []
        self._changed = asyncio.Event()

    async def play(self) -> None:
        """Returns once every match has ended. Meanwhile workers may be added to the sequence, or taken from it."""
        # A comparison that has ended is owed once more, for its recheck.
        while owed := self._recorder.state.owed:
            self._to_come += owed
            await self._play_matches()
        for name, keys in self._unread_options.items():
            for key in sorted(keys):
                self._watcher.warn(f"{name} never read its option '{key}', so it had no effect. Is it misspelt?")

    async def _play_matches(self) -> None:
        busy: dict[Worker, asyncio.Task[None]] = {}
        try:
            async with asyncio.TaskGroup() as group:
                while self._to_come or self._in_play:
                    check_budget(self._recorder.state)
                    busy = {worker: task for worker, task in busy.items() if not task.done()}
                    for worker in self._workers:
                        if worker not in busy:
                            busy[worker] = group.create_task(self._keep_busy(worker))
                    await self._next_change()
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _keep_busy(self, worker: Worker) -> None:
        current: _ActiveMatch | None = None
        while (self._to_come or self._in_play) and worker in self._workers:
            if (chosen := self._choose(current)) is not None:
                current = chosen
                await self._play_slice(worker, current)
                self._changed.set()
            else:
                await self._next_change()

    async def _next_change(self) -> None:
        self._changed.clear()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(0.25):
                await self._changed.wait()

    def _choose(self, current: _ActiveMatch | None) -> _ActiveMatch | None:
        """A worker's next match: its current one, else one that nobody plays, else one that needs help."""
        if current is not None and current.has_more:
            return current
        unfinished = [each for each in self._in_play if each.has_more]
        if idle := [each for each in unfinished if each.slicer.is_idle]:
            return idle[0]
        if self._to_come:
            self._in_play.append(self._begin(self._to_come.popleft()))
            return self._in_play[-1]
        return min(
            (each for each in unfinished if each.slicer.wants_help), key=lambda each: len(each.tasks), default=None
        )

    def _begin(self, tally: Tally) -> _ActiveMatch:
        run, pairing, jobs = self._run, tally.pairing, len(self._workers)
        state = self._recorder.state
        pairings = tuple(each.pairing for each in state.played_with(tally))
        measurements = {
            name: self._measurements.get(name, StartMeasurement()) for each in pairings for name in each.players
        }
        parallel, settings = max(measurement.parallel_turns for measurement in measurements.values()), self._settings
        if state.budget and not settings.tables:
            # What the deals in progress have cost is lost when the budget stops the run.
            settings = structs.replace(settings, tables=parallel)
        match = MatchSetup(
            pairing=pairing,
            format=run.format,
            settings=settings,
            entrants={name: self._entrants[name] for name in measurements},
            cards=tally.cards,
            outputs=state.log.absolute.parent / "bots",
            keep_alive=self._keep_alive_policy(),
            starts_at_once=self._starts_at_once(measurements),
            absent=tally.absent,
            compared=pairings if run.compared else (),
            recheck=state.auctions_to_recheck(),
        )
        start_seconds = 0.4 + 2 * sum(measurement.seconds for measurement in measurements.values())
        # A recheck is a single slice, whose boards the match names.
        first = tally.length if match.recheck else tally.units + 1
        last_unit = tally.length if match.recheck else last_unit_to_begin(tally, parallel)
        slicer = Slicer(run, self._settings, first, jobs, parallel, start_seconds)
        slicer.extend(last_unit)
        return _ActiveMatch(match, tally, slicer, last_unit, parallel)

    def _starts_at_once(self, measurements: Mapping[str, StartMeasurement]) -> int:
        """How many bots a job starts together: few enough that, sharing the cores, each starts in half its time."""
        jobs = len(self._workers)
        if self._settings.is_timed and jobs > 1:
            return 1  # Another job's bot may be on its clock.
        margin = min(
            part.own_settings(self._settings).start_time / max(measurement.seconds, 0.01)
            for name, measurement in measurements.items()
            for part in self._entrants[name].parts
        )
        return max(1, int(margin / 2 * machine.cores() / jobs))

    def _keep_alive_policy(self) -> KeepAlivePolicy:
        """Which bots to keep running between matches: those with new deals to come, the soonest first."""
        soon = [name for tally in islice(self._to_come, 2 * len(self._measurements)) for name in tally.pairing.players]
        later = [*(self._measurements if self._recorder.state.next_stage else ())]
        later += [name for each in self._in_play for name in each.match.entrants]
        names = [] if self._run.shares_deals else list(dict.fromkeys(soon + later))
        # A bot that waits could take the time of one that is on a clock.
        if self._settings.is_timed:
            slow = {name for name, each in self._measurements.items() if each.seconds > SLOW_START}
            names = [name for name in names if name in slow][:_MOST_SLOW_KEPT]
        return KeepAlivePolicy(names, max(1, len(self._workers)), is_paused=self._settings.is_timed)

    async def _play_slice(self, worker: Worker, active: _ActiveMatch) -> None:
        tally, taken = active.tally, active.slicer.take()
        # A lost slice may have finished its first units.
        units = range(max(taken.start, tally.units + 1), taken.stop)
        comparison = self._recorder.state.comparisons.get(tally.pairing.number)
        home_faults, away_faults = (0 if tally.forfeited[team] else tally.faults[team] for team in (HOME, AWAY))
        slice_ = Slice(
            match=active.match,
            units=units,
            is_probe=taken == active.slicer.probe,
            dealing=tally.dealing(active.match.recheck or units),
            complete=comparison.complete_among(units) if comparison else frozenset(),
            begun={number: unit for number, unit in tally.open_units.items() if number in units},
            faults=(home_faults, away_faults),
            budget=self._recorder.state.budget,
            spent=dict(self._recorder.state.spent),
        )
        task = asyncio.create_task(worker.play(slice_, partial(self._record, active, taken)))
        active.tasks.add(task)
        try:
            result = await task
        except WorkerLost as loss:
            self._lose(active, taken, loss)
        except asyncio.CancelledError:
            # Either the match ended before this slice did, or the whole run is stopping.
            if (current := asyncio.current_task()) is not None and current.cancelling():
                raise
        else:
            active.slicer.done(taken, result)
            for name, keys in result.unread_options.items():
                self._unread_options[name] = self._unread_options.get(name, keys) & keys
            if not active.is_over and active.slicer.is_idle and not active.slicer.has_more:
                raise UserError(f"Deals of match {tally.pairing.number} were played but did not reach the log.")
        finally:
            active.tasks.discard(task)

    def _lose(self, active: _ActiveMatch, units: range, loss: WorkerLost) -> None:
        """Hands a lost worker's units out again, unless that has failed too often."""
        active.losses[units] += 1
        where = f"{UNIT_NOUN[self._run.format]}s {units[0]} to {units[-1]} of match {active.match.pairing.number}"
        if active.losses[units] > _MOST_LOSSES:
            raise UserError(f"Playing {where} failed repeatedly: {loss}. The machine may be out of memory.")
        self._watcher.warn(f"While playing {where}, {loss}. Its unfinished deals will be played again.")
        active.slicer.lost(units)
        active.held = {unit: deals for unit, deals in active.held.items() if unit not in units}

    def _record(self, active: _ActiveMatch, units: range, lines: list[bytes]) -> None:
        """Logs the lines that a worker has handed over, and acts on what follows from them."""
        if not lines:
            return active.slicer.seated(units)
        if lines[0].startswith(b'{"type":"bot_loaded"'):
            return self._recorder.add_loaded(decode(lines[0]))
        if lines[0].startswith(b'{"type":"spent"'):
            self._recorder.add(decode(lines[0]), sync=False)
            return self._changed.set()
        if active.is_over:
            return
        tally = active.tally
        if tally.plays_out:
            for line in lines:
                active.held.setdefault(decode(line).unit, []).append(line)
            deals = []
            while tally.absent == active.match.absent and (due := active.held.pop(tally.units + 1, None)):
                deals += self._recorder.add_deals(tally, due)
        else:
            deals = self._recorder.add_deals(tally, lines)
        self._warn_of(deals)
        self._unused_limits.check()
        self._watcher.deals_ended(tally, deals)
        if tally.end is not None:
            self._end(active)
        elif tally.absent != active.match.absent:
            self._stop(active)
            self._in_play.append(self._begin(tally))
        elif (last_unit := last_unit_to_begin(tally, active.parallel_turns)) > active.last_unit:
            active.last_unit = last_unit
            active.slicer.extend(last_unit)

    def _warn_of(self, deals: list[DealRecord]) -> None:
        """Shows each bot's first warning. The log has them all."""
        for deal in deals:
            for warning in deal.warnings or ():
                if (name := deal.players[deal.dealer.after(warning.action).index]) not in self._warned:
                    self._warned.add(name)
                    call = deal.auction[warning.action].symbol
                    self._watcher.warn(
                        f"{name} called {call} on board {deal.number}, but {warning.text}. The call stands. "
                        "A range needs a minimum and then a maximum."
                    )

    def _stop(self, active: _ActiveMatch) -> None:
        """Hands out no more of the match, and cancels its slices unless it has been played in full."""
        active.is_over = True
        self._in_play.remove(active)
        if active.tally.units < active.tally.length:
            for task in active.tasks:
                task.cancel()

    def _end(self, active: _ActiveMatch) -> None:
        self._recorder.settle(self._recorder.state.played_with(active.tally))
        self._stop(active)
        if not self._to_come and not self._in_play:
            self._to_come += self._recorder.pair()
        self._watcher.match_ended(active.tally)
        self._changed.set()
