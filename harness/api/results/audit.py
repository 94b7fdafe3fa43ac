"""The result of `audit`."""

from typing import Literal

from harness.api.results.base import PrintableResult, Result


class Ranges(Result):
    """The least and the most high-card points, and cards of each suit."""

    points: list[int]
    spades: list[int]
    hearts: list[int]
    diamonds: list[int]
    clubs: list[int]


class ExampleHand(Result):
    """A hand that made a call, in PBN's form. A run's has a `match`, `unit` and `deal`, and a file's has a `line`."""

    board: int | None
    room: str | None
    match: int | None
    unit: int | None
    deal: int | None
    line: int | None
    action: int
    seat: str
    hand: str


class CallAsPlayed(Result):
    """A call after an `auction`, made `times` times. `said` is the commonest explanation, or None for silence."""

    auction: list[str]
    call: str
    times: int
    said: str | None
    held: Ranges
    boards: list[int]
    examples: list[ExampleHand]


class AuditFinding(CallAsPlayed):
    """A call that is regularly something other than was said. `boards` and `examples` are of its `departures`."""

    kind: Literal["untrue", "artificial"]
    departures: int
    summary: str


class CardLine(CallAsPlayed):
    """A line of a convention card. Each of the `usual` ranges holds at least nine hands in ten."""

    section: str
    artificial: bool
    forcing: bool
    untrue: int
    usual: Ranges


class AuditedBot(Result):
    """Of a bot's `calls`, the `checked` ones had ranges, and the `untrue` ones a hand outside those."""

    name: str
    calls: int
    explained: int
    checked: int
    untrue: int
    findings: list[AuditFinding]
    card: list[CardLine]


class Audit(PrintableResult):
    """The result of `audit`."""

    bots: list[AuditedBot]

    @property
    def exit_status(self) -> int:
        """1 if any bot has a finding, and otherwise 0."""
        return int(any(bot.findings for bot in self.bots))
