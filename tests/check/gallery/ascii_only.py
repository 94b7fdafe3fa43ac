"""Writes the opponents' explanations to a log that takes only ASCII."""

from plain import Plain


class Broken(Plain):
    def call(self, turn):
        self.log = [text.encode("ascii") for text in turn.explanations.values()]
        return super().call(turn)
