"""Stayman and transfers, over a strong 1NT or 2NT that is our side's first natural bid."""

from functools import partial

from harness.rules import Call, Suit
from reference_bots.intermediate.bidding.hands import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    MAJORS,
    MINORS,
    NO_SHORTNESS,
    SPADES,
    hcp,
    length,
    longest,
)
from reference_bots.master.system.rule import Force, Position, Rule, Rules, bid, nothing_else


def over_notrump(at: Position) -> Rules:
    level = at.cheapest(CLUBS)
    a_major, no_long_major = length(HEARTS, 4) | length(SPADES, 4), length(HEARTS, 0, 4) & length(SPADES, 0, 4)
    yield Rule(bid(level, CLUBS), "Stayman, asks for a four-card major", a_major, Force.ROUND, _answer_stayman, ())
    for major in MAJORS:
        yield _transfer(level, major, 5)
        yield _transfer(4, major, 6)
    if level == 2:
        yield _transfer(2, CLUBS, 6)
        yield Rule(bid(2, None), "Invitation", hcp(7, 10) & no_long_major)
        yield Rule(
            bid(3, CLUBS),
            "Transfer to diamonds",
            length(DIAMONDS, 6),
            Force.ROUND,
            partial(_complete, DIAMONDS),
            (DIAMONDS,),
        )
    else:
        minors = length(CLUBS, 4) & length(DIAMONDS, 4) | length(CLUBS, 6) | length(DIAMONDS, 6)
        yield Rule(bid(3, SPADES), "One or both minors", minors & hcp(6), Force.GAME, shows=())
    yield Rule(bid(3, None), "To play", no_long_major)
    yield Rule(bid(4, None), "Invites 6NT", no_long_major & hcp(15 if level == 2 else 8))
    yield from nothing_else(4)


def _transfer(level: int, suit: Suit, cards: int) -> Rule:
    hands = length(suit, cards) & longest(suit, MAJORS if suit.is_major else MINORS)
    return Rule(
        bid(level, Suit((suit - 1) % 4)), f"Transfer to {suit}", hands, Force.ROUND, partial(_complete, suit), (suit,)
    )


def _complete(suit: Suit, at: Position) -> Rules:
    then = partial(_after_transfer, suit) if at.cheapest(suit) < 4 else None
    yield Rule(at.bid(suit), "Completes the transfer", then=then, shows=())
    if at.cheapest(suit) == 2:
        yield Rule(bid(3, suit), "Completes the transfer with a good fit", length(suit, 4))
    yield from nothing_else()


def _after_transfer(trump: Suit, at: Position) -> Rules:
    for suit in at.unbid_suits:
        if at.cheapest(suit) == 3:
            yield Rule(at.bid(suit), "Second suit", length(suit, 4) & hcp(8), Force.GAME)
    if trump.is_major:
        yield Rule(bid(2, None), "Invitation", hcp(7, 10) & length(trump, 5, 5))
        yield Rule(bid(3, trump), "Invitation", length(trump, 6))
        yield Rule(bid(3, None), "Offers a choice of games", length(trump, 5, 5))
        yield Rule(bid(4, None), "Invites a slam", length(trump, 5, 5) & hcp(9))


def _answer_stayman(at: Position) -> Rules:
    neither = length(HEARTS, 0, 3) & length(SPADES, 0, 3)
    yield Rule(at.bid(DIAMONDS), "No four-card major", neither, then=_after_stayman, shows=())
    yield Rule(at.bid(HEARTS), "Answer to Stayman", length(HEARTS, 4) & length(SPADES, 0, 4), then=_after_stayman)
    yield Rule(
        at.bid(SPADES),
        "Answer to Stayman",
        length(SPADES, 4) & longest(SPADES, MAJORS) & ~length(HEARTS, 4, 4) | length(SPADES, 5),
        then=_after_stayman,
    )
    yield from nothing_else()


def _after_stayman(at: Position) -> Rules:
    answer = at.calls[-2]
    if answer.suit is DIAMONDS:
        yield Rule(Call.PASS, "", length(DIAMONDS, 4))
        for major in MAJORS:
            yield Rule(bid(3, major), "Offers a choice of games", length(major, 5), Force.GAME)
    elif answer.suit is not None:
        other = HEARTS if answer.suit is SPADES else SPADES
        support = length(answer.suit, 4) & hcp(13 if answer.level == 2 else 7)
        yield Rule(
            at.bid(other, at.cheapest(other) == 2), "Slam try with a fit", support, Force.GAME, shows=(answer.suit,)
        )
    for minor in MINORS:
        yield Rule(bid(answer.level + 1, minor), "Natural", length(minor, 5) & hcp(7), Force.GAME)
    yield Rule(bid(2, None), "Invitation", hcp(7, 10))
    yield Rule(bid(4, None), "Invites 6NT", hcp(9) & NO_SHORTNESS)
