"""How much work this machine takes at once, and where it keeps what lasts from run to run."""

import contextlib
import math
import os
import re
import resource
from pathlib import Path

_WORKER_MEMORY = 120 << 20
# A process needs this many descriptors to host a match, and the coordinator a few more for each worker.
_HOST_DESCRIPTORS, _WORKER_DESCRIPTORS = 64, 4
# What one bot's process takes at most, as a rule.
_BOT_DESCRIPTORS, _BOT_THREADS = 6, 32
_MOST_WAITING = 256


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):  # A container's quota; "max" where there is none.
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        count = min(count, math.ceil(int(quota) / int(period)))
    return count


def free_memory() -> int:
    free = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    with contextlib.suppress(OSError):
        if found := re.search(r"MemAvailable: *(\d+)", Path("/proc/meminfo").read_text()):
            free = int(found[1]) << 10
    with contextlib.suppress(OSError, ValueError):
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return free


def fitting_jobs(match_memory: int) -> int:
    """How many slices to play at once, when the bots of one match take that many bytes."""
    by_memory = int(0.8 * free_memory()) // (match_memory + _WORKER_MEMORY)
    descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    by_descriptors = cores() if descriptors < 0 else 1 + (descriptors - _HOST_DESCRIPTORS) // _WORKER_DESCRIPTORS
    return max(1, min(cores(), by_memory, by_descriptors))


def cache_folder() -> Path:
    place = os.getenv("XDG_CACHE_HOME", "").split(os.pathsep)[0] or "~/.cache"
    return Path(os.path.realpath(os.path.expanduser(place)), "bridge-harness")


def solves_folder() -> Path:
    return cache_folder() / "solves"


def spare_processes(jobs: int) -> int:
    """How many bots' processes each job may keep waiting, within half of its descriptors and a quarter of the tasks."""
    descriptors, tasks = (resource.getrlimit(each)[0] for each in (resource.RLIMIT_NOFILE, resource.RLIMIT_NPROC))
    most = [_MOST_WAITING]
    if descriptors >= 0:
        most.append((descriptors - _HOST_DESCRIPTORS - jobs * _WORKER_DESCRIPTORS) // 2 // _BOT_DESCRIPTORS)
    limits = [tasks] if tasks >= 0 else []
    with contextlib.suppress(OSError, ValueError):
        limits.append(int(Path("/sys/fs/cgroup/pids.max").read_text()))
    return min([*most, *(limit // 4 // jobs // _BOT_THREADS for limit in limits)])
