"""Round-robins of Python bots and matches of rubbers, each beside one long match of boards."""

import contextlib
import os
import re
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path

from benchmarks.authors import Row
from benchmarks.timing import HARNESS, Timed, alternating, timed
from harness.bots.process import children
from harness.common import machine

BOARDS = 16
BOT = """
from harness.rules import Call
from harness.sdk import Bot

class MyBot(Bot):
    def call(self, turn):
        opens = turn.auction.last_bid is None and turn.hand.high_card_points >= {least}
        return Call.parse("1NT") if opens else Call.PASS

    def play(self, turn):
        return max(turn.legal_cards, key=lambda card: card.rank)
"""


def family_megabytes(pid: int) -> float:
    """Of a process and all its descendants, with each shared page counted once. Linux only."""
    own = 0.0
    with contextlib.suppress(OSError, TypeError):
        own = int(re.search(r"Pss: *(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]) * 1024 / 1e6
    return own + sum(map(family_megabytes, children(pid)))


def _run(*arguments: object, program: str = HARNESS) -> Timed:
    shutil.rmtree("run", ignore_errors=True)
    return timed(program, *arguments, "--seed", "benchmark", "--out", "run")


def _bots(count: int) -> list[Path]:
    paths = [Path(f"bot{number}.py") for number in range(count)]
    for number, path in enumerate(paths):
        path.write_text(BOT.format(least=8 + number % 8))
    return paths


def round_robin(other: str | None) -> Iterator[Row]:
    bots = _bots(8)
    whole, single = ("tournament", *bots, "--count", BOARDS), ("match", *bots[3:5], "--count", 28 * BOARDS)
    runs = [(each, program) for program in (HARNESS, other) if program for each in (whole, single)]
    times = alternating(*(lambda run=run: _run(*run[0], program=run[1]) for run in runs), repeats=3)
    ours, match, *theirs = (each.seconds for each in times)
    yield "a round-robin of 8", f"{ours:.1f} s against {match:.1f}: {ours / match:.1f}", "2.5", ours <= 2.5 * match
    if theirs:
        figure = f"{theirs[0]:.1f} s against {theirs[1]:.1f}, of which ours is {ours / theirs[1]:.1f}"
        yield "  the other program's", figure, "2.5", ours <= 2.5 * theirs[1]


def large_field(_: str | None) -> Iterator[Row]:
    bots, free, peak, done = _bots(32), machine.free_memory() / 1e6, 0.0, threading.Event()
    small = _run("tournament", *bots[:8], "--count", BOARDS).seconds / 28

    def watch() -> None:
        nonlocal peak
        while not done.wait(5):
            peak = max(peak, family_megabytes(os.getpid()))

    threading.Thread(target=watch, daemon=True).start()
    large = _run("tournament", *bots, "--count", BOARDS).seconds / 496
    done.set()
    yield "a round-robin of 32", f"{large:.2f} s a match against {small:.2f} for 8", "in step", large <= 1.2 * small
    yield "  all its processes", f"{peak:,.0f} MB, {peak / free:.0%} of what was free", "25%", peak <= free / 4


def rubbers(_: str | None) -> Iterator[Row]:
    match = "match", "random", "random", "--count"
    boards, ours = alternating(lambda: _run(*match, 6000), lambda: _run(*match, 400, "--format", "rubber"), repeats=3)
    rate, baseline = Path("run/log.jsonl").read_text().count('{"type":"deal"') / ours.seconds, 12_000 / boards.seconds
    figure = f"{rate:,.0f} deals/s against {baseline:,.0f}: {rate / baseline:.2f}"
    yield "400 rubbers", figure, "0.7 or more", rate >= 0.7 * baseline


CASES = (round_robin, large_field, rubbers)
