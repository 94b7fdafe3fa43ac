"""Finds bubblewrap, tries it, and words the walls that every sandbox has."""

import contextlib
import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.bots.sandbox.confinement import Confinement
from harness.bots.sandbox.copies import Copies
from harness.bots.sandbox.runtimes import system_paths
from harness.bots.sandbox.syscalls import seccomp_filter
from harness.bots.sandbox.view import mounts
from harness.common.errors import UserError

SCRATCH = "/scratch"
# All are in memory, and vanish with the sandbox.
WRITABLE = (SCRATCH, "/tmp", "/dev/shm")
LARGEST_SCRATCH = 1 << 30
_LARGEST_BUILD_SCRATCH = 4 << 30
_BLOCKED = (
    "--sandbox cannot start, because bubblewrap is blocked on this machine: {}\n"
    "It needs user namespaces. On Ubuntu 24.04 and later AppArmor forbids them: give bwrap an AppArmor profile that "
    "allows `userns`, or lift the rule for every program until the next boot with\n"
    "  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0\n"
    "A container's default profile forbids them too, and so can the sysctl user.max_user_namespaces. "
    "See docs/sandbox.md, which has the profile."
)


class SandboxUnavailable(UserError):
    """The machine's fault and no bot's, so --skip-broken does not pass over it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Walls:
    """`socket_folder` is a name at the sandbox's root that no other root has."""

    mounts: Sequence[str]
    folder: Path
    env: Mapping[str, str]
    socket_folder: str
    network: bool = False
    memory: int | None = None
    for_build: bool = False
    copies: Copies | None = None


@dataclass(frozen=True, slots=True)
class Bubblewrap:
    program: str
    limits_sizes: bool
    stops_nesting: bool

    @contextlib.contextmanager
    def command(self, walls: Walls, words: Sequence[str], info: int) -> Iterator[tuple[tuple[str, ...], list[int]]]:
        """The command, and the descriptors to pass. Bubblewrap writes to `info` for `first_process`."""
        passed, copies = [info], walls.copies
        size = _LARGEST_BUILD_SCRATCH if walls.for_build else walls.memory or LARGEST_SCRATCH

        def file(data: bytes) -> str:
            passed.append(nameless_file())
            os.pwrite(passed[-1], data, 0)
            return str(passed[-1])

        def tmpfs(path: str, size: int) -> list[str]:
            return [*(("--size", str(size)) if self.limits_sizes else ()), "--tmpfs", path]

        try:
            options = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--hostname", "sandbox"]
            options += ["--share-net"] * walls.network + ["--unshare-user", "--disable-userns"] * self.stops_nesting
            options += ["--proc", "/proc", "--dev", "/dev", *tmpfs(f"/{walls.socket_folder}", 1 << 16)]
            for path in WRITABLE:
                options += tmpfs(path, size)
            for path, text in _made_up_files(walls.network).items():
                options += ["--file", file(text.encode()), path]
            options += copies.mounts(walls.mounts, WRITABLE, lambda path: tmpfs(path, size)) if copies else walls.mounts
            options += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(walls.folder)]
            if program := seccomp_filter(walls.for_build):
                options += ["--seccomp", file(program)]
            # Not in bubblewrap's own environment, where a bot's LD_PRELOAD would run outside the sandbox.
            for name, value in walls.env.items():
                options += ["--setenv", name, value]
            # Nor on its command line, where every user could read a granted key.
            arguments = file(b"".join(os.fsencode(option) + b"\0" for option in options))
            words = (*copies.prelude, *words) if copies else words
            yield (self.program, "--args", arguments, "--info-fd", str(info), "--", *words), passed
        finally:
            for descriptor in passed[1:]:
                os.close(descriptor)


def nameless_file() -> int:
    """A descriptor for the caller to close. Not a memfd, which conda-forge's Python cannot make."""
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


def _made_up_files(network: bool) -> dict[str, str]:
    files = {
        "/etc/passwd": f"bot:x:{os.getuid()}:{os.getgid()}::{SCRATCH}:/bin/sh\n",
        "/etc/group": f"bot:x:{os.getgid()}:\n",
    }
    return files if network else files | {"/etc/hosts": "127.0.0.1 localhost sandbox\n::1 localhost\n"}


def first_process(info: int) -> int | None:
    """The id that the sandbox's process 1 has outside, once bubblewrap has told it."""
    try:
        return int(json.loads(os.pread(info, 4096, 0))["child-pid"])
    except ValueError:
        return None


@functools.cache
def find_bubblewrap() -> Bubblewrap:
    """Raises `SandboxUnavailable` unless a sandbox really starts here."""
    if sys.platform != "linux":
        raise SandboxUnavailable("--sandbox needs bubblewrap, which runs on Linux alone. Use a Linux virtual machine.")
    program = shutil.which("bwrap")
    if program is None:
        raise SandboxUnavailable(
            "--sandbox needs bubblewrap, and there is no bwrap on the PATH. "
            "On Debian or Ubuntu: apt-get install bubblewrap"
        )
    program = os.path.abspath(program)
    try:
        # Old or setuid bubblewraps lack these two refinements.
        for refinements in ((True, True), (True, False), (False, False)):
            if (reason := _why_not(found := Bubblewrap(program, *refinements))) is None:
                return found
    except (OSError, subprocess.TimeoutExpired) as error:
        reason = str(error)
    raise SandboxUnavailable(_BLOCKED.format(reason))


def _why_not(bubblewrap: Bubblewrap) -> str | None:
    view = mounts((), (), system_paths(), Path(SCRATCH), Confinement(), writable=False)
    walls = Walls(mounts=view, folder=Path(SCRATCH), env={}, socket_folder="bridge-trial")
    pipe = subprocess.PIPE
    with open(nameless_file(), "rb") as info:
        with bubblewrap.command(walls, ("/bin/sh", "-c", "echo; read line"), info.fileno()) as (words, passed):
            trial = subprocess.Popen(words, env={}, stdin=pipe, stdout=pipe, stderr=pipe, pass_fds=passed)
        with trial:
            assert trial.stdout is not None
            started = bool(trial.stdout.readline())
            reached = os.path.isdir(f"/proc/{first_process(info.fileno())}/root/{walls.socket_folder}")
            complaint = trial.communicate(timeout=30)[1].decode(errors="replace").strip()
    if not started:
        return complaint[-1000:] or f"{bubblewrap.program} exited with status {trial.returncode}"
    return None if reached else "the referee may not look into a sandbox through /proc"
