"""Takes an empty auction for the play."""

from plain import Plain

from harness.rules import Call


class Broken(Plain):
    def call(self, turn):
        return Call.PASS if turn.auction.calls else min(turn.hand)
