"""A bot that computes for 10 ms of processor time on every action."""

import time

from harness.rules import Call, Card
from harness.sdk import Bot, Turn

THINKING = 0.01


def think() -> None:
    until = time.thread_time() + THINKING
    while time.thread_time() < until:
        sum(range(1000))


class Thinker(Bot):
    def call(self, turn: Turn) -> Call:
        think()
        return Call.PASS if turn.auction.last_bid else Call.parse("1NT")

    def play(self, turn: Turn) -> Card:
        think()
        return turn.legal_cards[0]
