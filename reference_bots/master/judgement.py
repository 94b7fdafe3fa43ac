"""Which calls a hand may make, and what the network thinks that each is worth, in IMPs."""

import numpy as np

from reference_bots.master.auctions import (
    DOUBLE,
    FIRST_BID,
    FOUR_NOTRUMP,
    NOTRUMP,
    PASS,
    REDOUBLE,
    STRAINS,
    Auctions,
    Features,
    steps,
)
from reference_bots.master.holdings import ACE, CONTROL, KING, LENGTH, POINTS, QUEEN, TRAITS, Array
from reference_bots.master.networks import run, stacked

BARRED = -1000.0
_BIDS = np.arange(35)[:, None]
_THREE_SPADES, _FOUR_CLUBS, _SIX_CLUBS, _SEVEN_CLUBS = 13, 15, 25, 30


def key_cards(at: Auctions, hands: Array, trump: Array) -> tuple[Array, Array]:
    """The aces and the king of trumps, and whether the hand has the queen."""
    trumps = hands[trump, np.arange(len(at))]
    return ACE[hands].sum(0) + KING[trumps], QUEEN[trumps]


def _together(at: Auctions, own: Array) -> Array:
    """Our side's key cards, for the hand that asked. An answer has its higher count if partner has the points."""
    low = np.array([1, 0, 2, 2])[at.answer]
    high = (at.answer < 2) & (own + low <= 2) & (at.points[at.seats[2]] >= 10 + 4 * low)
    count: Array = own + low + 3 * high
    return count


def hand_features(at: Auctions, features: Features, hands: Array) -> Features:
    me, left, partner, right = at.seats
    count, traits = len(at), np.zeros((len(TRAITS), 5, len(at)), np.float32)
    traits[:, :4] = TRAITS[:, hands]
    lengths = np.zeros((5, count), np.float32)
    lengths[:4] = LENGTH[hands]
    points, fits = POINTS[hands].sum(0), lengths + at.lengths[partner]
    strains = [features[0], traits, steps(fits, range(7, 12)), (lengths - at.lengths[me]) / 2]
    # Honours are wasted opposite shortness, and well placed over the hand on the right.
    strains += [traits[-3] * (at.lengths[partner] - 3) / 2, traits[-3] * (at.honours[right] - at.honours[left]) / 2]
    together = points + at.points[partner]
    whole = [features[1], points / 4 - 2.5, steps(points / 2, range(3, 11)), (points - at.points[me]) / 3]
    whole += [together / 4 - 5, steps(together / 2, range(9, 19)), traits.sum(1)[[1, 2, 3, 4, 5]] - 1]
    whole += [traits[-1].sum(0) - 4, lengths.max(0) - 5, lengths[:4].min(0) - 2, fits.max(0) - 8, fits[2:4].max(0) - 8]
    own, queen = key_cards(at, hands, np.where(at.asked >= 0, at.trump, fits[:4].argmax(0)))
    placing = (at.asked == at.made - 4) & (at.answer >= 0)
    whole += [own / 2 - 1, steps(_together(at, own), (4, 5)) * placing, (queen | (at.answer == 3)) * placing]
    return stacked(strains, 5, count), stacked(whole, count)


def worth(each: Array, overall: Array, last: Array) -> Array:
    """By call, from the network's outputs. A bid is judged both by its level and by how far it jumps from `last`."""
    jumps = (_BIDS - last - 1) // 5
    bids = each[:7].reshape(35, -1) + sum(
        (each[7 + jump] * (jumps == jump).reshape(7, 5, -1)).reshape(35, -1) for jump in range(3)
    )
    values: Array = overall + np.eye(38, 35, -FIRST_BID, np.float32) @ bids
    return values


def allowed(at: Auctions, hands: Array) -> Array:
    """By call: whether it is legal, and the system lets the hand make it."""
    me = at.seats[0]
    ours = (at.bid >= 0) & (at.bidder % 2 == me % 2)
    legal = np.ones((38, len(at)), bool)
    legal[DOUBLE], legal[REDOUBLE] = (at.bid >= 0) & ~ours & (at.doubling == 0), ours & (at.doubling == 1)
    legal[FIRST_BID:] = at.bid < _BIDS

    natural = np.ones_like(legal)
    natural[FIRST_BID:] = _natural(at, hands)
    natural[PASS] = ~_is_forced(at, hands, ours)
    listed, keeps = at.book.allows(at.position, hands)
    calls = np.where(listed, keeps, natural)
    calls[PASS] &= natural[PASS]
    if (at.asked >= at.made - 6).any():
        calls = _with_key_cards(at, hands, calls)
    calls &= legal
    # A hand that no agreement provides for bids naturally, or passes.
    if (stuck := ~calls.any(0)).any():
        calls |= stuck & legal & natural
        calls[PASS] |= ~calls.any(0)
    return calls


def _natural(at: Auctions, hands: Array) -> Array:
    """Outside the book a suit is a real one, a raise, a strong cue bid, or a control on the way to a slam."""
    _, left, partner, right = at.seats
    own, partners = LENGTH[hands], at.lengths[partner, :4]
    together = POINTS[hands].sum(0) + at.points[partner]
    real = (own >= 4) | (own + partners >= 6.7) | (partners >= 5.8)
    cue = (np.maximum(at.lengths[left], at.lengths[right])[:4] >= 4.5) & (together >= 22)
    control = CONTROL[hands] & (together >= 25) & ((own + partners).max(0) >= 8)
    bids = np.ones((7, 5, len(at)), bool)
    bids[:, :4] = real
    bids[:4, :4] |= cue
    bids[2, 3] |= control[3]
    bids[3:5, :4] |= control
    bids[:2, NOTRUMP] = own.min(0) > 0
    bids[3, NOTRUMP] = together >= 24
    bids[4, NOTRUMP] = False
    return bids.reshape(35, -1)


def _is_forced(at: Auctions, hands: Array, ours: Array) -> Array:
    me, left, partner, right = at.seats
    cases, strain = np.arange(len(at)), at.bid % 5
    quiet, undoubled = at.latest[right] == PASS, at.doubling == 0
    # Partner's bid in their suit, or in a short one after we have found a fit, is not a place to play.
    fit = at.lengths[partner, strain, cases] + LENGTH[hands[strain % 4, cases]]
    theirs = np.maximum(at.lengths[left], at.lengths[right])[strain, cases] >= 4.8
    elsewhere = ((at.lengths[me] + at.lengths[partner]) * (strain != STRAINS)).max(0) >= 8
    unplayable = ours & (strain < NOTRUMP) & (fit < 6.5) & (theirs | elsewhere) & (at.bid < _SIX_CLUBS)
    short_of_game = (at.game_force[me % 2] > 0) & ~at.is_game & (at.bid < _FOUR_CLUBS) & undoubled
    forcing = (at.force[partner] > 0) & (~at.is_game | (at.artificial[partner] > 0))
    last_word = (quiet & ours & undoubled) | (at.passes == 2)
    forced: Array = (quiet & forcing) | (last_word & (short_of_game | unplayable))
    return forced


def _with_key_cards(at: Auctions, hands: Array, calls: Array) -> Array:
    """The answers are 1 or 4, 0 or 3, two, and two with the queen. With two missing, our side stops at five."""
    own, queen = key_cards(at, hands, at.trump)
    indices = np.arange(38)[:, None] - FIRST_BID
    answer = np.where(own % 3 == 2, 2 + queen, 1 - own % 3)
    calls = np.where(at.is_asked(), indices == FOUR_NOTRUMP + 1 + answer, calls)

    placing = (at.asked == at.made - 4) & (at.answer >= 0) & (at.bid == FOUR_NOTRUMP + 1 + at.answer)
    count, five = _together(at, own), FOUR_NOTRUMP + 1 + at.trump
    stop = np.where(at.bid == five, indices == PASS - FIRST_BID, indices == np.where(at.bid < five, five, five + 5))
    slam = (indices >= _SIX_CLUBS) & (calls | (indices % 5 == at.trump)) & ((indices < _SEVEN_CLUBS) | (count >= 5))
    calls = np.where(placing, (stop & (count <= 4)) | (slam & (count >= 4)), calls)

    # The hand that answered goes on only with three more key cards than partner may have counted.
    placed = (at.asked == at.made - 6) & (at.answer >= 0) & (at.bidder == at.seats[2])
    return np.where(placed & ((own < 3) | (at.answer > 1) | (at.bid >= _SIX_CLUBS)), indices == PASS - FIRST_BID, calls)


def values(at: Auctions, features: Features, hands: Array) -> Array:
    """By call: its worth, or BARRED."""
    judged = worth(*run(at.networks["judgement"], *hand_features(at, features, hands)), at.bid)
    return np.where(allowed(at, hands), judged, np.float32(BARRED))


def values_at(at: Auctions, hands: Array) -> Array:
    """The same, for many hands in one auction."""
    same, (strains, whole) = np.zeros(hands.shape[-1], int), at.features()
    return values(at[same], (strains[..., same], whole[..., same]), hands)
