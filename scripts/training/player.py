"""One process's share of self-play: its tables, and its own copy of the two networks that learn.

The judgement learns the IMPs between its best call and a rival. What the calls mean is learnt alongside, so that
partner follows each change.
"""

from collections import deque
from itertools import cycle

import jax
import jax.numpy as jnp
import numpy as np

from reference_bots.master.arrays import Array
from reference_bots.master.bidders import call_values
from reference_bots.master.networks import Networks, Weights, run
from reference_bots.master.system.book import Book
from training.learning import Learner
from training.lessons import Pile, meaning_loss
from training.tables import Tables

# The comparisons in one round.
BATCH = 4096
# The steps against itself for each step against the stranger.
_OWN_STEPS = 5
# A batch costs far more to make than to learn from, so it is used again after these numbers of rounds.
_REPEATS = 20, 100


def _loss(weights: Weights, *batch: Array) -> jax.Array:
    strains, whole, last, best, rival, gap, taken, gain, is_complete = batch
    each, overall = run(weights, strains, whole)
    calls = np.arange(38)[:, None]
    expected = (call_values(each, overall, last) * (1.0 * (calls == rival) - (calls == best))).sum(0)
    # A far worse call has a noisy result, and its exact value matters little.
    errors = (expected - gain) ** 2 * is_complete / (1 + (gap / 4) ** 2)
    # Guessing each side's tricks in each strain teaches the valuing of a hand, with far less noise than the IMPs.
    return jnp.mean(errors + 0.3 * ((each[10:] * 2 + 6.5 - taken) ** 2).sum((0, 1)))


class Player:
    def __init__(self, networks: Networks, seed: list[int]) -> None:
        self._networks, random, book = jax.device_put(networks), np.random.default_rng(seed), Book()
        self._judge = Learner(networks["judgement"], _loss, decay=0.02, memory=0.9)
        self._reader = Learner(networks["meaning"], meaning_loss, decay=0.02, memory=0.95)
        self._choices, self._meanings = Pile(BATCH), Pile(BATCH)
        groups = [Tables(networks, book, random, strangers=False)] * _OWN_STEPS
        if "stranger's judgement" in networks:
            groups.append(Tables(networks, book, random, strangers=True))
        self._turns = cycle(groups)
        self._recent: deque[list[Array]] = deque(maxlen=max(_REPEATS))

    def learn(self, start: Networks, rounds: int, rate: float) -> tuple[Networks, float]:
        """The judgement and the meaning after so many rounds from `start`, and the mean loss on new cases."""
        judge, reader = self._judge, self._reader
        judge.weights, reader.weights = jax.device_put((start["judgement"], start["meaning"]))
        losses: list[float] = []
        while len(losses) < rounds:
            networks = {**self._networks, "judgement": judge.average, "meaning": reader.average}
            next(self._turns).step(networks, self._choices, self._meanings)
            for batch in self._meanings.batches():
                reader.learn(rate, *batch)
            for batch in self._choices.batches():
                losses.append(judge.learn(rate, *batch))
                for age in _REPEATS:
                    if age <= len(self._recent):
                        judge.learn(rate, *self._recent[-age])
                self._recent.append(batch)
        return jax.device_get({"judgement": judge.weights, "meaning": reader.weights}), float(np.mean(losses))
