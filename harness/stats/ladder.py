"""Rates bots across runs, in IMPs a board."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from harness.common.text import plural
from harness.stats.ladder_boards import Boards, Selection, listed
from harness.stats.ladder_fit import Group, rate


def build_ladders(paths: Sequence[Path], include_house: bool = False) -> dict[str, Any]:
    """As --json has them: the ladder with card play, the one for bidding alone, and what to know of them."""
    selection = Selection(paths, include_house)
    ladders, notes = [], []
    for boards, label in ((selection.played, ""), (selection.bid, "Bidding only: ")):
        groups = rate(boards.meetings())
        rows = [
            asdict(bot) | {"group": number, "versions": len(boards.versions[bot.name])}
            for number, group in enumerate(groups, 1)
            for bot in group.ratings
        ]
        ladders.append(sorted(rows, key=lambda row: -row["rating"]))
        notes += [label + note for note in _notes(boards, groups)]
    played, bid = ladders
    if not played and not bid:
        notes.append("No boards count, so no bot is rated.")
    elif played and bid:
        notes.append("Bidding-only runs are rated apart from those with card play.")
    ratings = {"ratings": played or bid, "bidding_only": bool(bid and not played), "bidding_ratings": bid}
    return ratings | {"notes": notes + selection.notes}


def _notes(boards: Boards, groups: list[Group]) -> Iterator[str]:
    if len(groups) > 1:
        members = "; ".join(listed([bot.name for bot in group.ratings]) for group in groups)
        yield f"These {len(groups)} groups never met, so ratings compare only within each: {members}."
    for name, versions in sorted(boards.versions.items()):
        if len(versions) > 1:
            yield (
                f"The name {name} covers {len(versions)} versions, which differ in their files or options, first seen "
                f"in {listed([str(run) for run in versions.values()])}. Its rating mixes them: to rate versions "
                "apart, enter each as NAME=SPEC."
            )
    for group in groups:
        if odd := group.misfit:
            yield (
                f"One rating each does not explain every result: {odd.winner} scored {odd.margin:+.2f} IMPs a board "
                f"against {odd.loser}, where their ratings give {odd.expected:+.2f}."
            )
    if boards.repeats:
        yield f"A board that the same two bots played again counts once ({plural(boards.repeats, 'repeat')})."
