"""How many jobs this machine can run at once, and where its cache and state folders are."""

import contextlib
import math
import os
import resource
from pathlib import Path

_WORKER_MEMORY = 120 << 20
# A process needs this many descriptors to host a match, and the coordinator a few more for each worker.
_HOST_DESCRIPTORS, _WORKER_DESCRIPTORS = 64, 4
# What one bot's process takes at most, as a rule.
_BOT_DESCRIPTORS, _BOT_THREADS = 6, 32
_MOST_WAITING = 256
_APPLICATION = "bridge-harness"


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if quota := _container_limit("cpu.max"):
        count = min(count, math.ceil(quota[0] / quota[1]))
    return count


def total_memory() -> int:
    import psutil

    return min([psutil.virtual_memory().total, *_container_limit("memory.max")])


def free_memory() -> int:
    import psutil

    return min([psutil.virtual_memory().available, *_container_limit("memory.max")])


def fitting_jobs(match_memory: int) -> int:
    """How many slices to play at once, when the bots of one match take that many bytes at their start."""
    # Large bots go on growing as they play: BEN's four seats go from 2.8 GB to 8.
    expected = match_memory + 3 * max(0, match_memory - (1 << 30))
    by_memory = int(0.8 * free_memory()) // (expected + _WORKER_MEMORY)
    descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    by_descriptors = cores() if descriptors < 0 else 1 + (descriptors - _HOST_DESCRIPTORS) // _WORKER_DESCRIPTORS
    return max(1, min(cores(), by_memory, by_descriptors))


def cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path(_APPLICATION).resolve()


def state_folder() -> Path:
    import platformdirs

    return platformdirs.user_state_path(_APPLICATION).resolve()


def solves_folder() -> Path:
    return cache_folder() / "solves"


def spare_processes(jobs: int) -> int:
    """How many bots' processes each job may keep waiting, within half of its descriptors and a quarter of the tasks."""
    descriptors, tasks = (resource.getrlimit(each)[0] for each in (resource.RLIMIT_NOFILE, resource.RLIMIT_NPROC))
    most = [_MOST_WAITING]
    if descriptors >= 0:
        most.append((descriptors - _HOST_DESCRIPTORS - jobs * _WORKER_DESCRIPTORS) // 2 // _BOT_DESCRIPTORS)
    limits = [*([tasks] if tasks >= 0 else []), *_container_limit("pids.max")]
    return min([*most, *(limit // 4 // jobs // _BOT_THREADS for limit in limits)])


def _container_limit(name: str) -> list[int]:
    """The numbers in one of a control group's files, which psutil does not read. There are none for no limit."""
    with contextlib.suppress(OSError, ValueError):
        return [int(word) for word in Path("/sys/fs/cgroup", name).read_text().split()]
    return []
