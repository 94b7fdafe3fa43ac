"""Times a command with and without each mechanism that adapts a size, to show what it gains. See docs/figures.md."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.events import write_bots
from benchmarks.timing import alternating, show, timed

# Runs the command after a line of Python. That reaches the first job only, and the coordinator.
PATCHED = """
import sys
from harness.bots import pool
from harness.cli import main
from harness.events import slicing
from harness.referee import batching, room
exec(sys.argv.pop(1))
main()
"""
SLEEPER = """
import time
from harness.sdk import Bot

class Sleeper(Bot):
    def call(self, turn):
        time.sleep(0.05)
        return turn.legal_calls[turn.action_number == 0]

    def play(self, turn):
        time.sleep(0.05)
        return turn.legal_cards[0]
"""


class Case(NamedTuple):
    """A command, and the line of Python that switches the mechanism off."""

    command: str
    switch_off: str


CASES = {
    "batches-grow": Case("match random random --count 100 --jobs 1", "batching.BatchSizer.answered = lambda *_: None"),
    "one-seat-a-step": Case("tournament BOTS --count 16 --jobs 1", "room._QUICK_START = 0"),
    "slices-grow": Case("match random random --count 400 --jobs 1", "slicing._GROWTH = 1"),
    "rubbers-probed": Case(
        "match random random --count 400 --format rubber",
        "slicing.Slicer.probe = property(lambda _: None, lambda *_: None)",
    ),
    "quick-match-alone": Case("match random random --count 200", "slicing.Slicer.wants_help = True"),
    "slow-match-shared": Case("match sleeper.py sleeper.py --count 32", "slicing.Slicer.wants_help = False"),
    "processes-kept": Case("tournament BOTS --count 16 --jobs 1", "pool.machine.spare_processes = lambda _: 0"),
}


def measure(name: str, repeats: int) -> None:
    command, switch_off = CASES[name]
    words = command.replace("BOTS", " ".join(map(str, write_bots(8)))).split()

    def run(patch: str):
        shutil.rmtree("run", ignore_errors=True)
        return timed(sys.executable, "-c", PATCHED, patch, *words, "--seed", "benchmark", "--out", "run")

    on, off = alternating(lambda: run(""), lambda: run(switch_off), repeats=repeats)
    processor = f"{on.processor_seconds:.1f} s of processor time against {off.processor_seconds:.1f} without"
    show(name, f"{processor}; {on.seconds:.1f} s of wall time against {off.seconds:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/bench controllers", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"by default all: {', '.join(CASES)}")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if unknown := [name for name in options.cases if name not in CASES]:
        parser.error(f"there is no case {unknown[0]}")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        Path("sleeper.py").write_text(SLEEPER)
        for name in options.cases or CASES:
            measure(name, options.repeats)
