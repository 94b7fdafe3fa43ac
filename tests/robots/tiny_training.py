"""Runs scripts/training with small batches, and writes the losses of this process's learners to losses.json."""

import json
import runpy
import sys
from collections import defaultdict
from pathlib import Path

from training import estimator, imitation, player, self_play, stock, tables
from training.learning import Learner

stock.BATCH = 40
estimator.BATCH, estimator.HELD_OUT = 16, 8
imitation.DEALS = 100
imitation.MASTER = imitation.MASTER._replace(batches=2, passes=6)
imitation.STRANGER = imitation.STRANGER._replace(batches=2, passes=6)
player.BATCH, tables.SLOTS, self_play.ROUNDS_A_SAVE = 512, 248, 10

losses, learn = defaultdict(list), Learner.learn


def learn_and_record(learner, *arguments):
    losses[learner].append(learn(learner, *arguments))
    return losses[learner][-1]


# Each process of self-play imports this file too.
if __name__ == "__main__":
    Learner.learn = learn_and_record
    runpy.run_module("training", run_name="__main__")
    Path(sys.argv[1], "losses.json").write_text(json.dumps(list(losses.values())))
