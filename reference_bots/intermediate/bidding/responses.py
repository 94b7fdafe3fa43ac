"""The first answer to an opening of one in a suit, with or without an overcall, and to 2♣."""

from collections.abc import Iterator

from harness.rules import Call, Suit
from reference_bots.intermediate.bidding.hands import (
    ANY,
    BALANCED,
    CLUBS,
    DIAMONDS,
    HEARTS,
    MAJORS,
    NO_SHORTNESS,
    SPADES,
    SUITS,
    hcp,
    length,
    longer,
    longest,
    points,
)
from reference_bots.intermediate.bidding.position import Position, bid
from reference_bots.intermediate.bidding.rule import Asks, Rule, honours, stops


def respond(at: Position, opened: Suit) -> Iterator[Rule]:
    if opened.is_major:
        yield from _raise_major(at, opened)
    yield from _new_suits(at, major_or_one_level=True)
    yield from _negative_double(at)
    stopped = stops(at.their_suits)
    yield Rule(
        bid(3, None), "To play", hcp(13, 15) & BALANCED & ~length(opened, 3 if opened.is_major else 6), needs=stopped
    )
    if not opened.is_major or at.their_actions:
        yield Rule(bid(2, None), "Invitation", hcp(11, 12) & BALANCED, Asks.GAME, stopped)
    yield from _new_suits(at, major_or_one_level=False)
    if not opened.is_major:
        yield Rule(bid(3, opened), "Limit raise", hcp(10, 12) & length(opened, 4), Asks.GAME)
        yield Rule(bid(2, opened), "Raise", hcp(6, 9) & length(opened, 5))
    yield Rule(bid(1, None), "No fit", hcp(7 if at.their_suits else 6, 10), needs=stopped)
    if not opened.is_major:
        yield Rule(bid(2, opened), "Raise", hcp(6, 9) & length(opened, 4) & NO_SHORTNESS)


def _raise_major(at: Position, major: Suit) -> Iterator[Rule]:
    support = length(major, 3)
    strong = support & points(major, 13)
    if not at.their_actions:
        yield Rule(bid(2, None), "Game-forcing raise", strong, Asks.ANY_BID, artificial=True)
    for theirs in at.their_suits[:1]:
        if at.cheapest(theirs) <= 3:
            yield Rule(bid(at.cheapest(theirs), theirs), "Game-forcing raise", strong, Asks.ANY_BID, artificial=True)
    yield Rule(bid(4, major), "Pre-emptive raise", length(major, 5) & points(major, 7, 12))
    if at.cheapest(major) == 2:
        yield Rule(bid(3, major), "Limit raise", support & points(major, 10, 12), Asks.GAME)
        yield Rule(bid(2, major), "Raise", support & points(major, 6, 9))
    else:
        yield Rule(bid(3, major), "Raise", points(major, 8, 12) & support)


def _new_suits(at: Position, *, major_or_one_level: bool) -> Iterator[Rule]:
    """The longest suit; the higher of two of five cards, and the lower of two of four."""
    for cards, suits in ((5, SUITS), (4, (HEARTS, SPADES, DIAMONDS, CLUBS))):
        for suit in suits:
            level = at.cheapest(suit)
            if suit not in at.unbid_suits or level > 3 or (suit.is_major or level == 1) != major_or_one_level:
                continue
            # A four-card major waits for a negative double, unless there is room for both majors.
            if cards == 4 and (level == 3 or (suit.is_major and (level == 2 or HEARTS in at.their_suits))):
                continue
            hands = length(suit, cards) & points(None, (6, 11, 13)[level - 1])
            if level == 1 and suit.is_major:
                # Without the strength for a second bid, a major comes before a longer minor.
                hands &= longest(suit) | hcp(0, 11) & longest(suit, MAJORS)
            elif level == 1:
                hands &= longer(suit, CLUBS, 0) | hcp(0, 10)
            else:
                hands &= longest(suit, at.unbid_suits)
            yield Rule(bid(level, suit), "New suit, forcing", hands, Asks.ANY_BID)


def _negative_double(at: Position) -> Iterator[Rule]:
    overcall = at.last_bid
    if at.is_ours or overcall is None or overcall.suit is None or overcall.level > 3:
        return
    majors = [suit for suit in at.unbid_suits if suit.is_major]
    suits = ANY
    for suit in majors or at.unbid_suits:
        suits &= length(suit, 4)
    yield Rule(Call.DOUBLE, "Negative double", suits & hcp(4 + 2 * overcall.level), Asks.SUIT)


def respond_to_two_clubs(at: Position) -> Iterator[Rule]:
    for suit in SUITS:
        hands = hcp(8) & length(suit, 5) & longest(suit)
        yield Rule(bid(2 if suit.is_major else 3, suit), "Positive", hands, Asks.ANY_BID, honours(suit, 2))
    yield Rule(bid(2, DIAMONDS), "Waiting", asks=Asks.ANY_BID, artificial=True)
