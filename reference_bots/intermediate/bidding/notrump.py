"""Stayman and transfers, over any strong and balanced 1NT or 2NT that is our side's first natural bid."""

from collections.abc import Iterator

from harness.rules import Suit
from reference_bots.intermediate.bidding.hands import CLUBS, DIAMONDS, HEARTS, MAJORS, SPADES, length, longest, points
from reference_bots.intermediate.bidding.position import Position, bid
from reference_bots.intermediate.bidding.rule import Asks, Rule
from reference_bots.intermediate.bidding.values import needed


def conventions_apply(at: Position) -> bool:
    last = at.partners_last
    return (
        last is not None
        and last.is_notrump
        and last.call is at.last_bid
        and last.call.level <= 2
        and at.partner.hcp[0] >= 12
        and all(made.artificial for made in at.our_actions[:-1])
    )


def over_notrump(at: Position) -> Iterator[Rule]:
    level = at.cheapest(CLUBS)
    for major in MAJORS:
        hands = length(major, 5) & longest(major, MAJORS)
        yield Rule(bid(level, Suit(major - 1)), f"Transfer to {major}", hands, Asks.TRANSFER, artificial=True)
    enough = points(None, needed(3, None) - at.partner.hcp[0] - (2 if level == 2 else 1))
    a_major = length(HEARTS, 4) | length(SPADES, 4)
    yield Rule(bid(level, CLUBS), "Stayman, asks for a four-card major", enough & a_major, Asks.MAJOR, artificial=True)


def answer_stayman(at: Position) -> Iterator[Rule]:
    level = at.cheapest(DIAMONDS)
    for major in (HEARTS, SPADES):
        yield Rule(bid(level, major), "Answer to Stayman", length(major, 4))
    yield Rule(bid(level, DIAMONDS), "No four-card major", asks=Asks.ANY_BID, artificial=True)


def complete_transfer(at: Position) -> Iterator[Rule]:
    major = max(MAJORS, key=at.partner.promised)
    if at.cheapest(major) == 2 and at.game_level(major) > 2:
        yield Rule(
            bid(3, major), "Completes the transfer with a maximum", length(major, 4) & points(major, 18), Asks.GAME
        )
    yield Rule(bid(at.cheapest(major), major), "Completes the transfer")
