"""What confinement costs: the same events with each back end and with --no-sandbox, in turn.

    scripts/bench sandbox [REPEATS]

The first figure is the whole machine's busy time, which includes the kernel's work on namespaces and needs an idle
machine. The second is the time of the command's own processes.
"""

import os
import sys
import tempfile
from pathlib import Path
from statistics import median

import psutil

from benchmarks.timing import HARNESS, REPEATS, show, timed
from harness.bots.confinement.backends import SandboxUnavailable, find_backend
from harness.bots.sandbox.spec import BUBBLEWRAP, LANDLOCK, SANDBOX_VARIABLE

BOT = """\
from harness.rules import Call
from harness.sdk import Bot


class Simple(Bot):
    def call(self, turn):
        bid = Call.parse("1NT")
        return bid if turn.hand.high_card_points >= {points} and bid in turn.legal_calls else Call.PASS

    def play(self, turn):
        return turn.legal_cards[0]
"""
LARGE_FOLDER = 100_000


def machine_seconds() -> float:
    times = psutil.cpu_times()
    return times.user + times.nice + times.system + times.irq + times.softirq


def cost(choice: str, arguments: list[object]) -> tuple[float, float]:
    os.environ[SANDBOX_VARIABLE] = choice
    with tempfile.TemporaryDirectory() as out:
        before = machine_seconds()
        own = timed(HARNESS, *arguments, "--seed", "the cost of the sandbox", "--json", "--out", out)
        return machine_seconds() - before, own.processor_seconds


def works(backend: str) -> bool:
    os.environ[SANDBOX_VARIABLE] = backend
    try:
        find_backend()
    except SandboxUnavailable:
        show(backend, "does not work here")
        return False
    return True


def write_bots(folder: Path, count: int, other_files: int = 0) -> list[Path]:
    folder.mkdir()
    for number in range(other_files):
        (part := folder / f"data/{number % 200}").mkdir(parents=True, exist_ok=True)
        (part / f"{number}.bin").touch()
    bots = [folder / f"bot{number}.py" for number in range(count)]
    for number, bot in enumerate(bots):
        bot.write_text(BOT.format(points=8 + number))
    return bots


def main(repeats: int) -> None:
    choices = ["off", *filter(works, (BUBBLEWRAP, LANDLOCK))]
    with tempfile.TemporaryDirectory() as folder:
        bots = write_bots(Path(folder, "bots"), 8)
        among_files = write_bots(Path(folder, "large"), 2, LARGE_FOLDER)
        cases: dict[str, list[object]] = {
            "round-robin of 8": ["tournament", *bots, "--count", 16],
            "match of 4,000 boards": ["match", *bots[:2], "--count", 4000],
            "match of 16 boards": ["match", *bots[:2], "--count", 16],
            f"among {LARGE_FOLDER:,} files": ["match", *among_files, "--count", 16],
        }
        for case, arguments in cases.items():
            rounds = [[cost(choice, arguments) for choice in choices] for _ in range(repeats)]
            medians = [[*map(median, zip(*each, strict=True))] for each in zip(*rounds, strict=True)]
            for choice, (machine, own) in zip(choices, medians, strict=True):
                ratios = f"{machine / medians[0][0]:.2f}", f"{own / medians[0][1]:.2f}"
                show(case, f"{choice:<11} machine {machine:6.2f} s ({ratios[0]})   own {own:6.2f} s ({ratios[1]})")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else REPEATS)
