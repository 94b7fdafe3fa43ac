"""The commands that read runs."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from harness.cli.events import RunFolder
from harness.common.text import one_line


def verify(
    path: Annotated[
        Path,
        typer.Argument(metavar="RUN|FILE", help="A run's folder or log, or a file of deals.", show_default=False),
    ],
    seed_hash: Annotated[
        str | None, typer.Option(metavar="HASH", help="Check the seed against this hash, printed when the run began.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every deal and finding as JSON.")] = False,
) -> None:
    """Check a run, or a file of deals, against the rules of bridge.

    It replays every call and card, and recomputes every score. Exits with status 1 if it finds a problem.
    """
    # As `api.verify` does, but written as it goes, so that a file of any size fits.
    from harness.verify.output import open_verifier, write_json, write_text

    if (write_json if as_json else write_text)(open_verifier(path, seed_hash), sys.stdout):
        raise typer.Exit(1)


def export(
    run: RunFolder,
    to: Annotated[str, typer.Option(metavar="pbn|lin|csv", help="The format to write.", show_default=False)],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file, not to standard output.")
    ] = None,
    match: Annotated[int | None, typer.Option(metavar="N", help="Export only this match.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the output file if it exists.")] = False,
) -> None:
    """Write a run's deals as PBN, LIN or CSV."""
    from harness import api

    destination = sys.stdout.buffer if output in (None, Path("-")) else output
    api.export(run, to=to, output=destination, match=match, force=force)


def report(
    run: RunFolder,
    board: Annotated[
        list[int] | None,
        typer.Option(metavar="N", help="Include this board, deal or rubber, and open the report there. Repeatable."),
    ] = None,
    analyse: Annotated[
        bool, typer.Option("--analyse", help="Add double-dummy analysis. With --board, analyse only those boards.")
    ] = False,
) -> None:
    """Write a run's report.html, with standings, plots and replays."""
    from harness import api

    print(one_line(str(api.report(run, board=board or (), analyse=analyse))))


def ladder(
    runs: Annotated[
        list[Path], typer.Argument(metavar="RUN...", help="Runs' folders or logs, such as runs/*.", show_default=False)
    ],
    include_house: Annotated[bool, typer.Option("--include-house", help="Count matches against house robots.")] = False,
    merge_versions: Annotated[
        bool, typer.Option("--merge-versions", help="Rate all versions of a bot as one.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the ratings as JSON.")] = False,
) -> None:
    """Rate bots from the results of many runs, in IMPs a board."""
    from harness import api
    from harness.terminal.results import show_ladders

    result = api.ladder(runs, include_house=include_house, merge_versions=merge_versions)
    print(json.dumps(result, allow_nan=False)) if as_json else show_ladders(result)
    for note in result.notes:
        print(one_line(note), file=sys.stderr if as_json else sys.stdout)
