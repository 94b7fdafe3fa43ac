"""What a contract is worth on a layout, by a learnt estimate of its double-dummy tricks."""

from functools import cache
from typing import NamedTuple

import numpy as np

from harness.rules import Contract, Doubling, Seat, Strain, Vulnerability, duplicate_score, imps
from reference_bots.master.arrays import Array, stacked
from reference_bots.master.holdings import HAS, LENGTH, POINTS, TRAITS
from reference_bots.master.networks import Weights, run

# How many of a holding's cards are masters, one after another.
_TOPS = HAS[::-1].cumprod(0).sum(0)
# Equally likely degrees of luck for the dealer's side, on the logistic scale. Two contracts are compared under each.
LUCKS = 12
_SHARES = (np.arange(LUCKS) + 0.5) / LUCKS
_LUCK = np.log(_SHARES / (1 - _SHARES))[:, None]
IMPS = np.array([imps(points) for points in range(0, 4010, 10)])


class Contracts(NamedTuple):
    """A bid of -1 is a pass-out. `vulnerable` and `part`, a rubber's part-score, are those of declarer's side."""

    bid: Array
    declarer: Array
    doubling: Array
    vulnerable: Array
    part: Array


def features(layouts: Array, strains: Array) -> tuple[Array, Array]:
    """Declarer's hand comes first in these layouts."""
    count = len(strains)
    trumps = np.arange(4)[:, None] == strains
    # Trumps come first, and the other suits in order of our length, so that like deals look alike.
    lengths = LENGTH[layouts]
    order = np.argsort(-100 * trumps - 2 * (lengths[0] + lengths[2]) - lengths[0] / 14, axis=0, kind="stable")
    layouts = np.take_along_axis(layouts, order[None], 1)
    lengths, notrump = LENGTH[layouts], strains == 4
    trumps = (np.arange(4)[:, None] == 0) & ~notrump
    sides = layouts[:2] | layouts[2:]
    longer, shorter = np.maximum(lengths[:2], lengths[2:]), np.minimum(lengths[:2], lengths[2:])
    tops = np.minimum(np.where(_TOPS[sides] >= longer[::-1], 13, _TOPS[sides]), longer)
    quick = np.minimum(tops[1], np.where(notrump, 13, shorter[0]))
    ruffs = np.minimum((lengths[[2, 3, 0, 1]] - lengths).clip(0), lengths[:, :1]) * ~trumps * ~notrump
    suits = [TRAITS[:, layouts[0]], TRAITS[:, layouts[2]], TRAITS[2:10, layouts[1]], TRAITS[2:10, layouts[3]]]
    suits += [TRAITS[:6, sides[0]], lengths[1::2] / 3 - 1, longer / 3 - 1, shorter / 2 - 1, tops / 2, ruffs / 2]
    points, fit = POINTS[layouts].sum(1), (lengths[0, 0] + lengths[2, 0] - 8) * ~notrump
    whole = [np.ones(1), notrump, points / 5 - 2, (points[0] + points[2]) / 5 - 4, fit / 2]
    whole += [(lengths[:, 0] - 3) / 2 * ~notrump]
    whole += [tops.sum(1) / 3 - 1, quick.sum(0) / 2, quick.sum(0) > 0, quick.sum(0) > 1]
    return stacked([*suits, quick / 2, trumps], 4, count), stacked(whole, count)


def estimate(weights: Weights, suits: Array, whole: Array) -> tuple[Array, Array]:
    """The middle of a logistic distribution of tricks, and the logarithm of its scale."""
    each, overall = run(weights, suits, whole)
    return 8 + each[0].sum(0) + overall[0], 0.3 * overall[1] - 1


@cache
def _scores() -> Array:
    """By vulnerability, doubling, bid and tricks."""
    return np.array(
        [
            duplicate_score(Contract(level, strain, Seat.NORTH, doubling), tricks, vulnerability)
            for vulnerability in (Vulnerability.NONE, Vulnerability.BOTH)
            for doubling in Doubling
            for level in range(1, 8)
            for strain in Strain
            for tricks in range(14)
        ]
    ).reshape(2, 3, 35, 14)


def below_the_line(bids: Array) -> Array:
    """The contract points of bids, which are counted from 1♣ as 0."""
    points: Array = (bids // 5 + 1) * (20 + 10 * (bids % 5 >= 2)) + 10 * (bids % 5 == 4)
    return points


def as_declared(layouts: Array, declarers: Array) -> Array:
    """The layouts with declarer's hand first."""
    return np.take_along_axis(layouts, (declarers + np.arange(4)[:, None, None]) % 4, 0)


def scores(contracts: Contracts, middle: Array, scale: Array, doubled: Array | bool = False) -> Array:
    """The score of the dealer's side, for each degree of luck, from the `estimate` of declarer's tricks.

    Where `doubled` is true, a contract that fails by two tricks or more is scored as doubled.
    """
    bids, sign, vulnerable = contracts.bid, 1 - 2 * (contracts.declarer % 2), contracts.vulnerable.astype(int)
    tricks = np.rint(middle + sign * np.exp(scale) * _LUCK).astype(int).clip(0, 13)
    doublings = np.maximum(contracts.doubling, doubled & (tricks <= bids // 5 + 5))
    score, below = _scores()[vulnerable, doublings, bids, tricks], below_the_line(bids) << doublings
    # In a rubber, a part-score can make it a game.
    converts = (score > 0) & (below < 100) & (below + contracts.part >= 100)
    result: Array = (score + converts * (250 + 200 * vulnerable)) * sign * (bids >= 0)
    return result


def swing(ours: Array, theirs: Array) -> Array:
    """The mean IMPs between two sets of scores."""
    gaps = ours - theirs
    mean: Array = (np.sign(gaps) * IMPS[np.minimum(abs(gaps) // 10, 400)]).mean(0)
    return mean
