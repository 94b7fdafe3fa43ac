"""One sandbox as plain data. The referee works it out, and a bot's supervisor builds it with either back end."""

import enum
import os
from collections.abc import Container, Mapping
from dataclasses import dataclass, field

# The variable that turns the sandbox off, or chooses its back end.
SANDBOX_VARIABLE = "BRIDGE_HARNESS_SANDBOX"
BUBBLEWRAP, LANDLOCK = "bubblewrap", "landlock"


class Access(enum.Enum):
    """What a bot may do with a path."""

    HIDDEN = enum.auto()
    READ = enum.auto()
    WRITE = enum.auto()


def nearest(path: str, paths: Container[str]) -> str:
    """The path itself or its closest ancestor among `paths`; "" if there is none."""
    while path and path not in paths:
        path = path.rpartition("/")[0]
    return path


def ancestors(path: str) -> list[str]:
    """The folders above an absolute path, the closest first, without the root."""
    found = []
    while path := path.rpartition("/")[0]:
        found.append(path)
    return found


@dataclass(frozen=True, slots=True)
class FileView:
    """The files that a sandbox shows, all by their real paths.

    A rule covers everything below its path, unless a deeper rule says otherwise. What no rule covers is hidden.
    """

    rules: Mapping[str, Access] = field(default_factory=dict)
    # Symbolic links that no rule covers, and their targets.
    links: Mapping[str, str] = field(default_factory=dict)
    # Folders that no rule covers, and that can be listed all the same.
    listed: frozenset[str] = frozenset()

    def access(self, path: str) -> Access:
        return self.rules.get(nearest(path, self.rules), Access.HIDDEN)

    def shows(self, path: str) -> bool:
        return self.access(path) is not Access.HIDDEN or path in self.links or path in self.listed


@dataclass(frozen=True, slots=True)
class CopyPlan:
    """A seat's private copy of its bot's folder: `folders` are copied, except for the `shared` paths in them."""

    folders: frozenset[str]
    shared: frozenset[str]


@dataclass(frozen=True, slots=True)
class Backend:
    """A way to confine bots that works on this machine."""

    name: str
    # For bubblewrap: the program, and whether it has --size.
    program: str = ""
    limits_sizes: bool = False
    # For Landlock: the version of the kernel's interface.
    abi: int = 0

    def scratch_folder(self, place: str) -> str:
        """A bot's HOME and TMPDIR. `place` is the folder that the launcher made for its process."""
        return "/scratch" if self.name == BUBBLEWRAP else f"{place}/tmp"

    def copy_folder(self, place: str) -> str | None:
        """Where a writable copy of a bot's folder is, if it cannot have that folder's own path."""
        return None if self.name == BUBBLEWRAP else f"{place}/copy"

    def socket_path(self, place: str) -> str:
        """Where a bot listens, as the bot sees it."""
        return "/bridge-socket/bot" if self.name == BUBBLEWRAP else f"{place}/socket/bot"


@dataclass(frozen=True, slots=True, kw_only=True)
class SandboxSpec:
    """All that a supervisor needs to create one sandbox."""

    backend: Backend
    view: FileView
    # The working directory.
    folder: str
    # The compiled seccomp filter.
    filter: bytes
    # Bytes, for all of its processes and scratch files together.
    memory: int
    network: bool = False
    for_build: bool = False
    copy: CopyPlan | None = None

    def made_up_files(self, home: str, host: str) -> dict[str, str]:
        """What stands in for files of /etc that libraries need, and that would say too much."""
        files = {
            "/etc/passwd": f"bot:x:{os.getuid()}:{os.getgid()}::{home}:/bin/sh\n",
            "/etc/group": f"bot:x:{os.getgid()}:\n",
        }
        return files if self.network else files | {"/etc/hosts": f"127.0.0.1 localhost {host}\n::1 localhost\n"}


class Sandbox:
    """The base class of both back ends' sandboxes. The constructor prepares all that the bot's process needs."""

    # A descriptor that is readable when `answer` has work to do.
    requests: int | None = None
    # Where the supervisor finds the bot's socket.
    socket_path: str

    def enter(self) -> None:
        """Confines the calling process, which is the supervisor's new child. Raises `OSError`."""
        raise NotImplementedError

    def attach(self) -> None:
        """Called in the supervisor once it has forked that child."""

    def answer(self) -> None:
        """Answers one of the bot's system calls."""

    def scratch_bytes(self) -> int:
        raise NotImplementedError
