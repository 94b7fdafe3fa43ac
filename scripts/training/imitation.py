"""Teaches a bidder to make `intermediate`'s calls, and to know what they mean.

This gives the master a human-like system for self-play to start from, and later gives it a stranger to play against.
"""

from pathlib import Path
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from reference_bots.intermediate.bidding.position import Score
from reference_bots.intermediate.bidding.system import read
from reference_bots.master import auctions, features
from reference_bots.master.arrays import Array
from reference_bots.master.auctions import FOUR_NOTRUMP, ME, PASS
from reference_bots.master.bidders import BARRED, MEANING_OUTPUTS, VALUE_OUTPUTS, Bidder, call_values
from reference_bots.master.holdings import hand_of, shuffled
from reference_bots.master.networks import Networks, Weights, run
from reference_bots.master.system.book import Book
from reference_bots.master.system.rule import CALLS
from training import deals, lessons
from training.learning import Learner, fresh
from training.lessons import Pile, meaning_loss

DEALS, LONGEST = 1000, 24
# The IMPs by which a call must be better to be e times as likely.
TEMPERATURE = 0.4


class Course(NamedTuple):
    """The sizes of the pupil's two networks, the batches of deals that it sees, and how often it sees each."""

    judgement: tuple[int, int]
    meaning: tuple[int, int]
    batches: int
    passes: int


MASTER, STRANGER = Course((96, 192), (48, 128), 12, 4), Course((48, 96), (32, 96), 50, 4)


class _Batch(NamedTuple):
    """`calls` has -1 after the end of an auction. `master_side` is the side that the master holds, if any."""

    layouts: Array
    conditions: tuple[Array, Array, Array, Array]
    master_side: int | None
    calls: Array


def _batch(folder: Path, number: int, master: Bidder | None, book: Book) -> _Batch:
    """Auctions of `intermediate` against the master, or else against itself."""
    random = np.random.default_rng([3, number, master is not None])
    layouts, conditions = shuffled(random, DEALS), lessons.conditions(random, DEALS, master is not None)
    batch = _Batch(layouts, conditions, number % 2 if master else None, np.full((LONGEST, DEALS), -1))
    if not (file := folder / f"auctions-{'master' if master else 'alone'}-{number:04}.npy").exists():
        np.save(draft := file.with_suffix(".draft.npy"), _bid(batch, master, book, random).astype(np.int8))
        draft.replace(file)
    return batch._replace(calls=np.load(file).astype(int))


def _bid(batch: _Batch, master: Bidder | None, book: Book, random: np.random.Generator) -> Array:
    at, going, calls = auctions.opening(*batch.conditions), np.arange(DEALS), batch.calls.copy()
    scores = [tuple(map(Score, *each)) for each in zip(at.vulnerable.T.tolist(), at.parts.T.tolist(), strict=True)]
    for place in range(LONGEST):
        hands = batch.layouts[place % 4][:, going]
        if master and place % 2 == batch.master_side:
            values = master.values(at, features.of_table(at), hands, book.agreements(at.position, hands))
            # The noise shows the stranger auctions that the master may come to bid later.
            calls[place, going] = (values + TEMPERATURE * random.gumbel(size=values.shape)).argmax(0)
        else:
            for deal, hand in zip(going, hands.T, strict=True):
                reading = read(tuple(CALLS[call] for call in calls[:place, deal]), scores[deal])
                calls[place, deal] = reading.choose(hand_of(hand)).index
        is_over = (place >= 3) & (calls[max(place - 2, 0) : place + 1, going] == PASS).all(0)
        if not len(going := going[~is_over]):
            break
        if master:
            at, made = at[np.flatnonzero(~is_over)], calls[place, going]
            at = master.after(at, features.of_table(at), made, book.entries(at.position, made))
    return calls


def _loss(weights: Weights, strains: Array, whole: Array, last: Array, allowed: Array, calls: Array) -> jax.Array:
    values = call_values(*run(weights, strains, whole), last)
    chances = jax.nn.log_softmax(jnp.where(allowed, values, BARRED) / TEMPERATURE, 0)
    return -jnp.take_along_axis(chances, calls[None], 0).mean()


def _add_cases(
    batch: _Batch, taken: Array, pupil: Bidder, master: Bidder | None, book: Book, choices: Pile, meanings: Pile
) -> None:
    at, going = auctions.opening(*batch.conditions), np.arange(DEALS)
    for place in range(LONGEST):
        bidder = master if master and place % 2 == batch.master_side else pupil
        calls, hands = batch.calls[place, going], batch.layouts[place % 4][:, going]
        allowed, is_kept = bidder.allowed(at, hands, book.agreements(at.position, hands)), calls >= 0
        if pupil.is_master:
            # An auction is of no more use once it leaves the master's system, whose 4NT asks another question.
            is_kept &= allowed[calls, np.arange(len(at))] & (at.bid != FOUR_NOTRUMP)
        if not len(kept := np.flatnonzero(is_kept)):
            break
        at, going, calls, hands = at[kept], going[kept], calls[kept], hands[:, kept]
        table, entries = features.of_table(at), book.entries(at.position, calls)
        if bidder is pupil:
            choices.add(*features.of_hands(at, table, hands), at.bid, allowed[:, kept], calls)
            earlier = pupil.prior(at, entries), at.estimates[ME], at.aces[ME]
            truth = lessons.truth(hands, np.roll(taken[..., going], place, 0))
            meanings.add(*features.of_calls(at, table, calls, entries), *earlier, *truth)
        at = bidder.after(at, table, calls, entries)


def imitate(folder: Path, networks: Networks, course: Course) -> tuple[Weights, Weights]:
    """The pupil's judgement and meaning. The pupil is the stranger if the networks already have a master."""
    random, book, call = np.random.default_rng(4), Book(), np.array([PASS])
    master = Bidder.master(networks) if "judgement" in networks else None
    at = auctions.opening(*lessons.conditions(random, 1, False))
    inputs = features.of_hands(at, features.of_table(at), shuffled(random, 1)[0])
    judge = Learner(fresh(random, inputs, *course.judgement, VALUE_OUTPUTS), _loss)
    inputs = features.of_calls(at, features.of_table(at), call, book.entries(at.position, call))
    reader = Learner(fresh(random, inputs, *course.meaning, MEANING_OUTPUTS), meaning_loss)
    batches = [_batch(folder, number, master, book) for number in range(course.batches)]
    taken = [deals.estimated(networks["tricks"], batch.layouts).taken for batch in batches]
    choices, meanings, count = Pile(512), Pile(512), course.batches * course.passes
    for number in range(count):
        pupil = Bidder({}, jax.tree.map(np.asarray, reader.weights), is_master=master is None)
        which = number % course.batches
        _add_cases(batches[which], taken[which], pupil, master, book, choices, meanings)
        rate = 3e-3 * (1.02 - number / count)
        losses = [
            np.mean([learner.learn(rate, *cases) for cases in pile.batches(random)])
            for learner, pile in ((judge, choices), (reader, meanings))
        ]
        if which == course.batches - 1:
            print(f"imitation, pass {(number + 1) // course.batches}: losses {losses[0]:.3f} and {losses[1]:.3f}")
    return judge.weights, reader.weights
