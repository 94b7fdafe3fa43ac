"""Remembers one hand, although it accepts many tables."""

from plain import Plain


class Broken(Plain):
    cards = ()

    def call(self, turn):
        self.cards = tuple(turn.hand)
        return super().call(turn)

    def play(self, turn):
        left = [card for card in self.cards if card not in turn.played]
        if turn.acting is not turn.seat or len(left) != len(turn.hand):
            return turn.legal_cards[0]
        return next((card for card in left if card.suit is turn.trick.suit_led), left[0])
