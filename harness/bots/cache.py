"""Folders in the user's cache for bots' git revisions and virtual environments, which are made once and reused."""

import asyncio
import contextlib
import fcntl
import hashlib
import os
import time
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import IO

from harness.bots.reaper import remove_folder
from harness.common import machine

_KEPT_SECONDS = 30 * 24 * 3600


def place_for(kind: str, key: str) -> Path:
    return machine.cache_folder() / kind / hashlib.sha256(os.fsencode(key)).hexdigest()[:24]


def mark_used(place: Path) -> None:
    with contextlib.suppress(OSError):
        os.utime(place)


def make_afresh(place: Path) -> None:
    """Empties a place, and removes the others of its kind that have not been used for a month."""
    remove_folder(str(place))
    for other in place.parent.iterdir():
        with contextlib.suppress(OSError):
            if other.is_dir() and time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                remove_folder(str(other))
                other.with_suffix(".lock").unlink()
    place.mkdir()


@contextlib.contextmanager
def locked(place: Path) -> Iterator[None]:
    """Keeps two commands from making the same thing at once, unless the file system has no locks."""
    with _lock_file(place) as file:
        with contextlib.suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextlib.asynccontextmanager
async def locked_async(place: Path) -> AsyncIterator[None]:
    """As `locked`, while the event loop goes on."""
    with _lock_file(place) as file:
        while _is_taken(file):
            await asyncio.sleep(0.1)
        yield


def _lock_file(place: Path) -> IO[str]:
    place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return place.with_suffix(".lock").open("a")


def _is_taken(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
