"""The calls for a bot's author."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from harness.api.arguments import (
    BotOptions,
    StrPath,
    as_bots,
    as_path,
    lists_keywords,
    show_solving,
    state_of,
    watcher_for,
)
from harness.api.keywords import (
    CheckKeywords,
    DealKeywords,
    ReplayKeywords,
)
from harness.api.results.check import Checked
from harness.api.results.explain import Explanation
from harness.api.results.replay import Replayed
from harness.common.errors import InputError
from harness.config.options import read_options

if TYPE_CHECKING:
    from harness.events.entries import BotLike
    from harness.workbench.dealer import Deals
    from harness.workbench.findings import ReplayFindings


@lists_keywords("check")
def check(
    bot: BotLike | Iterable[BotLike] | None = None,
    *more_bots: BotLike,
    options: BotOptions = None,
    progress: bool = True,
    **keywords: Unpack[CheckKeywords],
) -> Checked:
    """Tests that a bot follows the protocol and the rules of bridge.

    If you give several bots, they are tested in parallel, and each gets its own report.
    """
    from harness.check.report import CasePrinter
    from harness.check.submissions import check_field, field_table, write_reports

    is_pair = isinstance(bot, tuple) and len(bot) == 2 and isinstance(bot[0], str)
    given, bots = read_options("check", keywords), [*([bot] if is_pair else as_bots(bot)), *more_bots]
    lines = progress if isinstance(progress, CasePrinter) else CasePrinter(bool(progress), is_quiet=not progress)
    reports = check_field(bots, given, options, lines)
    if len(bots) == 1 and given.entries is None:
        checked = Checked(reports[0].to_json(), reports[0].to_text)
        checked.exit_status = reports[0].bot_results.exit_status
    else:
        folder = write_reports(reports, given.out, given.force)
        checked = Checked({"bots": [report.to_json() for report in reports]}, partial(field_table, reports, folder))
        checked.exit_status = int(any(report.bot_results.exit_status for report in reports))
    return checked


def new_bot(folder: StrPath, *, lang: str | None = None, from_: str | None = None) -> Path:
    """Writes a bot's project, and returns the first file to edit.

    The project is a small bot in the language `lang`, which is Python by default. With `from_`, it is an adapter
    that lets that other program play.
    """
    from harness.workbench.starters import ADAPTERS, DECISIONS, adapter_named, language_named, write_starter

    if from_ is None:
        starter = language_named("python" if lang is None else str(lang))
    elif lang is None:
        starter = adapter_named(str(from_))
    else:
        raise InputError("Give --lang or --from, not both: each adapter comes in one language.")
    write_starter(starter, as_path(folder))
    return as_path(folder) / (DECISIONS[starter] if from_ is None else ADAPTERS[starter].main_file)


def explain(run: StrPath, *, bot: str | None = None, progress: bool = True) -> Explanation:
    """Shows where each match was won and lost.

    Give an entrant's name as `bot` to get its totals over all its matches.
    """
    from harness.stats.explain import explain
    from harness.terminal.explanation import explanation

    with contextlib.closing(watcher_for(progress)) as watcher:
        found = explain(state_of(run), None if bot is None else str(bot), partial(show_solving, watcher))
    return Explanation(found, partial(explanation, found))


@lists_keywords("replay")
def replay(
    run: StrPath,
    as_: str | None = None,
    *,
    bot: BotLike | None = None,
    options: BotOptions = None,
    progress: bool = True,
    **keywords: Unpack[ReplayKeywords],
) -> Replayed:
    """Gives a bot the positions from a run or a file of records, and lists those where its choice is different.

    `as_` selects whose decisions to replay. In a run it is an entrant, whose own bot is used unless you give `bot`.
    In a file it is a player, a team or a seat.
    """
    from harness.runs.files import is_run
    from harness.terminal.replayed import replayed
    from harness.workbench import replay_file, replay_run

    given, watcher = read_options("replay", keywords), watcher_for(progress)
    path, name = as_path(run), None if as_ is None else str(as_)
    if given.action is not None and given.board is None:
        raise InputError("--action needs --board.")
    if not is_run(path):
        found: ReplayFindings = replay_file.replay_file(
            path, name, bot, given, options, watcher, partial(show_solving, watcher)
        )
    elif given.last or given.bidding_only or given.given_times:
        raise InputError("--last, --bidding-only, --start-time and --hang-time are for a file of records, not a run.")
    else:
        found = replay_run.replay(state_of(run), name, bot, given, options, watcher)
    return Replayed(found.to_json(), partial(replayed, found))


@lists_keywords("deal")
def deal(
    where: str | Callable[..., object] | None = None,
    *,
    output: StrPath | None = None,
    progress: bool = True,
    **keywords: Unpack[DealKeywords],
) -> Deals:
    """Generates random deals that meet a condition.

    `where` is a Python expression that uses the hands `north`, `east`, `south` and `west`, or a function of them.
    """
    from harness.runs.files import write_output
    from harness.workbench.dealer import deal_where

    options = read_options("deal", keywords)
    with contextlib.closing(watcher_for(progress)) as watcher:
        deals = deal_where(where, options.count or 32, options.seed, partial(watcher.progressed, "Dealt"))
    if output is not None:
        write_output(as_path(output), [deals.to_pbn().encode()], options.force)
    watcher.say(
        f"{len(deals):,} of {deals.tried:,} deals met the condition ({100 * deals.share:.3g}%). Seed: {deals.seed}"
    )
    return deals
