"""Many auctions at once, with what each player has shown.

Calls are indices. Seats and sides are counted from the player on turn, so every call rotates them.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from reference_bots.master import beliefs, tricks
from reference_bots.master.arrays import Array, library, with_notrump
from reference_bots.master.beliefs import COUNTS, PRIOR
from reference_bots.master.system.book import START, Entries
from reference_bots.master.system.rule import Force

PASS, DOUBLE, REDOUBLE, FIRST_BID = range(4)
ME, LEFT, PARTNER, RIGHT = range(4)
NOBODY = -1
NOTRUMP = 4
STRAINS = np.arange(5)[:, None]
# Bids are counted from 1♣ as 0.
FOUR_NOTRUMP = 19
# More calls ago than any auction has.
NEVER = 1000
# The kinds of estimate that a call gives of each strain: honours, a stopper, our side's tricks and the other side's.
ESTIMATES = 4


class Inference(NamedTuple):
    """What a call shows: the caller's new belief, and the changes to the estimates and to the number of aces."""

    belief: Array
    estimates: Array
    aces: Array


@dataclass(frozen=True, eq=False)
class Auctions:
    made: Array  # The number of calls.
    position: Array  # In the book.
    # Whether master's opponents play another system, and how often they double a contract that fails by two or more.
    strangers: Array
    doubled_share: Array
    # The contract so far.
    bid: Array
    bidder: Array
    declarer: Array
    doubling: Array
    passes: Array
    opener: Array
    # Key cards: how many calls ago the question was, for which suit, and the step of the answer.
    asked: Array
    trump: Array
    answer: Array
    # By side. `parts` are the part-scores of a rubber.
    vulnerable: Array
    parts: Array
    game_force: Array
    # By seat: its latest call, how often it has doubled and bid each strain, and which strains it would declare.
    latest: Array
    jump: Array
    force: Array
    artificial: Array
    doubles: Array
    named: Array
    declares: Array
    # By seat: what its calls say of its hand, with the means and spreads of that. Estimates are 0 for an average hand.
    beliefs: Array
    points: Array
    points_spread: Array
    lengths: Array
    lengths_spread: Array
    estimates: Array
    aces: Array

    def __len__(self) -> int:
        return len(self.bid)

    def __getitem__(self, which: Array) -> Auctions:
        """A copy of the auctions with those indices."""
        return Auctions(*(each.take(which, -1, mode="clip") for each in vars(self).values()))

    @property
    def ends_with_a_pass(self) -> Array:
        ends: Array = self.passes >= 2 + (self.bid < 0)
        return ends

    @property
    def cheapest(self) -> Array:
        """The lowest level of each strain."""
        levels: Array = (self.bid - STRAINS) // 5 + 2
        return levels

    @property
    def is_game(self) -> Array:
        part = library(self.bid).where(self.bidder % 2, self.parts[1], self.parts[0])
        game: Array = (self.bid >= 0) & (tricks.below_the_line(self.bid) + part >= 100)
        return game

    @property
    def is_asked(self) -> Array:
        """Whether the player on turn must show key cards."""
        asked: Array = (self.asked == 2) & (self.bid == FOUR_NOTRUMP)
        return asked

    def jumps(self, calls: Array) -> Array:
        """The levels that each call skips."""
        levels: Array = (calls >= FIRST_BID) * ((calls - FIRST_BID - self.bid - 1) // 5)
        return levels

    def contracts(self) -> tricks.Contracts:
        """The contracts so far, with the dealer as seat 0."""
        side, cases = self.declarer % 2, np.arange(len(self))
        declarer = (self.made + self.declarer) % 4
        return tricks.Contracts(
            self.bid, declarer, self.doubling, self.vulnerable[side, cases], self.parts[side, cases]
        )

    def after(self, calls: Array, entries: Entries, inference: Inference) -> Auctions:
        """The auctions after those calls, with the book's entries for them."""
        xp, bids = library(self.bid), calls - FIRST_BID
        is_bid, is_double = bids >= 0, (calls == DOUBLE) | (calls == REDOUBLE)
        strain = is_bid & (bids % 5 == STRAINS)
        asks = self._would_ask() & (bids == FOUR_NOTRUMP) & ~entries.listed
        answers = self.is_asked & (bids > FOUR_NOTRUMP) & (bids <= FOUR_NOTRUMP + 4)
        artificial = entries.artificial | asks | answers
        declares = self.declares[ME] | strain & ~self.declares[PARTNER]
        points, points_spread = beliefs.moments(inference.belief[:COUNTS])
        lengths, lengths_spread = map(with_notrump, beliefs.moments(beliefs.by_suit(inference.belief)))

        def rotated(old: Array, callers: Array) -> Array:
            new: Array = xp.concatenate([old[1:], callers[None].astype(old.dtype)])
            return new

        def seat(changes: Array, new: Array | int, old: Array) -> Array:
            before = xp.where(changes, new, old)
            moved: Array = xp.where(before == NOBODY, NOBODY, (before + 3) % 4)
            return moved

        return replace(
            self,
            made=self.made + 1,
            position=entries.following,
            bid=xp.where(is_bid, bids, self.bid),
            bidder=seat(is_bid, ME, self.bidder),
            declarer=seat(is_bid, PARTNER * (strain & ~declares).any(0), self.declarer),
            doubling=(self.doubling + is_double) * ~is_bid,
            passes=(self.passes + 1) * (calls == PASS),
            opener=seat(is_bid & (self.bid < 0), ME, self.opener),
            asked=xp.where(asks, 1, self.asked + 1),
            trump=xp.where(asks, self._agreed_suit(), self.trump),
            answer=xp.where(answers, bids - FOUR_NOTRUMP - 1, self.answer),
            vulnerable=self.vulnerable[::-1],
            parts=self.parts[::-1],
            game_force=rotated(self.game_force, self.game_force[0] | (entries.force == int(Force.GAME))),
            latest=rotated(self.latest, calls),
            jump=rotated(self.jump, self.jumps(calls)),
            force=rotated(self.force, (entries.force > 0) | asks),
            artificial=rotated(self.artificial, artificial),
            doubles=rotated(self.doubles, self.doubles[ME] + is_double),
            named=rotated(self.named, self.named[ME] + (strain & ~artificial)),
            declares=rotated(self.declares, declares),
            beliefs=rotated(self.beliefs, inference.belief),
            points=rotated(self.points, points),
            points_spread=rotated(self.points_spread, points_spread),
            lengths=rotated(self.lengths, lengths),
            lengths_spread=rotated(self.lengths_spread, lengths_spread),
            estimates=rotated(self.estimates, self.estimates[ME] + inference.estimates),
            aces=rotated(self.aces, self.aces[ME] + inference.aces),
        )

    def _would_ask(self) -> Array:
        """Whether 4NT asks for key cards: partner has just bid a suit, or has passed with one agreed."""
        bids = self.latest[PARTNER] - FIRST_BID
        natural_notrump = (bids >= 0) & (bids % 5 == NOTRUMP) & ~self.artificial[PARTNER]
        asks: Array = ~natural_notrump & ((bids >= 0) | ((self.lengths[ME] + self.lengths[PARTNER]).max(0) >= 8))
        return asks

    def _agreed_suit(self) -> Array:
        """The suit for key cards: a known fit, a major first, or else the one that partner has just bid."""
        mine, partners = self.lengths[ME, :4], self.lengths[PARTNER, :4]
        just_bid = ((self.latest[PARTNER] - FIRST_BID) % 5 == STRAINS[:4]) & (partners >= 4)
        both = (mine + partners >= 7.8) & (mine >= 3) & (partners >= 3)
        suits: Array = (mine + partners + both * (6 + STRAINS[:4] // 2) + 3 * just_bid).argmax(0)
        return suits


def opening(vulnerable: Array, parts: Array, strangers: Array, doubled_share: Array) -> Auctions:
    """Auctions that have not begun."""
    xp, count = library(vulnerable), len(strangers)

    def filled(value: float | Array, *shape: int) -> Array:
        kind = bool if isinstance(value, bool) else np.int32 if isinstance(value, int) else np.float32
        array: Array = xp.full((*shape, count), value, kind)
        return array

    points, points_spread = beliefs.moments(PRIOR[:COUNTS])
    lengths, lengths_spread = map(with_notrump, beliefs.moments(beliefs.by_suit(PRIOR)))
    return Auctions(
        made=filled(0),
        position=filled(START),
        strangers=strangers,
        doubled_share=doubled_share,
        bid=filled(-1),
        bidder=filled(NOBODY),
        declarer=filled(NOBODY),
        doubling=filled(0),
        passes=filled(0),
        opener=filled(NOBODY),
        asked=filled(NEVER),
        trump=filled(0),
        answer=filled(-1),
        vulnerable=vulnerable,
        parts=parts,
        game_force=filled(False, 2),
        latest=filled(-1, 4),
        jump=filled(0, 4),
        force=filled(False, 4),
        artificial=filled(False, 4),
        doubles=filled(0, 4),
        named=filled(0, 4, 5),
        declares=filled(False, 4, 5),
        beliefs=filled(PRIOR, 4, beliefs.BINS),
        points=filled(points, 4),
        points_spread=filled(points_spread, 4),
        lengths=filled(lengths, 4, 5),
        lengths_spread=filled(lengths_spread, 4, 5),
        estimates=filled(0.0, 4, ESTIMATES, 5),
        aces=filled(0.0, 4),
    )
