"""The auction at the table, as one seat understands it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from harness.rules import Call, Side, Suit
from harness.sdk import Meaning, View
from reference_bots.master import auctions, beliefs, features
from reference_bots.master.arrays import Array
from reference_bots.master.auctions import ME, Auctions
from reference_bots.master.bidders import Bidder
from reference_bots.master.features import Features
from reference_bots.master.networks import Networks
from reference_bots.master.system.book import Book, Entries
from reference_bots.master.system.rule import Force, Rule

# By side, the dealer's first: whether it is vulnerable, and its part-score.
Scores = tuple[tuple[bool, int], ...]


@dataclass(frozen=True, eq=False)
class Step:
    """One auction at one turn. `bidders` has the kind of the player on turn, and then that of the opponents."""

    at: Auctions
    bidders: tuple[Bidder, Bidder]
    book: Book

    @cached_property
    def table(self) -> Features:
        return features.of_table(self.at)

    def rule(self, call: Call) -> Rule:
        return self.book.rule(self.at.position[0], call)

    def values(self, hands: Array) -> Array:
        """What the player on turn would think of each call, with each of these hands."""
        same = np.zeros(hands.shape[-1], int)
        at, table = self.at[same], features.taken(self.table, same)
        return self.bidders[0].values(at, table, hands, self.book.agreements(at.position, hands))

    def after(self, call: Call, meaning: Meaning | None = None) -> Step:
        """The next step. The call means what it usually does, unless the caller's `meaning` says otherwise."""
        at, calls = self.at, np.array([call.index])
        entries = self.book.entries(at.position, calls)
        inference = self.bidders[0].infer(at, self.table, calls, entries)
        if meaning:
            usual = inference.belief
            if rule := _other_rule(self.rule(call), call, meaning):
                entries, usual = self._entries(entries, rule), at.beliefs[ME]
            inference = inference._replace(belief=_corrected(usual, at.beliefs[ME], meaning))
        return Step(at.after(calls, entries, inference), self.bidders[::-1], self.book)

    def _entries(self, usual: Entries, rule: Rule) -> Entries:
        return usual._replace(
            following=np.array([self.book.after(self.at.position[0], rule)]),
            force=np.array([rule.force]),
            artificial=np.array([rule.shows is not None]),
        )


def _other_rule(ours: Rule, call: Call, meaning: Meaning) -> Rule | None:
    """A rule for an opponent's bid, if the meaning shows that it is about other suits than our own bid would be."""
    if call.suit is None:
        return None
    shown = tuple(suit for suit in Suit if meaning.length(suit)[0] >= 4)
    force = Force.ROUND if meaning.forcing else Force.NONE
    if ours.shows is None and meaning.artificial and meaning.length(call.suit)[0] < 2:
        return Rule(call, "", force=force, shows=shown)
    if ours.shows is not None and not meaning.artificial and call.suit in shown and call.suit not in ours.shows:
        return Rule(call, "", force=force)
    return None


def _corrected(usual: Array, before: Array, meaning: Meaning) -> Array:
    """The belief that fits the meaning. The less of the usual belief fits, the more the one before the call counts."""
    ranges = meaning.points or (0, 37), *(meaning.length(suit) for suit in Suit)
    parts = zip(ranges, beliefs.split(usual), beliefs.split(before), strict=True)
    return beliefs.normalised(np.concatenate([_within(*part) for part in parts], dtype=np.float32))


def _within(limits: tuple[int, int], usual: Array, before: Array) -> Array:
    counts = np.arange(len(usual))[:, None]
    distances = np.maximum(min(limits[0], len(usual) - 1) - counts, counts - limits[1]).clip(0)
    # Bots stray from their meanings, but seldom far.
    odds = np.exp(-2.0 * distances - (distances > 0))
    usual, before = usual * odds, before * odds
    weights: Array = usual + (1 - usual.sum()) ** 2 * before / before.sum()
    return weights


class Reader:
    """Reads auctions, and remembers recent ones so that a turn need not read its earlier calls again.

    The opponents' calls are read as the stranger's, whoever they are, so that a call depends on the turn alone.
    """

    def __init__(self, networks: Networks) -> None:
        self.book = Book()
        self._bidders = Bidder.master(networks), Bidder.stranger(networks)
        self._step = lru_cache(1024)(Step.after)
        self._start = lru_cache(64)(self._begin)

    def _begin(self, scores: Scores, we_deal: bool) -> Step:
        vulnerable, parts = (np.array(each)[:, None] for each in zip(*scores, strict=True))
        # It bids as it learnt to against itself. Against the stranger it learnt bluffs, which strong pairs punish.
        strangers, doubled_share = np.zeros((2, 1), np.float32)
        at = auctions.opening(vulnerable, parts, strangers, doubled_share)
        return Step(at, self._bidders if we_deal else self._bidders[::-1], self.book)

    def read(self, view: View, ours: Side) -> list[Step]:
        """The step before each call, and after the last. `ours` is the master's side."""
        auction, rubber, meanings = view.auction, view.rubber, view.meanings
        sides = auction.dealer.side, auction.dealer.side.opponents
        scores = tuple((side in view.vulnerability, rubber[side].part_score if rubber else 0) for side in sides)
        history = [self._start(scores, sides[0] is ours)]
        for place, call in enumerate(auction.calls):
            history.append(self._step(history[-1], call, None if sides[place % 2] is ours else meanings.get(place)))
        return history
