"""`--budget`: stops a run once its bots have reported a given usage."""

from collections.abc import Callable, Mapping

from harness.runs.lines import Budget
from harness.runs.recorder import Recorder
from harness.runs.state import State
from harness.runs.usage import amount_text, reached


class OverBudget(Exception):
    """Raised when the bots' usage reaches the budget's limit for `name`."""

    def __init__(self, state: State, name: str) -> None:
        spent, limit = amount_text(state.spent[name]), amount_text(state.budget[name])
        super().__init__(f"The budget for {name} is reached: the bots have reported {spent} of {limit}.")
        self.state, self.name = state, name


def set_budget(recorder: Recorder, limits: Mapping[str, float]) -> None:
    """Logs those limits. Any others that the run has stay as they are."""
    if (budget := {**recorder.state.budget, **limits}) != recorder.state.budget:
        recorder.add(Budget(budget))


def check_budget(state: State) -> None:
    """Raises `OverBudget` if nothing more may be spent."""
    if (name := reached(state.budget, state.spent)) is not None:
        raise OverBudget(state, name)


class UnusedLimitWarner:
    """Warns once about each budget limit for which no bot reports usage, such as one whose name is misspelt."""

    def __init__(self, state: State, warn: Callable[[str], None]) -> None:
        self._state, self._warn = state, warn
        self._unchecked = set(state.budget)

    def check(self) -> None:
        """Gives the warnings. It does nothing until a deal with some usage has ended."""
        if self._unchecked and self._state.usage:
            reported = sorted({name for usage in self._state.usage.values() for name in usage})
            for name in sorted(self._unchecked.difference(reported)):
                self._warn(f"--budget {name}: no bot has reported any so far, only {', '.join(reported)}.")
            self._unchecked.clear()
