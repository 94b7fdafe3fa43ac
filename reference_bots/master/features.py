"""The networks' inputs: a block with a column for each strain, and a block for the position as a whole."""

import numpy as np

from reference_bots.master import beliefs, key_cards, tricks
from reference_bots.master.arrays import Array, library, look_up, stacked, steps, with_notrump
from reference_bots.master.auctions import (
    DOUBLE,
    FIRST_BID,
    LEFT,
    ME,
    NEVER,
    NOTRUMP,
    PARTNER,
    PASS,
    REDOUBLE,
    RIGHT,
    STRAINS,
    Auctions,
)
from reference_bots.master.beliefs import COUNTS, LENGTHS
from reference_bots.master.holdings import LENGTH, POINTS, TRAITS
from reference_bots.master.system.book import Entries

Features = tuple[Array, Array]
_SEATS = np.arange(4)[:, None]
_FITS, _COMBINED_POINTS = np.arange(7, 12)[:, None, None], np.array([[20], [23], [25], [27], [30], [33]])


def taken(features: Features, which: Array) -> Features:
    """The features of the cases with those indices."""
    return features[0].take(which, -1), features[1].take(which, -1)


def of_table(at: Auctions) -> Features:
    """What the whole table knows, from the side of the player on turn.

    The opponents appear only with their points and lengths, since these are what their explanations can correct.
    """
    xp, count, suit = library(at.bid), len(at), STRAINS < NOTRUMP
    bids, lengths = at.latest - FIRST_BID, at.beliefs[:, COUNTS:].reshape(4, 4, LENGTHS, count)
    strains = [
        np.eye(5, dtype=np.float32)[:, :, None],
        (at.lengths - 3.25) * suit,
        (at.lengths_spread - 1) * suit,
        with_notrump(lengths[:, :, 5:].sum(2)),
        with_notrump(lengths[::2, :, 4:].sum(2)),
        with_notrump(lengths[::2, :, :2].sum(2)),
        at.estimates[ME],
        at.estimates[PARTNER],
        xp.minimum(at.named, 3),
        xp.where(bids >= 0, bids % 5, -1)[:, None] == STRAINS,
        xp.where(at.bid >= 0, at.bid % 5, -1) == STRAINS,
        steps(at.cheapest, range(2, 7)),
        at.declares[PARTNER],
        steps(at.lengths[LEFT] + at.lengths[RIGHT], (8, 9)),
        (at.asked < NEVER) & (at.trump == STRAINS),
    ]
    whole = [
        np.ones(1, np.float32),
        at.strangers,
        2 * at.doubled_share,
        at.points / 4 - 2.5,
        at.points_spread / 2 - 1,
        at.aces[::2],
        xp.minimum(at.named.sum(1), 4) / 2,
        at.named.any(1),
        xp.minimum(at.doubles, 2),
        *(at.latest == call for call in (-1, PASS, DOUBLE, REDOUBLE)),
        xp.maximum(bids // 5 + 1, 0) / 3,
        xp.minimum(at.jump, 2),
        at.force,
        at.artificial,
        steps(at.bid // 5 + 1, range(1, 8)),
        at.bidder == _SEATS,
        at.opener == _SEATS,
        steps(at.doubling, (1, 2)),
        steps(at.passes, (1, 2)),
        at.is_game,
        at.vulnerable,
        steps(at.parts[0] / 10, (1, 3, 4, 6, 7)),
        at.parts[1] / 60,
        at.game_force,
        at.asked == np.array([[2], [4], [6]]),
    ]
    return stacked(strains, 5, count), stacked(whole, count)


def of_calls(at: Auctions, table: Features, calls: Array, entries: Entries) -> Features:
    """The table's features, with those of the calls that are about to be made."""
    xp, count, bids, jump = library(calls), len(at), calls - FIRST_BID, at.jumps(calls)
    strain, level = xp.where(bids >= 0, bids % 5, -1) == STRAINS, xp.maximum(bids // 5 + 1, 0)
    lengths = with_notrump(xp.stack(_margins(beliefs.by_suit(entries.possible))))
    strains = [table[0], strain, strain * jump, lengths / 4]
    whole = [table[1], calls == np.arange(3)[:, None], steps(level, range(2, 8)), steps(jump, (1, 2)), strain]
    whole += [entries.listed, steps(entries.force, (1, 2)), entries.artificial, tricks.below_the_line(bids) >= 100]
    whole += [margin / 10 for margin in _margins(entries.possible[:COUNTS])]
    return stacked(strains, 5, count), stacked(whole, count)


def _margins(possible: Array) -> tuple[Array, Array]:
    """How many of the lowest counts are ruled out, and how many of the highest."""
    size = possible.shape[-2]
    counts = np.arange(size)[:, None]
    return size - (possible * (size - counts)).max(-2), size - (possible * (counts + 1)).max(-2)


def of_hands(at: Auctions, table: Features, hands: Array) -> Features:
    """The table's features, with those of the hands on turn."""
    xp, count = library(hands), len(at)
    traits, lengths, points = look_up(TRAITS, hands), look_up(LENGTH, hands), look_up(POINTS, hands).sum(0)
    fits, together, honours = lengths + at.lengths[PARTNER, :4], points + at.points[PARTNER], traits[-3]
    suits = [
        traits,
        fits / 2 - 3,
        beliefs.at_least(beliefs.by_suit(at.beliefs[PARTNER]), _FITS - lengths),
        (lengths - at.lengths[ME, :4]) / 2,
        # Honours are wasted opposite shortness, and well placed over the hand on the right.
        honours * (at.lengths[PARTNER, :4] - 3) / 2,
        honours * (at.lengths[RIGHT, :4] - at.lengths[LEFT, :4]) / 2,
    ]
    whole = [table[1], points / 4 - 2.5, steps(points / 2, range(3, 11)), (points - at.points[ME]) / 3]
    whole += [together / 4 - 5, steps(together / 2, range(9, 19)), traits[1:6].sum(1) - 1, traits[-1].sum(0) - 4]
    whole += [beliefs.at_least(at.beliefs[PARTNER, :COUNTS], _COMBINED_POINTS - points)]
    whole += [lengths.max(0) - 5, lengths.min(0) - 2, fits.max(0) - 8, fits[2:].max(0) - 8]
    own, queen = key_cards.held(hands, xp.where(at.asked < NEVER, at.trump, fits.argmax(0)))
    placing = (at.asked == 4) & (at.answer >= 0)
    whole += [own / 2 - 1, steps(key_cards.together(at, own), (4, 5)) * placing, (queen | (at.answer == 3)) * placing]
    return stacked([table[0], with_notrump(stacked(suits, 4, count))], 5, count), stacked(whole, count)
