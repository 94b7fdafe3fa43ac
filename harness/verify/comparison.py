"""Checks what only the log of `compare` or `tune` has: its ties, and the shape of its comparisons."""

from collections.abc import Iterator

from harness.runs.comparison import Comparison
from harness.runs.lines import SEARCH, Run, Ties

_MOST_LISTED = 10


def heading_problems(run: Run) -> Iterator[str]:
    assert run.compared
    if run.compared.vary:
        if any(match.stage != SEARCH for match in run.matches):
            yield "the first matches of `tune` belong to its search"
    elif len(run.matches) != len(run.compared.lineups) or any(
        match.stage or match.count or match.options for match in run.matches
    ):
        yield "`compare` makes one comparison, on all the run's boards"


def tie_problems(comparison: Comparison, ties: Ties) -> list[tuple[str, str]]:
    """The rule and the message of each. `comparison` is as it stood before the line."""
    problems, seen = [], set()
    for unit in ties.units:
        if not 1 <= unit <= comparison.tallies[0].length:
            problems.append(("schedule", f"the comparison has no board {unit}"))
        elif unit in seen or comparison.is_complete(unit):
            problems.append(("doubled", f"board {unit} is listed as a tie, but the log has it already"))
        seen.add(unit)
    return problems[:_MOST_LISTED]
