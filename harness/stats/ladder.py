"""Rates bots across runs, in IMPs a board."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from harness.common.text import plural
from harness.stats.ladder_fit import Group, rate
from harness.stats.ladder_selection import BoardSelection, LadderMargins, listed
from harness.stats.ladder_versions import Version, Versions

Json = dict[str, Any]


def build_ladders(
    paths: Sequence[Path], verify: Callable[[Path], None], include_house: bool, merge_versions: bool
) -> Json:
    """What `ladder --json` prints: the ladder with card play, the one for bidding alone, and notes on them."""
    selection = BoardSelection(paths, include_house, verify)
    played, notes = _ladder(selection.with_play, merge_versions)
    bid, bidding_notes = _ladder(selection.bidding_only, merge_versions)
    notes += [f"Bidding only: {note}" for note in bidding_notes]
    if not played and not bid:
        notes.append("No boards count, so no bot is rated.")
    elif played and bid:
        notes.append("Bidding-only runs are rated separately from those with card play.")
    ratings = {"ratings": played or bid, "bidding_only": bool(bid and not played), "bidding_ratings": bid}
    return ratings | {"notes": notes + selection.notes}


def _ladder(results: LadderMargins, merge_versions: bool) -> tuple[list[Json], list[str]]:
    """One ladder's rows, best first, and its notes."""
    names = {version: version.name if merge_versions else label for version, label in results.versions.labels().items()}
    meetings, repeats = results.meetings(names)
    groups, versions = rate(meetings), Counter(names.values())
    rows = [
        asdict(bot) | {"group": number, "versions": versions[bot.name]}
        for number, group in enumerate(groups, 1)
        for bot in group.ratings
    ]
    notes = [*_group_notes(groups), *_version_notes(results.versions, names, merge_versions)]
    if repeats:
        notes.append(f"A board that the same two bots played again counts once ({plural(repeats, 'repeat')}).")
    return sorted(rows, key=lambda row: -row["rating"]), notes


def _group_notes(groups: list[Group]) -> Iterator[str]:
    if len(groups) > 1:
        members = "; ".join(listed([bot.name for bot in group.ratings]) for group in groups)
        yield f"These {len(groups)} groups never met, so compare ratings only within a group: {members}."
    for group in groups:
        if misfit := group.misfit:
            yield (
                f"The ratings do not fit every result: {misfit.winner} scored {misfit.margin:+.2f} IMPs a "
                f"board against {misfit.loser}, but their ratings predict {misfit.expected:+.2f}."
            )


def _version_notes(versions: Versions, names: Mapping[Version, str], merge_versions: bool) -> Iterator[str]:
    for name, each in sorted(versions.by_name.items()):
        if len(each) == 1:
            continue
        covers = f"The name {name} covers {len(each)} versions, which differ in their files or options"
        if merge_versions:
            yield f"{covers}, first seen in {listed([str(one.first_run) for one in each])}. Its rating mixes them."
        else:
            first_seen = listed([f"{names[one]} in {one.first_run}" for one in each])
            yield f"{covers}. First seen: {first_seen}. --merge-versions rates them as one."
