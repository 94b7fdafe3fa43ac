"""Round-robins of Python bots and matches of rubbers, each beside one long match of boards."""

import contextlib
import os
import shutil
import threading
from pathlib import Path

import psutil

from benchmarks.timing import HARNESS, Timed, alternating, show, timed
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
    """The memory of a process and all its descendants, with each shared page counted once. Linux only."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in (parent := psutil.Process(pid), *parent.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total / 1e6


def _run(*arguments: object) -> Timed:
    shutil.rmtree("run", ignore_errors=True)
    return timed(HARNESS, *arguments, "--seed", "benchmark", "--out", "run")


def write_bots(count: int) -> list[Path]:
    paths = [Path(f"bot{number}.py") for number in range(count)]
    for number, path in enumerate(paths):
        path.write_text(BOT.format(least=8 + number % 8))
    return paths


def round_robin() -> None:
    bots = write_bots(8)
    whole, single = ("tournament", *bots, "--count", BOARDS), ("match", *bots[3:5], "--count", 28 * BOARDS)
    ours, match = (each.seconds for each in alternating(lambda: _run(*whole), lambda: _run(*single), repeats=3))
    show("a round-robin of 8", f"{ours:.1f} s against {match:.1f} for one match of as many deals: {ours / match:.1f}")


def large_field() -> None:
    bots, free, peak, done = write_bots(32), machine.free_memory() / 1e6, 0.0, threading.Event()
    small = _run("tournament", *bots[:8], "--count", BOARDS).seconds / 28

    def watch() -> None:
        nonlocal peak
        while not done.wait(5):
            peak = max(peak, family_megabytes(os.getpid()))

    threading.Thread(target=watch, daemon=True).start()
    large = _run("tournament", *bots, "--count", BOARDS).seconds / 496
    done.set()
    show("a round-robin of 32", f"{large:.2f} s a match against {small:.2f} for 8")
    show("  all its processes", f"{peak:,.0f} MB, {peak / free:.0%} of what was free")


def rubbers() -> None:
    match = "match", "random", "random", "--count"
    boards, ours = alternating(lambda: _run(*match, 6000), lambda: _run(*match, 400, "--format", "rubber"), repeats=3)
    rate, baseline = Path("run/log.jsonl").read_text().count('{"type":"deal"') / ours.seconds, 12_000 / boards.seconds
    figure = f"{rate:,.0f} deals/s against {baseline:,.0f}: {rate / baseline:.2f}"
    show("400 rubbers", figure)


CASES = (round_robin, large_field, rubbers)
