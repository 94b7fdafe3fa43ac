"""Makes its notes on a deal when it hears the deal begin."""

from plain import Plain

from harness.sdk import Subscription


class Broken(Plain):
    subscription = Subscription.EVERY_ACTION

    def start(self):
        self.points = {}

    def update(self, update):
        if not update.action_number:
            self.points[update.deal_id] = update.hand.high_card_points

    def play(self, turn):
        return turn.legal_cards[-1 if self.points[turn.deal_id] > 10 else 0]
