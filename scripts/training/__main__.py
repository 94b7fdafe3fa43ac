"""Makes the weights of the house robot `master`. Stages that the folder already holds are not done again."""

import argparse
from pathlib import Path

import numpy as np

from reference_bots.master.networks import FILE, load
from training import estimator, imitation, self_play, stock
from training.learning import save

parser = argparse.ArgumentParser(prog="scripts/train-master", description=__doc__)
parser.add_argument("folder", type=Path, help="for the solved deals, and the networks after each stage")
parser.add_argument("--deals", type=int, default=30_000, help="to solve (default: %(default)s)")
parser.add_argument("--rounds", type=int, default=2000, help="of self-play, each of 1,024 deals (default: %(default)s)")
options = parser.parse_args()
if options.deals < (fewest := (estimator.HELD_OUT // stock.BATCH + 1) * stock.BATCH):
    parser.error(f"--deals must be at least {fewest}: the first {estimator.HELD_OUT} only test the estimate of tricks")
if options.rounds < 1:
    parser.error("--rounds must be at least 1")
folder = options.folder
folder.mkdir(parents=True, exist_ok=True)

stock.solve(folder, options.deals)
if not (fitted := folder / "tricks.npz").exists():
    save(fitted, {"tricks": estimator.fit(folder)})
if not (imitated := folder / "imitation.npz").exists():
    save(imitated, imitation.imitate(folder))
self_play.improve(load(fitted) | load(imitated), played := folder / "self-play.npz", options.rounds)
save(folder / FILE.name, load(played), np.float16)
print(f"To use them, copy {folder / FILE.name} to {FILE}.")
