"""Which calls a hand may make. Each function gives an array `[call, n]`."""

import numpy as np

from reference_bots.master import key_cards
from reference_bots.master.arrays import Array, library, look_up, pick
from reference_bots.master.auctions import LEFT, ME, NOTRUMP, PARTNER, PASS, RIGHT, STRAINS, Auctions
from reference_bots.master.holdings import CONTROL, LENGTH, POINTS
from reference_bots.master.system.book import Agreements

_BIDS, _LEVELS = np.arange(35)[:, None], np.arange(1, 8)[:, None, None]
_IS_PASS = np.arange(38)[:, None] == PASS
_FOUR_CLUBS = 15
# By level and suit: from 3♠ to the five level.
_CONTROL_BIDS = (_LEVELS <= 5) & (4 * _LEVELS + STRAINS[:4] >= 15)


def by_the_laws(at: Auctions) -> Array:
    xp, ours = library(at.bid), _is_ours(at)
    others = [xp.ones_like(ours), (at.bid >= 0) & ~ours & (at.doubling == 0), ours & (at.doubling == 1)]
    legal: Array = xp.concatenate([xp.stack(others), at.bid < _BIDS])
    return legal


def by_the_system(at: Auctions, hands: Array, agreements: Agreements) -> Array:
    xp, legal, may_pass = library(hands), by_the_laws(at), ~_is_forced(at, hands)
    natural = xp.concatenate([may_pass[None], xp.ones((2, len(at)), bool), _natural_bids(at, hands)])
    calls = xp.where(agreements.listed, agreements.kept & (may_pass | ~_IS_PASS), natural)
    calls = key_cards.restrict(at, hands, calls) & legal
    # A hand that no agreement provides for bids naturally, or passes.
    calls |= ~calls.any(0) & legal & natural
    allowed: Array = calls | ~calls.any(0) & _IS_PASS
    return allowed


def _is_ours(at: Auctions) -> Array:
    ours: Array = (at.bidder == ME) | (at.bidder == PARTNER)
    return ours


def _natural_bids(at: Auctions, hands: Array) -> Array:
    """Outside the book a suit is a real one, a raise, a strong cue bid, or a control on the way to a slam."""
    xp, own, partners = library(hands), look_up(LENGTH, hands), at.lengths[PARTNER, :4]
    together = look_up(POINTS, hands).sum(0) + at.points[PARTNER]
    real = (own >= 4) | (own + partners >= 6.7) | (partners >= 5.8)
    cue = (xp.maximum(at.lengths[LEFT], at.lengths[RIGHT])[:4] >= 4.5) & (together >= 22)
    control = look_up(CONTROL, hands) & (together >= 25) & ((own + partners).max(0) >= 8)
    suits = real | cue & (_LEVELS <= 4) | control & _CONTROL_BIDS
    notrump = ((own.min(0) > 0) | (_LEVELS > 2)) & ((together >= 24) | (_LEVELS != 4)) & (_LEVELS != 5)
    bids: Array = xp.concatenate([suits, notrump], 1).reshape(35, -1)
    return bids


def _is_forced(at: Auctions, hands: Array) -> Array:
    xp, ours, strain = library(hands), _is_ours(at), at.bid % 5
    quiet, undoubled = at.latest[RIGHT] == PASS, at.doubling == 0
    # Partner's bid in their suit, or in a short one after we have found a fit, is not a place to play.
    fit = pick(at.lengths[PARTNER, :4] + look_up(LENGTH, hands), strain)
    theirs = pick(xp.maximum(at.lengths[LEFT], at.lengths[RIGHT]), strain) >= 4.8
    elsewhere = ((at.lengths[ME] + at.lengths[PARTNER]) * (strain != STRAINS)).max(0) >= 8
    unplayable = ours & (strain < NOTRUMP) & (fit < 6.5) & (theirs | elsewhere) & (at.bid < key_cards.SIX_CLUBS)
    short_of_game = at.game_force[0] & ~at.is_game & (at.bid < _FOUR_CLUBS) & undoubled
    forcing = at.force[PARTNER] & (~at.is_game | at.artificial[PARTNER])
    last_word = (quiet & ours & undoubled) | (at.passes == 2)
    forced: Array = (quiet & forcing) | (last_word & (short_of_game | unplayable))
    return forced
