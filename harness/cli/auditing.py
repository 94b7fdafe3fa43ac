"""The command that audits what bots said about their calls."""

import json
from pathlib import Path
from typing import Annotated

import typer


def audit(
    path: Annotated[
        Path,
        typer.Argument(metavar="RUN|FILE", help="A run's folder or log, or a file of records.", show_default=False),
    ],
    bot: Annotated[str | None, typer.Option(metavar="NAME", help="Only this bot, with its convention card.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result alone, as JSON.")] = False,
) -> None:
    """Check what each bot said about its calls against the hands that it held. Exits with 1 on a finding."""
    from harness import api

    found = api.audit(path, bot=bot)
    print(json.dumps(found) if as_json else found)
    raise typer.Exit(found.exit_status)
