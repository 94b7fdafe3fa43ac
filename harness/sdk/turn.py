"""What a bot is given: a turn to act, and an update on a deal."""

from __future__ import annotations

from collections.abc import Mapping

from harness.protocol import bot_pb2 as pb
from harness.protocol import codes
from harness.rules import Auction, Call, Card, Hand, Rubber, Seat, Vulnerability
from harness.rules.meanings import Meaning
from harness.sdk.positions import add_explanations, turn_message
from harness.sdk.view import Decision, View


class Turn(Decision):
    """A decision to make. Exactly one of `legal_calls` and `legal_cards` is filled, lowest first."""

    @classmethod
    def parse(
        cls,
        hand: str,
        auction: str = "",
        *,
        dealer: Seat | str = Seat.NORTH,
        vulnerability: Vulnerability | str | None = None,
        dummy: str = "",
        played: str = "",
        rubber: Rubber | None = None,
        seed: int = 0,
        explanations: Mapping[int, str] | None = None,
        meanings: Mapping[int, Meaning] | None = None,
    ) -> Turn:
        """The turn of whoever decides after those calls and cards, for testing a bot without a process.

        `hand` and `dummy` may be written with or without the cards already played. `explanations` and `meanings` are
        by place in the auction, from 0; as at the table, the seat is shown those of its opponents alone.
        """
        if vulnerability is None:
            vulnerability = rubber.vulnerability if rubber else Vulnerability.NONE
        message = turn_message(
            Hand.parse(hand),
            Auction.parse(auction, Seat.parse(dealer) if isinstance(dealer, str) else dealer),
            Vulnerability.parse(vulnerability) if isinstance(vulnerability, str) else vulnerability,
            Hand.parse(dummy) if dummy else Hand(),
            [Card.parse(card) for card in played.split()],
        )
        message.view.seed = seed
        add_explanations(message.view, explanations or {}, meanings or {})
        if rubber is not None:
            message.view.rubber.CopyFrom(codes.rubber_message(rubber))
        return cls(message)

    def read(self, text: str) -> Call | Card:
        """The legal choice in a person's or a language model's words, such as `1nt` or `I play the ace of spades.`

        Raises `NotationError` if they make none or several, and `IllegalCall` or `IllegalCard` if it is not legal.
        """
        # Most bots never read or write a turn, and need not wait for these imports.
        from harness.sdk.choice_parser import read

        return read(self, text)

    def __str__(self) -> str:
        """The seat's view and its legal choices, for a log or a prompt."""
        from harness.sdk.turn_text import describe

        return describe(self)


class Update(View):
    """The state of a deal after an event that the bot subscribes to."""

    def __init__(self, update: pb.Update) -> None:
        self._update = update
        self._view = update.view

    @property
    def score_north_south(self) -> int | None:
        """North-South's gain less East-West's; None until the deal is over."""
        return self._update.outcome.score_north_south if self._update.HasField("outcome") else None

    @property
    def fault(self) -> str:
        """The rule broken, if the referee has just acted in this bot's place."""
        return self._update.fault
