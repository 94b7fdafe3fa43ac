"""Plays a fixed set of seeded runs with this bridge-harness and another, and compares their logs.

Usage: scripts/bench same_logs OTHER [RUN ...]. OTHER is the other's command, installed with Dask.
Ids, times, paths of output and keys that the other does not write are left out. Its runs must also resume here.
"""

import contextlib
import json
import os
import shlex
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

OURS = Path(sys.executable).with_name("bridge-harness")
PUPPET = "bad=cmd:" + shlex.join([sys.executable, str(Path(__file__).resolve().parents[1] / "tests/bots/puppet.py")])
RUNS = {
    "teams": "tournament random beginner intermediate --count 12 --cycles 2",
    "single": "tournament random beginner intermediate --count 12 --format single --gauntlet beginner",
    "rubber": "match beginner intermediate --count 3 --format rubber",
    "table": "play --north beginner --south random --count 2 --format rubber",
    "expert": "match expert intermediate --count 2",
    "bidding": "match expert intermediate --count 6 --bidding-only",
    "sequential": "match beginner random --sprt 0,2 --count 500",
    "faults": "match PUPPET random --count 30 --option bad.misdeed=illegal --option bad.action=20",
    "crashes": "match PUPPET random --count 6 --option bad.misdeed=crash --option bad.board=3 --option bad.action=9",
    "forfeit": "match PUPPET beginner --format single --count 9 --option bad.misdeed=error --max-faults 70",
    "resumed": "match beginner intermediate --count 4 --format rubber",
    "cluster": "tournament random beginner intermediate --count 20",
}
_PLACE = ("type", "match", "unit", "room", "index")
# Played only when named, to show that a change to the house robots has left every choice and word alone.
LONG_RUNS = {
    "long-teams": "tournament random beginner intermediate twin=intermediate --gauntlet intermediate --count 1000",
    "long-single": "tournament random beginner intermediate twin=intermediate --gauntlet intermediate --count 1000 "
    "--format single",
    "long-rubber": "tournament random beginner intermediate twin=intermediate --gauntlet intermediate --count 120 "
    "--format rubber",
    "long-expert-bidding": "tournament random intermediate expert --gauntlet expert --count 150 --bidding-only",
    "long-expert": "tournament random intermediate expert --gauntlet expert --count 30 --option expert.samples=3",
}


@contextlib.contextmanager
def cluster(program: Path) -> Iterator[list[str]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    dask, address = program.with_name("dask"), f"tcp://127.0.0.1:{port}"
    common = ["--host", "127.0.0.1", "--no-dashboard"]
    commands = (
        [dask, "scheduler", "--port", port, "--dashboard-address", "127.0.0.1:0"],
        [dask, "worker", address, "--no-nanny"],
    )
    processes = [subprocess.Popen([*each, *common], stderr=subprocess.DEVNULL) for each in commands]
    try:
        yield ["--cluster", address]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def cut(folder: str) -> None:
    lines = Path(folder, "log.jsonl").read_bytes().splitlines(keepends=True)
    Path(folder, "log.jsonl").write_bytes(b"".join(lines[: len(lines) // 2]))


def play(program: Path, name: str, folder: str) -> str:
    words = [PUPPET if word == "PUPPET" else word for word in (RUNS | LONG_RUNS)[name].split()]
    with cluster(program) if name == "cluster" else contextlib.nullcontext([]) as more:
        result = run(program, *words, *more, "--seed", name, "--out", folder, "--json")
    if name == "resumed":
        cut(folder)
        return run(program, "resume", folder, "--json")
    return result


def comparable(folder: str) -> list[Any]:
    first, *lines = map(json.loads, Path(folder, "log.jsonl").read_bytes().splitlines())
    counted = {line["match"]: line["units"] for line in lines if line["type"] == "match_end"}
    lines = [line for line in lines if line.get("unit", 0) <= counted.get(line.get("match"), 0)]
    for line in lines:
        line["thinking"] = [time["actions"] for time in line.get("thinking", {}).values()]
    # How a bot is identified and confined is no part of how it plays.
    bots = [bot | dict.fromkeys(("fingerprint", "uses", "trusted", "grants")) for bot in first["bots"]]
    first |= dict.fromkeys(("id", "started", "harness", "version")) | {"bots": bots}
    first["settings"] |= dict.fromkeys(("sandbox", "online_builds"))
    lines = [line for line in lines if line["type"] in ("deal", "match_end", "round", "run_end")]
    return [first, *sorted(lines, key=lambda line: [str(line.get(key)) for key in _PLACE])]


def within(ours: Any, theirs: Any) -> Any:
    if isinstance(theirs, dict):
        return {key: within(ours.get(key), value) for key, value in theirs.items()}
    return list(map(within, ours, theirs)) if isinstance(theirs, list) and len(ours) == len(theirs) else ours


if __name__ == "__main__":
    other, differences = Path(sys.argv[1]).absolute(), 0
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in sys.argv[2:] or RUNS:
            theirs, ours = (json.loads(play(*each)) for each in ((other, name, name), (OURS, name, f"{name}-ours")))
            for match in theirs.get("matches", ()):  # These follow from the scores, by a method that may change.
                for key in ("interval", "better", "stderr"):
                    match.pop(key, None)
            before = comparable(name)
            is_same = within(ours, theirs) == theirs and within(comparable(f"{name}-ours"), before) == before
            run(OURS, "verify", name)
            cut(name)
            run(OURS, "resume", name)
            resumes = within(comparable(name), before) == before
            print(f"{name:<12}{len(before):>5} lines: {'same' if is_same else 'DIFFERENT'};", end=" ")
            print("its own resumes here" if resumes else "its own RESUMES OTHERWISE here", flush=True)
            differences += not (is_same and resumes)
    sys.exit(differences)
