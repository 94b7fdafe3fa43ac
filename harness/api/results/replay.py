"""The result of `replay`."""

from harness.api.results.base import PrintableResult, Result


class Decision(Result):
    """Where a decision was made. `action` counts the deal's calls and then its cards, from 0."""

    match: int
    room: str
    unit: int
    index: int
    board: int
    seat: str
    action: int


class ChangedDecision(Decision):
    """A decision at which the bot now chooses another call or card."""

    was: str
    now: str


class FaultyDecision(Decision):
    """A decision at which the bot now faults."""

    kind: str
    detail: str


class Replayed(PrintableResult):
    """The result of `replay`. `decisions` counts all that the bot was asked."""

    decisions: int
    changed: list[ChangedDecision]
    faults: list[FaultyDecision]
