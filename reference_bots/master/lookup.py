"""Looks up what a call would mean in the master's system, as `reference_bots.lookup` does for the other robots."""

from functools import cache, lru_cache

import numpy as np

from harness.rules import Call
from harness.sdk import Action, View
from reference_bots.master import explaining, networks, reading
from reference_bots.master.arrays import Array
from reference_bots.master.auctions import ME
from reference_bots.master.beliefs import COUNTS, LENGTHS, PRIOR
from reference_bots.master.holdings import LENGTH, POINTS, shuffled

# A call outside the book has a meaning if, with some hand, it is within this many IMPs of the best.
_NEAR = 1.0


@cache
def _reader() -> reading.Reader:
    return reading.Reader(networks.trained())


@cache
def _hands() -> Array:
    return np.concatenate(shuffled(np.random.default_rng(0), 5000), -1)


@lru_cache(256)
def _plausible_calls(step: reading.Step) -> Array:
    """By call: whether a hand that fits the player's earlier calls might make it."""
    hands, logs = _hands(), np.log(step.at.beliefs[ME] / PRIOR)[:, 0]
    fit = logs[np.minimum(POINTS[hands].sum(0), COUNTS - 1)]
    fit += np.take_along_axis(logs[COUNTS:].reshape(4, LENGTHS), np.minimum(LENGTH[hands], LENGTHS - 1), 1).sum(0)
    # With this noise the best are a fair sample.
    hands = hands[:, np.argsort(-fit - np.random.default_rng(0).gumbel(size=len(fit)))[:600]]
    values = step.values(hands)
    near: Array = (values > values.max(0) - _NEAR).any(1)
    return near


def master(view: View, place: int, call: Call) -> Action | None:
    with networks.one_thread():
        before = _reader().read(view, view.auction.dealer.after(place).side)[place]
        is_made = view.auction.calls[place : place + 1] == (call,)
        if is_made or before.rule(call).name or _plausible_calls(before)[call.index]:
            return explaining.explain(before, call)
        return None
