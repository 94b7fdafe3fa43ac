"""The answers that this user's runs have had from the solver, so that none is worked out twice.

Nothing here raises: a cache that is damaged, locked, full or read-only is one that knows less.
"""

from __future__ import annotations

import contextlib
import hashlib
import math
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from harness.common import machine

if TYPE_CHECKING:
    import sqlite3

FILE_NAME = "solves.sqlite"
# Hours of solving. The oldest go first.
_MOST = 250_000
# A writer needs about a millisecond. If one is stuck, every solve must not wait for it in turn.
_PATIENCE, _REST = 0.5, 20.0
# Any other error means that the file is not as it was written.
_NOT_DAMAGE = tuple(f"SQLITE_{name}" for name in ("READONLY", "FULL", "CANTOPEN", "IOERR", "PERM", "NOMEM", "LOCKED"))
_resting_until = 0.0


def seal(key: str, answer: str) -> str:
    """Ties an answer to its key, so that damage to either shows. SQLite would not notice a changed digit."""
    return hashlib.sha256(f"{key} {answer}".encode()).hexdigest()[:16]


def recall(keys: Iterable[str]) -> dict[str, str]:
    """The answers that are known, by key."""
    found: dict[str, str] = {}

    def read(database: sqlite3.Connection) -> None:
        for key in keys:
            for answer, mark in database.execute("SELECT answer, seal FROM solves WHERE key = ?", [key]).fetchall():
                if isinstance(answer, str) and mark == seal(key, answer):
                    found[key] = answer

    _use(read)
    return found


def keep(key: str, answer: str) -> None:
    def write(database: sqlite3.Connection) -> None:
        added = database.execute("INSERT OR REPLACE INTO solves VALUES (?, ?, ?)", [key, answer, seal(key, answer)])
        database.execute("DELETE FROM solves WHERE rowid <= ? - ?", [added.lastrowid, _MOST])
        database.commit()

    _use(write)


def _use(work: Callable[[sqlite3.Connection], None]) -> None:
    """No connection is held, so threads, forks and a folder that is deleted in mid-run need no care."""
    global _resting_until
    if time.monotonic() < _resting_until:
        return
    try:
        import sqlite3
    except ImportError:  # Python can be built without it. Then nothing is cached.
        _resting_until = math.inf
        return
    path = machine.solves_folder() / FILE_NAME
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            # Not in WAL mode, whose shared memory fails on a network's disk and can crash a reader on a full one.
            with contextlib.closing(sqlite3.connect(path, timeout=_PATIENCE)) as database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute("CREATE TABLE IF NOT EXISTS solves (key TEXT UNIQUE, answer TEXT, seal TEXT)")
                work(database)
        # SQLite's message may quote the damage.
        except (sqlite3.Error, UnicodeDecodeError, MemoryError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith("SQLITE_BUSY"):
                _resting_until = time.monotonic() + _REST
            elif not name.startswith(_NOT_DAMAGE):
                path.unlink()
