"""Plays a round-robin of eight randomly misbehaving bots, then a prompt bot on a short clock. Linux only.

Usage: scripts/bench soak [DEALS]. It exits with 1 if a deal is lost, a process leaks, memory or
descriptors grow, or a time-out is false.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.events import family_megabytes
from tests.support import cli, launch, processes_marked, puppet

MATCHES = 2 * 28
# Unlike a puppet, it is forked.
FORKED = """
import os, random, time
from reference_bots import Random

class Unsteady(Random):
    def play(self, turn):
        if random.random() < 0.0001:
            return random.choice([lambda: 1 / 0, lambda: "SA"] * 8 + [lambda: os._exit(3), lambda: time.sleep(600)])()
        return super().play(turn)
"""


def usage(pid: int) -> tuple[float, int, float]:
    """A process's resident megabytes, its open descriptors, and the megabytes of all its family."""
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6, len(os.listdir(f"/proc/{pid}/fd")), family_megabytes(pid)


def misbehaving(folder: Path, deals: int) -> bool:
    (forked := folder.with_name("forked.py")).write_text(FORKED)
    bots = [word for n in range(4) for word in (forked, *puppet(f"puppet{n}", chance=0.0001, subscription=n % 2))]
    count = -(-deals // (2 * MATCHES))
    deals = 2 * MATCHES * count
    limits = ["--count", count, "--cycles", 2, "--max-faults", 10**6, "--hang-time", 2]
    began, samples = time.monotonic(), []
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    referee = launch("tournament", *bots, *limits, "--out", folder, env={**os.environ, "SOAK": str(folder)}, **quiet)
    while referee.poll() is None:
        samples.append(usage(referee.pid))
        time.sleep(2)
        if time.monotonic() - began > 120 + deals / 20:
            referee.kill()
            print("The run hung.")
    seconds, leaked = time.monotonic() - began, processes_marked(f"SOAK={folder}")

    played, faults = Counter(), Counter()
    with (folder / "log.jsonl").open() as log:
        for line in map(json.loads, log):
            if line["type"] == "deal":
                played[line["match"], line["room"], line["unit"]] += 1
                faults.update(fault["kind"] for fault in line["faults"])
    cli("verify", folder, timeout=None)
    # The first quarter is left out: bots are still starting there.
    quarter = len(samples) // 4
    early, late = ([max(each) for each in zip(*samples[n * quarter : (n + 1) * quarter], strict=True)] for n in (1, 3))
    print(f"{len(played):,} of {deals:,} deals in {seconds:.0f} s, {played.total() - len(played)} doubled, verified")
    print(f"faults: {dict(faults)}; processes left: {len(leaked)}")
    print(
        f"referee, second and last quarter: {early[0]:.0f} and {late[0]:.0f} MB, {early[1]} and {late[1]} descriptors"
    )
    print(f"with its workers and bots: {early[2]:.0f} and {late[2]:.0f} MB")
    whole = referee.returncode == 0 and len(played) == played.total() == deals
    return whole and not leaked and all(after < 1.2 * before for before, after in zip(early, late, strict=True))


def prompt(folder: Path) -> bool:
    cli("match", "random", "random", "--count", 200, "--move-time", 0.1, "--out", folder)
    deals = [line for line in map(json.loads, (folder / "log.jsonl").open()) if line["type"] == "deal"]
    times = [seat for deal in deals for seat in deal["thinking"].values()]
    actions, faults = sum(seat["actions"] for seat in times), sum(len(deal["faults"]) for deal in deals)
    worst = max(seat["worst"] for seat in times)
    print(f"on a 0.1 s clock: {faults} faults in {actions:,} actions; the slowest took {1000 * worst:.0f} ms")
    return faults == 0 and actions >= 20_000


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        count = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
        sys.exit(not all([misbehaving(Path(scratch, "soak"), count), prompt(Path(scratch, "clock"))]))
