"""`replay`: chooses the bot and the deals, and makes a result of the decisions."""

import contextlib
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from harness.bots.entrant import Entrant
from harness.bots.house import SYSTEMS
from harness.bots.in_process import CLASS
from harness.bots.specs import logged_entrant
from harness.common.errors import InputError, nearest
from harness.common.text import say
from harness.config.options import Options
from harness.events.engine import see_through
from harness.events.entries import entry, with_options
from harness.events.intake import with_zip
from harness.events.plan import confined
from harness.events.scratch import Scratch
from harness.events.watcher import Watcher
from harness.rules import Call
from harness.rules.formats import UNIT_NOUN
from harness.runs.lines import BotRecord, DealRecord
from harness.runs.provenance import is_signed
from harness.runs.state import State
from harness.runs.tally import Tally
from harness.workbench.replay import DebuggerQuit, LoggedDecision, Replayer

KINDS = ("openings", "calls without competition", "competitive calls", "opening leads", "declarer play", "defence")


@dataclass
class Findings:
    """`kept` is the decisions that changed or failed or, for chosen boards, all of them."""

    name: str
    keeps_all: bool
    asked: Counter[str] = field(default_factory=Counter)
    kept: list[LoggedDecision] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {
            "decisions": self.asked.total(),
            "changed": [_where(each) | {"was": str(each.was), "now": str(each.now)} for each in self.changed],
            "faults": [_where(each) | {"kind": f.kind, "detail": f.detail} for each in self.kept if (f := each.fault)],
        }

    @property
    def changed(self) -> list[LoggedDecision]:
        return [each for each in self.kept if each.now is not each.was]


def _where(decision: LoggedDecision) -> dict[str, Any]:
    deal = decision.source
    where = {"match": deal.match, "room": deal.room, "unit": deal.unit, "index": deal.index, "board": deal.number}
    return where | {"seat": decision.seat.value, "action": decision.action}


def kind_of(decision: LoggedDecision) -> str:
    deal, action = decision.source, decision.action
    if action >= len(deal.calls):
        declares = deal.declarer in (decision.seat, decision.seat.partner)
        return KINDS[3 if action == len(deal.calls) else 4 if declares else 5]
    bidders = {
        deal.dealer.after(place).side for place, call in enumerate(deal.auction[:action]) if call is not Call.PASS
    }
    return KINDS[0 if not bidders else 2 if decision.seat.side.opponents in bidders else 1]


def replay(state: State, name: str, bot: object, options: Options, by_name: object, watcher: Watcher) -> Findings:
    if name not in state.bots:
        raise InputError(f"--as {name}: no bot of the run is named so. {nearest(str(name), state.bots)}")
    tallies = [t for t in state.counting if name in t.pairing.players and options.match in (None, t.pairing.number)]
    if options.match is not None and not tallies:
        raise InputError(f"--match {options.match}: {name} has no match of that number.")
    if state.run.reader not in ("", name):
        raise InputError(f"--as {name}: this is the copy for {state.run.reader}, and holds no other bot's views.")
    if options.action is not None and options.board is None:
        raise InputError("--action needs --board.")

    def wanted(deal: DealRecord) -> bool:
        return options.board in (None, deal.number) and options.room in (None, deal.room)

    if options.room is not None and any(options.room not in tally.pairing.rooms for tally in tallies):
        raise InputError(f"--room {options.room}: this run has one table, and no such room.")
    if options.board is not None and not any(map(wanted, state.deals(tallies, begun=True))):
        noun = UNIT_NOUN[state.run.format]
        raise InputError(f"{name} has no {noun} {options.board} among those played. Give --board one that it has.")
    with contextlib.closing(Scratch()) as scratch:
        given = None if bot is None else with_zip(entry(bot), scratch.make).read()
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
) -> Findings:
    name = entrant.name
    if options.pdb:
        _debugged(state, entrant, "", ())
    found, total, seen = Findings(name, options.board is not None), sum(tally.units for tally in tallies), set()

    def hear(decision: LoggedDecision) -> None:
        if options.action in (None, decision.action):
            found.asked[kind_of(decision)] += 1
            if found.keeps_all or decision.fault or decision.now is not decision.was:
                found.kept.append(decision)
        if decision.action < 8 and not found.keeps_all:
            seen.add((decision.source.match, decision.source.room, decision.source.unit))
            watcher.progressed("Replayed", min(total, len(seen) // len(tallies[0].pairing.rooms)), total)

    with contextlib.closing(watcher):
        see_through(partial(Replayer(state, entrant, wanted, hear).run, tallies))
    found.kept.sort(
        key=lambda each: (
            each.source.match,
            each.source.unit,
            each.source.room != "open",
            each.source.index,
            each.action,
        )
    )
    if options.action is not None and not found.kept:
        raise InputError(f"--action {options.action}: {name} was not asked for that action of board {options.board}.")
    if options.pdb:
        _debug(state, entrant, found)
        found.keeps_all = False  # The author has seen them.
    return found


def _entrant(
    state: State, logged: BotRecord, bot: Entrant | None, options: Options, by_name: object, watcher: Watcher
) -> Entrant:
    is_ours = is_signed(state.log, logged)

    def again(part: BotRecord) -> Entrant | None:
        if not (is_ours or part.spec in SYSTEMS or part.spec.startswith(CLASS)):
            return None
        own = logged_entrant(part, state.log.folder)
        own = replace(own, options=part.options, times=part.times, team=logged.name)
        return replace(own, grants=part.grants if is_ours else {})

    if bot is None:
        main, alias = again(logged), ""
    else:
        main = bot
        is_same = main.endpoint.spec == logged.spec
        # A house robot refuses options that it does not know.
        before = logged.options if is_same or main.endpoint.spec not in SYSTEMS else {}
        settings = {**main.options, **before} if is_same else {**before, **main.options}
        if (alias := main.name) in (part.name for part in logged.roles.values()):
            raise InputError(f"--bot stands for {logged.name}'s own bot, and cannot take the place of {alias}.")
        main = replace(main, name=logged.name, options=settings, grants=logged.grants if is_ours and is_same else {})
    parts = {role: again(part) for role, part in logged.roles.items()}
    if main is None or (bot is None and None in parts.values()):
        raise InputError(
            f"You did not make this run here, so what its log names for {logged.name} is not run on its word. "
            "Name the bot yourself, with --bot SPEC."
        )
    for role in (role for role, part in parts.items() if part is None):
        watcher.warn(
            f"You did not make this run here, so {logged.name}.{role} is not run. --bot is asked in its place."
        )
    entrant = main.composed(**{role: part for role, part in parts.items() if part})
    [entrant] = with_options([entrant], options.option, by_name, alias).values()
    entrant.refuse_unfit(state.run.settings)
    if state.run.settings.sandbox:
        run = state.run
        online = options.online_builds or (run.settings.online_builds and is_ours)
        entrant = confined({logged.name: entrant}, state.log.folder, run.deals_file, run.event_file, online)[
            logged.name
        ]
    return entrant


def _debugged(state: State, entrant: Entrant, descriptors: str, stops: tuple[tuple[int, int], ...]) -> Entrant:
    if state.run.settings.sandbox:
        raise InputError("--pdb would give a sandboxed bot your terminal, so it cannot be used on a sandboxed run.")
    debugged = entrant.with_endpoints(lambda part: part.endpoint.debugged(descriptors, stops) or part.endpoint)
    if all(part.endpoint.debugged(descriptors, stops) is None for part in entrant.parts):
        raise InputError(f"--pdb is for a Python bot that is started here, and {entrant.endpoint.spec} is not one.")
    return debugged


def _debug(state: State, entrant: Entrant, found: Findings) -> None:
    """Asks again, a deal at a time: up to the first exception, or else at the decisions of most interest."""
    errors = [each for each in found.kept if each.fault and each.fault.kind == "error"]
    stops = found.changed or (found.kept if found.keeps_all else [])
    if not errors and not stops:
        return say("No decision changed and none raised an exception. To stop at one, add --board N.")
    by_deal: dict[int, list[LoggedDecision]] = {}
    for each in errors[:1] or stops:
        by_deal.setdefault(id(each.source), []).append(each)
    with _terminal() as descriptors, contextlib.suppress(DebuggerQuit):
        for decisions in by_deal.values():
            deal = decisions[0].source
            say(f"Board {deal.number} of match {deal.match}, {deal.room} room. `turn` is the view; c goes on, q quits.")
            bot = _debugged(
                state, entrant, descriptors, () if errors else tuple((1, each.action) for each in decisions)
            )
            replayer = Replayer(state, bot, deal.__eq__, partial(_leave_after, decisions[-1].action), is_debugged=True)
            with contextlib.suppress(_Done):
                see_through(partial(replayer.run, [state.tallies[deal.match - 1]]))


class _Done(Exception):
    pass


def _leave_after(action: int, decision: LoggedDecision) -> None:
    if decision.action >= action:
        raise _Done


@contextlib.contextmanager
def _terminal() -> Iterator[str]:
    """Descriptors for a bot's process to inherit. Its own input and output are the referee's."""
    sys.stdout.flush()
    copies = os.dup(0), os.dup(1)
    try:
        yield f"{copies[0]} {copies[1]}"
    finally:
        for copy in copies:
            os.close(copy)
