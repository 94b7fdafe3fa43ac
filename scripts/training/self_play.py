"""Improves the judgement by self-play.

Each deal is bid out with the best calls. At a close decision a rival call is bid out too, on the same cards, and the
network learns the IMPs between the two. What the calls mean is learnt alongside, so partner follows each change.
"""

import time
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np

from reference_bots.master import judgement, tricks
from reference_bots.master.auctions import PASS
from reference_bots.master.holdings import Array, shuffled
from reference_bots.master.networks import Networks, Weights, run
from reference_bots.master.system.book import Book
from training.learning import Learner, save
from training.lessons import Pile, meaning_cases, meaning_loss, tables

DEALS = 1024
# How readily an auction branches, by the number of rival calls that it has had.
BRANCHING = np.array([1.0, 0.15, 0.0])
# The share of calls that teach meanings: the best calls, by that number too, and then the rivals.
HEARD, RIVALS_HEARD = np.array([0.4, 0.02, 0.0]), 0.008


def _loss(
    weights: Weights, strains: Array, whole: Array, last: Array, best: Array, rival: Array, taken: Array, gain: Array
) -> jax.Array:
    each, overall = run(weights, strains, whole)
    values = judgement.worth(each, overall, last)
    expected = jnp.take_along_axis(values, rival[None], 0) - jnp.take_along_axis(values, best[None], 0)
    # Guessing each side's tricks in each strain teaches the valuing of a hand, with far less noise than the IMPs.
    return jnp.mean((expected[0] - gain) ** 2 + 0.6 * ((each[10:] * 2 + 6.5 - taken) ** 2).sum((0, 1)))


def _tricks(networks: Networks, layouts: Array) -> Array:
    """By side and strain."""
    turned = np.concatenate([layouts] * 5 + [np.roll(layouts, -1, 0)] * 5, -1)
    features = tricks.features(turned, np.arange(10).repeat(DEALS) % 5)
    return tricks.estimate(networks["tricks"], *features)[0].clip(0, 13).reshape(2, 5, DEALS)


def _rivals(values: Array, best: Array, readiness: Array, random: np.random.Generator) -> tuple[Array, Array]:
    """Which auctions branch, and with what calls. The nearer a call is to the best, the likelier."""
    cases = np.arange(len(best))
    gaps = (values[best, cases] - values) / 0.9
    odds = np.where(gaps < 100, (1 + gaps * gaps) ** -1.5, 0)
    odds[best, cases] = 0
    odds = odds.cumsum(0)
    which = np.flatnonzero(random.random(len(best)) < readiness * np.minimum(1.2 * odds[-1], 1))
    return which, (odds[:, which] <= random.random(len(which)) * odds[-1, which]).sum(0)


def bid_out(
    networks: Networks, book: Book, random: np.random.Generator, choices: Pile, meanings: Pile
) -> tuple[int, Array, Array]:
    layouts, at = shuffled(random, DEALS), tables(networks, book, random, DEALS, 0.05)
    # For each auction in progress: its number, its deal, and its number of rival calls.
    lines = np.array([np.arange(DEALS), np.arange(DEALS), np.zeros(DEALS, int)])
    count, pairs, ends, taken = DEALS, [], [], _tricks(networks, layouts)
    while len(at):
        public, hands = at.features(), layouts[at.made % 4][:, lines[1]]
        features = judgement.hand_features(at, public, hands)
        values = judgement.worth(*run(networks["judgement"], *features), at.bid)
        values = np.where(judgement.allowed(at, hands), values, np.float32(judgement.BARRED))
        best = values.argmax(0)
        which, rivals = _rivals(values, best, BRANCHING[lines[2]], random)
        branches = np.array([count + np.arange(len(which)), lines[1, which], lines[2, which] + 1])
        count += len(which)
        cases = [*(each.take(which, -1) for each in features), at.bid[which], best[which], rivals]
        cases.append(np.roll(taken[..., branches[1]], at.made, 0))
        pairs.append((cases, lines[0, which], branches[0], 1 - at.made % 2 * 2))

        heard = np.concatenate([HEARD[lines[2]], np.full(len(which), RIVALS_HEARD)])
        source, calls = np.concatenate([np.arange(len(at)), which]), np.concatenate([best, rivals])
        lines = np.concatenate([lines, branches], 1)
        over = (calls == PASS) & (at.passes >= 2 + (at.bid < 0))[source]
        ends.append((lines[:2, over], *(each[..., source[over]] for each in at.contracts())))
        source, calls, lines, heard = source[~over], calls[~over], lines[:, ~over], heard[~over]
        if len(at := at[source]):
            features = at.call_features((public[0].take(source, -1), public[1].take(source, -1)), calls)
            meanings.add(
                *meaning_cases(at, features, calls, hands[:, source], np.flatnonzero(random.random(len(at)) < heard))
            )
            at.add(calls, features)

    (numbers, deals), *contracts = (np.concatenate(each, -1) for each in zip(*ends, strict=True))
    scores = tricks.scores(networks["tricks"], layouts[..., deals], *contracts)[:, np.argsort(numbers)]
    for cases, line, branch, sign in pairs:
        choices.add(*cases, sign * tricks.swing(scores[:, branch], scores[:, line]).astype(np.float32))
    return count - DEALS, contracts[0][numbers < DEALS], contracts[2][numbers < DEALS]


def improve(
    networks: Networks, file: Path, rounds: int, first: float = 1e-3, last: float = 1e-4, seed: int = 5
) -> None:
    """Plays that many rounds of deals, at a falling rate of learning, and saves the networks as it goes."""
    random, book = np.random.default_rng(seed), Book()
    judge = Learner(networks["judgement"], _loss, decay=0.03, memory=0.995)
    reader = Learner(networks["meaning"], meaning_loss, decay=0.03, memory=0.97)
    choices, meanings = Pile(2048), Pile(2048)
    for number in range(1, rounds + 1):
        # The averages are the better players.
        networks = {**networks, "judgement": judge.weights, "meaning": reader.average}
        compared, bids, doublings = bid_out(networks, book, random, choices, meanings)
        rate = first + (last - first) * number / rounds
        for learner, pile in (judge, choices), (reader, meanings):
            for batch in pile.batches(random):
                learner.learn(rate, *batch)
        if number % 50 == 0 or number == rounds:
            save(file, {"tricks": networks["tricks"], "judgement": judge.average, "meaning": reader.average})
            shares = f"{np.mean(bids >= 25):.1%} slams, {np.mean(doublings > 0):.1%} doubled"
            print(
                f"round {number}, {time.process_time():.0f} s: {compared} comparisons, {shares}, {len(book)} positions"
            )
