"""The result of `ladder`."""

from harness.api.results.base import Result


class Rating(Result):
    """A bot's IMPs a board against the average bot of its `group`, which holds those linked by matches."""

    name: str
    rating: float
    interval: list[float] | None
    units: int
    group: int
    versions: int


class Ladder(Result):
    """The result of `ladder`, best first. `bidding_only` says that `ratings` come from runs with no card play."""

    ratings: list[Rating]
    bidding_only: bool
    bidding_ratings: list[Rating]
    notes: list[str]
