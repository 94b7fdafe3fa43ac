"""The result of `audit`."""

from typing import Literal

from harness.api.results.base import PrintableResult, Result


class Ranges(Result):
    """The minimum and maximum of the high-card points, and of the length of each suit."""

    points: list[int]
    spades: list[int]
    hearts: list[int]
    diamonds: list[int]
    clubs: list[int]


class ExampleHand(Result):
    """A hand that made a call. `match`, `unit` and `deal` locate it in a run, and `line` locates it in a file."""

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
    """One call that a bot made after the calls in `auction`."""

    auction: list[str]
    call: str
    times: int
    """How many hands made the call."""
    said: str | None
    """The most common explanation, or None if that was no explanation."""
    held: Ranges
    """What those hands really held."""
    boards: list[int]
    examples: list[ExampleHand]
    """At most 12."""


class AuditFinding(CallAsPlayed):
    """A call that regularly deviates from what was said. `boards` and `examples` list only the deviations."""

    kind: Literal["untrue", "artificial"]
    departures: int
    """The number of deviations."""
    summary: str


class CardLine(CallAsPlayed):
    """A line of a convention card. Each of the `usual` ranges holds at least nine hands in ten."""

    section: str
    artificial: bool
    forcing: bool
    untrue: int
    usual: Ranges


class AuditedBot(Result):
    """The audit of one bot."""

    name: str
    calls: int
    explained: int
    """The calls that had an explanation or a meaning."""
    checked: int
    """The calls that stated a range."""
    untrue: int
    """The calls whose hand was outside a stated range."""
    findings: list[AuditFinding]
    card: list[CardLine]


class Audit(PrintableResult):
    """The result of `audit`."""

    bots: list[AuditedBot]

    @property
    def exit_status(self) -> int:
        """1 if any bot has a finding, and otherwise 0."""
        return int(any(bot.findings for bot in self.bots))
