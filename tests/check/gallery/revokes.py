"""Plays its lowest card, whatever was led."""

from plain import Plain


class Broken(Plain):
    def play(self, turn):
        return min(turn.hand if turn.acting is turn.seat else turn.dummy, key=lambda card: card.rank)
