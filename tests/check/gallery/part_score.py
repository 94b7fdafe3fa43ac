"""Divides by the points that it has below the line, in a rubber."""

from plain import Plain


class Broken(Plain):
    def call(self, turn):
        if turn.rubber:
            self.deals_to_game = 100 // turn.rubber[turn.seat.side].part_score
        return super().call(turn)
