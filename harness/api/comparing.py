"""The calls that measure a change to a bot's bidding."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Unpack

from harness.api.arguments import BotOptions, lists_keywords, watcher_for
from harness.api.keywords import CompareKeywords, TuneKeywords
from harness.api.results.run import Run
from harness.api.running import run_to_end

if TYPE_CHECKING:
    from harness.events.entries import BotLike


@lists_keywords("compare")
def compare(
    new: BotLike,
    old: BotLike,
    *,
    against: BotLike | None = None,
    cards: BotLike | None = None,
    options: BotOptions = None,
    progress: bool = True,
    **keywords: Unpack[CompareKeywords],
) -> Run:
    """Measures a change to the bidding: bids every board, and scores only those that the two versions bid differently.

    With `against`, both versions play against that bot instead of each other. With `cards`, that bot plays the
    cards. Without it, the contracts are scored double dummy.
    """
    from harness.events.comparing import plan_compare
    from harness.events.running import start_run

    watcher = watcher_for(progress)
    plan = plan_compare(new, old, against, cards, keywords, options, watcher.warn)
    return run_to_end(partial(start_run, plan), plan.options, watcher)


@lists_keywords("tune")
def tune(
    bot: BotLike,
    vary: Mapping[str, Iterable[object]] | Iterable[str],
    *,
    against: BotLike | None = None,
    cards: BotLike | None = None,
    options: BotOptions = None,
    progress: bool = True,
    **keywords: Unpack[TuneKeywords],
) -> Run:
    """Searches for the best values of a bot's options, and then tests them against its defaults on new boards.

    `vary` maps each option to a tuple of two numbers, which are the ends of a range, or to a list of choices. It may
    also be a list of strings in the form that `--vary` takes, such as `["notrump=12..16"]`.
    """
    from harness.events.comparing import plan_tune
    from harness.events.running import start_run

    watcher = watcher_for(progress)
    plan = plan_tune(bot, vary, against, cards, keywords, options, watcher.warn)
    return run_to_end(partial(start_run, plan), plan.options, watcher)
