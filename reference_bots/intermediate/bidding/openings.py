"""Opening bids."""

from collections.abc import Iterator

from harness.rules import Suit
from reference_bots.intermediate.bidding.hands import (
    BALANCED,
    CLUBS,
    DIAMONDS,
    HEARTS,
    MAJORS,
    SPADES,
    SUITS,
    Hands,
    hcp,
    length,
    longer,
    longest,
    points,
)
from reference_bots.intermediate.bidding.position import Position, bid
from reference_bots.intermediate.bidding.rule import Asks, Rule, honours

STRONG_TWO_CLUBS = "Strong, artificial and forcing"


def openings(at: Position) -> Iterator[Rule]:
    yield Rule(bid(2, CLUBS), STRONG_TWO_CLUBS, hcp(22), Asks.ANY_BID, artificial=True)
    yield Rule(bid(2, None), "Opening", hcp(20, 21) & BALANCED)
    yield Rule(bid(1, None), "Opening", hcp(15, 17) & BALANCED)
    opening = points(None, 12)
    for major in MAJORS:
        yield Rule(bid(1, major), "Opening", opening & length(major, 5) & longest(major))
    diamonds = longer(DIAMONDS, CLUBS) | length(DIAMONDS, 4) & longer(DIAMONDS, CLUBS, 0)
    yield Rule(bid(1, DIAMONDS), "Opening", opening & diamonds)
    yield Rule(bid(1, CLUBS), "Opening", opening)
    # In fourth seat there is nobody left to pre-empt.
    if len(at.history) < 3:
        for suit in SUITS:
            yield Rule(bid(4, suit), "Pre-empt", hcp(5, 10) & length(suit, 8))
            yield Rule(bid(3, suit), "Pre-empt", weak(at, suit, 7), needs=honours(suit, 1 + at.vulnerable))
        for suit in (SPADES, HEARTS, DIAMONDS):
            yield Rule(bid(2, suit), "Weak two", weak(at, suit, 6), needs=honours(suit, 2))


def weak(at: Position, suit: Suit, cards: int) -> Hands:
    return hcp(6 if at.vulnerable else 5, 10) & length(suit, cards, cards)
