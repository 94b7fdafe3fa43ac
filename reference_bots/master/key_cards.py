"""Key-card Blackwood. The answers are one or four, none or three, two, and two with the queen."""

import numpy as np

from reference_bots.master.arrays import Array, library, look_up, pick
from reference_bots.master.auctions import FIRST_BID, FOUR_NOTRUMP, PARTNER, PASS, Auctions
from reference_bots.master.holdings import ACE, KING, QUEEN

SIX_CLUBS, _SEVEN_CLUBS = 25, 30
# Every call, counted from 1♣ as 0.
_BIDS = np.arange(38)[:, None] - FIRST_BID
_IS_PASS = _BIDS == PASS - FIRST_BID


def held(hands: Array, trump: Array) -> tuple[Array, Array]:
    """The number of aces and kings of trumps, and whether the hand has the queen."""
    trumps = pick(hands, trump)
    return look_up(ACE, hands).sum(0) + look_up(KING, trumps), look_up(QUEEN, trumps) > 0


def together(at: Auctions, own: Array) -> Array:
    """Our side's key cards, for the hand that asked. An answer has its higher count if partner has the points."""
    low = (at.answer == 0) + 2 * (at.answer >= 2)
    high = (at.answer < 2) & (own + low <= 2) & (at.points[PARTNER] >= 10 + 4 * low)
    count: Array = own + low + 3 * high
    return count


def restrict(at: Auctions, hands: Array, calls: Array) -> Array:
    """The calls that are left once key cards have been asked for. With two missing, our side stops at five."""
    xp, (own, queen) = library(hands), held(hands, at.trump)
    answer = xp.where(own % 3 == 2, 2 + queen, 1 - own % 3)
    calls = xp.where(at.is_asked, FOUR_NOTRUMP + 1 + answer == _BIDS, calls)

    placing = (at.asked == 4) & (at.answer >= 0) & (at.bid == FOUR_NOTRUMP + 1 + at.answer)
    count, five = together(at, own), FOUR_NOTRUMP + 1 + at.trump
    stop = xp.where(at.bid == five, _IS_PASS, xp.where(at.bid < five, five, five + 5) == _BIDS)
    slam = (_BIDS >= SIX_CLUBS) & (calls | (at.trump == _BIDS % 5)) & ((_BIDS < _SEVEN_CLUBS) | (count >= 5))
    calls = xp.where(placing, (stop & (count <= 4)) | (slam & (count >= 4)), calls)

    # The hand that answered goes on only with three more key cards than partner may have counted.
    placed = (at.asked == 6) & (at.answer >= 0) & (at.bidder == PARTNER)
    left: Array = xp.where(placed & ((own < 3) | (at.answer > 1) | (at.bid >= SIX_CLUBS)), _IS_PASS, calls)
    return left
