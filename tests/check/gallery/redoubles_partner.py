"""Redoubles a double when it is strong, without looking at who made it."""

from plain import Plain

from harness.rules import Call


class Broken(Plain):
    def call(self, turn):
        latest = [call for call in turn.auction.calls if call is not Call.PASS][-1:]
        return Call.REDOUBLE if latest == [Call.DOUBLE] and turn.hand.high_card_points > 16 else Call.PASS
