"""Checks an event's options and entrants, and makes its plan. All bad input is refused here, before any bot starts."""

import os
import secrets
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from msgspec import UNSET, structs

import harness
from harness.bots.entrant import Entrant, all_parts
from harness.bots.specs import with_distinct_names
from harness.common.errors import InputError, nearest
from harness.common.text import plural
from harness.config.options import PLAY_OUT, Options, read_options
from harness.events.confining import apply_sandbox_options, confined, is_in_a_bots_folder
from harness.events.entries import Entry, SubmissionRefused, compose, entry, options_by_name, take_roles, with_options
from harness.events.event_file import is_event_file, read_event
from harness.events.folders import RunFolder
from harness.events.intake import submissions, unpacked_if_zip
from harness.rules import Format, Seat
from harness.rules.dealing import Board, seed_hash
from harness.runs.lines import COMPARISON_VERSION, VERSION, ComparedBots, GivenBoard, LeftOut, Pairing, Run, now
from harness.runs.rulings import MOST_BOTS
from harness.runs.schedules import one_table, round_robin, swiss_start
from harness.runs.search import first_matches
from harness.runs.tally import TIE_BREAK_UNITS
from harness.solver import require_solver

MOST_MATCHES = 100_000
_HOUSE_FIELD, _HOUSE_BOARDS = ("random", "beginner", "intermediate"), 16
_SHORT_SEED = 16
_GATE_CAP = 10_000
Warn = Callable[[str], None]


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """An event that is checked and ready to start.

    `table` is the names in the four seats of `play`, from North. A match or a tournament has none.
    """

    command: str
    entrants: dict[str, Entrant]
    options: Options
    boards: tuple[Board, ...] = ()
    table: tuple[str, ...] = ()
    stand_ins: tuple[Seat, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    # It may hold the seed.
    event_file: str | None = None
    compared: ComparedBots | None = None
    folder: RunFolder

    def pairings(self) -> tuple[Pairing, ...]:
        names, options = list(self.entrants), self.options
        if self.compared and self.compared.vary:
            return first_matches(self.compared, options.count or 1, seed_hash(options.seed or ""))
        if self.compared:
            return tuple(Pairing(number, 1, players) for number, players in enumerate(self.compared.lineups, 1))
        if self.table:
            return one_table(self.table, self.stand_ins)
        return swiss_start(names) if options.swiss else round_robin(names, options.cycles, options.gauntlet)

    def run(self) -> Run:
        """The first line of the event's log."""
        options = self.options
        return Run(
            version=COMPARISON_VERSION if self.compared else VERSION,
            id=str(uuid.uuid4()),
            harness=harness.__version__,
            started=now(),
            command=self.command,
            format=Format(options.format),
            seed=options.seed or secrets.token_hex(16),
            count=options.count or 1,
            bots=tuple(entrant.record() for entrant in self.entrants.values()),
            matches=self.pairings(),
            settings=options.settings(),
            given=tuple(map(GivenBoard.of, self.boards)),
            deals_file=options.deals and os.path.abspath(options.deals),
            event_file=self.event_file,
            left_out=self.left_out,
            gauntlet=options.gauntlet or UNSET,
            compared=self.compared or UNSET,
        )


def plan_match(bots: Sequence[object], given: Mapping[str, Any], by_name: object, warn: Warn) -> Plan:
    roles, options = take_roles(given := dict(given)), read_options("match", given)
    if options.gate and options.sprt and options.count is None and options.deals is None:
        options = structs.replace(options, count=_GATE_CAP)
    folder = RunFolder(options.out, "match")
    with folder.removed_on_failure():
        field = with_distinct_names([unpacked_if_zip(entry(bot), folder.entries).read() for bot in bots])
        entrants = with_options(_composed(field, roles, folder), options.option, by_name)
        return checked_plan(Plan(command="match", entrants=entrants, options=options, folder=folder), warn)


def _composed(
    field: Sequence[Entrant], roles: Mapping[str, list[tuple[str, Entry]]], folder: RunFolder
) -> list[Entrant]:
    parts = {
        role: [(name, unpacked_if_zip(part, folder.entries)) for name, part in each] for role, each in roles.items()
    }
    return compose(field, parts)


def plan_table(
    bots: Sequence[object], person: Callable[[object], Entrant | None], options: Options, by_name: object, warn: Warn
) -> Plan:
    """The plan of `play`. A bot that is in several seats is one entrant, with a process in each."""
    folder = RunFolder(options.out, "play")
    with folder.removed_on_failure():
        seats: list[Entrant] = []
        for place, (bot, given) in enumerate(zip(bots, list(map(entry, bots)), strict=True)):
            first = bots.index(bot)
            seats.append(
                person(bot) or (seats[first] if first < place else unpacked_if_zip(given, folder.entries).read())
            )
        return _table(seats, options, by_name, folder, warn)


def _table(seats: Sequence[Entrant], options: Options, by_name: object, folder: RunFolder, warn: Warn) -> Plan:
    distinct = list({id(entrant): entrant for entrant in seats}.values())
    named = with_distinct_names(distinct)
    names = {id(old): new.name for old, new in zip(distinct, named, strict=True)}
    if any(entrant.endpoint.is_person for entrant in seats):
        if options.deal_time is not None:
            raise InputError("A person can have a time limit only for each action. Use --move-time, not --deal-time.")
        options = structs.replace(options, max_faults=None, tables=1, jobs=1)
    table, entrants = tuple(names[id(each)] for each in seats), with_options(named, options.option, by_name)
    plan = Plan(command="play", entrants=entrants, options=options, table=table, folder=folder)
    return checked_plan(replace(plan, stand_ins=_stand_ins(seats, options) if options.declare else ()), warn)


def _stand_ins(seats: Sequence[Entrant], options: Options) -> tuple[Seat, ...]:
    """The seats of the people who play their partners' contracts under --declare."""
    people = [seat for seat in Seat if seats[seat.index].endpoint.is_person]
    alone = tuple(seat for seat in people if seat.partner not in people)
    if not alone or options.bidding_only:
        raise InputError("--declare needs a human seat opposite a bot, and cannot go with --bidding-only.")
    for partner in (seats[seat.partner.index] for seat in alone):
        if partner.endpoint.needs_whole_deals:
            raise InputError(
                f"{partner.name} cannot let its partner play a contract that it has bid. Leave out --declare."
            )
    return alone


def plan_tournament(bots: Sequence[Any], given: Mapping[str, Any], by_name: object, warn: Warn) -> Plan:
    roles, options, event_file = take_roles(given := dict(given)), read_options("tournament", given), None
    given = {name: getattr(options, name) for name, value in given.items() if value is not None}
    if events := [bot for bot in bots if is_event_file(bot, is_alone=len(bots) == 1)]:
        if len(bots) > 1:
            raise InputError(
                f"Name either bots or one event file. To add a bot to {events[0]}, give it a [[bot]] table."
            )
        from_file, entries = read_event(Path(events[0]), needs_bots=options.entries is None)
        for role, parts in take_roles(from_file, Path(events[0]).absolute().parent).items():
            roles[role] += [part for part in parts if part[0] not in dict(roles[role])]
        both = {name: from_file.get(name, ()) + getattr(options, name) for name in ("option", "trust")}
        given = {**from_file, **given, **both}
        options, event_file = read_options("tournament", given), str(Path(events[0]).absolute())
    else:
        entries = [entry(bot) for bot in bots or (() if options.entries else _HOUSE_FIELD)]
    if (
        not bots
        and not options.entries
        and options.count is None
        and options.deals is None
        and options.format != "rubber"
    ):
        options = structs.replace(options, count=_HOUSE_BOARDS)
    if options.format in ("single", "rubber"):
        options = structs.replace(options, forfeit_rule=PLAY_OUT)

    _check_stages(options)
    folder = RunFolder(options.out, "tournament")
    with folder.removed_on_failure():
        entries = [unpacked_if_zip(each, folder.entries) for each in entries]
        if options.entries is not None:
            entries += submissions(Path(options.entries), folder.entries, warn)
        if len(entries) > 2 * MOST_BOTS:
            raise InputError(f"A tournament takes 2 to {MOST_BOTS} bots, not {len(entries)}")
        plan = Plan(command="tournament", entrants={}, options=options, event_file=event_file, folder=folder)
        return checked_plan(_with_field(plan, entries, roles, by_name, warn), warn)


def _check_stages(options: Options) -> None:
    if options.swiss and (options.gauntlet or options.cycles > 1):
        raise InputError("--swiss pairs its own rounds, so it cannot go with --gauntlet or --cycles.")
    if options.knockout and options.knockout & (options.knockout - 1):
        raise InputError(f"--knockout must be a power of two, such as 2, 4 or 8, not {options.knockout}")
    if options.knockout and options.gauntlet:
        raise InputError("--knockout is seeded from the standings of all entrants, so it cannot go with --gauntlet.")


def _with_field(
    plan: Plan, entries: list[Entry], roles: Mapping[str, list[tuple[str, Entry]]], by_name: object, warn: Warn
) -> Plan:
    """The plan with its entrants read, and with the options that are for those who play."""
    options = plan.options
    bidders = {name for name, _ in roles.get("cards", ())}
    kept, entrants, left_out = _field(entries, options, bidders, warn)
    names, settings = [entrant.name for entrant in entrants], options.option
    if left_out:
        settings = tuple(each for each in settings if each.startswith(tuple(f"{name}." for name in names)))
        for setting in sorted(set(options.option) - set(settings)):
            warn(f"--option {setting} does not name any bot in this run.")
        by_name = {name: each for name, each in options_by_name(by_name).items() if name in names}
    # An entrant may be picked by its name, or as it was entered.
    picked = {each.spec: name for each, name in zip(kept, names, strict=True)} | {name: name for name in names}
    options = structs.replace(options, gauntlet=tuple(picked.get(name, name) for name in options.gauntlet))
    roles = {role: [part for part in parts if part[0] in names or not left_out] for role, parts in roles.items()}
    named = with_options(_composed(entrants, roles, plan.folder), settings, by_name)
    if options.seed is not None and len(options.seed) < _SHORT_SEED:
        warn("A short seed can be guessed from one hand. If you do not trust every bot, leave out --seed.")
    return replace(plan, entrants=named, options=options, left_out=tuple(left_out))


def _field(
    entries: list[Entry], options: Options, bidders: set[str], warn: Warn
) -> tuple[list[Entry], list[Entrant], list[LeftOut]]:
    """Reads the entries. Returns those that are kept, their entrants, and those that are left out.

    Other bots play the cards of `bidders`, so it is known only later whether those can play this event.
    """
    kept, entrants, left_out = [], [], []
    for each in entries:
        try:
            entrant = each.read()
            if options.skip_broken and entrant.name not in bidders:
                entrant.refuse_unfit(options)
            entrants.append(entrant)
            kept.append(each)
        except InputError as error:
            if not options.skip_broken and not isinstance(error, SubmissionRefused):
                raise
            left_out.append(each.left_out(error))
            warn(f"{error}\nThat entrant is left out.")
    return kept, with_distinct_names(entrants), left_out


def checked_plan(plan: Plan, warn: Warn) -> Plan:
    """The plan with its bots confined, its deals read and its defaults filled in. Raises `InputError`."""
    options, named = plan.options, plan.entrants
    if not plan.table:
        _check_field(named, options)
    if options.play_only and (options.bidding_only or options.format not in (None, "teams")):
        raise InputError("--play-only is for --format teams, and cannot go with --bidding-only.")
    if options.bidding_only:
        require_solver()
    named, options = apply_sandbox_options(named, options, warn, bool(plan.left_out))
    if options.sandbox_by_default and is_in_a_bots_folder(plan.folder.place, named):
        plan.folder.make()  # Only what exists can be hidden.
    named = confined(named, options, plan.folder.place, options.deals, plan.event_file, options.cluster is not None)
    for entrant in named.values():
        entrant.refuse_unfit(options)
    for entrant in all_parts(named).values():
        for warning in entrant.endpoint.warnings(entrant, options):
            warn(warning)
    boards = _boards(options, warn)
    if (boards or options.same_deals) and options.cycles > 1:
        flag = "--deals" if boards else "--same-deals"
        warn(f"With {flag} every cycle plays the same deals, so more cycles add little evidence.")
    if options.knockout and boards and not options.count:
        warn(
            "Every match plays all of --deals, so no deals are left to break a tie in the knockout. "
            "Use --count to keep some."
        )
    count = options.count or len(boards) or (1 if plan.table else 4 if options.format == "rubber" else 32)
    options = structs.replace(options, count=count, format=options.format or ("single" if plan.table else "teams"))
    return replace(plan, entrants=named, options=options, boards=boards)


def _check_field(named: dict[str, Entrant], options: Options) -> None:
    if not 2 <= len(named) <= MOST_BOTS:
        raise InputError(f"A tournament takes 2 to {MOST_BOTS} bots, not {len(named)}")
    if (options.knockout or 0) > len(named):
        raise InputError(f"--knockout {options.knockout} needs that many entrants, and there are {len(named)}.")
    if (options.swiss or 0) > (most := len(named) - 1 + len(named) % 2):
        raise InputError(
            f"--swiss: {len(named)} entrants can play at most {plural(most, 'round')} without meeting twice."
        )
    for name in options.gauntlet:
        if name not in named:
            raise InputError(f"--gauntlet {name}: no bot has that name. {nearest(name, named)}")
    matches = len(round_robin(list(named), 1, options.gauntlet)) * options.cycles
    if matches > MOST_MATCHES:
        raise InputError(f"This tournament would have {matches:,} matches, and the limit is {MOST_MATCHES:,}")


def _boards(options: Options, warn: Warn) -> tuple[Board, ...]:
    if options.deals is None:
        return ()
    from harness.formats.deals_file import read_boards

    boards = read_boards(Path(options.deals), warn, with_auctions=options.play_only)
    if (options.count or 0) > len(boards):
        has = plural(len(boards), "distinct deal")
        raise InputError(f"--count is {options.count}, but {options.deals} has only {has}. Lower it, or leave it out.")
    return tuple(boards[: options.count and options.count + TIE_BREAK_UNITS * bool(options.knockout)])
