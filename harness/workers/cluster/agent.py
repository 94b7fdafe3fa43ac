"""All that runs inside a Dask worker: it starts a worker process, and carries bytes to it and from it.

Bots stay out of the worker's own process, which other people's tasks share and which may be killed at any time.
The coordinator calls these functions by name whatever version the worker has, so `open_worker` must keep its form.
"""

import asyncio
import contextlib
import hashlib
import logging
import os
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

import harness
from harness.bots.reaper import remove_folder
from harness.workers.pipe import WorkerProcess

# Seconds without word from the coordinator, after which it is taken for dead.
LEASE = 10.0
# Deals are gathered for this long before they are sent, since each collection costs the scheduler a connection.
_GATHER_TIME = 1.0

_agents: dict[str, "_Agent"] = {}


def identity() -> str:
    """A description of this installation that is equal wherever the code is, unlike a version number alone."""
    package, digest = Path(harness.__file__).parent, hashlib.sha256()
    for path in sorted(package.rglob("*.py")):
        digest.update(path.read_bytes())
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return f"bridge-harness {harness.__version__} (code {digest.hexdigest()[:8]}) on Python {python}"


class _Agent:
    """One run's worker process, and the messages from it that the coordinator has yet to collect."""

    def __init__(self, token: str, worker: Any, folder: str) -> None:
        self._token, self._worker, self._folder = token, worker, folder
        self.child = WorkerProcess(self._on_message)
        self.loop = asyncio.get_running_loop()
        self.is_open = True
        self.heard = time.monotonic()
        self.inbox: list[tuple[int, bytes]] = []
        self.urgent = asyncio.Event()
        self.awaited: dict[int, threading.Event] = {}

    async def start(self) -> None:
        await self.child.start(self._folder)
        _agents[self._token] = self
        self.life = asyncio.create_task(self._live())

    def _on_message(self, number: int, data: bytes) -> None:
        self.inbox.append((number, data))
        if number:
            self.urgent.set()
        if number in self.awaited:
            self.awaited[number].set()

    async def _live(self) -> None:
        try:
            while self.is_open and not self.child.ended.done() and time.monotonic() - self.heard < LEASE:
                await asyncio.wait([self.child.ended], timeout=0.1)
                if self._worker.status.name in ("closing", "closed"):
                    break
        finally:
            self.is_open = False
            self.urgent.set()
            del _agents[self._token]
            self.child.close()
        await self.child.stop(5)
        await asyncio.to_thread(remove_folder, self._folder)


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """A logging filter that keeps a line a second about `collect` out of the worker's log."""
    return record.args not in (("collect",), ("send",))


async def open_worker(token: str, wanted: str, dask_worker: Any) -> str | None:
    """Starts a worker process, or says why not."""
    if (found := identity()) != wanted:
        return f"it has {found}, and this machine has {wanted}"
    logging.getLogger("distributed.worker").addFilter(_is_worth_logging)
    folder = ""
    try:
        folder = os.path.realpath(tempfile.mkdtemp(prefix="bridge-", dir=dask_worker.local_directory))
        await _Agent(token, dask_worker, folder).start()
    except OSError as error:
        remove_folder(folder)
        return f"it cannot make a folder and start a process ({error})"
    return None


async def send(token: str, number: int, data: bytes) -> None:
    if agent := _agents.get(token):
        agent.child.send(number, data)


def play_slice(token: str, number: int, data: bytes) -> None:
    """As `send`, but a Dask task, which holds one of the worker's threads until the process has answered."""
    if agent := _agents.get(token):
        answered = agent.awaited[number] = threading.Event()
        agent.loop.call_soon_threadsafe(agent.child.send, number, data)
        while agent.is_open and not agent.loop.is_closed() and not answered.wait(0.1):
            pass
        del agent.awaited[number]


async def collect(token: str) -> list[tuple[int, bytes]] | None:
    """What the process has said since the last call, or None once it has gone. Calling renews the lease."""
    if (agent := _agents.get(token)) is None:
        return None
    agent.heard = time.monotonic()
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_GATHER_TIME):
            await agent.urgent.wait()
    agent.urgent.clear()
    inbox, agent.inbox = agent.inbox, []
    return inbox


async def close_worker(token: str) -> None:
    """Returns once the bots have stopped and their files are gone."""
    if agent := _agents.get(token):
        agent.is_open = False
        await asyncio.shield(agent.life)
