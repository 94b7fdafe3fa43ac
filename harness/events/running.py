"""Starts a run, or carries one on, and plays it to its end."""

import asyncio
import contextlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from harness.bots.endpoints import Absent
from harness.bots.entrant import Entrant, all_parts
from harness.bots.specs import logged_entrant
from harness.common import machine
from harness.common.errors import InputError, StartError
from harness.config.options import Options, Settings
from harness.events.bot_changes import has_changed, news_of
from harness.events.budget import check_budget, set_budget
from harness.events.confining import confined_as_in
from harness.events.coordinator import Coordinator
from harness.events.plan import Plan
from harness.events.watcher import Watcher
from harness.rules import Format
from harness.rules.dealing import ALGORITHM
from harness.runs import stages
from harness.runs.lines import BotChanged, BotRecord, LeftOut
from harness.runs.log import Log, LogWriter
from harness.runs.provenance import sign
from harness.runs.recorder import Recorder
from harness.runs.state import State
from harness.solver import require_solver
from harness.workers.local import open_local_workers
from harness.workers.slices import StartCheck, StartResults, WorkerGroup


async def start_run(plan: Plan, watcher: Watcher) -> State:
    """Checks that the bots start, writes the log's first line, and plays the run to its end."""
    with plan.folder.removed_on_failure():
        return await _start(plan, watcher)


async def _start(plan: Plan, watcher: Watcher) -> State:
    options = plan.options
    async with _worker_group(options.cluster, options.deals, plan.entrants, watcher) as worker_group:
        side_by_side = len(plan.compared.lineups) if plan.compared else 1
        request = StartCheck(plan.entrants, plan.pairings(), Format(options.format), options.settings(), side_by_side)
        start_results = await worker_group.check_starts(request)
        plan = replace(plan, entrants=start_results.with_versions(plan.entrants))
        if broken := start_results.broken:
            dropped = [LeftOut(name, plan.entrants[name].endpoint.spec, str(error)) for name, error in broken.items()]
            kept = {name: each for name, each in plan.entrants.items() if name in start_results.measurements}
            plan = replace(plan, entrants=kept, left_out=(*plan.left_out, *dropped))
            can_go_on = not plan.table and not plan.compared and bool(plan.pairings())
            if not (options.skip_broken and can_go_on):
                hint = "To play without the bots that do not start, add --skip-broken." if can_go_on else ""
                raise _combined_error(broken.values(), f"Nothing was played. {hint}")
            for name, error in broken.items():
                watcher.warn(f"{error}\n{name} is left out.")
        run = plan.run()
        with contextlib.closing(LogWriter.create(plan.folder.make(), run)) as writer:
            recorder = Recorder(State(Log(writer.path)), writer)
            set_budget(recorder, options.budget_limits())
            sign(recorder.state.log, run.bots)
            return await _play(worker_group, recorder, run.settings, plan.entrants, start_results, watcher)


async def resume_run(
    log: Log, options: Options, given: Callable[[State], Mapping[str, Entrant]], watcher: Watcher
) -> State:
    """Plays what a log still lacks. `given` returns the entrants that the caller has made itself, such as people."""
    run = log.run
    refuse_copies(log)
    if run.dealing != ALGORITHM:
        raise InputError(f"{log.path} was dealt by '{run.dealing}', which this bridge-harness does not know")
    with contextlib.closing(LogWriter.reopen(log.path)) as writer:
        state = State(log)
        for line in state.read():
            if line % 1024 == 0:
                await asyncio.sleep(0)  # A long log would hold up Ctrl-C.
        recorder = Recorder(state, writer)
        recorder.settle(state.counting)
        recorder.pair()
        if state.is_over:
            watcher.run_began(state)
            return state
        set_budget(recorder, options.budget_limits())
        check_budget(state)
        if run.settings.bidding_only:
            require_solver()

        owed = [tally for first in state.owed for tally in state.played_with(first)]
        needed = {name for tally in owed for name in tally.pairing.players if name not in tally.absent}
        needed, made = needed | _may_play_again(state), given(state)
        entrants = {
            name: entrant_from_log(bot, log.folder, made, options.skip_broken or name not in needed)
            for name, bot in state.bots.items()
        }
        entrants = confined_as_in(log, entrants, options.cluster is not None)
        parts = all_parts(entrants)
        logged = [part for bot in state.bots.values() if bot.name in needed for part in bot.parts]
        changed = {part.name for part in logged if has_changed(state, part, parts[part.name])}
        for name in entrants.keys() - needed:
            entrants[name] = replace(
                entrants[name], roles={}, endpoint=Absent(spec="", why=f"{name} has no match to play.")
            )
        settings = structs.replace(
            run.settings, jobs=options.jobs or run.settings.jobs, tables=options.tables or run.settings.tables
        )
        async with _worker_group(options.cluster, run.deals_file, entrants, watcher) as worker_group:
            side_by_side = len(run.compared.lineups) if run.compared else 1
            pairings = [tally.pairing for tally in owed]
            start_results = await worker_group.check_starts(
                StartCheck(entrants, pairings, run.format, settings, side_by_side)
            )
            broken = {name: error for name, error in start_results.broken.items() if name in needed}
            if broken and not options.skip_broken:
                raise _combined_error(
                    broken.values(), "Fix the problem and resume again, or let them forfeit with --skip-broken."
                )
            for name, error in broken.items():
                watcher.warn(f"{error}\n{name} forfeits each match for which it does not start.")
            entrants = start_results.with_versions(entrants)
            _log_changes(recorder, logged, all_parts(entrants), changed, watcher)
            return await _play(worker_group, recorder, settings, entrants, start_results, watcher)


def refuse_copies(log: Log) -> None:
    """Raises `InputError` for a published copy of a log."""
    if log.run.published:
        raise InputError(f"{log.path} is a published copy, which names no bots. Use the run's own folder.")


def _may_play_again(state: State) -> set[str]:
    """The entrants that may have a match in a round that is not paired yet."""
    rounds = stages.bracket(state)
    places = (
        {name for tie in rounds[-1] for name in tie.places if tie.winner in (None, name)} if rounds else state.field
    )
    return {name for name in state.field if name in places and state.next_stage}


def _worker_group(
    cluster: str | None, deals_file: str | None, entrants: Mapping[str, Entrant], watcher: Watcher
) -> contextlib.AbstractAsyncContextManager[WorkerGroup]:
    if cluster is None:
        return open_local_workers()
    for name, entrant in all_parts(entrants).items():
        if entrant.endpoint.is_local:
            raise InputError(f"{name} has to join the table on this machine. Leave out --cluster.")
    from harness.workers.cluster.group import open_cluster

    return open_cluster(cluster, [Path(deals_file)] if deals_file else [], watcher.warn)


async def _play(
    worker_group: WorkerGroup,
    recorder: Recorder,
    settings: Settings,
    entrants: Mapping[str, Entrant],
    start_results: StartResults,
    watcher: Watcher,
) -> State:
    with contextlib.suppress(OSError):  # The bots' output is not worth stopping for.
        (recorder.state.log.folder / "bots").mkdir(exist_ok=True)
    watcher.run_began(recorder.state)
    # Only within one job is a budget kept to the request.
    jobs = settings.jobs or (1 if recorder.state.budget and worker_group.is_one_machine else None)
    workers = worker_group.workers(
        1 if any(entrant.endpoint.is_local for entrant in all_parts(entrants).values()) else jobs
    )
    if settings.is_timed and worker_group.is_one_machine and len(workers) > machine.cores():
        watcher.warn(
            f"--jobs {len(workers)} is more than the {machine.cores()} cores here. Bots that compute will slow each "
            "other, and may be late through no fault of their own."
        )
    await Coordinator(recorder, settings, entrants, start_results.measurements, workers, watcher).play()
    return recorder.state


def _log_changes(
    recorder: Recorder, logged: Iterable[BotRecord], parts: Mapping[str, Entrant], changed: set[str], watcher: Watcher
) -> None:
    # A broken bot too, since it may yet start when its match does.
    for bot in (bot for bot in logged if not isinstance(parts[bot.name].endpoint, Absent)):
        if line := news_of(recorder.state, bot, parts[bot.name], bot.name in changed):
            recorder.add(line)
        if isinstance(line, BotChanged):
            watcher.warn(
                f"The files of {bot.name} have changed since the run began. The change is recorded in the log."
            )


def entrant_from_log(bot: BotRecord, run_folder: Path, given: Mapping[str, Entrant], may_be_absent: bool) -> Entrant:
    """The entrant that a log's record describes. One that cannot be read is an error, unless it `may_be_absent`."""
    try:
        entrant = given.get(bot.name) or logged_entrant(bot, run_folder)
    except InputError as error:
        if not may_be_absent:
            advice = f"Fix the problem and resume again, or let {bot.name} forfeit with --skip-broken."
            raise InputError(f"{error}\n{advice}") from None
        entrant = Entrant(name=bot.name, endpoint=Absent(spec=bot.spec, why=str(error)))
    entrant = replace(entrant, options=bot.options, system=bot.system, grants=bot.grants, times=bot.times)
    parts = {role: entrant_from_log(part, run_folder, given, may_be_absent) for role, part in bot.roles.items()}
    return entrant.composed(**parts)


def _combined_error(errors: Iterable[StartError], advice: str) -> StartError:
    return StartError("\n\n".join([*map(str, errors), advice.strip()]))
