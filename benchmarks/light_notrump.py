"""A small change to `beginner`, for the benchmark of `compare`: it opens 1NT on 14 points too."""

from harness.rules import Call, Strain
from harness.sdk import Action
from reference_bots import Beginner


class LightNotrump(Beginner):
    def call(self, turn):
        if turn.auction.last_bid is None and turn.hand.high_card_points == 14 and turn.hand.is_balanced:
            return Action(Call(1, Strain.NOTRUMP), "15-17 points, balanced")
        return super().call(turn)
