"""Leads toward dummy's lowest card, even before there is a dummy."""

from plain import Plain


class Broken(Plain):
    def play(self, turn):
        if turn.trick.cards or turn.acting is not turn.seat or len(turn.played) > 40:
            return turn.legal_cards[0]
        return (turn.hand[min(turn.dummy).suit] or turn.legal_cards)[0]
