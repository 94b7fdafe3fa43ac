"""The commands that play deals. Like the others, each imports the API only when it is run, so that --help is quick."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from harness.cli import streams
from harness.common.text import say

if TYPE_CHECKING:
    from harness.api import Run

BUDGET_STATUS = 3
Options = dict[str, Any]
RunFolder = Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder or log.", show_default=False)]
_Seat = Annotated[str | None, typer.Option(metavar="BOT", help="The bot in this seat, or `human` for a person.")]


def play(options: Options, north: _Seat = None, east: _Seat = None, south: _Seat = None, west: _Seat = None) -> None:
    """Play at one table, yourself or with four bots.

    It shows the hands, the auction, the tricks and the score. To play yourself, in a browser:
    bridge-harness play --south human

    A bot is [NAME=]SPEC. SPEC is a house robot (random, beginner, intermediate, expert or master), a .py file,
    a folder with a bot.toml, cmd:COMMAND or grpc://HOST:PORT.
    """
    from harness import api

    show_run(api.play, north=north, east=east, south=south, west=west, **options)


def match(
    options: Options,
    home: Annotated[str, typer.Argument(metavar="HOME", help="The bot that sits North-South in the open room.")],
    away: Annotated[str, typer.Argument(metavar="AWAY", help="The other bot.")],
) -> None:
    """Play a match between two bots, on the same deals in two rooms.

    A bot is [NAME=]SPEC. SPEC is a house robot (random, beginner, intermediate, expert or master), a .py file,
    a folder with a bot.toml, cmd:COMMAND or grpc://HOST:PORT.
    """
    from harness import api

    show_run(api.match, home, away, **options)


def tournament(
    options: Options,
    bots: Annotated[
        list[str] | None,
        typer.Argument(metavar="[BOT ... | EVENT.toml]", help="The entrants, or an event file. Default: house robots."),
    ] = None,
) -> None:
    """Play a round-robin, Swiss or knockout tournament.

    A bot is [NAME=]SPEC. SPEC is a house robot (random, beginner, intermediate, expert or master), a .py file,
    a folder with a bot.toml, cmd:COMMAND or grpc://HOST:PORT. Options given here override those in an event file.
    """
    from harness import api

    show_run(api.tournament, bots or (), **options)


def resume(options: Options, run: RunFolder) -> None:
    """Continue a stopped run from where its log ends."""
    from harness import api

    show_run(api.resume, run, **options)


def show_run(call: Callable[..., "Run"], *arguments: object, **options: Any) -> None:
    from harness.api import BudgetReached
    from harness.events.watcher import combine_watchers
    from harness.terminal.progress import Progress
    from harness.terminal.table_display import TableDisplay

    streams.outlast_failure()
    progress, display = Progress(beside_deals=True), TableDisplay()
    try:
        run = call(*arguments, progress=combine_watchers(progress, display), **options)
    except KeyboardInterrupt:
        # Beside --json, standard output holds a finished result or nothing.
        progress.show_score(stderr=display.is_json)
        raise
    except BudgetReached as stop:
        progress.show_score(stderr=display.is_json)
        say(str(stop))
        raise typer.Exit(BUDGET_STATUS) from None
    print(json.dumps(run.to_json())) if display.is_json else run.show()
    if not run.to_json().get("passed", True):
        raise typer.Exit(1)
