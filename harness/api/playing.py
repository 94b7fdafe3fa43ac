"""The calls that play: a match, a tournament, one table, or the rest of a run."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Unpack

import msgspec

from harness.api.arguments import (
    BotOptions,
    StrPath,
    as_bots,
    as_path,
    lists_keywords,
    watcher_for,
)
from harness.api.keywords import (
    MatchKeywords,
    PlayKeywords,
    ResumeKeywords,
    TournamentKeywords,
)
from harness.api.results.run import Run
from harness.api.running import run_to_end
from harness.config.options import read_options
from harness.runs.log import Log
from harness.runs.state import State

if TYPE_CHECKING:
    from harness.bots.entrant import Entrant
    from harness.events.entries import BotLike


@lists_keywords("match")
def match(
    home: BotLike,
    away: BotLike,
    *,
    options: BotOptions = None,
    progress: bool = True,
    **keywords: Unpack[MatchKeywords],
) -> Run:
    """Plays two bots against each other, on the same cards in two rooms."""
    from harness.events.plan import plan_match
    from harness.events.running import start_run

    watcher = watcher_for(progress)
    plan = plan_match((home, away), keywords, options, watcher.warn)
    return run_to_end(partial(start_run, plan), plan.options, watcher)


@lists_keywords("tournament")
def tournament(
    bots: Iterable[BotLike] | Mapping[str, BotLike] | StrPath = (),
    *,
    options: BotOptions = None,
    progress: bool = True,
    **keywords: Unpack[TournamentKeywords],
) -> Run:
    """Plays a round-robin between the bots, or the tournament that an event file describes."""
    from harness.events.plan import plan_tournament
    from harness.events.running import start_run

    watcher = watcher_for(progress)
    plan = plan_tournament(as_bots(bots), keywords, options, watcher.warn)
    return run_to_end(partial(start_run, plan), plan.options, watcher)


@lists_keywords("play")
def play(
    *,
    north: BotLike | None = None,
    east: BotLike | None = None,
    south: BotLike | None = None,
    west: BotLike | None = None,
    options: BotOptions = None,
    progress: bool = True,
    **keywords: Unpack[PlayKeywords],
) -> Run:
    """Plays at one table. House robots take the empty seats, and "human" is a person in a browser."""
    from harness.events.plan import plan_table
    from harness.events.running import start_run
    from harness.web.live.table import LiveTable

    watcher, given, people = watcher_for(progress), read_options("play", keywords), LiveTable()
    seats = [given.robots if bot is None else bot for bot in (north, east, south, west)]
    plan = plan_table(seats, people.entrant, given, options, watcher.warn)
    return run_to_end(partial(start_run, plan), plan.options, watcher, people)


@lists_keywords("resume")
def resume(
    run: StrPath, *, bots: Iterable[BotLike] = (), progress: bool = True, **keywords: Unpack[ResumeKeywords]
) -> Run:
    """Continues a run that was stopped.

    If the run's bots were classes, pass them as `bots` when you resume in another process or have redefined them.
    """
    from harness.events.entries import classes_for
    from harness.events.running import resume_run
    from harness.web.live.table import LiveTable

    options, log, people = read_options("resume", keywords), Log(as_path(run)), LiveTable(is_resumed=True)
    seated = {bot.name: person for bot in log.run.bots if (person := people.entrant((bot.name, bot.spec)))}
    if seated:
        options = msgspec.structs.replace(options, jobs=1, tables=1)

    def given(state: State) -> dict[str, Entrant]:
        return seated | classes_for(state.bots.values(), as_bots(bots))

    return run_to_end(partial(resume_run, log, options, given), options, watcher_for(progress), people)
