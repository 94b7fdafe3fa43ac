"""Plans `compare` and `tune`: checks their input, and names the versions that are to be compared."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs

from harness.bots.entrant import Entrant
from harness.bots.specs import LONGEST_NAME, checked, with_distinct_names
from harness.common.errors import InputError
from harness.config.options import Options, read_options
from harness.config.vary import read_vary
from harness.events.entries import entry, with_options
from harness.events.folders import RunFolder
from harness.events.intake import unpacked_if_zip
from harness.events.plan import Plan, Warn, checked_plan
from harness.runs.lines import ComparedBots, VariedOption
from harness.runs.search import LEAST_BOARDS

# The default numbers of boards. A sequential test stops by itself, so its limit is higher.
_COMPARE_BOARDS, _SEQUENTIAL_BOARDS, _TUNE_BOARDS = 2000, 100_000, 20_000
_TUNED = "-tuned"


def plan_compare(
    new: object, old: object, against: object, cards: object, given: Mapping[str, Any], by_name: object, warn: Warn
) -> Plan:
    options = read_options("compare", given)
    if options.count is None and options.deals is None:
        options = structs.replace(options, count=_SEQUENTIAL_BOARDS if options.sprt else _COMPARE_BOARDS)
    folder = RunFolder(options.out, "compare")
    with folder.removed_on_failure():
        bidders, card_player = _read([new, old], against, cards, options, by_name, folder)
        return _plan("compare", bidders, card_player, (), options, folder, warn)


def plan_tune(
    bot: object, vary: object, against: object, cards: object, given: Mapping[str, Any], by_name: object, warn: Warn
) -> Plan:
    options = read_options("tune", given)
    # The first settings depend on the seed, so it is needed before the bots are tried out.
    options = structs.replace(options, count=options.count or _TUNE_BOARDS, seed=options.seed or secrets.token_hex(16))
    if (options.count or 0) < LEAST_BOARDS:
        raise InputError(f"tune needs a --count of at least {LEAST_BOARDS} boards, for the search and the final test.")
    varied = tuple(
        VariedOption(key, choices=tuple(values)) if isinstance(values, list) else VariedOption(key, (), *values)
        for key, values in read_vary(vary).items()
    )
    folder = RunFolder(options.out, "tune")
    with folder.removed_on_failure():
        (default, *opponents), card_player = _read([bot], against, cards, options, by_name, folder)
        longest = {each.key: max(each.choices, key=len, default="") for each in varied}
        checked(replace(default, options={**default.options, **longest}))
        tuned = replace(default, name=default.name[: LONGEST_NAME - len(_TUNED)] + _TUNED)
        *others, tuned = with_distinct_names([default, *opponents, tuned])
        return _plan("tune", [tuned, *others], card_player, varied, options, folder, warn)


def _read(
    versions: Sequence[object], against: object, cards: object, options: Options, by_name: object, folder: RunFolder
) -> tuple[list[Entrant], Entrant | None]:
    """The bots that bid, with any common opponent last, and the bot that plays the cards. All have their options."""
    bots = [*versions, *(bot for bot in (against, cards) if bot is not None)]
    named = with_distinct_names([unpacked_if_zip(entry(bot), folder.entries).read() for bot in bots])
    entrants = list(with_options(named, options.option, by_name).values())
    if cards is None:
        return entrants, None
    *bidders, card_player = entrants
    for bot in bidders:
        for key in (key for key in bot.options if key.startswith("cards.")):
            # In a match this would set one side's card player. Here it would silently go to the bidder.
            instead = f"{card_player.name}.{key.removeprefix('cards.')}"
            raise InputError(f"--option {bot.name}.{key}: one bot plays all the cards, so write {instead}")
    return bidders, card_player


def _plan(
    command: str,
    bidders: Sequence[Entrant],
    card_player: Entrant | None,
    vary: tuple[VariedOption, ...],
    options: Options,
    folder: RunFolder,
    warn: Warn,
) -> Plan:
    new, old, *opponents = (each.name for each in bidders)
    # A program that somebody starts by hand would have to be started all over again.
    rechecks = not any(each.endpoint.is_local and each.endpoint.needs_whole_deals for each in bidders)
    compared = ComparedBots(new, old, opponents[0] if opponents else None, vary, rechecks)
    entrants = {each.name: each.composed(cards=card_player) if card_player else each for each in bidders}
    if taken := [name for name in entrants if card_player and f"{name}.cards" in entrants]:
        raise InputError(f"With --cards, no bot may be named {taken[0]}.cards.")
    options = structs.replace(options, bidding_only=card_player is None)
    plan = Plan(command=command, entrants=entrants, options=options, compared=compared, folder=folder)
    return checked_plan(plan, warn)
