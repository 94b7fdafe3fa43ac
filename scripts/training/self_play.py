"""Improves the master by playing against itself and against the stranger, in several processes.

Each process learns alone for a few rounds. Its change is then added to the shared weights, and it goes on from those.
"""

import os
import time
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path

import jax
import numpy as np

from reference_bots.master.networks import Networks, load
from training.learning import save
from training.player import Player

_ROUNDS_A_MERGE, ROUNDS_A_SAVE = 5, 100
# The learning rate holds, and then falls over the last share of the rounds.
_RATE, _FALLING_SHARE = 1.6e-3, 0.7
# The saved weights are a moving average of the shared ones, with this weight on the past.
_MEMORY = 0.9

_player: Player


def _start(core: int, networks: Networks, seed: list[int]) -> None:
    global _player
    # JAX starts a thread for each core that it may use, and the matrices are too small to gain by that.
    os.sched_setaffinity(0, {core})
    _player = Player(networks, seed)


def _learn(start: Networks, rounds: int, rate: float) -> tuple[Networks, float]:
    return _player.learn(start, rounds, rate)


def improve(networks: Networks, file: Path, rounds: int, jobs: int, last_rate: float = 0.03) -> Networks:
    """Learns until the file has had that many rounds, and returns its networks.

    `last_rate` is the final learning rate, as a share of the first.
    """
    stored = load(file) if file.exists() else {**networks, "progress": {"rounds": np.zeros(())}}
    done = given = saved = int(stored.pop("progress")["rounds"])
    shared = average = {name: stored[name] for name in ("judgement", "meaning")}
    losses, began = [], time.monotonic()
    running: dict[Future[tuple[Networks, float]], tuple[ProcessPoolExecutor, Networks, int]] = {}
    with ExitStack() as stack:
        idle = [
            stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"), _start, (core, stored, [done, job])))
            for job, core in enumerate(islice(cycle(os.sched_getaffinity(0)), jobs))
        ]
        while done < rounds:
            while idle and (count := min(_ROUNDS_A_MERGE, rounds - given)):
                process, rate = idle.pop(), _RATE * min(1, last_rate + (1 - given / rounds) / _FALLING_SHARE)
                running[process.submit(_learn, shared, count, rate)] = process, shared, count
                given += count
            finished = wait(running, return_when=FIRST_COMPLETED).done.pop()
            (process, start, count), (end, loss) = running.pop(finished), finished.result()
            shared = jax.tree.map(lambda now, old, new: now + (new - old) / jobs, shared, start, end)
            average = jax.tree.map(lambda old, new: _MEMORY * old + (1 - _MEMORY) * new, average, shared)
            idle.append(process)
            losses.append(loss)
            if (done := done + count) >= min(saved + ROUNDS_A_SAVE, rounds):
                save(file, {**stored, **average, "progress": {"rounds": np.array(saved := done)}})
                print(f"round {done}, {time.monotonic() - began:.0f} s: loss {np.mean(losses):.2f}")
                losses.clear()
    return {**stored, **average}
