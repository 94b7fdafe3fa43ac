"""A run, with its standings and matches."""

import io
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal

from harness.api.results.base import Result
from harness.api.results.comparison import ComparisonFields, SequentialTest, TuningFields
from harness.api.results.deal import PlayedDeal
from harness.runs.state import State


class Standing(Result):
    """One entrant's row of the standings."""

    name: str
    score: float
    """Victory points for teams, and otherwise net points, after byes and penalties."""
    faults: int
    usage: dict[str, float]
    """The sums of what its bots reported that their actions cost."""
    byes: int
    """Present only if it had a bye."""
    penalty: float
    """Present only if it has a penalty."""
    withdrawn: bool
    """Only where it was withdrawn during a Swiss."""


class Match(Result):
    """A finished match, from the home bot's side. A unit is a board, a deal or a rubber."""

    home: str
    away: str
    units: int
    margin: int
    forfeits: list[str]
    """The names of the bots that forfeited."""
    mean: float | None
    """The mean margin for one unit that was played."""
    stderr: float | None
    interval: list[float] | None
    """The two ends of the mean's 95% interval, or None with too few units."""
    better: str | None
    """The bot that is significantly better, if either is."""
    sprt: SequentialTest
    """Only with `sprt`."""
    stage: Literal["round-robin", "swiss", "knockout"]
    """This and `round` are present only with `swiss` or `knockout`."""
    round: int


class Ruling(Result):
    """One of the organiser's rulings. `voids` has the numbers of the matches that no longer count."""

    kind: Literal["enter", "replace", "withdraw", "penalty"]
    name: str
    reason: str
    time: str
    amount: float | None
    voids: list[int]
    forfeits: list[int]
    """The numbers of the unfinished matches that a withdrawal forfeited."""
    same_deals: bool
    seed_hash: str | None


class Totals(Result):
    """Each side's points at one table."""

    NS: int
    EW: int


class RubberResult(Result):
    """One rubber at one table. An unfinished rubber has no winner."""

    winner: Literal["NS", "EW"] | None
    usage: dict[str, dict[str, float]]
    """By entrant, as in the standings. Only where some bot reported any."""
    totals: Totals


class RunFields(ComparisonFields, TuningFields):
    """The keys of a run's `--json`. A run of `compare` or `tune` has no standings or matches."""

    standings: list[Standing]
    """The best entrant comes first."""
    matches: list[Match]
    """In the order of their numbers."""
    passed: bool
    """Whether the gate was passed. This and `gate_failures` are present only with `gate`."""
    gate_failures: list[str]
    """Each reason why the gate was not passed."""
    winner: str | None
    """Only with `knockout`."""
    rulings: list[Ruling]
    """Present only if the run was amended."""
    usage: dict[str, dict[str, float]]
    """By entrant, as in the standings. Only where some bot reported any."""
    totals: Totals
    """Only for `play`, which has no standings and no matches."""
    rubbers: list[RubberResult]
    """Only for `play` of rubbers."""


class RunResult(Result, RunFields):
    """What a command that plays prints under `--json`."""


class Run(RunFields):
    """A run as its log stood when it was opened."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.folder: Path = state.log.absolute.parent
        self.is_finished: bool = state.is_over

    @cached_property
    def _result(self) -> RunResult:
        from harness.stats.results import result_json

        return RunResult(result_json(self._state))

    def to_json(self) -> RunResult:
        """What the command prints under `--json`, as a dictionary."""
        return self._result

    # Hidden from type checkers, so that they reject a misspelt attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_"):
                raise AttributeError(name)
            return getattr(self._result, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._result]

    def deals(self) -> Iterator[PlayedDeal]:
        """The deals that count, match by match and as on a score card, read from the log one at a time."""
        from harness.referee.replay import with_rubbers

        return (PlayedDeal(self._state, *each) for each in with_rubbers(self._state.run, self._state.deals()))

    def rows(self) -> list[dict[str, object]]:
        """The rows of the CSV export, as plain values."""
        from harness.formats.write_csv import rows

        return list(rows(self._state, self._state.counting))

    def show(self, file: IO[str] | None = None) -> None:
        """Prints the result as the command does."""
        from harness.terminal import console
        from harness.terminal.results import show_results

        show_results(self._state, console(file=file))

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        self.show(text := io.StringIO())
        return text.getvalue().rstrip()

    def _repr_html_(self) -> str:
        from harness.terminal.results import results_html

        # Or a notebook would read a name with dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{results_html(self._state)}</div>'
