"""Looks up what a call would mean in a house robot's system. That follows from the auction alone, not from the cards.

Each function is given a view, a place in its auction (which may be the next), and a call that is legal there. It gives
the call with the robot's explanation and meaning, or None if the robot's system has no such call.
"""

from harness.rules import Call, Strain
from harness.sdk import Action, View
from reference_bots.beginner import NOTRUMP_OPENING, NOTRUMP_RESPONSE, PENALTY_DOUBLE, game_bid, suit_bid
from reference_bots.intermediate.bidding.system import read, scores_of


def intermediate(view: View, place: int, call: Call) -> Action | None:
    reading = read(view.auction.calls[:place], scores_of(view))
    if not any(rule.call is call for rule in reading.rules):
        return None
    made = reading.interpret(call)
    return Action(call, made.explanation, meaning=made.meaning)


def beginner(view: View, place: int, call: Call) -> Action | None:
    earlier = view.auction.calls[:place]
    if call is Call.PASS:
        return Action(call)
    if not call.is_bid:
        is_high = any(each.is_bid and each.level >= 3 for each in earlier)
        return PENALTY_DOUBLE if call is Call.DOUBLE and is_high else None
    mine, partners = ([each for each in earlier[(place + step) % 4 :: 4] if each.is_bid] for step in (0, 2))
    if not partners:
        if mine or call.level > 2:
            return None
        if call.suit is None:
            return NOTRUMP_OPENING if call.level == 1 else None
        return suit_bid(call.level, call.suit, is_response=False)
    if any(bid.level >= 3 for bid in mine + partners):
        return None
    suit = partners[0].suit
    if call is Call(3, Strain.NOTRUMP) or (suit and suit.is_major and call is Call(4, suit)):
        return game_bid(call)
    if mine or not suit or (call.level > 1 and call is not Call(2, suit)):
        return None
    return NOTRUMP_RESPONSE if call.suit is None else suit_bid(call.level, call.suit, is_response=True)
