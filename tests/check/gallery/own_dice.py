"""Takes its chances from the system, not from the view's seed. That breaks no rule."""

import secrets

from plain import Plain


class Broken(Plain):
    def call(self, turn):
        return secrets.choice(turn.legal_calls)
