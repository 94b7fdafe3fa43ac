"""Finds and signals the descendants of a process."""

import contextlib
import os
import signal

_LISTS_CHILDREN = os.path.exists("/proc/thread-self/children")


def descendants(pid: int) -> list[int]:
    """Its children, their children and so on, zombies included."""
    if not _LISTS_CHILDREN:
        import psutil

        with contextlib.suppress(psutil.Error):
            return [child.pid for child in psutil.Process(pid).children(recursive=True)]
        return []
    # psutil reads every process of the machine to find these, which is too slow to do for each seat every second.
    found = _children(pid)
    for each in found:
        found += _children(each)
    return found


def send_signal(pid: int, number: int = signal.SIGKILL) -> None:
    """A negative `pid` is a process group. One that has gone is no error."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(pid, number)


def _children(pid: int) -> list[int]:
    found: list[int] = []
    with contextlib.suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with contextlib.suppress(OSError), open(f"/proc/{pid}/task/{thread}/children", "rb", buffering=0) as file:
                found += map(int, file.read().split())
    return found
