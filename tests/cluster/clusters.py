"""A real Dask scheduler and real workers on loopback, and a bot that tells where it plays."""

import contextlib
import json
import os
import subprocess
import sys
import uuid

from tests.support import log_lines, processes_marked, wait_for, write_bot

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
# What an idle Dask spends its time on.
_THRIFT = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "10s",
    "DASK_DISTRIBUTED__WORKER__MEMORY__MONITOR_INTERVAL": "10s",
}

# Its calls and cards depend on its view alone; its options only hold it up.
_TRAVELLER = """
    import os, time
    from pathlib import Path

    WORKER = os.environ.get("TEST_WORKER", "none")
    print("started on", WORKER)

    class Traveller(Bot):
        has_met = False

        def call(self, turn):
            if "meet" in self.seating.options and not self.has_met:
                # Waits until that many jobs are playing.
                place = Path(self.seating.options["meet"])
                (place / f"{WORKER}-{os.getppid()}").touch()
                while len(os.listdir(place)) < int(self.seating.options.get("jobs", 2)):
                    time.sleep(0.05)
                self.has_met = True
            if turn.board % 16 == 8 and WORKER in self.seating.options.get("stall", "").split(","):
                while not Path(self.seating.options["until"]).exists():
                    Path(self.seating.options["until"] + "-" + WORKER).touch()
                    time.sleep(0.05)
            game = Call.parse("3NT")
            return game if turn.hand.high_card_points >= 18 and game in turn.legal_calls else Call.PASS

        def play(self, turn):
            return turn.random.choice(turn.legal_cards)
"""


def traveller(folder):
    return write_bot(folder / "traveller.py", _TRAVELLER)


def without_harness(folder):
    """An environment in which bridge-harness cannot be imported."""
    folder.mkdir(exist_ok=True)
    (folder / "harness.py").write_text("raise ModuleNotFoundError(\"No module named 'harness'\")")
    return {"PYTHONPATH": str(folder)}


def deals_so_far(run):
    return log_lines(run, "deal") if (run / "log.jsonl").exists() else []


class Dask:
    def __init__(self, folder):
        self.folder = folder
        self.workers = {}
        self._mark = uuid.uuid4().hex
        self._processes = []
        folder.mkdir()

    def start(self, *workers, arguments=()):
        """Starts the scheduler, which has no bridge-harness, and those workers."""
        file = self.folder / "scheduler.json"
        env = without_harness(self.folder / "bare")
        self.scheduler = self._spawn(
            "scheduler", ["scheduler", "--port", "0", "--scheduler-file", file, *arguments], env
        )
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        for name in workers:
            self.add(name, arguments=arguments)
        self.wait_for_workers()
        return self

    def add(self, name, threads=1, env=None, arguments=()):
        words = ["worker", self.address, "--no-nanny", "--nthreads", threads, "--local-directory", name, *arguments]
        self.workers[name] = self._spawn(name, words, {"TEST_WORKER": name, **(env or {})})

    def wait_for_workers(self):
        wait_for(lambda: all("Registered to" in self.log(name) for name in self.workers))

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def leftovers(self):
        """The processes and files of ours that the workers have."""
        processes = set(processes_marked(self._mark)) - {process.pid for process in self._processes}
        return [*processes, *self.folder.glob("*/dask-scratch-space/*/bridge-*")]

    def stop(self):
        for process in self._processes:
            process.kill()
            process.wait()

    def _spawn(self, name, words, env):
        with (self.folder / f"{name}.log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, words), *_LOOPBACK],
                cwd=self.folder,
                env={**os.environ, "TEST_CLUSTER": self._mark, **_THRIFT, **env},
                stdout=log,
                stderr=log,
            )
        self._processes.append(process)
        return process


@contextlib.contextmanager
def running(process):
    """Sees that a failed test leaves no coordinator."""
    with process:
        try:
            yield process
        finally:
            process.kill()
