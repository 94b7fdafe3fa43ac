"""The command that audits what bots said about their calls."""

import json
from pathlib import Path
from typing import Annotated

import typer


def audit(
    path: Annotated[
        Path,
        typer.Argument(metavar="RUN|FILE", help="A run's folder or log, or a PBN or LIN file.", show_default=False),
    ],
    bot: Annotated[
        str | None, typer.Option(metavar="NAME", help="Audit only this bot, and show its convention card.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print only the result, as JSON.")] = False,
) -> None:
    """Check that bots' explanations of their calls match their hands.

    Exits with status 1 if a call is regularly explained wrongly, or is regularly artificial and not explained.
    """
    from harness import api

    found = api.audit(path, bot=bot)
    print(json.dumps(found) if as_json else found)
    raise typer.Exit(found.exit_status)
