"""The result of `replay`."""

from harness.api.results.base import PrintableResult, Result


class Decision(Result):
    """Where a decision was made. `action` counts the deal's calls and then its cards, from 0."""

    match: int
    room: str
    unit: int
    index: int
    board: int
    line: int
    """Only for a file: where the record begins. `unit` is then its place in the file."""
    seat: str
    action: int


class ChangedDecision(Decision):
    """A decision at which the bot now chooses another call or card."""

    was: str
    now: str
    tricks: int | None
    """Only for a file: the tricks that the bot's card gave away, or None for a call or a deal that is not all known."""
    recorded_tricks: int | None


class FaultyDecision(Decision):
    """A decision at which the bot now faults."""

    kind: str
    detail: str


class CallAgreement(Result):
    """How many decisions had more than one legal choice, and in how many of them the bot agreed with the record."""

    decisions: int
    same: int


class CardAgreement(CallAgreement):
    """The tricks that the bot and the recorded player gave away double dummy, where all four hands are known."""

    tricks: int
    recorded_tricks: int


class Replayed(PrintableResult):
    """The result of `replay`. `decisions` counts all that the bot was asked."""

    decisions: int
    changed: list[ChangedDecision]
    faults: list[FaultyDecision]
    passed: bool
    """Only with `gate`: whether every choice was the same, with no fault."""
    records: int
    """How many records had a decision for the bot. This and the following fields are present only for a file."""
    skipped: int
    calls: CallAgreement
    lead: CardAgreement
    declarer: CardAgreement
    defence: CardAgreement
