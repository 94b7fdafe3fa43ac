"""Makes the cheapest bid with a strong hand, and supposes that there is one."""

from plain import Plain

from harness.rules import Call


class Broken(Plain):
    def call(self, turn):
        bids = [call for call in turn.legal_calls if call.is_bid]
        return bids[0] if turn.hand.high_card_points > 16 else Call.PASS
