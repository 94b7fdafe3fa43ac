"""The back end that needs nothing installed: the kernel's Landlock, and a broker for what Landlock leaves open."""

import contextlib
import os
import socket
import stat
import struct
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from harness.bots.sandbox import linux
from harness.bots.sandbox.broker import files, processes, sockets
from harness.bots.sandbox.broker.calls import Handler, SystemCall, speed_up
from harness.bots.sandbox.broker.paths import PathResolver
from harness.bots.sandbox.copies import make_copy
from harness.bots.sandbox.seccomp import SCOPED_ABI, install
from harness.bots.sandbox.spec import Access, Sandbox, SandboxSpec

# Linux 5.19. Before it no file can be moved to another folder, and a signal can interrupt the broker's work.
OLDEST_ABI = 2
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER, _TRUNCATE = 1, 1 << 1, 1 << 2, 1 << 3, 1 << 14
_FOR_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_RIGHTS = {Access.READ: _EXECUTE | _READ_FILE | _READ_FOLDER, Access.WRITE: (_TRUNCATE << 1) - 1}
_SIGNALS_AND_ABSTRACT_SOCKETS = 3
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")
# What runtimes read to learn the size of the machine.
_PUBLIC = (
    "cpuinfo",
    "meminfo",
    "stat",
    "loadavg",
    "uptime",
    "version",
    "filesystems",
    "sys/vm",
    "sys/kernel/osrelease",
)


def kernel_abi() -> int:
    """Raises `OSError` if the kernel has no Landlock, or forbids it."""
    return linux.syscall("landlock_create_ruleset", None, 0, 1)


class LandlockSandbox(Sandbox):
    """A sandbox enforced by Landlock and the system call broker.

    The supervisor confines itself too, a little less than the bot, which limits the harm of a bug in the broker.
    """

    def __init__(self, spec: SandboxSpec, place: str) -> None:
        self._spec, self._folder = spec, spec.folder
        self.socket_path = spec.backend.socket_path(place)
        scratch = spec.backend.scratch_folder(place)
        self._writable = [scratch, os.path.dirname(self.socket_path)]
        os.mkdir(self._writable[1])
        redirects = {"/tmp": scratch, "/dev/shm": scratch}
        rules = {**spec.view.rules, **{f"/proc/{name}": Access.READ for name in _PUBLIC}}
        for path, text in spec.made_up_files(scratch, os.uname().nodename).items():
            redirects[path] = f"{place}/{os.path.basename(path)}"
            rules[redirects[path]] = Access.READ
            Path(redirects[path]).write_text(text)
        if spec.copy and (copy := spec.backend.copy_folder(place)):
            # With no mounts the copy has another path. The old one leads there too.
            self._folder = copy
            self._writable.append(self._folder)
            make_copy(spec, self._folder, os.symlink)
            redirects |= {path: self._folder + path.removeprefix(spec.folder) for path in spec.copy.folders}
            redirects |= {path: path for path in spec.copy.shared}
        self._rules = rules | dict.fromkeys((*self._writable, *_DEVICES), Access.WRITE)

        paths = PathResolver(replace(spec.view, rules=self._rules), redirects, spec.folder)
        self._handlers: dict[str, Handler] = dict.fromkeys(processes.CALLS, processes.answer)
        self._handlers |= dict.fromkeys(files.CALLS, files.FileCallHandler(paths).answer)
        self._handlers |= dict.fromkeys(sockets.CALLS, sockets.SocketCallHandler(paths, spec.network).answer)
        self._ours, self._theirs = socket.socketpair()
        linux.drop_capabilities()
        self._restrict({"/proc": _READ_FILE | _READ_FOLDER, **dict.fromkeys(spec.view.listed, _READ_FOLDER)})

    def enter(self) -> None:
        os.chdir(self._folder)
        self._restrict({})
        listener = install(self._spec.filter, with_broker=True)
        with self._ours, self._theirs:
            socket.send_fds(self._theirs, [b"."], [listener])
        os.close(listener)

    def attach(self) -> None:
        self._theirs.close()
        with self._ours:
            # There is none if the child has failed.
            if received := socket.recv_fds(self._ours, 1, 1)[1]:
                self.requests = received[0]
                speed_up(self.requests)

    def answer(self) -> None:
        assert self.requests is not None
        with contextlib.suppress(FileNotFoundError, InterruptedError):
            call = SystemCall(self.requests)
            call.answer_with(self._handlers[call.name])

    def scratch_bytes(self) -> int:
        total, waiting = 0, list(self._writable)
        while waiting:
            try:
                if not os.access(folder := waiting.pop(), os.R_OK | os.X_OK):
                    os.chmod(folder, 0o700)
                with os.scandir(folder) as entries:
                    for entry in entries:
                        # An empty file takes room too.
                        total += max(8, entry.stat(follow_symlinks=False).st_blocks) * 512
                        waiting += [entry.path] * entry.is_dir(follow_symlinks=False)
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                continue
        return total

    def _restrict(self, more: Mapping[str, int]) -> None:
        """Limits this process for good to the sandbox's rules, and those further rights."""
        abi = self._spec.backend.abi
        handled = _RIGHTS[Access.WRITE] & ~(_TRUNCATE if abi < 3 else 0)
        scopes = _SIGNALS_AND_ABSTRACT_SOCKETS if abi >= SCOPED_ABI else 0
        attributes = struct.pack("=QQQ", handled, 0, scopes)
        ruleset = linux.syscall("landlock_create_ruleset", attributes, len(attributes), 0)
        shown = [(path, _RIGHTS[access]) for path, access in self._rules.items() if access in _RIGHTS]
        for path, rights in (*shown, *more.items()):
            try:
                descriptor = os.open(path, os.O_PATH | os.O_NOFOLLOW)
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                continue
            if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
                rights &= _FOR_FILES
            if rights:
                linux.syscall("landlock_add_rule", ruleset, 1, struct.pack("=Qi", rights & handled, descriptor), 0)
            os.close(descriptor)
        linux.syscall("landlock_restrict_self", ruleset, 0)
        os.close(ruleset)
