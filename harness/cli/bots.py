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
    """Test bots against the protocol and the rules of bridge. Exits with 1 if one breaks any."""
    from harness import api
    from harness.check.report import CasePrinter

    options["progress"] = CasePrinter(shows_cases=not options.get("json"), to_stderr=False)
    checked = api.check(*bots or (), **options)
    print(json.dumps(checked) if options.get("json") else checked)
    if checked.exit_status == 2:
        say(f"Error: {checked.bot} did not start, so nothing could be checked.")
    raise typer.Exit(checked.exit_status)


def new_bot(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The project's folder, which gives the bot its name.")],
    lang: Annotated[
        str | None, typer.Option(metavar="LANGUAGE", help="python (the default), go, node, java, rust or cpp.")
    ] = None,
    program: Annotated[
        str | None, typer.Option("--from", metavar="NAME", help="Write an adapter that seats pons, epbot, ben or llm.")
    ] = None,
) -> None:
    """Write a small bot that plays at once, in the language of your choice, or one that seats another program."""
    from harness import api
    from harness.workbench.starters import ADAPTERS, adapter_named, next_steps

    main_file = api.new_bot(folder, lang=lang, from_=program)
    print(next_steps(folder, main_file, None if program is None else ADAPTERS[adapter_named(program)]))


def explain(
    run: RunFolder,
    bot: Annotated[str | None, typer.Option(metavar="NAME", help="Sum this entrant over its matches.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result alone, as JSON.")] = False,
) -> None:
    """Say where each match was won and lost: in the bidding, the lead, declarer play or defence."""
    from harness import api

    found = api.explain(run, bot=bot)
    print(json.dumps(found) if as_json else found)


def replay(
    options: Options,
    run: Annotated[
        Path,
        typer.Argument(metavar="RUN|FILE", help="A run's folder or log, or a file of records.", show_default=False),
    ],
    name: Annotated[
        str | None,
        typer.Option(
            "--as", metavar="NAME", help="Whose decisions: a run's entrant, or a file's player, team or seat."
        ),
    ] = None,
    bot: Annotated[
        str | None, typer.Option(metavar="[NAME=]SPEC", help="The bot to ask. For a run, the default is its own.")
    ] = None,
) -> None:
    """Put the decisions of a run, or of a PBN or LIN file, to a bot, and show where it chooses otherwise."""
    from harness import api

    found = api.replay(run, name, bot=bot, **options)
    print(json.dumps(found) if options.get("json") else found)
    if not found.get("passed", True):
        raise typer.Exit(1)


def deal(
    options: Options,
    where: Annotated[
        str | None, typer.Option(metavar="EXPR", help="A Python expression over north, east, south and west.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output.")
    ] = None,
) -> None:
    """Write deals that meet a condition, as PBN for --deals.

    For instance: --where "15 <= north.high_card_points <= 17 and north.is_balanced and len(south[Suit.SPADES]) > 4"
    """
    from harness import api

    output = None if output == Path("-") else output
    deals = api.deal(where, output=output, **options)
    print(deals.to_pbn() if output is None else "", end="")
