"""The training of the master's networks, at a tiny size."""

import importlib.util
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from harness.sdk import Turn
from reference_bots import Master
from reference_bots.master import networks
from tests.support import ROOT


def forms(file):
    with np.load(file) as stored:
        return {name: (weights.shape, weights.dtype) for name, weights in stored.items()}


def train(folder, *arguments):
    if not all(map(importlib.util.find_spec, ("jax", "optax"))):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs JAX and optax, of the extra 'train'")
    # Compiling takes most of the time, so the stages share what they compile.
    quick = {"OPENBLAS_NUM_THREADS": "1", "JAX_DISABLE_MOST_OPTIMIZATIONS": "1"}
    quick |= {"JAX_COMPILATION_CACHE_DIR": str(folder / "compiled"), "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0"}
    # In a process of its own, since JAX's threads would stay to meet other tests' forks.
    return subprocess.run(
        [sys.executable, *arguments],
        env={**os.environ, "PYTHONPATH": str(ROOT / "scripts"), **quick},
        capture_output=True,
        text=True,
        check=False,
    )


@pytest.mark.slow
@pytest.mark.parametrize(("option", "least"), [("--deals=2499", 2500), ("--rounds=0", 1)])
def test_too_little_to_learn_from_is_refused(tmp_path, option, least):
    done = train(tmp_path, "-m", "training", tmp_path / "new", option)
    assert done.returncode == 2 and f"must be at least {least}" in done.stderr
    assert not (tmp_path / "new").exists()


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_training_learns_weights_that_the_master_can_bid_with(tmp_path, monkeypatch):
    done = train(
        tmp_path, Path(__file__).with_name("tiny_training.py"), tmp_path, "--deals=40", "--rounds=30", "--jobs=1"
    )
    assert done.returncode == 0, done.stderr
    made = tmp_path / networks.FILE.name
    assert forms(made) == forms(networks.FILE)
    learnt = networks.load(made)
    assert all(np.isfinite(weights).all() for network in learnt.values() for weights in network.values())

    # The stages with the stranger are too short to show a trend.
    tricks, imitation, meanings, *_ = json.loads((tmp_path / "losses.json").read_text())
    self_play = [float(loss) for loss in re.findall(r"^round .* loss (.*)", done.stdout, re.MULTILINE)[:3]]
    for losses, share in (tricks, 0.8), (imitation, 0.8), (meanings, 0.99), (self_play, 0.99):
        early, _, late = map(np.mean, np.array_split(losses, 3))
        assert late < share * early, losses

    monkeypatch.setattr(networks, "trained", lambda: learnt)
    assert str(Master().call(Turn.parse("AQ32.K32.KJ2.K32")).choice) == "1NT"
    turn = Turn.parse("AQ32.3.KJ32.AJ32", "1H P 2H")
    assert Master().call(turn).choice in turn.legal_calls
