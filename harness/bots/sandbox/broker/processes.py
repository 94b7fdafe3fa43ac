"""Handles the system calls that name another process. A bot may name only its own processes."""

import contextlib
import errno
import os

from harness.bots.process_tree import descendants
from harness.bots.sandbox.broker.calls import SystemCall, as_int, fail

_FIRST_ARGUMENT = """
    kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo prlimit64 getpgid getsid sched_rr_get_interval
    sched_getaffinity sched_setaffinity sched_getparam sched_setparam sched_getscheduler sched_setscheduler
    sched_getattr sched_setattr
"""
# Which argument of each is the id. 0 always means the caller.
CALLS = dict.fromkeys(_FIRST_ARGUMENT.split(), 0) | {"getpriority": 1, "setpriority": 1}


def is_own(target: int, caller: int) -> bool:
    """Whether that process or thread is in this supervisor's sandbox."""
    if os.path.exists(f"/proc/{caller}/task/{target}"):
        return True
    return any(os.path.exists(f"/proc/{pid}/task/{target}") for pid in descendants(os.getpid()))


def answer(call: SystemCall) -> None:
    target = as_int(call.arguments[CALLS[call.name]])
    if call.name == "kill" and target < 0:
        allowed = -target in _own_groups()
    elif call.name == "kill" and target == os.getpid():
        # Signal 0 only asks whether the parent is still there.
        allowed = call.arguments[1] == 0
    else:
        allowed = is_own(target, call.thread)
    if not allowed:
        fail(errno.ESRCH)
    call.let_through()


def _own_groups() -> set[int]:
    """The bot's process groups. It starts in a session of its own, so no group has a member outside the sandbox."""
    groups = set()
    for pid in descendants(os.getpid()):
        with contextlib.suppress(ProcessLookupError):
            groups.add(os.getpgid(pid))
    return groups
