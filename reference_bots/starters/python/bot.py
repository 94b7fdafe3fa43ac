"""The two decisions. Edit this file. If you rename `MyBot`, rename it in server.py too.

Under --deal-time, `turn.time_left` is the seconds that the seat has left for the deal; otherwise it is None.
"""

from harness.rules import Call, Card
from harness.sdk import Action, Bot, Meaning, Turn


class MyBot(Bot):
    max_tables = 4096  # How many deals it plays side by side.

    def call(self, turn: Turn) -> Call | Action:
        """Passes 60% of the time, and otherwise makes one of the three lowest other calls."""
        bits = roll(turn)
        lowest = turn.legal_calls[1:4]
        if bits % 100 < 60 or not lowest:
            return Call.PASS
        return explain(turn, lowest[bits // 100 % len(lowest)])

    def play(self, turn: Turn) -> Card:
        """Plays any legal card. They are dummy's cards when `turn.acting` is not `turn.seat`."""
        return turn.legal_cards[roll(turn) % len(turn.legal_cards)]


def explain(turn: Turn, call: Call) -> Action:
    """Adds what the call promises, for the opponents, and a note, for the log. `check` holds you to your promises."""
    # To give a meaning. A random 1NT can be any hand; a real one might have points=(15, 17), spades=(2, 5).
    meaning = Meaning(points=(0, 37)) if call is Call.parse("1NT") else None
    # To read the opponents' meanings, which are by place in the auction.
    theirs = turn.meanings.get(len(turn.auction.calls) - 1)
    least = theirs.points[0] if theirs and theirs.points else 0
    return Action(call, meaning=meaning, note=f"The last call showed {least}+ points." if least else "")


def roll(turn: Turn) -> int:
    """32 random bits fixed by the seed and the point in the deal, so that a run can be repeated."""
    bits = (turn.seed + 0x9E3779B9 * (turn.action_number + 1)) & 0xFFFFFFFF
    bits = ((bits ^ bits >> 16) * 0x85EBCA6B) & 0xFFFFFFFF
    bits = ((bits ^ bits >> 13) * 0xC2B2AE35) & 0xFFFFFFFF
    return bits ^ bits >> 16
