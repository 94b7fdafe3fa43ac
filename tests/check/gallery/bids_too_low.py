"""Bids its longest suit at the one level, whatever has gone before."""

from plain import Plain

from harness.rules import Call, Suit


class Broken(Plain):
    def call(self, turn):
        longest = max(Suit, key=lambda suit: len(turn.hand[suit]))
        return Call(1, longest) if turn.hand.high_card_points >= 12 else Call.PASS
