"""The result of `verify`."""

from harness.api.results.base import Result
from harness.api.results.run import Match, RunFields


class Finding(Result):
    """A problem or a remark, with the line of the file and the rule that it concerns."""

    line: int
    rule: str
    message: str


class VerifiedDeal(Result):
    """One verified record. What the record does not say is None, and `score_ns` is the score that the rules give."""

    board: int | None
    line: int
    contract: str | None
    declarer: str | None
    tricks: int | None
    score_ns: int | None
    problems: list[Finding]
    remarks: list[Finding]


class VerifiedMatch(Match):
    """A match. One in a file of records has only `home`, `away`, `units`, `margin` and `imps`."""

    imps: list[int]
    """Home's and away's, only in a file of records."""


class Verification(Result, RunFields):
    """The result of `verify`. For a run it also has the run's result and `seed_hash`."""

    ok: bool
    deals: list[VerifiedDeal]
    problems: list[Finding]
    """The problems that belong to no listed deal."""
    remarks: list[Finding]
    """The notes that belong to no listed deal."""
    seed_hash: str
    matches: list[VerifiedMatch]  # type: ignore[assignment]
