from typing import TYPE_CHECKING, Annotated

import typer

from harness.cli.event_options import with_event_options
from harness.errors import InputError, nearest

if TYPE_CHECKING:
    from harness.events.options import Options

_Seat = Annotated[str | None, typer.Option(metavar="BOT", help="Who sits there.")]


@with_event_options()
def command(
    options: "Options",
    north: _Seat = None,
    east: _Seat = None,
    south: _Seat = None,
    west: _Seat = None,
    robots: Annotated[
        str,
        typer.Option(
            metavar="LEVEL", help="The house robots in the empty seats: random, beginner, intermediate or expert."
        ),
    ] = "beginner",
) -> None:
    """Play at one table, and show the hands, the auction, the tricks and the score.

    A bot is [NAME=]SPEC: a house robot, a .py file, a folder with a bot.toml, cmd:COMMAND or grpc://HOST:PORT.
    """
    from harness.cli.conduct import conduct_new
    from harness.seats.house import SYSTEMS
    from harness.seats.specs import parse_bot, with_distinct_names

    if robots not in SYSTEMS:
        raise InputError(f"--robots cannot be '{robots}'. {nearest(robots, SYSTEMS)}")
    seats = [robots if bot is None else bot for bot in (north, east, south, west)]
    # A bot named for several seats is one entrant, with a process in each.
    distinct = list(dict.fromkeys(seats))
    entrants = with_distinct_names([parse_bot(bot) for bot in distinct])
    conduct_new("play", entrants, options, [entrants[distinct.index(bot)].name for bot in seats])
