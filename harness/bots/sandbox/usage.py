"""Measures a sandbox from outside. An address-space limit would stop Java, Go and Node from starting at all.

It reads /proc itself, since psutil does not tell a process's own memory from the files that it maps.
"""

import contextlib
import os
import re
import stat
from collections.abc import Sequence

_RESIDENT = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)", re.MULTILINE)
_AVAILABLE = re.compile(rb"^MemAvailable:\s*(\d+)", re.MULTILINE)
_SHARE = re.compile(rb"^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+)", re.MULTILINE)


def available_memory() -> int:
    """Of the whole machine."""
    return _bytes("/proc/meminfo", _AVAILABLE)


def memory_used(pids: Sequence[int], limit: int) -> int:
    """The processes' own memory and their open files that have no name, but not the libraries that they map.

    Up to `limit` it is a quick overestimate.
    """
    nameless = sum({inode: size for pid in pids for inode, size in _nameless_files(pid)}.values())
    resident = {pid: _resident(pid) for pid in pids}
    if (total := nameless + sum(resident.values())) <= limit:
        return total
    # The slower measure, in which the pages that forked workers share count once.
    return nameless + sum(_bytes(f"/proc/{pid}/smaps_rollup", _SHARE) or size for pid, size in resident.items())


def _nameless_files(pid: int) -> list[tuple[int, int]]:
    """The inode and size of each memfd and deleted file that it holds open."""
    found = []
    with contextlib.suppress(OSError):
        for descriptor in os.listdir(f"/proc/{pid}/fd"):
            with contextlib.suppress(OSError):
                facts = os.stat(f"/proc/{pid}/fd/{descriptor}")
                if stat.S_ISREG(facts.st_mode) and not facts.st_nlink:
                    found.append((facts.st_ino, facts.st_blocks * 512))
    return found


def _resident(pid: int) -> int:
    if size := _bytes(f"/proc/{pid}/status", _RESIDENT):
        return size
    # A process whose first thread has ended shows its memory under the others.
    with contextlib.suppress(OSError, IndexError):
        return _bytes(f"/proc/{pid}/task/{os.listdir(f'/proc/{pid}/task')[-1]}/status", _RESIDENT)
    return 0


def _bytes(path: str, lines: re.Pattern[bytes]) -> int:
    try:
        with open(path, "rb", buffering=0) as file:
            return sum(map(int, lines.findall(file.read()))) << 10
    except OSError:
        return 0
