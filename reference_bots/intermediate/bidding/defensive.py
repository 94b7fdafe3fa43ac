"""Coming in when the opponents have opened: overcalls, takeout doubles and the answers to them."""

from collections.abc import Iterator

from harness.rules import Call, Suit
from reference_bots.intermediate.bidding.hands import ANY, BALANCED, SUITS, Hands, hcp, length, longest, points
from reference_bots.intermediate.bidding.openings import weak
from reference_bots.intermediate.bidding.position import Position, bid
from reference_bots.intermediate.bidding.rule import Asks, Rule, honours, stops


def overcalls(at: Position, theirs: Call) -> Iterator[Rule]:
    # In the last seat partner is marked with some points, so everything needs fewer.
    borrowed = 2 if at.is_last_chance and theirs.level <= 2 else 0
    stopped = stops(at.their_suits)
    if theirs.suit is None:
        yield Rule(Call.DOUBLE, "Penalty", hcp(16), Asks.PASS)
    else:
        notrump = hcp(12, 16) if borrowed and theirs.level == 1 else hcp(15, 18)
        if theirs.level <= 2:
            yield Rule(bid(theirs.level, None), "Overcall", notrump & BALANCED, needs=stopped)
        if theirs.level <= 3:
            if theirs.level > 1:
                yield Rule(bid(3, None), "To play", hcp(16 if theirs.level == 3 else 19, 23) & BALANCED, needs=stopped)
            yield Rule(Call.DOUBLE, "Takeout double", hcp(18), Asks.SUIT)
    for suit in at.unbid_suits:
        level = at.cheapest(suit)
        if suit.is_major and level <= 4:
            yield Rule(bid(4, suit), "To play", length(suit, 8) & hcp(5, 14))
        if level <= 2:
            yield Rule(bid(3, suit), "Weak jump overcall", weak(at, suit, 7), needs=honours(suit, 2))
        if level == 1:
            yield Rule(bid(2, suit), "Weak jump overcall", weak(at, suit, 6), needs=honours(suit, 2))
    for suit in at.unbid_suits:
        level = at.cheapest(suit)
        if level <= 4:
            least = (8, 11, 13, 14)[level - 1] - borrowed
            hands = length(suit, 6) & hcp(least - (level > 1))
            if level <= 2 or (level == 3 and suit.is_major):
                hands |= length(suit, 5) & hcp(least + (level > 1))
            yield Rule(bid(level, suit), "Overcall", hands & longest(suit, at.unbid_suits))
    if theirs.suit is not None and theirs.level <= 3:
        yield Rule(Call.DOUBLE, "Takeout double", takeout_shape(at) & hcp(10 + theirs.level - borrowed), Asks.SUIT)


def takeout_shape(at: Position) -> Hands:
    """Short in the suit doubled, with support for those that nobody has bid."""
    hands = ANY
    for suit in at.unbid_suits:
        hands &= length(suit, 4 if len(at.unbid_suits) <= 2 else 3)
    if at.last_bid is not None and at.last_bid.suit is not None:
        hands &= length(at.last_bid.suit, 0, 2)
    return hands


def answer_takeout(at: Position, theirs: Call) -> Iterator[Rule]:
    if at.must_bid and theirs.suit is not None:
        trumps = length(theirs.suit, 5 if theirs.level <= 2 else 4) & hcp(7)
        yield Rule(Call.PASS, "For penalties", trumps, needs=honours(theirs.suit, 3 if theirs.level == 1 else 2))
    suits = tuple(suit for suit in SUITS if suit not in at.their_suits)
    majors = tuple(suit for suit in suits if suit.is_major)
    for suit in majors:
        hands = length(suit, 4) & longest(suit, majors)
        yield Rule(bid(4, suit), "Natural", hands & points(suit, 13))
        yield from _answer_in(at, suit, hands)
    stopped = stops(at.their_suits)
    yield Rule(bid(3, None), "To play", hcp(13 if theirs.level < 3 else 11), needs=stopped)
    yield Rule(bid(2, None), "Invitation", hcp(11, 12), Asks.GAME, stopped)
    yield Rule(bid(1, None), "Natural", hcp(7, 10), needs=stopped)
    for suit in suits:
        yield from _answer_in(at, suit, longest(suit, suits) & length(suit, 3 if at.must_bid else 4))


def _answer_in(at: Position, suit: Suit, hands: Hands) -> Iterator[Rule]:
    level = at.cheapest(suit)
    if level <= 2:
        yield Rule(bid(level + 1, suit), "Invitation", hands & length(suit, 4) & points(suit, 10), Asks.GAME)
    if at.must_bid:
        yield Rule(bid(level, suit), "Answer to the double", hands)
    elif level <= 3:
        yield Rule(bid(level, suit), "Answer to the double", hands & points(suit, 3 + 2 * level))
