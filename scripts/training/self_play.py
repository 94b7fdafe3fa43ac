"""Improves the master by playing against itself and against the stranger.

The judgement learns the IMPs between its best call and a rival. What the calls mean is learnt alongside, so that
partner follows each change.
"""

import time
from collections import deque
from itertools import cycle
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np

from reference_bots.master.arrays import Array
from reference_bots.master.bidders import call_values
from reference_bots.master.networks import Networks, Weights, load, run
from reference_bots.master.system.book import Book
from training.learning import Learner, save
from training.lessons import Pile, meaning_loss
from training.tables import Tables

# The comparisons in one round.
BATCH = 4096
_ROUNDS_A_SAVE = 100
# The learning rate holds, and then falls over the last share of the rounds.
_RATE, _FALLING_SHARE = 1e-3, 0.7
# The steps against the stranger for each step against itself.
_STRANGER_STEPS = 4
# A batch costs far more to make than to learn from, so it is used again after these numbers of rounds.
_REPEATS = 20, 60, 150


def _loss(weights: Weights, *batch: Array) -> jax.Array:
    strains, whole, last, best, rival, gap, taken, gain, is_complete = batch
    each, overall = run(weights, strains, whole)
    calls = np.arange(38)[:, None]
    expected = (call_values(each, overall, last) * (1.0 * (calls == rival) - (calls == best))).sum(0)
    # A far worse call has a noisy result, and its exact value matters little.
    errors = (expected - gain) ** 2 * is_complete / (1 + (gap / 4) ** 2)
    # Guessing each side's tricks in each strain teaches the valuing of a hand, with far less noise than the IMPs.
    return jnp.mean(errors + 0.3 * ((each[10:] * 2 + 6.5 - taken) ** 2).sum((0, 1)))


def improve(networks: Networks, file: Path, rounds: int, last_rate: float = 0.03) -> Networks:
    """Learns until the file has had that many rounds, and returns its networks.

    `last_rate` is the final learning rate, as a share of the first.
    """
    stored = load(file) if file.exists() else {**networks, "progress": {"rounds": np.zeros(())}}
    done, networks = int(stored.pop("progress")["rounds"]), jax.device_put(stored)
    if done >= rounds:
        return stored
    random, book = np.random.default_rng([5, done, rounds]), Book()
    judge = Learner(networks["judgement"], _loss, decay=0.03, memory=0.995)
    reader = Learner(networks["meaning"], meaning_loss, decay=0.03, memory=0.97)
    choices, meanings = Pile(BATCH), Pile(BATCH)
    groups = [Tables(networks, book, random, strangers=False)]
    if "stranger's judgement" in networks:
        groups += [Tables(networks, book, random, strangers=True)] * _STRANGER_STEPS
    turns, losses = cycle(groups), []
    recent: deque[list[Array]] = deque(maxlen=max(_REPEATS))
    while done < rounds:
        next(turns).step({**networks, "judgement": judge.weights, "meaning": reader.average}, choices, meanings)
        rate = _RATE * min(1, last_rate + (1 - done / rounds) / _FALLING_SHARE)
        for batch in meanings.batches():
            reader.learn(rate, *batch)
        for batch in choices.batches():
            losses.append(judge.learn(rate, *batch))
            for age in _REPEATS:
                if age <= len(recent):
                    judge.learn(rate, *recent[-age])
            recent.append(batch)
            if (done := done + 1) % _ROUNDS_A_SAVE == 0 or done == rounds:
                learnt = {"judgement": judge.average, "meaning": reader.average, "progress": {"rounds": np.array(done)}}
                save(file, {**networks, **learnt})
                print(f"round {done}, {time.process_time():.0f} s: loss {np.mean(losses):.2f}, {len(book)} positions")
                losses.clear()
    return improve(networks, file, rounds)
