"""Hashes of a bot's files, which tell one version of it from another."""

import hashlib
import os
import stat
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

# What tools generate, and the runs of an author who works in the bot's folder.
_GENERATED = {"__pycache__", "node_modules", "target", "runs", "venv"}
_UNREADABLE = b"unreadable"
# A file that changed less than this long ago could change again without getting a new time.
_COARSEST_CLOCK_NS = 2_000_000_000


class FileStamp(NamedTuple):
    """A file's inode, size and times. They differ after every change to the file, and often without a change."""

    inode: int
    size: int
    modified_ns: int
    changed_ns: int


def stamp_of(path: str | Path) -> FileStamp | None:
    """The file's stamp, or None if it is not a regular file."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(found.st_mode):
        return None
    return FileStamp(found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)


def digest_of(path: str | Path) -> bytes:
    """The SHA-256 of a file. Large models are read only once, however often they are asked for."""
    if (stamp := stamp_of(path)) is None:
        return _UNREADABLE
    is_settled = time.time_ns() - stamp.changed_ns > _COARSEST_CLOCK_NS
    return _remembered_digest(str(path), stamp) if is_settled else _read_digest(str(path))


@lru_cache(maxsize=1 << 15)
def _remembered_digest(path: str, stamp: FileStamp) -> bytes:
    return _read_digest(path)


def _read_digest(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return _UNREADABLE


def listing(command: Sequence[str], roots: Iterable[Path]) -> bytes:
    """The command, and the name and digest of each file under `roots`. A fingerprint is a hash of this."""
    entries = (_entry(path.relative_to(root), digest_of(path)) for root in roots for path in source_files(root))
    return repr(tuple(command)).encode() + b"".join(entries)


def fingerprint(own: bytes, used: Mapping[Path, bytes]) -> str:
    """The hash of a `listing`, continued with the digests of more files."""
    return hashlib.sha256(own + b"".join(_entry(Path(), used[path]) for path in sorted(used))).hexdigest()


def _entry(name: Path, digest: bytes) -> bytes:
    return os.fsencode(name) + b"\0" + digest


def source_files(root: Path) -> Iterator[Path]:
    """The file itself, or a folder's files without hidden and generated ones."""
    if os.path.isfile(root):
        yield root
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(
            name for name in folders if name not in _GENERATED and not is_hidden_or_run(Path(folder, name))
        )
        paths = (Path(folder, name) for name in sorted(names) if name[0] != ".")
        yield from filter(os.path.isfile, paths)


def is_hidden_or_run(path: Path) -> bool:
    """Whether something in a bot's folder is hidden or is a run, and so is no part of the bot."""
    return path.name.startswith(".") or os.path.exists(path / "log.jsonl")
