"""Opener's second bid, which tells shape and strength."""

from collections.abc import Iterator

from harness.rules import Suit
from reference_bots.intermediate.bidding.hands import BALANCED, HEARTS, MAJORS, SPADES, SUITS, hcp, length, longest
from reference_bots.intermediate.bidding.placing import in_a_fit, slams
from reference_bots.intermediate.bidding.position import Position, bid
from reference_bots.intermediate.bidding.rule import Asks, Rule, stops


def rebid(at: Position, opened: Suit) -> Iterator[Rule]:
    """After a new suit, a negative double or 1NT."""
    yield from slams(at)
    for major in MAJORS:
        if at.partner.promised(major) >= 3:
            yield from in_a_fit(at, major)
    for major in (HEARTS, SPADES):
        if major in at.unbid_suits:
            yield Rule(bid(1, major), "Second suit", length(major, 4) & hcp(0, 18))
    yield from _notrump(at)
    long_suit = length(opened, 6)
    if opened.is_major:
        yield Rule(bid(4, opened), "To play", long_suit & hcp(19) | length(opened, 7) & hcp(15))
    level = at.cheapest(opened)
    if level == 2:
        yield Rule(bid(3, opened), "Jump rebid", long_suit & hcp(16, 18), Asks.GAME)
        if opened.is_major:
            yield Rule(bid(2, opened), "Rebid", long_suit & hcp(0, 15))
    yield from _second_suit(at, opened)
    if level <= (3 if at.must_bid else 2):
        yield Rule(bid(level, opened), "Rebid", long_suit & hcp(0, 15))


def _notrump(at: Position) -> Iterator[Rule]:
    stopped, level = stops(at.their_suits), at.cheapest(None)
    if level == 1 or (level == 2 and at.partner.hcp[0] >= 10):
        yield Rule(bid(level, None), "Natural", BALANCED & hcp(12, 14), needs=stopped)
        yield Rule(bid(level + 1, None), "Natural", BALANCED & hcp(18, 19), needs=stopped)
    else:
        yield Rule(bid(2, None), "Natural", BALANCED & hcp(18, 19), Asks.GAME, stopped)


def _second_suit(at: Position, opened: Suit) -> Iterator[Rule]:
    for suit in at.unbid_suits:
        level, hands = at.cheapest(suit), length(suit, 4) & ~BALANCED
        if level == 1 or (level == 2 and at.cheapest(opened) == 2 and suit < opened):
            yield Rule(bid(level + 1, suit), "Jump shift, forcing", hands & hcp(19), Asks.ANY_BID)
            asks = Asks.ANY_BID if at.partner.hcp[0] >= 10 else Asks.NOTHING
            yield Rule(bid(level, suit), "Second suit", hands & hcp(0, 18), asks)
        elif level <= 3:
            strong = hcp(15 if at.partner.hcp[0] >= 10 else 17)
            yield Rule(bid(level, suit), "Reverse, forcing", hands & strong, Asks.ANY_BID)


def rebid_after_two_clubs(at: Position) -> Iterator[Rule]:
    yield Rule(bid(2, None), "Natural", BALANCED & hcp(22, 24))
    yield Rule(bid(3, None), "Natural", BALANCED & hcp(25, 27))
    for suit in SUITS:
        yield Rule(bid(at.cheapest(suit), suit), "Natural, forcing", length(suit, 5) & longest(suit), Asks.ANY_BID)
    yield Rule(bid(2, None), "Natural", hcp(22, 24))
