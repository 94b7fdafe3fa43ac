"""The commands for a bot's author."""

import json
from pathlib import Path
from typing import Annotated

import typer

from harness.cli.events import Options, RunFolder
from harness.common.text import say


def check(
    options: Options,
    bots: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="BOT ...",
            help="A house robot, a .py or .zip file, a folder with a bot.toml, cmd:COMMAND or grpc://HOST:PORT.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Test that bots follow the protocol and the rules of bridge.

    Exits with status 1 if a bot fails a test.
    """
    from harness import api
    from harness.check.report import CasePrinter

    options["progress"] = CasePrinter(shows_cases=not options.get("json"), to_stderr=False)
    checked = api.check(*bots or (), **options)
    print(json.dumps(checked) if options.get("json") else checked)
    if checked.exit_status == 2:
        say(f"Error: {checked.bot} did not start, so nothing could be checked.")
    raise typer.Exit(checked.exit_status)


def new_bot(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The new folder. The bot is named after it.")],
    lang: Annotated[
        str | None, typer.Option(metavar="LANGUAGE", help="python (the default), go, node, java, rust or cpp.")
    ] = None,
    program: Annotated[
        str | None, typer.Option("--from", metavar="NAME", help="Write an adapter for pons, epbot, ben or llm.")
    ] = None,
) -> None:
    """Create a small working bot, or an adapter for another bridge program."""
    from harness import api
    from harness.workbench.starters import ADAPTERS, adapter_named, next_steps

    main_file = api.new_bot(folder, lang=lang, from_=program)
    print(next_steps(folder, main_file, None if program is None else ADAPTERS[adapter_named(program)]))


def explain(
    run: RunFolder,
    bot: Annotated[
        str | None, typer.Option(metavar="NAME", help="Show this entrant's totals over all its matches.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print only the result, as JSON.")] = False,
) -> None:
    """Show where a bot wins and loses: bidding, leads, declarer play or defence."""
    from harness import api

    found = api.explain(run, bot=bot)
    print(json.dumps(found) if as_json else found)


def replay(
    options: Options,
    run: Annotated[
        Path,
        typer.Argument(metavar="RUN|FILE", help="A run's folder or log, or a PBN or LIN file.", show_default=False),
    ],
    name: Annotated[
        str | None,
        typer.Option(
            "--as", metavar="NAME", help="Whose decisions to replay: a run's entrant, or a file's player, team or seat."
        ),
    ] = None,
    bot: Annotated[
        str | None,
        typer.Option(metavar="[NAME=]SPEC", help="The bot to ask. Default for a run: the entrant's own bot."),
    ] = None,
) -> None:
    """Give a bot recorded positions, and show where it chooses differently."""
    from harness import api

    found = api.replay(run, name, bot=bot, **options)
    print(json.dumps(found) if options.get("json") else found)
    if not found.get("passed", True):
        raise typer.Exit(1)


def deal(
    options: Options,
    where: Annotated[
        str | None, typer.Option(metavar="EXPR", help="A condition in Python on the hands north, east, south and west.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file, not to standard output.")
    ] = None,
) -> None:
    """Generate deals that meet a condition, as a PBN file for --deals.

    For example: --where "15 <= north.high_card_points <= 17 and north.is_balanced and len(south[Suit.SPADES]) > 4"
    """
    from harness import api

    output = None if output == Path("-") else output
    deals = api.deal(where, output=output, **options)
    print(deals.to_pbn() if output is None else "", end="")
