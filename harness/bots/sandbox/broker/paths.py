"""Finds the file that a bot's path leads to, and says what the bot may do with it."""

import errno
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from harness.bots.sandbox.broker.calls import SystemCall, fail
from harness.bots.sandbox.broker.processes import is_own
from harness.bots.sandbox.spec import Access, FileView, ancestors, nearest

AT_FDCWD = -100
_ALIASES = {
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "/proc/self/fd/0",
    "/dev/stdout": "/proc/self/fd/1",
    "/dev/stderr": "/proc/self/fd/2",
}
_OF_A_PROCESS = re.compile(r"/proc/(\d+)(?:/task/\d+)?(?:/([^/]+).*)?", re.DOTALL)
# What a bot may read of its own processes in /proc. Not `net`, which is the whole machine's.
_OWN_ENTRIES = {None, "auxv", "cgroup", "cmdline", "comm", "cwd", "environ", "exe", "fd", "limits", "maps"}
_OWN_ENTRIES |= {"mountinfo", "mounts", "smaps", "smaps_rollup", "stat", "statm", "status", "task"}


class PinnedFile:
    """A file held by an O_PATH descriptor, so that it stays the one that was checked. Use it in `with`."""

    def __init__(self, path: str, follow: bool) -> None:
        self.descriptor = os.open(path, os.O_PATH | (0 if follow else os.O_NOFOLLOW))
        # A path that leads to this very file, whatever is renamed meanwhile.
        self.handle = f"/proc/self/fd/{self.descriptor}"
        try:
            self.real = os.readlink(self.handle).removesuffix(" (deleted)")
        except OSError:
            os.close(self.descriptor)
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.descriptor)


class PathResolver:
    """Resolves a bot's paths to real files, and says which of them it may read or write.

    `redirects` maps path prefixes to their replacements, which gives a sandbox its own /tmp, for example. The longest
    matching prefix is used.
    """

    def __init__(self, view: FileView, redirects: Mapping[str, str], folder: str) -> None:
        self._view = view
        # The bot can pass through these, and see nothing else in them.
        self._on_the_way = {"/", "/proc", folder}
        for path in (*view.rules, *view.links, *view.listed, folder):
            self._on_the_way.update(ancestors(path))
        # A path below /tmp that leads to something shown keeps its meaning.
        shown = (*self._on_the_way, *view.rules, *view.links, *view.listed)
        kept = {path: path for path in shown if os.path.dirname(path) in ("/tmp", "/dev/shm")}
        self._redirects = {**_ALIASES, **kept, **redirects}

    def outside(self, call: SystemCall, folder: int, path: str) -> str:
        """The path that means to the broker what `path`, from the descriptor `folder`, means to the bot."""
        if not path.startswith("/"):
            start = f"/proc/{call.thread}/" + ("cwd" if folder == AT_FDCWD else f"fd/{folder}")
            return f"{start}/{path}" if path else start
        if start := nearest(path, self._redirects):
            path = self._redirects[start] + path[len(start) :]
        if start := nearest(path, ("/proc/self", "/proc/thread-self")):
            thread = f"/task/{call.thread}" if start == "/proc/thread-self" else ""
            path = f"/proc/{process_of(call.thread)}{thread}{path[len(start) :]}"
        return path

    def find(self, call: SystemCall, folder: int, path: str, follow: bool = True) -> PinnedFile:
        """Raises `OSError` as if a hidden file were not there."""
        found = PinnedFile(self.outside(call, folder, path), follow)
        if not self.exists(call, found.real):
            os.close(found.descriptor)
            fail(errno.ENOENT)
        return found

    def exists(self, call: SystemCall, real: str) -> bool:
        return self.is_readable(call, real) or real in self._on_the_way

    def is_readable(self, call: SystemCall, real: str) -> bool:
        if of_a_process := _OF_A_PROCESS.fullmatch(real):
            return of_a_process[2] in _OWN_ENTRIES and is_own(int(of_a_process[1]), call.thread)
        return self._view.shows(real) or _is_nameless(real)

    def is_writable(self, real: str) -> bool:
        return self._view.access(real) is Access.WRITE or _is_nameless(real)

    def is_replaceable(self, real: str) -> bool:
        """Whether that name may be made, removed or moved. Moving a folder would uncover what is hidden in it."""
        is_fixed = real in self._view.rules or real in self._on_the_way
        return not is_fixed and self._view.access(real) is Access.WRITE


def process_of(thread: int) -> int:
    return int(Path(f"/proc/{thread}/status").read_bytes().partition(b"\nTgid:")[2].split()[0])


def _is_nameless(real: str) -> bool:
    """A pipe, socket or memfd. Landlock keeps the broker from reaching those of any process outside the sandbox."""
    return not real.startswith("/") or real.startswith("/memfd:")
