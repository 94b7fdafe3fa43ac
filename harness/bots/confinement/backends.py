"""Finds a back end that works on this machine, by starting a real sandbox with it."""

import contextlib
import functools
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator

from harness.bots.confinement.runtimes import system_paths
from harness.bots.confinement.view import ViewBuilder
from harness.bots.forks import ForkServer
from harness.bots.sandbox.spec import BUBBLEWRAP, LANDLOCK, SANDBOX_VARIABLE, Backend, SandboxSpec
from harness.bots.supervisor import StartRequest
from harness.common.errors import InputError, UserError

_CHOICE = re.compile(rf"|on|off|{BUBBLEWRAP}|{LANDLOCK}(?:-(\d+))?")
_TRIAL_MEMORY = 1 << 30


class SandboxUnavailable(UserError):
    """Raised when the sandbox does not work on this machine. No bot is at fault, so --skip-broken does not apply."""


def chosen_in_environment() -> str:
    """The value of the variable: "" where it is not set. Raises `InputError` for one that means nothing."""
    if not _CHOICE.fullmatch(choice := os.getenv(SANDBOX_VARIABLE, "").strip().lower()):
        raise InputError(f"{SANDBOX_VARIABLE} must be off, on, {BUBBLEWRAP} or {LANDLOCK}, not {choice!r:.80}")
    return choice


def find_backend() -> Backend:
    """Bubblewrap if it works, since it hides more, and otherwise Landlock. Raises `SandboxUnavailable`."""
    found = _search(chosen_in_environment(), shutil.which("bwrap"))
    if isinstance(found, str):
        raise SandboxUnavailable(found)
    return found


@functools.cache
def _search(choice: str, bwrap: str | None) -> Backend | str:
    """A back end, or what to tell the user."""
    from harness.bots.sandbox.linux import syscall_numbers

    if sys.platform != "linux" or not syscall_numbers():
        return "Bots can be confined only on Linux, on x86-64 or ARM64. Use a Linux virtual machine."
    reasons = {BUBBLEWRAP: "there is no bwrap on the PATH", LANDLOCK: "it needs Linux 5.19 or later, with Landlock on"}
    reasons |= {name: f"{SANDBOX_VARIABLE} selects another sandbox" for name in reasons if not _allows(choice, name)}
    with contextlib.closing(ForkServer()) as server:
        for backend in _candidates(choice, bwrap):
            if (why_not := _try(backend, server)) is None:
                return backend
            reasons[backend.name] = f"it is blocked ({why_not})"
    advice = "Install bubblewrap. On Debian or Ubuntu: apt-get install bubblewrap"
    if bwrap:
        advice = (
            "Bubblewrap needs user namespaces, which a container's default profile forbids. On Ubuntu 24.04 and later "
            "AppArmor does too, unless bwrap has a profile (see docs/reference/sandbox.md), "
            "or until the next boot after\n"
            "  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
        )
    lines = [f"  bubblewrap: {reasons[BUBBLEWRAP]}", f"  Landlock:   {reasons[LANDLOCK]}"]
    return "\n".join(["Bots cannot be confined on this machine.", *lines, advice])


def _allows(choice: str, name: str) -> bool:
    return choice in ("", "on", "off") or choice.startswith(name)


def _candidates(choice: str, bwrap: str | None) -> Iterator[Backend]:
    from harness.bots.sandbox.landlock import OLDEST_ABI, kernel_abi

    if bwrap and _allows(choice, BUBBLEWRAP):
        # Bubblewrap has --size from 0.7.
        yield from (Backend(BUBBLEWRAP, os.path.abspath(bwrap), limits_sizes) for limits_sizes in (True, False))
    abi = 0
    with contextlib.suppress(OSError):
        abi = kernel_abi()
    # "landlock-4" uses no more of the kernel than that version has, for testing.
    abi = min(abi, int(choice.partition("-")[2] or abi))
    if abi >= OLDEST_ABI and _allows(choice, LANDLOCK):
        yield Backend(LANDLOCK, abi=abi)


def _try(backend: Backend, server: ForkServer) -> str | None:
    """Runs a shell in a sandbox. Gives the reason if that fails."""
    from harness.bots.sandbox.seccomp import seccomp_filter

    view = ViewBuilder()
    view.show(system_paths())
    rules = seccomp_filter(backend, for_build=False)
    spec = SandboxSpec(backend=backend, view=view.build(), folder="/usr", filter=rules, memory=_TRIAL_MEMORY)
    with tempfile.TemporaryDirectory(prefix="bridge-") as place:
        os.mkdir(f"{place}/tmp")
        words = "/bin/sh", "-c", "test -d /usr && : > /tmp/trial"
        started = server.start(
            StartRequest(words=words, folder="/", env={}, place=os.path.realpath(place), sandbox=spec)
        )
        os.close(started.stdin)
        with started.control, started.control.makefile("rb") as news, open(started.output, "rb") as output:
            ending, printed = json.loads(news.read() or "{}"), output.read().decode(errors="replace").strip()
    if ending.get("status") == 0:
        return None
    return str(ending["failure"][2]) if ending.get("failure") else printed[-1000:] or "a trial failed"
