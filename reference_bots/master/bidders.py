"""The two kinds of bidder that the master knows: itself, and a stranger who bids a standard natural system.

Each has a network that values calls, and one that infers what a call shows.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from reference_bots.master import allowed, beliefs, features
from reference_bots.master.arrays import Array, library
from reference_bots.master.auctions import ESTIMATES, FIRST_BID, ME, Auctions, Inference
from reference_bots.master.beliefs import COUNTS, LENGTHS
from reference_bots.master.features import Features
from reference_bots.master.networks import Networks, Weights, run
from reference_bots.master.system.book import Agreements, Entries

BARRED = -1000.0
# The networks' outputs for each strain, and for the whole. The last two of a strain's values only help in training.
VALUE_OUTPUTS, MEANING_OUTPUTS = (12, 38), (LENGTHS + ESTIMATES, COUNTS + 1)
_BIDS = np.arange(35)[:, None]


@dataclass(frozen=True, eq=False)
class Bidder:
    """`is_master` says whether it keeps to the master's book."""

    judgement: Weights
    meaning: Weights
    is_master: bool

    @classmethod
    def master(cls, networks: Networks) -> Bidder:
        return cls(networks["judgement"], networks["meaning"], True)

    @classmethod
    def stranger(cls, networks: Networks) -> Bidder:
        return cls(networks["stranger's judgement"], networks["stranger's meaning"], False)

    def allowed(self, at: Auctions, hands: Array, agreements: Agreements) -> Array:
        return allowed.by_the_system(at, hands, agreements) if self.is_master else allowed.by_the_laws(at)

    def values(self, at: Auctions, table: Features, hands: Array, agreements: Agreements) -> Array:
        """By call: its value in IMPs, or BARRED. Only the differences between calls mean anything."""
        values = call_values(*run(self.judgement, *features.of_hands(at, table, hands)), at.bid)
        chosen: Array = library(hands).where(self.allowed(at, hands, agreements), values, np.float32(BARRED))
        return chosen

    def prior(self, at: Auctions, entries: Entries) -> Array:
        """The belief about the caller before the network reads the call, without what the book rules out."""
        belief: Array = at.beliefs[ME]
        return belief * (entries.possible + np.float32(1e-15)) if self.is_master else belief

    def infer(self, at: Auctions, table: Features, calls: Array, entries: Entries) -> Inference:
        logs, estimates, aces = call_meanings(*run(self.meaning, *features.of_calls(at, table, calls, entries)))
        odds = library(calls).exp(logs.clip(-30, 30))
        return Inference(beliefs.normalised(self.prior(at, entries) * odds), estimates, aces)

    def after(self, at: Auctions, table: Features, calls: Array, entries: Entries) -> Auctions:
        return at.after(calls, entries, self.infer(at, table, calls, entries))


def call_values(each: Array, overall: Array, last: Array) -> Array:
    """By call, from the judgement's outputs. A bid is judged both by its level and by how far it jumps from `last`."""
    jumps = ((_BIDS - last - 1) // 5).reshape(7, 5, -1)
    bids = each[:7] + sum(each[7 + jump] * (jumps == jump) for jump in range(3))
    values: Array = library(each).concatenate([overall[:FIRST_BID], overall[FIRST_BID:] + bids.reshape(35, -1)])
    return values


def call_meanings(each: Array, overall: Array) -> tuple[Array, Array, Array]:
    """From the meaning's outputs: the logarithms of a belief's odds, and the changes to the estimates and the aces."""
    lengths = each[:LENGTHS, :4].transpose(1, 0, 2).reshape(4 * LENGTHS, -1)
    return 2 * library(each).concatenate([overall[:COUNTS], lengths]), each[LENGTHS:], overall[COUNTS]
