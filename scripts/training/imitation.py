"""A first, human-like policy for self-play to start from: `intermediate`'s calls, as far as the book allows them."""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np

from reference_bots.intermediate.bidding.hands import only
from reference_bots.intermediate.bidding.position import Score
from reference_bots.intermediate.bidding.system import read
from reference_bots.master import judgement
from reference_bots.master.auctions import FOUR_NOTRUMP
from reference_bots.master.holdings import Array, hand_of, shuffled
from reference_bots.master.networks import Networks, Weights, run
from reference_bots.master.system.book import COUNTS, LENGTHS, Book
from training.learning import Learner, fresh
from training.lessons import Pile, meaning_cases, meaning_loss, tables

DEALS, LONGEST = 1000, 24
# The IMPs by which a call must be better to be e times as likely.
TEMPERATURE = 0.4


def _auctions(folder: Path, number: int) -> tuple[Array, Array]:
    """Layouts and their calls, with -1 after the end."""
    layouts = shuffled(np.random.default_rng([3, number]), DEALS)
    if not (file := folder / f"bid-{number:04}.npy").exists():
        calls = np.full((LONGEST, DEALS), -1, np.int8)
        for deal in range(DEALS):
            hands, reading = [hand_of(hand) for hand in layouts[..., deal]], read((), (Score(), Score()))
            likes = [only(hand) for hand in hands]
            for place in range(LONGEST):
                if reading.at.auction.is_over:
                    break
                call = reading.choose(hands[place % 4], likes[place % 4])
                calls[place, deal], reading = call.index, reading.after(call)
        np.save(file, calls)
    return layouts, np.load(file).astype(int)


def _loss(weights: Weights, strains: Array, whole: Array, last: Array, allowed: Array, calls: Array) -> jax.Array:
    values = judgement.worth(*run(weights, strains, whole), last)
    chances = jax.nn.log_softmax(jnp.where(allowed, values, judgement.BARRED) / TEMPERATURE, 0)
    return -jnp.take_along_axis(chances, calls[None], 0).mean()


def imitate(folder: Path, batches: int = 40, passes: int = 2) -> Networks:
    random, book = np.random.default_rng(4), Book()
    networks: dict[str, Weights] = {}
    at = tables(networks, book, random, 1)
    features = judgement.hand_features(at, at.features(), shuffled(random, 1)[0])
    judge = Learner(fresh(random, features, 64, 192, (12, 38)), _loss)
    features = at.call_features(at.features(), np.zeros(1, int))
    reader = Learner(fresh(random, features, 32, 96, (LENGTHS + 1, COUNTS + 1)), meaning_loss)
    choices, meanings = Pile(512), Pile(512)
    for number in range(batches * passes):
        networks["meaning"] = reader.weights
        at, (layouts, auctions) = tables(networks, book, random, DEALS, 0.1), _auctions(folder, number % batches)
        for place in range(LONGEST):
            calls, hands = auctions[place], layouts[place % 4]
            allowed = judgement.allowed(at, hands)
            # Its 4NT asks another question.
            going = (calls >= 0) & allowed[calls, np.arange(len(at))] & (at.bid != FOUR_NOTRUMP)
            if not len(which := np.flatnonzero(going)):
                break
            at, layouts, auctions, calls, hands = (
                at[which],
                layouts[..., which],
                auctions[:, which],
                calls[which],
                hands[:, which],
            )
            public = at.features()
            choices.add(*judgement.hand_features(at, public, hands), at.bid, allowed[:, which], calls)
            features = at.call_features(public, calls)
            meanings.add(*meaning_cases(at, features, calls, hands, np.arange(len(at))))
            at.add(calls, features)
        rate = 3e-3 * (1.05 - number / batches / passes)
        losses = [
            [each.learn(rate, *batch) for batch in pile.batches(random)]
            for each, pile in ((judge, choices), (reader, meanings))
        ]
        if number % 10 == 9:
            print(f"imitation {number + 1}: losses {np.mean(losses[0]):.3f} and {np.mean(losses[1]):.3f}")
    return {"judgement": judge.weights, "meaning": reader.weights}
