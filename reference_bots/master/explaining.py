"""The explanations and meanings that the master gives for its calls."""

from dataclasses import replace

import numpy as np

from harness.rules import Call, Hand, Suit
from harness.sdk import Action, Meaning
from reference_bots.master.arrays import Array
from reference_bots.master.auctions import FIRST_BID, LEFT, ME, NOTRUMP, PARTNER, RIGHT, Auctions
from reference_bots.master.beliefs import COUNTS, LENGTHS
from reference_bots.master.holdings import CONTROL, holdings
from reference_bots.master.reading import Step
from reference_bots.master.system.rule import Force

Range = tuple[int, int]
# The share of hands that may lie beyond each end of a range.
_TAIL = 0.01
_ANSWERS = (
    "One or four key cards",
    "No key card, or three",
    "Two or five key cards, without the queen",
    "Two or five key cards, with the queen",
)
_ARTIFICIAL_OUTSIDE_THE_BOOK = ("Cue bid", "Control bid")


def explain(step: Step, call: Call, hand: Hand | None = None) -> Action:
    """The call, with what it and the player's earlier calls show. The ranges stretch to take in an unusual `hand`."""
    # After the call, the player who made it is on the right of the one on turn.
    before, after, rule = step.at, step.after(call).at, step.rule(call)
    name = rule.name or _name(before, after, call, hand)
    is_artificial = bool(after.artificial[RIGHT, 0]) or name in _ARTIFICIAL_OUTSIDE_THE_BOOK
    # Partner may pass a natural bid that a part-score makes a game.
    is_forcing = rule.force is not Force.NONE and (rule.shows is not None or not after.is_game[0])
    if is_forcing:
        name += ", forcing to game" if rule.force is Force.GAME else ", forcing"

    shown = after.beliefs[RIGHT, :, 0]
    least, most = _usual_range(shown[:COUNTS], 37, None if hand is None else hand.high_card_points)
    points = least, most if most < 25 or least == most else 37
    # The suits that the call is about are always given, and the others only where they say much.
    named = rule.shows or (() if is_artificial else (call.suit,))
    lengths: list[Range | None] = []
    for suit, chances in zip(Suit, shown[COUNTS:].reshape(4, LENGTHS), strict=True):
        least, most = _usual_range(chances, 13, None if hand is None else len(hand[suit]))
        is_given = suit in named or least >= 2 or most <= 3
        lengths.append((least, most if most <= 6 or least == most else 13) if is_given else None)
    clubs, diamonds, hearts, spades = lengths
    ranges = Meaning(points=points, spades=spades, hearts=hearts, diamonds=diamonds, clubs=clubs)
    meaning = replace(ranges, artificial=is_artificial, forcing=is_forcing or after.asked[0].item() == 1)
    return Action(call, ": ".join(filter(None, (name, str(ranges)))), meaning=meaning)


def _usual_range(chances: Array, limit: int, held: int | None) -> Range:
    """The range of all but the rarest counts, by their chances, stretched to take in `held`."""
    totals = chances.cumsum()
    least, most = np.searchsorted(totals, np.array([_TAIL, 1 - _TAIL]) * totals[-1]).tolist()
    most = limit if most >= len(chances) - 1 else most
    return (least, most) if held is None else (min(least, held), max(most, held))


def _name(before: Auctions, after: Auctions, call: Call, hand: Hand | None) -> str:
    """A call outside the book is named for the hands that make it, unless that would be false of `hand`."""
    lengths = np.roll(after.lengths[..., 0], 1, 0)
    if after.asked[0] == 1:
        return f"Asks for key cards in {Suit(after.trump[0])}"
    if after.answer[0] >= 0 and before.is_asked[0]:
        return _ANSWERS[call.index - FIRST_BID - before.bid[0] - 1]
    if call is Call.DOUBLE:
        bid, strain = before.bid[0], before.bid[0] % 5
        if bid >= 18 or strain == NOTRUMP or lengths[ME, strain] >= 3.2:
            return "Penalty"
        return "Takeout double" if lengths[ME, strain] < 2.2 and bid < 15 else "Values"
    if not call.is_bid:
        return "" if call is Call.PASS else "Redouble"
    if call.suit is None:
        return "Notrump"
    if lengths[ME, call.suit] + lengths[PARTNER, call.suit] >= 7 and before.lengths[PARTNER, call.suit, 0] >= 4:
        return f"Support for {call.suit}"
    if lengths[ME, call.suit] >= 3.8 and (hand is None or len(hand[call.suit]) >= 3):
        return "Natural"
    if max(lengths[LEFT, call.suit], lengths[RIGHT, call.suit]) >= 4.5:
        return "Cue bid"
    has_fit = (lengths[ME] + lengths[PARTNER]).max() >= 7.8
    has_control = hand is None or CONTROL[holdings(hand)[call.suit]]
    return "Control bid" if has_fit and has_control and call.level > 2 else "May be short"
