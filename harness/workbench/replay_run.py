"""`replay RUN`: chooses the bot and the deals of a run, and puts the entrant's decisions to that bot."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from msgspec import structs

from harness.bots.entrant import Endpoint, Entrant
from harness.bots.house import SYSTEMS
from harness.bots.in_process import CLASS
from harness.bots.specs import logged_entrant
from harness.common.errors import InputError, nearest
from harness.common.tasks import run_interruptibly
from harness.config.options import Options
from harness.events.confining import advice_on_failure, apply_sandbox_options, confined
from harness.events.entries import entry, with_options
from harness.events.intake import unpacked_if_zip
from harness.events.scratch import ScratchFolder
from harness.events.watcher import Watcher
from harness.referee.replay import Recording, logged_recording, with_rubbers
from harness.rules import Seat
from harness.rules.formats import UNIT_NOUN
from harness.runs.lines import BotRecord, DealRecord
from harness.runs.provenance import is_signed
from harness.runs.state import State
from harness.runs.tally import Tally
from harness.workbench.debugging import debug, debugged
from harness.workbench.findings import Deal, Replayed, ReplayFindings
from harness.workbench.replayer import ReplayBatch, Replayer


def replay(
    state: State, name: str | None, bot: object, options: Options, by_name: object, watcher: Watcher
) -> ReplayFindings:
    if name is None:
        raise InputError(f"Name the entrant whose decisions to replay, with --as NAME: {', '.join(state.bots)}.")
    if name not in state.bots:
        raise InputError(f"--as {name}: the run has no bot of that name. {nearest(str(name), state.bots)}")
    tallies = [t for t in state.counting if name in t.pairing.players and options.match in (None, t.pairing.number)]
    if options.match is not None and not tallies:
        raise InputError(f"--match {options.match}: {name} has no match of that number.")
    if state.run.reader not in ("", name):
        raise InputError(f"--as {name}: this is the copy for {state.run.reader}, and holds no other bot's views.")

    def wanted(deal: DealRecord) -> bool:
        return options.board in (None, deal.number) and options.room in (None, deal.room)

    if options.room is not None and any(options.room not in tally.pairing.rooms for tally in tallies):
        raise InputError(f"--room {options.room}: this run has one table, and no such room.")
    if options.board is not None and not any(map(wanted, state.deals(tallies, begun=True))):
        noun = UNIT_NOUN[state.run.format]
        raise InputError(f"{name} has no {noun} {options.board} among those played. Give --board one that it has.")
    with contextlib.closing(ScratchFolder()) as scratch:
        given = None if bot is None else unpacked_if_zip(entry(bot), scratch.make).read()
        scratch.add_caches()
        entrant = _entrant(state, state.bots[name], given, options, by_name, watcher)
        return _ask_again(state, entrant, tallies, wanted, options, watcher)


def _ask_again(
    state: State,
    entrant: Entrant,
    tallies: list[Tally],
    wanted: Callable[[DealRecord], bool],
    options: Options,
    watcher: Watcher,
) -> ReplayFindings:
    name, settings = entrant.name, state.run.settings
    if options.pdb:
        debugged(entrant)
    found = ReplayFindings(name, options.board is not None, options.gate)
    total, seen = sum(tally.units for tally in tallies), set()

    def hear(decision: Replayed) -> None:
        if options.action in (None, decision.action):
            found.add(decision)
        if decision.action < 8 and not found.keeps_all:
            seen.add((decision.source.match, decision.source.room, decision.source.unit))
            watcher.progressed("Replayed", min(total, len(seen) // len(tallies[0].pairing.rooms)), total)

    def sitting_of(decision: Replayed) -> ReplayBatch:
        deal = decision.source
        return _sitting(state, name, state.tallies[deal.match - 1], deal.room, [decision.recording])

    with contextlib.closing(watcher):
        run_interruptibly(partial(Replayer(entrant, settings, hear).run, _sittings(state, name, tallies, wanted)))
    found.sort()
    if found.faults and (advice := advice_on_failure(entrant)):
        watcher.say(advice)
    if options.action is not None and not found.kept:
        raise InputError(f"--action {options.action}: {name} was not asked for that action of board {options.board}.")
    if options.pdb:
        debug(entrant, settings, found, sitting_of)
    return found


def _sittings(
    state: State, name: str, tallies: list[Tally], wanted: Callable[[DealRecord], bool]
) -> Iterator[ReplayBatch]:
    """One for each room of each match that has a deal which is wanted."""
    for tally in tallies:
        for room in tally.pairing.rooms:
            deals = (deal for deal in state.deals([tally], begun=True) if deal.room == room)
            recordings = (
                logged_recording(state, deal, rubber) for deal, rubber in with_rubbers(state.run, deals) if wanted(deal)
            )
            if first := next(recordings, None):
                yield _sitting(state, name, tally, room, chain([first], recordings))


def _sitting(state: State, name: str, tally: Tally, room: str, recordings: Iterable[Recording[Deal]]) -> ReplayBatch:
    names = tally.pairing.seated(room)
    players = [Entrant(name=each, endpoint=Endpoint(spec=""), system=state.bots[each].system) for each in names]
    seats = [seat for seat in Seat if names[seat.index] == name]
    return ReplayBatch({seat: players[1 - seat.index % 2 :: 2] for seat in seats}, state.run.format, recordings)


def _entrant(
    state: State, logged: BotRecord, bot: Entrant | None, options: Options, by_name: object, watcher: Watcher
) -> Entrant:
    is_ours = is_signed(state.log, logged)
    # The last match of `tune` has the setting that was tested.
    logged = structs.replace(logged, options={**logged.options, **state.tallies[-1].pairing.options_for(logged.name)})

    def grants_of(part: BotRecord) -> Mapping[str, Any]:
        """What the user allowed a bot in a run of their own still holds."""
        if not is_ours:
            return {}
        return part.grants if state.run.settings.sandbox or options.sandbox else {"trust": True}

    def again(part: BotRecord) -> Entrant | None:
        if not (is_ours or part.spec in SYSTEMS or part.spec.startswith(CLASS)):
            return None
        own = logged_entrant(part, state.log.folder)
        own = replace(own, options=part.options, times=part.times, team=logged.name)
        return replace(own, grants=grants_of(part))

    if bot is None:
        main, alias = again(logged), ""
    else:
        main = bot
        is_same = main.endpoint.spec == logged.spec
        # A house robot refuses options that it does not know.
        before = logged.options if is_same or main.endpoint.spec not in SYSTEMS else {}
        settings = {**main.options, **before} if is_same else {**before, **main.options}
        if (alias := main.name) in (part.name for part in logged.roles.values()):
            raise InputError(f"--bot replaces {logged.name}'s main bot. It cannot replace {alias}.")
        main = replace(main, name=logged.name, options=settings, grants=grants_of(logged) if is_same else {})
    parts = {role: again(part) for role, part in logged.roles.items()}
    if main is None or (bot is None and None in parts.values()):
        raise InputError(
            f"You did not make this run here, so for safety the program that its log names for {logged.name} "
            "is not run. Name the bot yourself, with --bot SPEC."
        )
    for role in (role for role, part in parts.items() if part is None):
        watcher.warn(f"You did not make this run here, so {logged.name}.{role} is not run. --bot is used instead.")
    entrant = main.composed(**{role: part for role, part in parts.items() if part})
    [entrant] = with_options([entrant], options.option, by_name, alias).values()
    entrant.refuse_unfit(state.run.settings)
    run, trust = state.run, tuple(logged.name if name == alias else name for name in options.trust)
    options = structs.replace(
        options,
        trust=trust,
        sandbox=run.settings.is_strict or None if options.sandbox is None else options.sandbox,
        online_builds=options.online_builds or (run.settings.online_builds and is_ours),
    )
    named, options = apply_sandbox_options({logged.name: entrant}, options, watcher.warn)
    return confined(named, options, state.log.folder, run.deals_file, run.event_file)[logged.name]
