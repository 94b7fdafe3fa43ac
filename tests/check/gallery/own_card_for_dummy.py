"""Follows suit, but always from its own hand."""

from plain import Plain


class Broken(Plain):
    def play(self, turn):
        led = turn.trick.suit_led
        return (turn.hand[led] if led and turn.hand[led] else tuple(turn.hand) or turn.legal_cards)[0]
