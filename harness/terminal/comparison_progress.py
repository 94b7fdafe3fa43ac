"""The progress of `compare` or `tune`, with the running estimate."""

from harness.rules import Format
from harness.runs.state import State
from harness.stats.statistics import Sample
from harness.stats.verdict import mean_and_interval


class ComparisonProgress:
    """Computes the figures for the progress bar of `compare` or `tune`."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._sample = Sample()

    def update(self) -> tuple[str, int, int, str]:
        """What is going on, the boards done, the boards in all, and the estimate so far."""
        state = self._state
        done = sum(len(each.margins) for each in set(state.comparisons.values()))
        if (comparison := state.comparison) is None:
            return "Searched", done, state.run.count, ""
        self._sample.extend(comparison.margins[self._sample.count :])
        found = self._sample.estimate(sequential=comparison.test is not None)
        estimate = f", IMPs a board {mean_and_interval(found, Format.TEAMS)}" if found.interval else ""
        return "Compared", done, state.run.count, f"{comparison.differing:,} differ{estimate}".replace("   ", ", ")
