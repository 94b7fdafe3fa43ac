"""The weakest house robot: legal, and nothing more."""

from harness.rules import Call, Card
from harness.sdk import Bot, Turn


def roll(turn: Turn) -> int:
    """32 random bits fixed by the seed and the point in the deal: far cheaper than `turn.random`."""
    bits = (turn.seed + 0x9E3779B9 * (turn.action_number + 1)) & 0xFFFFFFFF
    bits = ((bits ^ bits >> 16) * 0x85EBCA6B) & 0xFFFFFFFF
    bits = ((bits ^ bits >> 13) * 0xC2B2AE35) & 0xFFFFFFFF
    return bits ^ bits >> 16


class Random(Bot):
    max_tables = 4096

    def call(self, turn: Turn) -> Call:
        bits = roll(turn)
        if bits % 100 < 60:
            return Call.PASS
        lowest = turn.legal_calls[1:4]
        return lowest[bits // 100 % len(lowest)] if lowest else Call.PASS

    def play(self, turn: Turn) -> Card:
        cards = turn.legal_cards
        return cards[roll(turn) % len(cards)]
