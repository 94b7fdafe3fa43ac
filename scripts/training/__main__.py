"""Makes the weights of the house robot `master`. Run it again with the same folder to resume."""

import argparse
from pathlib import Path

import numpy as np

from reference_bots.master.networks import FILE, load
from training import estimator, imitation, self_play, stock
from training.learning import save

# The rounds that the master plays alone, before there is a stranger to meet it.
ROUNDS_ALONE = 400

parser = argparse.ArgumentParser(prog="scripts/train-master", description=__doc__)
parser.add_argument("folder", type=Path, help="for the solved deals, and the networks after each stage")
parser.add_argument("--deals", type=int, default=30_000, help="to solve (default: %(default)s)")
parser.add_argument("--rounds", type=int, default=6000, help="of 4,096 comparisons each (default: %(default)s)")
parser.add_argument("--jobs", type=int, default=2, help="processes, of about 2 GB each (default: %(default)s)")
options = parser.parse_args()
if options.deals < (fewest := (estimator.HELD_OUT // stock.BATCH + 1) * stock.BATCH):
    parser.error(f"--deals must be at least {fewest}: the first {estimator.HELD_OUT} only test the estimate of tricks")
if options.rounds < 1 or options.jobs < 1:
    parser.error("--rounds and --jobs must be at least 1")
folder, rounds, jobs = options.folder, options.rounds, options.jobs
folder.mkdir(parents=True, exist_ok=True)

if not (file := folder / "tricks.npz").exists():
    stock.solve(folder, options.deals)
    save(file, {"tricks": estimator.fit(folder)})
networks = load(file)

if not (file := folder / "imitation.npz").exists():
    judgement, meaning = imitation.imitate(folder, networks, imitation.MASTER)
    save(file, {**networks, "judgement": judgement, "meaning": meaning})
alone = self_play.improve(load(file), folder / "alone.npz", min(ROUNDS_ALONE, rounds), jobs, last_rate=1)

if not (file := folder / "stranger.npz").exists():
    judgement, meaning = imitation.imitate(folder, alone, imitation.STRANGER)
    save(file, {"stranger's judgement": judgement, "stranger's meaning": meaning})
save(folder / FILE.name, self_play.improve({**alone, **load(file)}, folder / "mixed.npz", rounds, jobs), np.float16)
print(f"To use them, copy {folder / FILE.name} to {FILE}.")
