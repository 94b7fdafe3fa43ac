"""Times whole commands, each beside its baseline, and prints the ratios. See docs/figures.md."""

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import authors, events, timing
from benchmarks.timing import HARNESS, Timed, show, timed

PROGRAMS = Path(__file__).with_name("programs")
BOARDS = 10_000


def harness(*arguments: object) -> Timed:
    shutil.rmtree("run", ignore_errors=True)
    return timed(HARNESS, *arguments, "--seed", "benchmark", "--out", "run")


def actions() -> int:
    with open("run/log.jsonl") as log:
        return sum(len(line["auction"]) + len(line["play"]) for line in map(json.loads, log) if line["type"] == "deal")


def alternating(*runs: Callable[[], Timed], repeats: int = timing.REPEATS) -> list[float]:
    return [each.seconds for each in timing.alternating(*runs, repeats=repeats)]


def against_openspiel(case: str, bot: str) -> None:
    ours, theirs = alternating(
        lambda: harness("match", bot, bot, "--count", BOARDS),
        lambda: timed(sys.executable, PROGRAMS / "openspiel_loop.py", 2 * BOARDS),
    )
    rates = f"{2 * BOARDS / ours:,.0f} deals/s against {2 * BOARDS / theirs:,.0f}"
    show(case, f"{rates}: {theirs / ours:.2f}")


def python() -> None:
    against_openspiel("random v random", "random")


def go() -> None:
    if shutil.which("go") is None:
        return print("The Go starter is left out: go is not installed.")
    timed(HARNESS, "new-bot", "gobot", "--lang", "go")
    harness("match", "./gobot", "./gobot", "--count", 1)
    against_openspiel("the Go starter", "./gobot")


def one_table() -> None:
    # A match's two rooms overlap their waits; the one room of `play` is the harder case.
    for command in (["match", "random", "random", "--count", 250], ["play", "--robots", "random", "--count", 500]):

        def run(command: list = command) -> Timed:
            return harness(*command, "--tables", 1, "--jobs", 1, "--json")

        run()
        count = actions()
        ours, bare = alternating(run, lambda n=count: timed(sys.executable, PROGRAMS / "round_trips.py", n), repeats=3)
        costs = f"{1e6 * ours / count:.0f} µs an action against {1e6 * bare / count:.0f}: {ours / bare:.2f}"
        show(f"{command[0]} at one table", costs)


def busy() -> None:
    seconds = harness("match", PROGRAMS / "thinker.py", PROGRAMS / "thinker.py", "--count", 200, "--jobs", 2).seconds
    share = 0.01 * actions() / (2 * seconds)
    show("bots that think 10 ms", f"{share:.0%} of two cores for {seconds:.0f} s")


def scaling() -> None:
    small, large = (harness("match", "random", "random", "--count", count) for count in (BOARDS, 10 * BOARDS))
    ratio = large.seconds / small.seconds
    show("ten times the deals", f"{small.seconds:.1f} s and {large.seconds:.1f} s: {ratio:.1f}")
    show("  largest process", f"{small.megabytes:.0f} MB and {large.megabytes:.0f} MB")


def start() -> None:
    match, usage = alternating(
        lambda: harness("match", "beginner", "random", "--count", 1), lambda: timed(HARNESS, "--help")
    )
    show("a match of one board", f"{match:.2f} s")
    show("--help", f"{usage:.2f} s")


if __name__ == "__main__":
    cases = {
        case.__name__: case for case in (python, go, one_table, busy, scaling, start, *events.CASES, *authors.CASES)
    }
    parser = argparse.ArgumentParser(prog="scripts/bench speed", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"by default all: {', '.join(cases)}")
    options = parser.parse_args()
    if unknown := [name for name in options.cases if name not in cases]:
        parser.error(f"there is no case {unknown[0]}")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in options.cases or cases:
            cases[name]()
