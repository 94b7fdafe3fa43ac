"""Opening bids, and the auctions after the strong and the weak ones."""

from harness.rules import Call
from reference_bots.intermediate.bidding.hands import (
    BALANCED,
    CLUBS,
    DIAMONDS,
    HEARTS,
    MAJORS,
    SPADES,
    SUITS,
    hcp,
    length,
    longer,
    longest,
    points,
)
from reference_bots.master.system.notrump import over_notrump
from reference_bots.master.system.responses import respond
from reference_bots.master.system.rule import NEARLY_BALANCED, Force, Position, Rule, Rules, bid, nothing_else


def openings(at: Position) -> Rules:
    third = len(at.made) == 2
    yield Rule(Call.PASS, "", hcp(0, 12) & points(None, 0, 12))
    yield Rule(bid(1, None), "Opening", hcp(14, 17) & NEARLY_BALANCED, then=over_notrump)
    yield Rule(bid(2, None), "Opening", hcp(20, 21) & NEARLY_BALANCED, then=over_notrump)
    strong = hcp(22) | hcp(19) & ~BALANCED & points(None, 20)
    yield Rule(bid(2, CLUBS), "Strong and artificial", strong, Force.ROUND, _over_two_clubs, ())

    values = points(None, 9 if third else 10) & hcp(0, 21)
    spades = length(SPADES, 5) & longest(SPADES)
    hearts = length(HEARTS, 5) & longest(HEARTS) & ~spades
    yield Rule(bid(1, SPADES), "Opening", values & spades & ~(BALANCED & hcp(20)), then=respond)
    yield Rule(bid(1, HEARTS), "Opening", values & hearts & ~(BALANCED & hcp(20)), then=respond)
    minor = values & ~spades & ~hearts & ~(BALANCED & (hcp(15, 17) | hcp(20)))
    diamonds = longer(DIAMONDS, CLUBS) | length(DIAMONDS, 4) & longer(DIAMONDS, CLUBS, 0)
    yield Rule(bid(1, DIAMONDS), "Opening", minor & diamonds, then=respond)
    yield Rule(bid(1, CLUBS), "Opening", minor & ~diamonds, then=respond)

    weak = hcp(9, 13) if len(at.made) == 3 else hcp(3, 12 if third else 10)
    for suit in SUITS:
        yield Rule(bid(2, suit), "Weak two", weak & length(suit, 5, 7) & longest(suit), then=_over_a_preempt)
        yield Rule(bid(3, suit), "Pre-empt", weak & length(suit, 6), then=_over_a_preempt)
        yield Rule(bid(4, suit), "Pre-empt", hcp(3, 14) & length(suit, 7))
        if not suit.is_major:
            yield Rule(bid(5, suit), "Pre-empt", hcp(3, 14) & length(suit, 8))
    yield from nothing_else()


def _over_two_clubs(at: Position) -> Rules:
    yield Rule(bid(2, DIAMONDS), "Waiting", force=Force.ROUND, then=_after_waiting, shows=())
    for suit in SUITS:
        hands = hcp(7) & length(suit, 5) & longest(suit)
        yield Rule(bid(2 if suit.is_major else 3, suit), "Positive", hands, Force.GAME)
    yield from nothing_else()


def _after_waiting(at: Position) -> Rules:
    yield Rule(bid(2, None), "Natural", hcp(22, 24) & NEARLY_BALANCED, then=over_notrump)
    yield Rule(bid(3, None), "Natural", hcp(25) & NEARLY_BALANCED)
    for suit in SUITS:
        yield Rule(at.bid(suit), "Natural", length(suit, 4) & longest(suit), Force.GAME)
    yield from nothing_else()


def _over_a_preempt(at: Position) -> Rules:
    yield Rule(bid(2, None), "Asks for strength", hcp(13), Force.ROUND, _show_strength, ())
    for suit in at.unbid_suits:
        if at.cheapest(suit) <= 3:
            yield Rule(at.bid(suit), "New suit", length(suit, 5) & hcp(12), Force.ROUND)
    for major in MAJORS:
        if major in at.unbid_suits:
            yield Rule(bid(4, major), "To play", length(major, 6))


def _show_strength(at: Position) -> Rules:
    yield Rule(bid(3, at.calls[-4].suit), "Minimum", hcp(0, 8))
    for suit in at.unbid_suits:
        yield Rule(bid(3, suit), "Maximum, with a side suit", hcp(8) & length(suit, 3), Force.ROUND, shows=())
    yield Rule(bid(3, None), "Maximum", hcp(8))
    yield from nothing_else()
