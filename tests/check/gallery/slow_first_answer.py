"""Loads its model at the first turn, on the clock."""

import time

from plain import Plain


class Broken(Plain):
    loaded = False

    def call(self, turn):
        time.sleep(0 if self.loaded else 1.2)
        self.loaded = True
        return super().call(turn)
