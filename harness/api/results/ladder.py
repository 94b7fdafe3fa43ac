"""The result of `ladder`."""

from harness.api.results.base import Result


class Rating(Result):
    """A bot's IMPs a board against the average bot of its `group`. Bots that matches connect form one group."""

    name: str
    rating: float
    interval: list[float] | None
    """The 95% interval, or None with too few boards."""
    units: int
    group: int
    versions: int
    """How many versions of the bot were merged into this rating."""


class Ladder(Result):
    """The result of `ladder`. The best bot comes first."""

    ratings: list[Rating]
    """The ladder with card play, or the bidding-only ladder if there is no other."""
    bidding_only: bool
    """Whether `ratings` is the bidding-only ladder."""
    bidding_ratings: list[Rating]
    notes: list[str]
