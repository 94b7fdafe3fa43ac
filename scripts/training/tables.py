"""A fixed number of auctions in progress, which produce the cases that self-play learns from.

Each deal is bid out with the best calls. At a close decision the auction branches: a rival call is bid out too, on the
same cards, and the IMPs between the two results make a case. A finished auction leaves its slot to a branch or a new
deal, so the arrays keep one size and JAX compiles them once.
"""

from collections import deque
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from reference_bots.master import auctions, features, tricks
from reference_bots.master.arrays import Array
from reference_bots.master.auctions import ME, PASS, Auctions
from reference_bots.master.bidders import Bidder
from reference_bots.master.networks import Networks
from reference_bots.master.system.book import Agreements, Book, Entries
from training import deals, lessons
from training.lessons import Pile

SLOTS = 992
# How readily an auction branches, by the number of rival calls that it has had.
_BRANCHING = np.array([1.0, 0.15, 0.0])
# The share of calls that teach meanings: the best calls, by that number too, and then the rivals.
_HEARD, _RIVALS_HEARD = np.array([0.4, 0.02, 0.0]), 0.008
# A call that seems this many IMPs worse than the best is a third as likely to be tried as one that seems equal.
_NEAR = 0.7
# The steps that a comparison waits for its two auctions to end.
_WAIT = 32
_DEALT_AT_ONCE = 248

jax.tree_util.register_dataclass(Auctions)


class _Turn(NamedTuple):
    """The auctions, with the features of the players on turn and their choices."""

    at: Auctions
    table: Any
    features: Any
    best: Any
    rival: Any
    gap: Any  # The IMPs by which the rival seems worse.
    closeness: Any  # The probability of trying the rival.


def _bidder(networks: Networks, is_master: bool) -> Bidder:
    return (Bidder.master if is_master else Bidder.stranger)(networks)


@partial(jax.jit, static_argnums=1)
def _choose(networks: Networks, is_master: bool, at: Auctions, hands: Array, agreed: Agreements, luck: Array) -> _Turn:
    table = features.of_table(at)
    values = _bidder(networks, is_master).values(at, table, hands, agreed)
    best, gaps = values.argmax(0), values.max(0) - values
    odds = jnp.where((gaps < 100) & (np.arange(38)[:, None] != best), jax.lax.rsqrt(1 + (gaps / _NEAR) ** 2) ** 3, 0)
    # A product with a triangle is a running total, and much faster than cumsum.
    totals = jnp.tri(38) @ odds
    rival = (totals < luck * totals[-1]).sum(0)
    own = features.of_hands(at, table, hands) if is_master else None
    gap = jnp.take_along_axis(gaps, rival[None], 0)[0]
    return _Turn(at, table, own, best, rival, gap, jnp.minimum(1.2 * totals[-1], 1) * (gap < 100))


@partial(jax.jit, static_argnums=1)
def _advance(
    networks: Networks, is_master: bool, at: Auctions, source: Array, calls: Array, entries: Entries, new: Any
) -> tuple[Auctions, Any]:
    """The auctions after the calls, and the inputs of `meaning_loss`. `new` says which slots start a deal, and how."""
    bidder, at, (is_new, conditions) = _bidder(networks, is_master), at[source], new
    table = features.of_table(at)
    case = *features.of_calls(at, table, calls, entries), bidder.prior(at, entries), at.estimates[ME], at.aces[ME]
    after = jax.tree.map(
        partial(jnp.where, is_new), auctions.opening(*conditions), bidder.after(at, table, calls, entries)
    )
    return after, case if is_master else None


class Tables:
    """With `strangers`, the master has the turn at every table on one step, and the stranger on the next."""

    def __init__(self, networks: Networks, book: Book, random: np.random.Generator, strangers: bool) -> None:
        self._book, self._random, self._strangers, self._is_masters_turn = book, random, strangers, True
        self._estimator = jax.device_put(dict(networks["tricks"]))
        # Deals and results are kept in rings, large enough that none is replaced while it is in use.
        self._deals = deals.Deals(*(np.tile(each, 16 * SLOTS // _DEALT_AT_ONCE) for each in self._dealt()))
        self._ready, self._used = _DEALT_AT_ONCE, 0
        self._scores, self._is_over = np.zeros((tricks.LUCKS, 64 * SLOTS), int), np.zeros(64 * SLOTS, bool)
        self._numbered = 0
        # By deal: the master's side, and the degrees of luck at which its failing contract is doubled.
        self._side, self._doubled = np.zeros(16 * SLOTS, int), np.zeros((tricks.LUCKS, 16 * SLOTS), bool)
        # By slot: the auction's number, its deal, and its number of rival calls.
        self._line, self._deal, self._depth = np.zeros((3, SLOTS), int)
        self._waiting: deque[tuple[list[Array], Array, Array, Array]] = deque()
        self._at = auctions.opening(*self._start(np.arange(SLOTS)))

    def step(self, networks: Networks, choices: Pile, meanings: Pile) -> None:
        """Makes one call at every table, and adds to the piles."""
        random, is_master, slots = self._random, self._is_masters_turn, np.arange(SLOTS)
        at = jax.tree.map(np.asarray, self._at)
        hands = self._deals.layouts[at.made % 4, :, self._deal].T
        agreed = self._book.agreements(at.position, hands) if is_master else None
        turn = _choose(networks, is_master, self._at, hands, agreed, 1 - random.random(SLOTS, np.float32))
        turn = jax.tree.map(np.asarray, turn._replace(at=None, table=None))

        is_done = at.ends_with_a_pass & (turn.best == PASS)
        tried = np.flatnonzero(random.random(SLOTS) < is_master * _BRANCHING[self._depth] * turn.closeness)
        ends = at.ends_with_a_pass[tried] & (turn.rival[tried] == PASS)
        free = np.flatnonzero(is_done)
        ending, going = tried[ends], random.permutation(tried[~ends])[: len(free)]
        tried = np.concatenate([ending, going])
        branches = self._numbers(len(tried))
        self._score(at, np.concatenate([free, ending]), np.concatenate([self._line[free], branches[: len(ending)]]))
        if is_master:
            case = [*turn.features, at.bid, turn.best, turn.rival, turn.gap]
            case = [*(each.take(tried, -1) for each in case), self._taken(at, tried)]
            self._waiting.append((case, self._line[tried], branches, 1 - at.made[tried] % 2 * 2))
            self._compare(choices)

        source, calls, heard = slots.copy(), turn.best.copy(), _HEARD[self._depth]
        filled, new = free[: len(going)], free[len(going) :]
        source[filled], calls[filled], heard[filled], heard[new] = going, turn.rival[going], _RIVALS_HEARD, 0
        heard = np.flatnonzero(random.random(SLOTS) < is_master * heard)
        truth = lessons.truth(hands[:, source[heard]], self._taken(at, source[heard]))
        self._line[filled], self._deal[filled] = branches[len(ending) :], self._deal[going]
        self._depth[filled] = self._depth[going] + 1

        entries = self._book.entries(at.position[source], calls)
        self._is_masters_turn = not (is_master and self._strangers)
        starts = np.isin(slots, new, kind="table"), self._start(new)
        self._at, inputs = _advance(networks, is_master, self._at, source, calls, entries, starts)
        if is_master:
            meanings.add(*(np.asarray(each).take(heard, -1) for each in inputs), *truth)

    def _dealt(self) -> deals.Deals:
        return deals.new(self._estimator, self._random, _DEALT_AT_ONCE)

    def _numbers(self, count: int) -> Array:
        numbers = (self._numbered + np.arange(count)) % len(self._is_over)
        self._numbered += count
        self._is_over[numbers] = False
        return numbers

    def _start(self, slots: Array) -> tuple[Array, Array, Array, Array]:
        """Gives new deals to these slots. Returns conditions for all the slots, of which theirs count."""
        size = len(self._side)
        while self._ready < self._used + len(slots):
            for ring, more in zip(self._deals, self._dealt(), strict=True):
                ring[..., self._ready % size :][..., :_DEALT_AT_ONCE] = more
            self._ready += _DEALT_AT_ONCE
        numbers = (self._used + np.arange(len(slots))) % size
        self._used += len(slots)
        self._line[slots], self._deal[slots], self._depth[slots] = self._numbers(len(slots)), numbers, 0
        conditions = lessons.conditions(self._random, SLOTS, self._strangers)
        self._side[numbers] = not self._is_masters_turn
        self._doubled[:, numbers] = self._random.random((tricks.LUCKS, len(slots))) < conditions[-1][slots]
        return conditions

    def _taken(self, at: Auctions, slots: Array) -> Array:
        """The tricks of the side on turn, and of the other."""
        taken = self._deals.taken[..., self._deal[slots]]
        return np.where(at.made[slots] % 2, taken[::-1], taken)

    def _score(self, at: Auctions, slots: Array, lines: Array) -> None:
        contracts, deal = tricks.Contracts(*(each[slots] for each in at.contracts())), self._deal[slots]
        where = contracts.declarer, contracts.bid % 5, deal
        doubled = self._doubled[:, deal] & (contracts.declarer % 2 == self._side[deal])
        self._scores[:, lines] = tricks.scores(contracts, self._deals.middle[where], self._deals.scale[where], doubled)
        self._is_over[lines] = True

    def _compare(self, choices: Pile) -> None:
        if len(self._waiting) > _WAIT:
            case, lines, branches, sign = self._waiting.popleft()
            gain = sign * tricks.swing(self._scores[:, branches], self._scores[:, lines])
            choices.add(*case, gain.astype(np.float32), self._is_over[lines] & self._is_over[branches])
