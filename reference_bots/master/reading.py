"""The auction at the table, as one seat understands it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from harness.rules import Call, Suit
from harness.sdk import Meaning, View
from reference_bots.master.auctions import Auctions, normalised
from reference_bots.master.holdings import Array
from reference_bots.master.networks import Networks
from reference_bots.master.system.book import COUNTS, LENGTHS, OUTSIDE, Book

# By side, the dealer's first: whether it is vulnerable, and its part-score.
Scores = tuple[tuple[bool, int], ...]
ONE = np.zeros(1, int)


def after(before: Auctions, call: Call, meaning: Meaning | None = None) -> Auctions:
    """One auction after a call. It means what it would in our system, unless the caller's `meaning` says otherwise."""
    at, calls, seat = before[ONE], np.array([call.index]), before.made % 4
    at.add(calls, at.call_features(at.features(), calls))
    if meaning is None:
        return at
    distances = _distances(meaning)
    agreement = _agreement(at.shown[seat], distances)
    is_unknown_convention = meaning.artificial and call.is_bid and _is_natural(at, seat, call)
    if agreement > 0.9 and not is_unknown_convention:
        return at
    logs = at.shown[seat]
    # Whatever an opponent means by a pass, it leaves our agreements standing.
    if is_unknown_convention or (agreement < 0.1 and call is not Call.PASS):
        # Our conventions do not apply. The call is taken at face value, so far as the explanation lets it be.
        at = before[ONE]
        at.position[:] = OUTSIDE
        at.add(calls, at.call_features(at.features(), calls))
        logs = before.shown[seat] if is_unknown_convention else np.logaddexp(at.shown[seat], before.shown[seat] - 2)
    at.believe(seat, np.logaddexp(logs, before.shown[seat] - 2.5) - 3 * distances - 2 * (distances > 0))
    return at


def _is_natural(at: Auctions, seat: int, bid: Call) -> bool:
    """Whether the seat's latest bid would be natural in our system: no convention, cue bid or control bid."""
    return not at.artificial[seat, 0] and (bid.suit is None or bool(at.lengths[seat, bid.suit, 0] >= 3.8))


def _distances(meaning: Meaning) -> Array:
    """For each count of points and each length of each suit, how far it lies outside the meaning's range."""
    ranges = [(meaning.points or (0, 37), COUNTS), *((meaning.length(suit), LENGTHS) for suit in Suit)]
    parts = [
        np.maximum(min(least, size - 1) - np.arange(size), np.arange(size) - most).clip(0)
        for (least, most), size in ranges
    ]
    return np.concatenate(parts).astype(np.float32)[:, None]


def _agreement(shown: Array, distances: Array) -> float:
    """The chance that a hand of our system fits the meaning."""
    inside = np.exp(normalised(shown)) * (distances == 0)
    return float(inside[:COUNTS].sum() * inside[COUNTS:].reshape(4, LENGTHS).sum(1).prod())


class Reader:
    """Reads auctions, and remembers recent ones so that a turn need not read its earlier calls again."""

    def __init__(self, networks: Networks) -> None:
        self.networks, self.book = networks, Book()
        self._step = lru_cache(1024)(after)
        self._start = lru_cache(64)(self._begin)

    def _begin(self, scores: Scores) -> Auctions:
        vulnerable, parts = (np.array(each)[:, None] for each in zip(*scores, strict=True))
        return Auctions(self.networks, self.book, vulnerable, parts)

    def read(self, view: View) -> Sequence[Auctions]:
        """The auction before each call, and after the last."""
        auction, rubber, meanings = view.auction, view.rubber, view.meanings
        sides = auction.dealer.side, auction.dealer.side.opponents
        history = [
            self._start(tuple((side in view.vulnerability, rubber[side].part_score if rubber else 0) for side in sides))
        ]
        for place, call in enumerate(auction.calls):
            history.append(self._step(history[-1], call, meanings.get(place)))
        return history
