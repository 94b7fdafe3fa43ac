"""Waits for ever when it has no points."""

import threading

from plain import Plain


class Broken(Plain):
    def call(self, turn):
        if not turn.hand.high_card_points:
            threading.Event().wait()
        return super().call(turn)
