"""Looks through a bot's folder for what the sandbox must hide there."""

import os
from collections.abc import Container
from dataclasses import dataclass, field

# Installed packages hold no run, may need their own dot names, and are most of the files in a large folder.
_MARKS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
_PACKAGE_FOLDERS = ("node_modules", "site-packages", "__pycache__")


@dataclass(slots=True)
class PathsToHide:
    """The paths in a bot's folder that the sandbox must hide, grouped by the reason."""

    runs: list[str] = field(default_factory=list)
    dot_names: list[str] = field(default_factory=list)
    # Pipes, sockets and devices, which work even when they are read-only.
    special_files: list[str] = field(default_factory=list)
    # Folders that cannot be listed, and so may hold anything.
    unreadable: list[str] = field(default_factory=list)


def scan(folder: str, skipped: Container[str] = (), everywhere: bool = False) -> PathsToHide:
    """Reads each subfolder once. Unless `everywhere` is set, it stays out of dot names and installed packages."""
    found, waiting = PathsToHide(), [folder] if os.path.isdir(folder) else []
    while waiting:
        try:
            with os.scandir(current := waiting.pop()) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError:
            found.unreadable.append(current)
            continue
        if "log.jsonl" in entries and _is_log(entries["log.jsonl"]):
            found.runs.append(current)
            continue
        if not everywhere and current != folder and any(mark in entries for mark in _MARKS_OF_AN_ENVIRONMENT):
            continue
        for name, entry in entries.items():
            if name[0] == "." and not everywhere:
                found.dot_names.append(entry.path)
            elif entry.is_file(follow_symlinks=False):
                continue
            elif entry.is_dir(follow_symlinks=False):
                if entry.path not in skipped and (everywhere or name not in _PACKAGE_FOLDERS):
                    waiting.append(entry.path)
            elif not entry.is_symlink():
                found.special_files.append(entry.path)
    return found


def is_environment(folder: str) -> bool:
    """Whether it is a virtual environment of Python's or conda's."""
    return any(os.path.exists(f"{folder}/{mark}") for mark in _MARKS_OF_AN_ENVIRONMENT)


def _is_log(entry: os.DirEntry[str]) -> bool:
    if not entry.is_file(follow_symlinks=False):
        return False
    try:
        with open(entry, "rb") as file:
            start = file.read(4096)
    except OSError:
        return False
    return b'"type":"run"' in start.replace(b" ", b"")
