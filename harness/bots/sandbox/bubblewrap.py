"""The back end with namespaces, which bubblewrap makes.

Bubblewrap runs only a shell that holds the sandbox open. The bot's process then joins the namespaces, so a Python bot
can be a fork of a process that has imported the SDK already.
"""

import contextlib
import fcntl
import json
import os
import subprocess
from pathlib import Path

from harness.bots.sandbox import linux
from harness.bots.sandbox.copies import make_copy
from harness.bots.sandbox.seccomp import install
from harness.bots.sandbox.spec import Access, FileView, Sandbox, SandboxSpec, ancestors

_COPY, _HOST = "/bridge-copy", "sandbox"
_NAMESPACES = ("user", "pid", "mnt", "net", "ipc", "uts")
_OWNER_OF_NAMESPACE = 0xB701
_READ_ONLY, _NO_SETUID, _NO_DEVICES, _NO_EXECUTION, _REMOUNT, _BIND, _RECURSIVE = 1, 2, 4, 8, 0x20, 0x1000, 0x4000


class BubblewrapSandbox(Sandbox):
    """A sandbox made of Linux namespaces, which bubblewrap sets up."""

    def __init__(self, spec: SandboxSpec, place: str) -> None:
        """Raises `OSError`, with bubblewrap's own words if it fails."""
        self._spec = spec
        socket_path, home = spec.backend.socket_path(place), spec.backend.scratch_folder(place)
        # All are in memory, and vanish with the sandbox.
        self._scratch = [home, "/tmp", "/dev/shm", *[_COPY] * bool(spec.copy)]
        first = self._start(os.path.dirname(socket_path), home)
        self._root = f"/proc/{first}/root"
        self.socket_path = self._root + socket_path
        self._namespaces = {kind: os.open(f"/proc/{first}/ns/{kind}", os.O_RDONLY) for kind in _NAMESPACES}
        self._current = {kind: os.stat(f"/proc/self/ns/{kind}").st_ino for kind in _NAMESPACES}
        # For a user who is not root, the mounts belong to a user namespace above the sandbox's own.
        owner = fcntl.ioctl(self._namespaces["mnt"], _OWNER_OF_NAMESPACE)
        self._join("user", owner)
        # This moves only the supervisor's children, so the bot never sees the supervisor.
        self._join("pid", self._namespaces.pop("pid"))

    def enter(self) -> None:
        self._shell.stdin.close()  # type: ignore[union-attr]
        user = self._namespaces.pop("user")
        for kind, descriptor in self._namespaces.items():
            self._join(kind, descriptor)
        for path in _to_cover(self._spec.view):
            with contextlib.suppress(FileNotFoundError):
                _cover(path)
        # The devices are the machine's own, and anyone who can write to one could set its times for a partner to read.
        for name in ("null", "zero", "full", "random", "urandom", "tty"):
            _restrict_mount(f"/dev/{name}", _READ_ONLY)
        if self._spec.copy:
            make_copy(self._spec, f"{_COPY}/folder", _share)
            _bind(f"{_COPY}/folder", self._spec.folder)
        self._join("user", user)
        linux.drop_capabilities()
        os.chdir(self._spec.folder)
        install(self._spec.filter)

    def attach(self) -> None:
        for descriptor in self._namespaces.values():
            os.close(descriptor)

    def scratch_bytes(self) -> int:
        disks = (os.statvfs(self._root + path) for path in self._scratch)
        return sum((disk.f_blocks - disk.f_bfree) * disk.f_frsize for disk in disks)

    def _start(self, socket_folder: str, home: str) -> int:
        """Gives the id that the sandbox's first process has outside."""
        spec, passed = self._spec, []

        def file(data: bytes) -> str:
            passed.append(linux.syscall("memfd_create", b"bubblewrap", 1))
            os.pwrite(passed[-1], data, 0)
            return str(passed[-1])

        def tmpfs(path: str, size: int) -> list[str]:
            return [*(("--size", str(size)) if spec.backend.limits_sizes else ()), "--tmpfs", path]

        options = ["--info-fd", file(b""), "--seccomp", file(spec.filter), "--hostname", _HOST, "--cap-drop", "ALL"]
        options += ["--unshare-all", "--die-with-parent", *["--share-net"] * spec.network]
        options += ["--proc", "/proc", "--dev", "/dev", *tmpfs(socket_folder, 1 << 16)]
        for path in self._scratch:
            options += tmpfs(path, spec.memory)
        for path, text in spec.made_up_files(home, _HOST).items():
            options += ["--file", file(text.encode()), path]
        options += [*_mounts(spec.view, spec.folder), "--chdir", "/"]
        for path in ("/proc", "/dev", "/"):
            options += ["--remount-ro", path]
        arguments = file(b"".join(os.fsencode(option) + b"\0" for option in options))
        words = spec.backend.program, "--args", arguments, "--", "/bin/sh", "-c", "echo; read line"
        pipe = subprocess.PIPE
        self._shell = subprocess.Popen(
            words, env={}, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, pass_fds=passed
        )
        assert self._shell.stdout is not None
        with self._shell.stdout as output:
            if (line := output.readline()) != b"\n":
                complaint = (line + output.read()).decode(errors="replace").strip()[-1000:]
                raise OSError(0, complaint or f"{spec.backend.program} exited with status {self._shell.wait()}")
        first = int(json.loads(os.pread(passed[0], 4096, 0))["child-pid"])
        for descriptor in passed:
            os.close(descriptor)
        return first

    def _join(self, kind: str, descriptor: int) -> None:
        """Moves into that namespace, unless this process is there already, and closes the descriptor."""
        if (wanted := os.fstat(descriptor).st_ino) != self._current[kind]:
            linux.syscall("setns", descriptor, 0)
            self._current[kind] = wanted
        os.close(descriptor)


def _to_cover(view: FileView) -> list[str]:
    """The hidden paths with nothing shown below them. Bubblewrap would take a millisecond for each of hundreds."""
    above = {folder for path in (*view.rules, *view.links, *view.listed) for folder in ancestors(path)}
    return [path for path, access in view.rules.items() if access is Access.HIDDEN and path not in above]


def _mounts(view: FileView, folder: str) -> list[str]:
    """Bubblewrap's arguments for a view."""
    steps = {path: ["--dir", path] for path in (folder, *view.listed) if view.access(path) is Access.HIDDEN}
    steps |= {path: ["--symlink", target, path] for path, target in view.links.items()}
    covered_later, read_only = set(_to_cover(view)), []
    for path, access in view.rules.items():
        if access is not Access.HIDDEN:
            steps[path] = ["--bind-try" if access is Access.WRITE else "--ro-bind-try", path, path]
        elif path not in covered_later:
            steps[path] = ["--tmpfs", path]
            read_only.append(path)
    # Or a folder that is shown in part would be writable where it lies below /tmp.
    for path in view.listed:
        if not any(above in view.listed for above in ancestors(path)) and path != "/tmp":
            steps[path] = ["--tmpfs", path]
            read_only.append(path)
    # A folder comes before what is in it, so that the deeper rule wins.
    words = [word for path in sorted(steps) for word in steps[path]]
    return words + [word for path in read_only for word in ("--remount-ro", path)]


def _cover(path: str) -> None:
    """Puts an empty folder, or a file that cannot be opened, in place of what is there."""
    if os.path.isdir(path):
        linux.syscall("mount", b"tmpfs", os.fsencode(path), b"tmpfs", _READ_ONLY, b"mode=555")
    else:
        _bind(os.devnull, path)
        _restrict_mount(path, _READ_ONLY | _NO_DEVICES)


def _restrict_mount(path: str, flags: int) -> None:
    linux.syscall("mount", None, os.fsencode(path), None, _REMOUNT | _BIND | _NO_SETUID | _NO_EXECUTION | flags, None)


def _share(original: str, path: str) -> None:
    Path(path).mkdir() if os.path.isdir(original) else Path(path).touch()
    _bind(original, path)


def _bind(source: str, target: str) -> None:
    linux.syscall("mount", os.fsencode(source), os.fsencode(target), None, _BIND | _RECURSIVE, None)
