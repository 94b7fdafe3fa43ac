"""Dies when it cannot follow suit, as a program in C might."""

import os
import signal

from plain import Plain


class Broken(Plain):
    def play(self, turn):
        if turn.trick.cards and turn.legal_cards[0].suit is not turn.trick.suit_led:
            print("no card of the suit led", flush=True)
            os.kill(os.getpid(), signal.SIGKILL)
        return turn.legal_cards[0]
