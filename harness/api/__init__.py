"""All that the commands do, from Python. docs/api.md describes it.

Options are the commands', with _ for -. A call works from any thread and under a running event loop, prints only
its progress, to standard error, and leaves nothing running. Bad input raises `Error`.
"""

from __future__ import annotations

import contextlib
import io
import json
import operator
import os
import shlex
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import msgspec

from harness.api.results import Record, Run, Told, record
from harness.common.errors import InputError, UserError
from harness.config.options import Options, read_options
from harness.events.watcher import Watcher, together
from harness.runs.log import LOG_NAME, Log
from harness.runs.state import State

if TYPE_CHECKING:
    from harness.bots.entrant import Entrant
    from harness.events.entries import BotLike
    from harness.web.live.table import LiveTable
    from harness.workbench.dealer import Deals

__all__ = [
    "Error",
    "Run",
    "amend",
    "check",
    "deal",
    "explain",
    "export",
    "ladder",
    "match",
    "new_bot",
    "open_run",
    "play",
]
__all__ += ["publish", "replay", "report", "resume", "tournament", "verify"]

Error = UserError
_Path = str | os.PathLike[str]
_ByName = Mapping[str, Mapping[str, object]] | None


def open_run(run: _Path) -> Run:
    """A run's folder or log, finished or not."""
    return Run(_state(run))


def match(home: BotLike, away: BotLike, *, options: _ByName = None, progress: bool = True, **more: Any) -> Run:
    """Plays two bots against each other, on the same cards in two rooms."""
    from harness.events.plan import plan_match
    from harness.events.running import start_run

    watcher = _watcher(progress)
    plan = plan_match((home, away), more, options, watcher.warn)
    return _conduct(partial(start_run, plan), plan.options, watcher)


def tournament(
    bots: Iterable[BotLike] | _Path = (), *, options: _ByName = None, progress: bool = True, **more: Any
) -> Run:
    """Plays a round-robin between the bots, or the event of an event file."""
    from harness.events.plan import plan_tournament
    from harness.events.running import start_run

    watcher = _watcher(progress)
    plan = plan_tournament(_bots(bots), more, options, watcher.warn)
    return _conduct(partial(start_run, plan), plan.options, watcher)


def play(
    *,
    north: BotLike | None = None,
    east: BotLike | None = None,
    south: BotLike | None = None,
    west: BotLike | None = None,
    options: _ByName = None,
    progress: bool = True,
    **more: Any,
) -> Run:
    """Plays at one table. House robots take the empty seats, and "human" is a person in a browser."""
    from harness.events.plan import plan_table
    from harness.events.running import start_run
    from harness.web.live.table import LiveTable

    watcher, given, people = _watcher(progress), read_options("play", more), LiveTable()
    seats = [given.robots if bot is None else bot for bot in (north, east, south, west)]
    plan = plan_table(seats, people.entrant, given, options, watcher.warn)
    return _conduct(partial(start_run, plan), plan.options, watcher, people)


def resume(run: _Path, *, bots: Iterable[BotLike] = (), progress: bool = True, **more: Any) -> Run:
    """Carries on a run that was stopped. `bots` are classes that it seated, where this process has others or none."""
    from harness.events.entries import classes_for
    from harness.events.running import resume_run
    from harness.web.live.table import LiveTable

    options, log, people = read_options("resume", more), Log(_path(run)), LiveTable(is_resumed=True)
    seated = {bot.name: person for bot in log.run.bots if (person := people.entrant((bot.name, bot.spec)))}
    if seated:
        options = msgspec.structs.replace(options, jobs=1, tables=1)

    def given(state: State) -> dict[str, Entrant]:
        return seated | classes_for(state.bots.values(), _bots(bots))

    return _conduct(partial(resume_run, log, options, given), options, _watcher(progress), people)


def check(
    bot: BotLike | Iterable[BotLike] | None = None,
    *more_bots: BotLike,
    options: _ByName = None,
    progress: bool = True,
    **more: Any,
) -> Told:
    """Tests a bot against the protocol and the rules of bridge; or several, side by side, with a report for each."""
    from harness.check.field import check_field, field_table, write_reports
    from harness.check.report import CaseLines

    is_pair = isinstance(bot, tuple) and len(bot) == 2 and isinstance(bot[0], str)
    given, bots = read_options("check", more), [*([bot] if is_pair else _bots(bot)), *more_bots]
    lines = progress if isinstance(progress, CaseLines) else CaseLines(bool(progress), is_quiet=not progress)
    reports = check_field(bots, given, options, lines)
    if len(bots) == 1 and given.entries is None:
        checked = Told(reports[0].to_json(), reports[0].to_text)
        checked.exit_status = reports[0].checkup.exit_status
    else:
        folder = write_reports(reports, given.out)
        checked = Told({"bots": [report.to_json() for report in reports]}, partial(field_table, reports, folder))
        checked.exit_status = int(any(report.checkup.exit_status for report in reports))
    return checked


def amend(run: _Path, *, reason: str, progress: bool = True, **ruling: Any) -> Run:
    """Adds one ruling: enter=bot, replace=(name, bot), withdraw=name or penalty=(name, amount). It plays nothing."""
    from harness.events.amending import amend
    from harness.web.report import write_report

    given = [(kind, value) for kind, value in ruling.items() if value is not None]
    if len(given) != 1 or given[0][0] not in ("enter", "replace", "withdraw", "penalty"):
        raise InputError("Give one ruling at a time: --enter, --replace, --withdraw or --penalty.")
    watcher = _watcher(progress)
    state = amend(Log(_path(run)), *given[0], reason, watcher.say)
    with contextlib.suppress(UserError):  # The next `resume` or `report` writes it.
        write_report(state)
    if not state.is_over:
        watcher.say(f"To play what is owed:\n  {shlex.join(['bridge-harness', 'resume', str(state.log.folder)])}")
    return Run(state)


def publish(run: _Path, folder: _Path) -> Path:
    """Writes a static site in folder/public, whose path it gives, and each entrant's zip in folder/private."""
    from harness.publishing.site import publish

    publish(Log(_path(run)), _path(folder))
    return _path(folder) / "public"


def explain(run: _Path, *, bot: str | None = None, progress: bool = True) -> Told:
    """Says where each match's margin came from. `bot` sums one entrant over its matches."""
    from harness.stats.explain import explain
    from harness.terminal.explanation import explanation

    with contextlib.closing(_watcher(progress)) as watcher:
        found = explain(_state(run), None if bot is None else str(bot), partial(_solving, watcher))
    return Told(found, partial(explanation, found))


def replay(
    run: _Path,
    as_: str,
    *,
    bot: BotLike | None = None,
    options: _ByName = None,
    progress: bool = True,
    **more: Any,
) -> Told:
    """Puts each decision that the entrant `as_` made to a bot, by default its own, and lists those that change."""
    from harness.terminal.replayed import replayed
    from harness.workbench.replaying import replay

    found = replay(_state(run), str(as_), bot, read_options("replay", more), options, _watcher(progress))
    return Told(found.to_json(), partial(replayed, found))


def deal(
    where: str | Callable[..., object] | None = None, *, output: _Path | None = None, progress: bool = True, **more: Any
) -> Deals:
    """Deals that meet a condition: an expression over north, east, south and west, or a function of them."""
    from harness.formats.export import save
    from harness.workbench.dealer import deal_where

    options = read_options("deal", more)
    with contextlib.closing(_watcher(progress)) as watcher:
        deals = deal_where(where, options.count or 32, options.seed, partial(watcher.progressed, "Dealt"))
    if output is not None:
        save([deals.to_pbn()], _path(output), Path(LOG_NAME))
    watcher.say(f"{len(deals):,} of {deals.tried:,} deals passed ({100 * deals.share:.3g}%). Seed: {deals.seed}")
    return deals


def verify(path: _Path, *, seed_hash: str | None = None) -> Record:
    """Replays a run, or a file of records, through the rules. `ok` says whether everything agrees."""
    from harness.verify.output import open_verifier, write_json

    write_json(open_verifier(_path(path), None if seed_hash is None else str(seed_hash)), text := io.StringIO())
    found: Record = json.loads(text.getvalue(), object_hook=Record)
    return found


def export(
    run: _Path, to: str, output: _Path | IO[bytes] | None = None, *, match: int | None = None, progress: bool = True
) -> str | None:
    """Writes a run's deals as "pbn", "lin" or "csv", to a path or a binary file; with neither, gives the text."""
    from harness.formats.export import exported, save

    state = _state(run)
    pieces = exported(state, to, None if match is None else _whole("match", match), _watcher(progress).say)
    if output is None:
        return "".join(pieces)
    if isinstance(output, str | os.PathLike):
        save(pieces, _path(output), state.log.path)
    elif isinstance(output, io.TextIOBase) or not hasattr(output, "writelines"):
        raise InputError(f"output must be a path or a binary file, not {output!r:.80}")
    else:
        output.writelines(map(str.encode, pieces))
    return None


def report(run: _Path, *, board: int | Iterable[int] = (), analyse: bool = False, progress: bool = True) -> Path:
    """Writes a run's report.html, and gives its path. The page holds each `board`, and opens at the first."""
    from harness.stats.solutions import Solutions
    from harness.web.report import write_report

    state, boards = _state(run), [_whole("board", each) for each in _several(board)]
    solutions = Solutions(state)
    if analyse:
        with contextlib.closing(_watcher(progress)) as watcher:
            try:
                deals = (each for each in state.shown_deals() if not boards or each.number in boards)
                solutions.solve(deals, partial(_solving, watcher))
            except KeyboardInterrupt:
                watcher.say("What is solved is kept: `report` shows it, and --analyse carries on.")
                raise
    return write_report(state, boards, solutions)


def ladder(runs: Iterable[_Path] | _Path, *, include_house: bool = False) -> Record:
    """Rates bots across runs, in IMPs a board."""
    from harness.stats.ladder import build_ladders

    found: Record = record(build_ladders([_path(run) for run in _several(runs)], include_house))
    return found


def new_bot(folder: _Path, *, lang: str = "python") -> Path:
    """Writes a small bot that plays at once, and gives the file that holds its two decisions."""
    from harness.workbench.starters import DECISIONS, language_named, write_starter

    write_starter(language := language_named(str(lang)), _path(folder))
    return _path(folder) / DECISIONS[language]


def _solving(watcher: Watcher, done: int, total: int) -> None:
    if not done:
        watcher.say("Solving double dummy. Ctrl-C keeps what is solved.")
    watcher.progressed("Solved", done, total)


def _path(given: object) -> Path:
    if isinstance(given, Run):
        return given._state.log.absolute
    if not isinstance(given, str | os.PathLike) or "\0" in os.fspath(given):
        raise InputError(f"{given!r:.80} is not a path.")
    return Path(given)


def _state(run: object) -> State:
    return State.of(_path(run))


def _several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes | type) else [given]


def _bots(given: Any) -> list[Any]:
    return [] if given is None else _several(given.items() if isinstance(given, Mapping) else given)


def _whole(name: str, given: Any) -> int:
    try:
        return operator.index(given)
    except TypeError:
        raise InputError(f"--{name} must be a whole number, not {given!r:.80}") from None


def _watcher(progress: object) -> Watcher:
    from harness.terminal.progress import Progress

    # The commands give a watcher of their own.
    return progress if isinstance(progress, Watcher) else Progress() if progress else Watcher()


class _Bookmark(Watcher):
    state: State | None = None

    def run_began(self, state: State) -> None:
        self.state = state


def _conduct(
    work: Callable[[Watcher], Coroutine[Any, Any, State]],
    options: Options,
    watcher: Watcher,
    people: LiveTable | None = None,
) -> Run:
    from harness.events.engine import see_through
    from harness.web.report import write_report

    def how_to_resume(state: State) -> str:
        cluster: Sequence[str] = ("--cluster", options.cluster) if options.cluster else ()
        return f"To carry on:\n  {shlex.join(['bridge-harness', 'resume', str(state.log.absolute.parent), *cluster])}"

    watcher.planned(options)
    watchers = together(bookmark := _Bookmark(), watcher)
    start = partial(work, watchers)
    if people is not None and people.is_wanted:
        from harness.web.live.hosting import host

        start = partial(host, people, options, watchers, work)
    elif options.host is not None or options.port is not None:
        watcher.warn("No seat is human, so --host and --port have no effect.")
    try:
        with contextlib.closing(watcher):
            state = see_through(start)
    except KeyboardInterrupt:
        watcher.say(f"Stopped. {how_to_resume(bookmark.state)}" if bookmark.state else "Stopped before any play.")
        raise
    except UserError as error:
        if bookmark.state is None:
            raise
        raise UserError(f"{error}\nNothing that is in the log is lost. {how_to_resume(bookmark.state)}") from None
    try:
        watcher.say(f"The log is in {state.log.folder}, and the report is {write_report(state)}")
    except UserError as error:
        watcher.warn(f"{error} The log is whole, so `bridge-harness report {state.log.folder}` can write it later.")
    return Run(state)
