"""Claims the SDK's 1,024 tables, with room for 256."""

from plain import Plain


class Broken(Plain):
    def start(self):
        self.calls_made = [0] * 256

    def call(self, turn):
        self.calls_made[turn.deal_id] += 1
        return super().call(turn)
