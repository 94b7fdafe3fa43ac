"""Versions of a bot, to compare and to tune."""

import random

from harness.rules import Call, Strain
from harness.sdk import Action
from reference_bots import Beginner

ONE_NOTRUMP = Call(1, Strain.NOTRUMP)


class Light(Beginner):
    """Opens 1NT on 13 and 14 points too."""

    def call(self, turn):
        if turn.auction.last_bid is None and turn.hand.is_balanced and turn.hand.high_card_points in (13, 14):
            return Action(ONE_NOTRUMP, "15-17 points, balanced")
        return super().call(turn)


class Sound(Beginner):
    """Never bids on exactly 12 points."""

    def call(self, turn):
        return Call.PASS if turn.hand.high_card_points == 12 else super().call(turn)


class Wordy(Beginner):
    """Bids as `beginner` does, and explains one bid in other words."""

    def call(self, turn):
        answer = super().call(turn)
        return Action(ONE_NOTRUMP, "strong") if getattr(answer, "choice", None) == ONE_NOTRUMP else answer


class Listener(Beginner):
    """Throws its cards away as a defender if it has been told "strong"."""

    def play(self, turn):
        return turn.legal_cards[0] if "strong" in turn.explanations.values() else super().play(turn)


class Fickle(Beginner):
    """Throws dice of its own to decide whether to open."""

    def call(self, turn):
        return Call.PASS if turn.auction.last_bid is None and random.random() < 0.5 else super().call(turn)


class Faulty(Beginner):
    """Raises an error where it would have passed a very weak hand as dealer."""

    def call(self, turn):
        if not turn.auction.calls and turn.hand.high_card_points < 6:
            raise ValueError("too weak")
        return super().call(turn)


class Planted(Beginner):
    """Opens 7NT more often the further its option `x` is from 7. Its option `dice` only changes on which hands."""

    def start(self):
        self.distance = abs(float(self.seating.options.get("x", 2)) - 7)
        self.dice = self.seating.options.get("dice", "")

    def call(self, turn):
        if not turn.auction.calls and random.Random(f"{turn.seed} {self.dice}").random() < self.distance / 10:
            return Call.parse("7NT")
        return super().call(turn)
