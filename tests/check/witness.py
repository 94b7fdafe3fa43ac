"""A sound bot that depends on every promise of the protocol, and reports an error where one is broken."""

from harness.sdk import Bot, Subscription


class Witness(Bot):
    subscription = Subscription.EVERY_ACTION

    def start(self):
        self.max_tables = int(self.seating.options["tables"])
        self.heard = {}
        self.latest = 0

    def update(self, update):
        assert update.seat is self.seating.seat
        if not update.action_number:
            assert update.deal_id > self.latest
            self.latest = update.deal_id
        elif self.latest:
            assert update.action_number == self.heard[update.deal_id] + 1
        self.heard[update.deal_id] = update.action_number
        assert len(self.heard) <= self.max_tables
        if update.score_north_south is not None:
            del self.heard[update.deal_id]

    def act(self, turns):
        for turn in turns:
            assert turn.seat is self.seating.seat
            assert (turn.rubber is not None) == (str(self.seating.format) == "rubber")
            # Only after a restart has it heard of no deal.
            assert not self.latest or self.heard[turn.deal_id] == turn.action_number
            assert turn.legal_calls or not self.seating.bidding_only
        return [(turn.legal_calls[:2] or turn.legal_cards)[-1] for turn in turns]
