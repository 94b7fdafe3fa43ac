"""An author's daily work, in processor time: the yardstick, a bidding contest, the same seed again, and `explain`."""

import json
import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from benchmarks.timing import HARNESS, Timed, alternating, show, timed
from harness.rules import Deal, Seat, Strain
from harness.solver import double_dummy_tricks, require_solver

BOARDS, EXPLAINED, REPEATS = 500, 60, 3
CHANGED = """
from harness.rules import Call, Suit
from reference_bots import Intermediate

class Changed(Intermediate):
    def call(self, turn):
        wild = Call(7, min(Suit, key=lambda suit: len(turn.hand[suit])))
        is_first = turn.action_number < 2 and wild in turn.legal_calls
        return wild if is_first and turn.board % 10 == 0 else super().call(turn)
"""


def _run(*arguments: object, cache: str = "") -> Timed:
    """With no solves but those of `cache`. It leaves its own in `solved`."""
    shutil.rmtree("solved", ignore_errors=True)
    if cache:
        shutil.copytree(cache, "solved")
    with patch.dict(os.environ, XDG_CACHE_HOME=os.path.abspath("solved")):
        return timed(HARNESS, *arguments)


def _match(out: str, *more: str, home: str = "intermediate", count: int = BOARDS, cache: str = "") -> Timed:
    shutil.rmtree(out, ignore_errors=True)
    words = ("match", home, "beginner", "--count", count, "--seed", "benchmark", "--out", out)
    return _run(*words, *more, cache=cache)


def _deals(run: str, *keys: str) -> list[list]:
    with open(f"{run}/log.jsonl") as log:
        deals = sorted((line["unit"], line["room"], line) for line in map(json.loads, log) if line["type"] == "deal")
    return [[deal[key] for key in keys] for *_, deal in deals]


def _require_same(one: str, other: str) -> None:
    keys = ("deal", "auction", "play", "explanations", "notes", "tricks", "faults")
    if _deals(one, *keys) != _deals(other, *keys):
        sys.exit(f"The deals of the runs `{one}` and `{other}` DIFFER.")


def _seconds(*runs: Callable[[], Timed]) -> list[float]:
    return [each.processor_seconds for each in alternating(*runs, repeats=REPEATS)]


def yardstick() -> None:
    [seconds] = _seconds(lambda: _match("run"))
    show("intermediate v beginner", f"{1000 * seconds / (2 * BOARDS):.1f} ms a deal")


def _solver_alone(run: str) -> Timed:
    """Each of the run's solves once, in a bare loop."""
    asked = {
        (deal, contract[1], declarer): None
        for deal, contract, declarer in _deals(run, "deal", "contract", "declarer")
        if declarer
    }
    cases = [(Deal.parse(deal), Strain("CDHSN".index(strain)), Seat(seat)) for deal, strain, seat in asked]
    require_solver()
    began = time.process_time()
    for case in cases:
        double_dummy_tricks(*case)
    return Timed(0, time.process_time() - began, 0)


def bidding_only() -> None:
    def first() -> Timed:
        found = _match("first", "--bidding-only")
        shutil.copytree("solved", "warm", dirs_exist_ok=True)
        return found

    Path("changed.py").write_text(CHANGED)
    ours, solver, again, changed = _seconds(
        first,
        lambda: _solver_alone("first"),
        lambda: _match("again", "--bidding-only", cache="warm"),
        lambda: _match("changed", "--bidding-only", home="changed.py", cache="warm"),
    )
    _require_same("first", "again")
    show("--bidding-only", f"{solver:.1f} s of {ours:.1f} in the solver: {solver / ours:.0%}")
    pairs = list(zip(*(_deals(run, "contract", "declarer") for run in ("first", "changed")), strict=True))
    kept = sum(one == other for one, other in pairs) / len(pairs)
    for case, seconds in (("the same seed again", again), (f"{kept:.0%} the same", changed)):
        show(f"  {case}", f"{seconds:.1f} s: {ours / seconds:.1f} times as fast")


def explain() -> None:
    def unsolved() -> Timed:
        Path("played/analysis.cache").unlink(missing_ok=True)
        return _run("explain", "played")

    _match("played", count=EXPLAINED)
    [seconds] = _seconds(unsolved)
    show("explain", f"{seconds / EXPLAINED:.2f} s a board")


CASES = (yardstick, bidding_only, explain)
