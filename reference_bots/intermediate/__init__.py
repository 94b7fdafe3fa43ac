"""A house robot with a natural bidding system and standard card play."""

from functools import cache

from harness.rules import Call, Card
from harness.sdk import Action, Bot, Turn
from reference_bots.intermediate.bidding.system import reading_of
from reference_bots.intermediate.play import choose_card
from reference_bots.intermediate.play.sight import Sight


class Intermediate(Bot):
    def start(self) -> None:
        # A class that extends this one may have options of its own.
        for key in self.seating.options if type(self) is Intermediate else ():
            raise ValueError(f"intermediate has no options, but was given {key!r}")

    def call(self, turn: Turn) -> Action:
        return explained(turn, reading_of(turn).choose(turn.hand))

    def play(self, turn: Turn) -> Card | Action:
        if len(legal := turn.legal_cards) == 1:
            return legal[0]
        return _noted(*choose_card(Sight(turn, legal)))


@cache
def _noted(card: Card, why: str) -> Action:
    return Action(card, note=why)


def explained(turn: Turn, call: Call, why: str = "") -> Action:
    """The call, with what it tells partner as its explanation and meaning."""
    # Even a pass is read now, while the position's rules are at hand.
    at = reading_of(turn).after(call).at
    made = at.history[-1]
    explanation, meaning = ("", None) if call is Call.PASS else (made.explanation, made.meaning)
    reasons = [
        explanation if call is not Call.PASS else "Nothing more to say",
        f"Holds {turn.hand.high_card_points} HCP",
    ]
    if partners := str(at.left):
        reasons.append(f"Partner has shown {partners}")
    if why:
        reasons.append(why)
    return Action(call, explanation, ". ".join(reasons) + ".", meaning)
