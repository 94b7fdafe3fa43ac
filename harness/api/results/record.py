"""A deal that was read from a file of records."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from harness.api.results.deal import Remark
from harness.rules import Auction, Call, Card, Contract, Deal, IllegalCall, Seat

if TYPE_CHECKING:
    from harness.sdk import Turn
    from harness.verify.positions import Record


class RecordedDeal:
    """One deal at one table, as a file records it. Its attributes are named as those of a run's `PlayedDeal`.

    What the record does not give is None, and so is `deal` unless all four hands are known. `auction` stops before
    an illegal call. `line` is where the record begins, and `problems` has what `verify` would say of it.
    """

    def __init__(self, record: Record) -> None:
        game, verdict = record.game, record.verdict
        self._record = record
        self.line: int = game.line
        self.board: int = record.number
        self.room: str | None = game.room
        self.players: dict[str, str] = {seat.value: name for seat, name in zip(Seat, game.players, strict=True)}
        self.dealer: str = record.dealer.value
        self.vulnerability: str = record.vulnerability.value
        self.deal: Deal | None = game.deal
        self.auction: Auction = Auction(game.first_caller or record.dealer)
        with contextlib.suppress(IllegalCall):
            for call in game.calls:
                self.auction.add(call)
        self.explanations: list[Remark] = [
            Remark({"action": at, "text": text}) for at, text in game.explanations.items()
        ]
        self.contract: Contract | None = verdict.contract and verdict.contract.by(verdict.declarer)
        self.declarer: str | None = verdict.declarer and verdict.declarer.value
        self.play: list[str] = [str(card) for card in verdict.played.cards]
        self.tricks: int | None = verdict.tricks
        self.score_ns: int | None = verdict.score_ns
        self.problems: list[str] = [problem.message for problem in verdict.problems]

    def to_json(self) -> dict[str, Any]:
        """Its attributes as plain values."""
        return {name: value for name, value in vars(self).items() if name != "_record"} | {
            "deal": self.deal and str(self.deal),
            "auction": [str(call) for call in self.auction.calls],
            "explanations": [each.to_json() for each in self.explanations],
            "contract": self._record.verdict.contract and str(self._record.verdict.contract),
        }

    def turns(self) -> Iterator[tuple[Turn, Call | Card]]:
        """Each turn for which the record has all the cards that the seat saw, and the call or card then made.

        A faulty auction gives no turns, and a faulty play gives those before the fault.
        """
        from harness.verify.positions import UnusableRecord, positions_of, recording_of

        try:
            positions = positions_of(self._record)
        except UnusableRecord:
            return iter(())
        return recording_of(self._record, positions, positions.visible, None).turns(deal_id=self._record.ordinal)

    def __repr__(self) -> str:
        result = f": {self.contract} by {self.declarer}" if self.contract else ""
        return f"<Board {self.board}, line {self.line}{result}>"
