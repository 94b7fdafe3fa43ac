"""The results of `compare` and `tune`."""

from typing import Literal

from harness.api.results.base import Result


class SequentialTest(Result):
    """Where the test of `sprt` stands. `llr` is its log-likelihood ratio."""

    low: float
    high: float
    llr: float
    decision: Literal["low", "high"] | None


class Doubled(Result):
    """A comparison's figures with every failing contract scored as doubled."""

    margin: int
    mean: float | None
    interval: list[float] | None


class CallGroup(Result):
    """The boards on which, after the calls in `auction`, one version called `new` and the other `old`."""

    auction: list[str]
    new: str
    old: str
    boards: int
    margin: int


class ComparisonFields:
    """The keys of `compare --json`. Margins are the new version's, in IMPs."""

    new: str
    old: str
    boards: int
    differing: int
    """The boards whose auctions differ."""
    margin: int
    mean: float | None
    stderr: float | None
    interval: list[float] | None
    better: str | None
    """The version that is significantly better, if either is."""
    faults: int
    """The total for all the bots."""
    forfeits: list[str]
    doubled: Doubled
    by_call: list[CallGroup]
    """The group that lost the most comes first."""
    inconsistent: list[str]
    """The bots that answered one turn in two ways."""
    sprt: SequentialTest
    """Only with `sprt`."""


class Comparison(Result, ComparisonFields):
    """The one test of the best setting that `tune` found."""


class TriedSetting(Result):
    """One setting's figures in the search of `tune`. The best figures are too high, because of selection."""

    options: dict[str, str]
    boards: int
    differing: int
    margin: int
    mean: float | None
    interval: list[float] | None
    faults: int


class TuningFields:
    """The keys of `tune --json`."""

    best: dict[str, str] | None
    """The best setting, as the texts that the bot is sent. This and `confirmed` are None until the search ends."""
    tried: list[TriedSetting]
    """The best setting comes first."""
    confirmed: Comparison | None
