"""The commands for an organiser, between and after the matches."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.events import RunFolder
from harness.common.text import one_line


def amend(
    run: RunFolder,
    reason: Annotated[
        str,
        typer.Option(metavar="TEXT", help="The reason for the ruling. It is logged and published.", show_default=False),
    ],
    enter: Annotated[
        list[str] | None, typer.Option(metavar="[NAME=]SPEC", help="Add an entrant, and schedule its matches.")
    ] = None,
    replace: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=SPEC",
            help="Replace an entrant's bot. Its matches in the current stage or round are replayed.",
        ),
    ] = None,
    withdraw: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Remove an entrant from the event permanently.")
    ] = None,
    penalty: Annotated[
        list[str] | None, typer.Option(metavar="NAME=AMOUNT", help="Subtract AMOUNT from an entrant's score.")
    ] = None,
    trust: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Run the bot given with --enter or --replace outside the sandbox."),
    ] = None,
) -> None:
    """Add, replace, withdraw or penalise an entrant.

    Give one ruling at a time, for a run that is stopped or finished. `resume` then plays the remaining matches.
    """
    from harness import api

    given = {"enter": enter, "replace": replace, "withdraw": withdraw, "penalty": penalty}
    if sum(len(each or ()) for each in given.values()) != 1:
        raise api.Error("Give one ruling at a time: --enter, --replace, --withdraw or --penalty.")
    api.amend(run, reason=reason, trust=trust, progress=True, **{kind: each[0] for kind, each in given.items() if each})


def publish(
    run: RunFolder,
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Where to write public/ and private/.", show_default=False)
    ],
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The event's name. Default: the name of the run's folder.")
    ] = None,
) -> None:
    """Write a static website, and a private zip for each entrant.

    You can publish a run while it is still playing.
    """
    from harness import api

    site = api.publish(run, folder, title=title)
    print(one_line(f"The site is {site}. Send each zip in {site.with_name('private')} only to its own entrant."))
