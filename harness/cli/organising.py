"""The commands for an organiser, between and after the matches."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.events import RunFolder
from harness.common.text import one_line


def amend(
    run: RunFolder,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. It is logged and published.", show_default=False)],
    enter: Annotated[
        list[str] | None, typer.Option(metavar="[NAME=]SPEC", help="Add an entrant, and schedule its matches.")
    ] = None,
    replace: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=SPEC", help="Change an entrant's bot, and replay its open matches."),
    ] = None,
    withdraw: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Take an entrant out of the event for good.")
    ] = None,
    penalty: Annotated[
        list[str] | None, typer.Option(metavar="NAME=AMOUNT", help="Take that amount from an entrant's score.")
    ] = None,
    trust: Annotated[
        str | None, typer.Option(metavar="NAME", help="The bot that is entered or replaced runs unconfined.")
    ] = None,
) -> None:
    """Add one ruling to a run that is stopped or has ended. `resume` then plays the matches that are left."""
    from harness import api

    given = {"enter": enter, "replace": replace, "withdraw": withdraw, "penalty": penalty}
    if sum(len(each or ()) for each in given.values()) != 1:
        raise api.Error("Give one ruling at a time: --enter, --replace, --withdraw or --penalty.")
    api.amend(run, reason=reason, trust=trust, progress=True, **{kind: each[0] for kind, each in given.items() if each})


def publish(
    run: RunFolder,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where public/ and private/ go.", show_default=False)],
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The event's name. By default, that of the run's folder.")
    ] = None,
) -> None:
    """Write a site for any static host, and a zip for each entrant. It can run beside the referee."""
    from harness import api

    site = api.publish(run, folder, title=title)
    print(one_line(f"The site is {site}. Send each zip in {site.with_name('private')} to its entrant alone."))
