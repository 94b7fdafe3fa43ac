"""A deal that was played in a run."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from harness.api.results.base import Result
from harness.common.errors import InputError
from harness.rules import Auction, Call, Card, Contract, Deal, Rubber
from harness.runs.lines import DealRecord
from harness.runs.state import State

if TYPE_CHECKING:
    from harness.sdk import Turn

SeatLetter = Literal["N", "E", "S", "W"]


class Remark(Result):
    """An explanation, a note or a warning. `action` counts the deal's calls and then its cards, from 0."""

    action: int
    text: str


class CallMeaning(Result):
    """What the call at place `action` in the auction promised. It has only the keys that the bot gave."""

    action: int
    points: list[int]
    spades: list[int]
    hearts: list[int]
    diamonds: list[int]
    clubs: list[int]
    artificial: bool
    forcing: bool


class Fault(Result):
    """A bot's fault in a deal. `action` is None outside any turn."""

    seat: SeatLetter
    kind: str
    action: int | None
    attempted: str | None
    rule: str | None
    detail: str
    fatal: bool | None
    """Only where the bot could not be started again."""


class Thinking(Result):
    """A seat's time in seconds, over the actions that its bot was asked for."""

    actions: int
    total: float
    worst: float


class DealFields:
    """The keys of a deal's line in the log, except `deal`, `auction` and `contract`."""

    type: Literal["deal"]
    round: int
    match: int
    room: Literal["open", "closed"]
    unit: int
    index: int
    board: int
    players: dict[str, str]
    """The entrant in each seat, by the seat's letter."""
    dealer: SeatLetter
    vulnerability: str
    play: list[str]
    declarer: SeatLetter | None
    tricks: int | None
    score_ns: int
    explanations: list[Remark]
    meanings: list[CallMeaning]
    notes: list[Remark]
    warnings: list[Remark]
    faults: list[Fault]
    thinking: dict[str, Thinking] | None
    usage: dict[str, dict[str, float]]
    """By the seat's letter, the sums of what its bot reported. Only where some bot reported any."""
    seeds: dict[str, int | None]
    """Only in the copy of a run that `publish` makes for an entrant."""


class DealLine(Result, DealFields):
    """A deal as the log spells it."""

    deal: str
    auction: list[str]
    contract: str


class PlayedDeal(DealFields):
    """A deal of a run. `deal`, `auction` and `contract` have the types of `harness.rules`."""

    def __init__(self, state: State, line: DealRecord, rubber: Rubber | None) -> None:
        self._replayed = state, line, rubber
        self._line = DealLine(msgspec.to_builtins(line))
        # The log leaves these two out where they are empty.
        self.meanings, self.warnings = [], []
        vars(self).update(self._line)
        self.deal: Deal = line.board.deal
        self.contract: Contract | None = line.contract
        try:
            self.auction: Auction = Auction(line.dealer, line.auction)
        except ValueError as error:
            raise InputError(f"Board {line.number} of match {line.match} is damaged: {error}. Try `verify`.") from None

    def to_json(self) -> dict[str, Any]:
        """Its line in the log."""
        return self._line.to_json()

    def turns(self) -> Iterator[tuple["Turn", Call | Card]]:
        """Each turn that a bot was sent, and the call or card that was then made."""
        from harness.referee.replay import logged_recording

        recording = logged_recording(*self._replayed)
        return recording.turns(deal_id=(recording.source.unit - 1) * 256 + recording.source.index)

    def __repr__(self) -> str:
        result = f"{self.contract} by {self.declarer}, {self.tricks} tricks" if self.contract else "passed out"
        return f"<Board {self.board} of match {self.match}, {self.room} room: {result}, NS {self.score_ns:+}>"
