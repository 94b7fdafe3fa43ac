"""Runs scripts/training with small batches, and adds each learner's losses to the folder as losses.json."""

import json
import runpy
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

from training import estimator, imitation, self_play, stock
from training.learning import Learner

stock.BATCH = 40
estimator.BATCH, estimator.HELD_OUT = 16, 8
imitation.DEALS = 100
imitation.imitate = partial(imitation.imitate, batches=2, passes=8)
self_play.DEALS = 512

losses, learn = defaultdict(list), Learner.learn


def learn_and_record(learner, *arguments):
    losses[learner].append(learn(learner, *arguments))
    return losses[learner][-1]


Learner.learn = learn_and_record
runpy.run_module("training", run_name="__main__")
Path(sys.argv[1], "losses.json").write_text(json.dumps(list(losses.values())))
