"""The commands that measure a change to a bot's bidding."""

from typing import Annotated

import typer

from harness.cli.events import Options, show_run

_Against = Annotated[
    str | None, typer.Option(metavar="BOT", help="Play each version against this bot, instead of against each other.")
]
_Cards = Annotated[
    str | None, typer.Option(metavar="BOT", help="This bot plays every seat's cards. Default: score double dummy.")
]


def compare(
    options: Options,
    new: Annotated[str, typer.Argument(metavar="NEW", help="The changed bot.")],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The bot before the change.")],
    against: _Against = None,
    cards: _Cards = None,
) -> None:
    """Measure a change to the bidding, many times faster than a match.

    It bids every board, and scores only those that the two versions bid differently. The others tie, so the margin
    equals that of a whole match. To compare a bot in git with its last commit:
    bridge-harness compare bot.py bot.py@HEAD
    """
    from harness import api

    show_run(api.compare, new, old, against=against, cards=cards, **options)


def tune(
    options: Options,
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A bot that reads options.")],
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=LOW..HIGH|KEY=A,B,C", help="An option and the values to try. Repeatable."),
    ] = None,
    against: _Against = None,
    cards: _Cards = None,
) -> None:
    """Find the values of a bot's options with which it bids best.

    It compares settings with the bot's defaults, and then tests the best one once, on boards that the search did not
    use. If both ends of a range are integers, only integers are tried.
    """
    from harness import api

    show_run(api.tune, bot, vary or (), against=against, cards=cards, **options)
