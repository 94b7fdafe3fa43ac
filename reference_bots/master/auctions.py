"""Many auctions at the same turn, with what each player has shown. The dealer is seat 0, and calls are indices."""

from __future__ import annotations

from copy import copy
from math import comb

import numpy as np

from reference_bots.master import tricks
from reference_bots.master.holdings import Array
from reference_bots.master.networks import Networks, Weights, run, stacked
from reference_bots.master.system.book import BINS, COUNTS, LENGTHS, START, Book
from reference_bots.master.system.rule import Force

PASS, DOUBLE, REDOUBLE, FIRST_BID = range(4)
NOTRUMP = 4
FOUR_NOTRUMP = 19
NOBODY = -1
# Nothing is ruled out for good: players depart from their systems.
FLOOR = -11.0
STRAINS = np.arange(5)[:, None]
Features = tuple[Array, Array]


def steps(values: Array, marks: range | tuple[float, ...]) -> Array:
    """For each mark, how far the values have climbed towards it from one below."""
    return (values.astype(np.float32) - np.array(marks, np.float32).reshape(-1, *[1] * values.ndim) + 1).clip(0, 1)


def normalised(logs: Array) -> Array:
    """Logarithms of chances that add up to one for the points, and for each suit."""
    parts = logs[None, :COUNTS], logs[COUNTS:].reshape(4, LENGTHS, -1)
    parts = tuple(part - part.max(1, keepdims=True) for part in parts)
    whole = [(part - np.log(np.exp(part).sum(1, keepdims=True))).reshape(-1, logs.shape[-1]) for part in parts]
    floored: Array = np.maximum(np.concatenate(whole), FLOOR)
    return floored


def _prior() -> Array:
    ways = np.zeros((17, 41))
    ways[0, 0] = 1
    for points in (1, 2, 3, 4) * 4:
        ways[1:, points:] += ways[:-1, :-points].copy()
    counts = np.array([float(comb(36, 13 - honours)) for honours in range(14)]) @ ways[:14]
    lengths = [float(comb(13, cards) * comb(39, 13 - cards)) for cards in range(LENGTHS)]
    return normalised(np.log([*counts[:COUNTS], *lengths * 4]).astype(np.float32)[:, None])


PRIOR = _prior()


def _moments(chances: Array) -> tuple[Array, Array]:
    values = np.arange(chances.shape[-2], dtype=np.float32)
    mean = values @ chances
    return mean, np.sqrt(np.maximum(values**2 @ chances - mean**2, 0))


def meaning(weights: Weights, strains: Array, whole: Array) -> tuple[Array, Array, Array, Array]:
    """What a call adds to the logarithms for points and lengths, and to each suit's points, and to the aces."""
    each, overall = run(weights, strains, whole)
    lengths = each[:LENGTHS, :4].transpose(1, 0, 2).reshape(4 * LENGTHS, -1)
    return 2 * overall[:COUNTS], 2 * lengths, each[LENGTHS, :4], overall[COUNTS]


class Auctions:
    def __init__(self, networks: Networks, book: Book, vulnerable: Array, parts: Array) -> None:
        """`vulnerable` and `parts`, the part-scores of a rubber, are by side."""
        self.networks, self.book, self.made = networks, book, 0
        count = vulnerable.shape[-1]

        def filled(value: float, *shape: int) -> Array:
            return np.full((*shape, count), value, np.float32 if isinstance(value, float) else np.int32)

        self.vulnerable, self.parts, self.position = vulnerable, parts, filled(START)
        # The contract so far. Bids are counted from 1♣ as 0.
        self.bid, self.bidder, self.doubling, self.passes = filled(-1), filled(NOBODY), filled(0), filled(0)
        self.opener, self.declarers, self.game_force = filled(NOBODY), filled(NOBODY, 2, 5), filled(0, 2)
        # By seat: its latest call, and how often it has bid each strain and doubled.
        self.latest, self.jump, self.force, self.artificial = filled(-1, 4), filled(0, 4), filled(0, 4), filled(0, 4)
        self.named, self.doubles = filled(0, 4, 5), filled(0, 4)
        # By seat: what its calls say of its hand, and the means and spreads of that. Notrump has an empty row.
        self.shown = filled(0.0, 4, BINS)
        self.points, self.points_spread, self.aces = filled(0.0, 4), filled(0.0, 4), filled(1.0, 4)
        self.lengths, self.lengths_spread, self.honours = filled(0.0, 4, 5), filled(0.0, 4, 5), filled(0.0, 4, 5)
        self.honours[:, :4] = 2.5
        for seat in range(4):
            self.believe(seat, PRIOR)
        # Key cards: how many calls were made before the question, for which suit, and the step of the answer.
        self.asked, self.trump, self.answer = filled(-99), filled(0), filled(-1)

    def __len__(self) -> int:
        return len(self.bid)

    def __getitem__(self, which: Array) -> Auctions:
        """A copy of the auctions with those indices."""
        chosen = copy(self)
        vars(chosen).update(
            {key: each.take(which, -1) for key, each in vars(self).items() if isinstance(each, np.ndarray)}
        )
        return chosen

    @property
    def seats(self) -> list[int]:
        """The seat on turn, and then the others clockwise."""
        return [(self.made + step) % 4 for step in range(4)]

    @property
    def over(self) -> Array:
        over: Array = self.passes >= 3 + (self.bid < 0)
        return over

    @property
    def cheapest(self) -> Array:
        """The lowest level of each strain."""
        levels: Array = (self.bid - STRAINS) // 5 + 2
        return levels

    @property
    def is_game(self) -> Array:
        part = np.where(self.bidder % 2, self.parts[1], self.parts[0])
        game: Array = (self.bid >= 0) & (tricks.below_the_line(self.bid) + part >= 100)
        return game

    def believe(self, seat: int, logs: Array) -> None:
        self.shown[seat] = logs = normalised(logs)
        chances = np.exp(logs)
        self.points[seat], self.points_spread[seat] = _moments(chances[:COUNTS])
        self.lengths[seat, :4], self.lengths_spread[seat, :4] = _moments(chances[COUNTS:].reshape(4, LENGTHS, -1))

    def features(self) -> Features:
        """What the whole table knows, from the side of the player on turn."""
        seats, count = self.seats, len(self)
        sides, order = [seats[0] % 2, seats[1] % 2], np.array(seats)[:, None]
        latest, lengths, suit = self.latest[seats], self.lengths[seats], STRAINS < NOTRUMP
        bids, named = latest - FIRST_BID, self.named[seats]
        strains = [
            np.eye(5)[:, :, None],
            (lengths - 3.25) * suit,
            (self.lengths_spread[seats] - 1) * suit,
            (self.honours[seats] - 2.5) * suit / 2,
            np.minimum(named, 3),
            np.where(bids >= 0, bids % 5, -1)[:, None] == STRAINS,
            np.where(self.bid >= 0, self.bid % 5, -1) == STRAINS,
            steps(self.cheapest, range(2, 7)),
            self.declarers[sides[0]] == seats[2],
            steps(lengths[1] + lengths[3], (8, 9)),
            (self.asked >= 0) & (self.trump == STRAINS),
        ]
        whole = [
            1.0,
            self.points[seats] / 4 - 2.5,
            self.points_spread[seats] / 2 - 1,
            self.aces[seats] - 1,
            np.minimum(named.sum(1), 4) / 2,
            named.any(1),
            np.minimum(self.doubles[seats], 2),
            *(latest == call for call in (-1, PASS, DOUBLE, REDOUBLE)),
            np.maximum(bids // 5 + 1, 0) / 3,
            np.minimum(self.jump[seats], 2),
            self.force[seats] > 0,
            self.artificial[seats],
            steps(self.bid // 5 + 1, range(1, 8)),
            self.bidder == order,
            self.opener == order,
            steps(self.doubling, (1, 2)),
            steps(self.passes, (1, 2)),
            self.is_game,
            self.vulnerable[sides],
            steps(self.parts[sides[0]] / 10, (1, 3, 4, 6, 7)),
            self.parts[sides[1]] / 60,
            self.game_force[sides],
            self.made - self.asked == np.array([[2], [4], [6]]),
        ]
        return stacked(strains, 5, count), stacked(whole, count)

    def call_features(self, features: Features, calls: Array) -> Features:
        """The position's features, with those of the calls that are about to be made."""
        listed, possible, force, artificial = self.book.entries(self.position, calls)
        bids, count = calls - FIRST_BID, len(self)
        strain = np.where(bids >= 0, bids % 5, -1) == STRAINS
        jump, level = self._jumps(bids), np.maximum(bids // 5 + 1, 0)
        lengths = np.ones((5, LENGTHS, count), bool)
        lengths[:4] = possible[COUNTS:].reshape(4, LENGTHS, count)
        strains = [features[0], strain, strain * jump, lengths.argmax(1) / 3, lengths[:, ::-1].argmax(1) / 6]
        whole = [features[1], calls == np.arange(3)[:, None], steps(level, range(2, 8)), steps(jump, (1, 2)), strain]
        whole += [listed, steps(force, (1, 2)), artificial, possible[:COUNTS].argmax(0) / 8]
        whole += [possible[COUNTS - 1 :: -1].argmax(0) / 12, tricks.below_the_line(bids) >= 100]
        return stacked(strains, 5, count), stacked(whole, count)

    def _jumps(self, bids: Array) -> Array:
        return np.where(bids >= 0, (bids - self.bid - 1) // 5, 0)

    def add(self, calls: Array, features: Features) -> None:
        """Makes the calls, whose features are given."""
        seat, bids = self.made % 4, calls - FIRST_BID
        listed, possible, force, artificial = self.book.entries(self.position, calls)
        asks = self.would_ask() & (bids == FOUR_NOTRUMP) & ~listed
        answers = self.is_asked() & (bids > FOUR_NOTRUMP) & (bids <= FOUR_NOTRUMP + 4)
        if asks.any():
            self.trump, self.asked = np.where(asks, self.agreed(), self.trump), np.where(asks, self.made, self.asked)
        self.answer = np.where(answers, bids - FOUR_NOTRUMP - 1, self.answer)

        points, lengths, honours, aces = meaning(self.networks["meaning"], *features)
        self.believe(seat, self.shown[seat] + np.concatenate([points, lengths]) + np.float32(4 * FLOOR) * ~possible)
        self.honours[seat, :4] += honours
        self.aces[seat] += aces

        is_bid, is_double = bids >= 0, (calls == DOUBLE) | (calls == REDOUBLE)
        strain = is_bid & (bids % 5 == STRAINS)
        self.latest[seat], self.jump[seat] = calls, self._jumps(bids)
        self.force[seat], self.artificial[seat] = force | asks, artificial | asks | answers
        self.game_force[seat % 2] |= force == Force.GAME
        self.named[seat] += strain & (self.artificial[seat] == 0)
        self.doubles[seat] += is_double
        self.declarers[seat % 2][strain & (self.declarers[seat % 2] == NOBODY)] = seat
        self.opener = np.where(is_bid & (self.bid < 0), seat, self.opener)
        self.bid, self.bidder = np.where(is_bid, bids, self.bid), np.where(is_bid, seat, self.bidder)
        self.doubling = (self.doubling + is_double) * ~is_bid
        self.passes = (self.passes + 1) * (calls == PASS)
        self.position = self.book.after(self.position, calls)
        self.made += 1

    def would_ask(self) -> Array:
        """Whether 4NT asks for key cards: partner has just bid a suit, or has passed with one agreed."""
        me, _, partner, _ = self.seats
        bids = self.latest[partner] - FIRST_BID
        natural_notrump = (bids >= 0) & (bids % 5 == NOTRUMP) & (self.artificial[partner] == 0)
        asks: Array = ~natural_notrump & ((bids >= 0) | ((self.lengths[me] + self.lengths[partner]).max(0) >= 8))
        return asks

    def is_asked(self) -> Array:
        asked: Array = (self.asked == self.made - 2) & (self.bid == FOUR_NOTRUMP)
        return asked

    def agreed(self) -> Array:
        """The suit for key cards: a known fit, a major first, or else the one that partner has just bid."""
        me, _, partner, _ = self.seats
        fits = (self.lengths[me] + self.lengths[partner])[:4]
        just_bid = ((self.latest[partner] - FIRST_BID) % 5 == STRAINS[:4]) & (self.lengths[partner, :4] >= 4)
        both = (fits >= 7.8) & (np.minimum(self.lengths[me], self.lengths[partner])[:4] >= 3)
        suits: Array = (fits + both * (6 + STRAINS[:4] // 2) + 3 * just_bid).argmax(0)
        return suits

    def contracts(self) -> tuple[Array, Array, Array, Array, Array]:
        """The contracts, and the scores that they are played at, as `tricks.scores` takes them."""
        declarers = self.declarers[self.bidder % 2, self.bid % 5, np.arange(len(self))] % 4
        return self.bid, declarers, self.doubling, self.vulnerable, self.parts
