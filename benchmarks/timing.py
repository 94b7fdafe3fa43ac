"""Times whole commands."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

HARNESS = str(Path(sys.executable).with_name("bridge-harness"))
REPEATS = 5


class Timed(NamedTuple):
    """`megabytes` is the peak of the largest process."""

    seconds: float
    processor_seconds: float
    megabytes: float


def timed(*command: object) -> Timed:
    # As a user runs it: scripts/bench sets PYTHONPATH for the benchmark alone.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    began = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, env=env)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            sys.exit(f"{command} failed:\n{output.read().decode()[-10_000:]}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Timed(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes)


def alternating(*runs: Callable[[], Timed], repeats: int = REPEATS) -> list[Timed]:
    """The medians of each. They take turns, so that the machine's moods fall on all alike."""
    rounds = [[run() for run in runs] for _ in range(repeats)]
    return [Timed(*map(median, zip(*each, strict=True))) for each in zip(*rounds, strict=True)]


def show(case: str, figure: str) -> None:
    print(f"{case:<24} {figure}", flush=True)
