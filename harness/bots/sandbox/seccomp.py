"""The seccomp filter: the system calls that a confined process may make. Any that is not listed here fails.

Left out on purpose, since two processes could use them to talk or to spy: System V and POSIX message IPC, keyrings,
inotify and fanotify, io_uring, ptrace and its relatives, pidfds, mincore and cachestat, mounts and namespaces. Also
left out are newer forms of listed calls (statx, openat2, clone3, preadv2), for which every library falls back.
"""

import ctypes
import errno
import functools
import os
import struct
from collections.abc import Mapping

from harness.bots.sandbox.broker import files, processes, sockets
from harness.bots.sandbox.linux import syscall, syscall_numbers
from harness.bots.sandbox.spec import LANDLOCK, Backend

# These touch only the caller's own memory, threads, children and descriptors, or tell of the machine as a whole.
_ALWAYS = """
    brk mmap mremap munmap mprotect madvise msync mlock mlock2 munlock mlockall munlockall mbind get_mempolicy
    set_mempolicy membarrier memfd_create pkey_alloc pkey_free pkey_mprotect
    fork vfork execve execveat exit exit_group wait4 waitid arch_prctl set_tid_address set_robust_list rseq futex
    futex_waitv sched_yield sched_get_priority_max sched_get_priority_min getcpu restart_syscall
    getpid getppid gettid getpgrp setpgid setsid getuid geteuid getgid getegid getgroups getresuid getresgid
    setuid setgid setreuid setregid setresuid setresgid umask getrlimit setrlimit getrusage times uname sysinfo
    rt_sigaction rt_sigpending rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack signalfd signalfd4
    getrandom pause alarm getitimer setitimer nanosleep clock_nanosleep clock_getres clock_gettime gettimeofday time
    timer_create timer_delete timer_getoverrun timer_gettime timer_settime
    timerfd_create timerfd_gettime timerfd_settime
    read readv pread64 preadv write writev pwrite64 pwritev lseek close close_range dup dup2 dup3 pipe pipe2
    sendfile splice tee copy_file_range ftruncate fsync fdatasync sync_file_range fadvise64 readahead
    getdents getdents64 getcwd chdir fchdir statfs fstatfs
    poll ppoll select pselect6 eventfd eventfd2 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    accept accept4 getsockname getpeername getsockopt setsockopt shutdown socketpair
    recvfrom recvmsg recvmmsg sendto sendmsg sendmmsg
"""
_EXTENDED_ATTRIBUTES = """
    getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr
    removexattr lremovexattr fremovexattr
"""
# A bot has one user, so these have nothing to change. Archivers and installers call them all the same.
_CHANGES_OF_OWNER = "chown lchown fchown fchownat"

_FCNTL_COMMANDS = {
    "F_DUPFD": 0,
    "F_GETFD": 1,
    "F_SETFD": 2,
    "F_GETFL": 3,
    "F_SETFL": 4,
    "F_GETLK": 5,
    "F_OFD_GETLK": 36,
    "F_DUPFD_CLOEXEC": 1030,
    "F_SETPIPE_SZ": 1031,
    "F_GETPIPE_SZ": 1032,
    "F_ADD_SEALS": 1033,
    "F_GET_SEALS": 1034,
}
_FCNTL_LOCKS = {"F_SETLK": 6, "F_SETLKW": 7, "F_OFD_SETLK": 37, "F_OFD_SETLKW": 38}
_IOCTL_COMMANDS = {
    "TCGETS": 0x5401,
    "TCGETS2": 0x802C542A,
    "TIOCGPGRP": 0x540F,
    "TIOCOUTQ": 0x5411,
    "TIOCGWINSZ": 0x5413,
    "FIONREAD": 0x541B,
    "FIONBIO": 0x5421,
    "FIONCLEX": 0x5450,
    "FIOCLEX": 0x5451,
    # Java reads the list of network interfaces with these.
    "SIOCGIFCONF": 0x8912,
    "SIOCGIFFLAGS": 0x8913,
    "SIOCGIFBRDADDR": 0x8919,
    "SIOCGIFNETMASK": 0x891B,
    "SIOCGIFMTU": 0x8921,
    "SIOCGIFINDEX": 0x8933,
}
# Not PR_SET_DUMPABLE, with which a process could hide its memory from its supervisor.
_PRCTL_OPTIONS = {
    "PR_SET_PDEATHSIG": 1,
    "PR_GET_PDEATHSIG": 2,
    "PR_GET_DUMPABLE": 3,
    "PR_SET_NAME": 15,
    "PR_GET_NAME": 16,
    "PR_CAPBSET_READ": 23,
    "PR_SET_TIMERSLACK": 29,
    "PR_GET_TIMERSLACK": 30,
    "PR_SET_CHILD_SUBREAPER": 36,
    "PR_GET_CHILD_SUBREAPER": 37,
    "PR_SET_NO_NEW_PRIVS": 38,
    "PR_GET_NO_NEW_PRIVS": 39,
    "PR_SET_THP_DISABLE": 41,
    "PR_GET_THP_DISABLE": 42,
    "PR_SVE_SET_VL": 50,
    "PR_SVE_GET_VL": 51,
    "PR_SET_VMA": 0x53564D41,
}
# The flags that make a namespace, and CLONE_PARENT, whose child would be the supervisor's and not the bot's.
_FORBIDDEN_CLONE_FLAGS = 0x7E020000 | 0x8000
_AF_UNIX, _AF_INET, _AF_INET6, _AF_NETLINK, _NETLINK_ROUTE = 1, 2, 10, 16, 0
_SOCK_STREAM, _SOCK_SEQPACKET, _SOCKET_TYPE_BITS = 1, 5, 0xF
_SOL_SOCKET, _SO_REUSEPORT, _MSG_FASTOPEN, _PRIO_PROCESS = 1, 15, 0x20000000, 0
# From this version Landlock itself keeps signals inside a sandbox.
SCOPED_ABI = 6

_SET_FILTER, _NEW_LISTENER, _WAIT_KILLABLE = 1, 8, 32
_AUDIT_ARCH = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
_LOAD, _AND, _IF_EQUAL, _IF_ABOVE, _IF_ANY_BIT, _RETURN = 0x20, 0x54, 0x15, 0x25, 0x45, 0x06
# Offsets into struct seccomp_data.
_NUMBER, _ARCH, _ARGUMENTS = 0, 4, 16
# Every piece of a filter ends in a verdict, whichever way it branches.
_Code = bytes


def _step(code: int, value: int, skip_if_so: int = 0, skip_if_not: int = 0) -> _Code:
    return struct.pack("=HBBI", code, skip_if_so, skip_if_not, value)


def _fail(error: int) -> _Code:
    return _step(_RETURN, 0x00050000 | error)


_ALLOW, _ASK_BROKER, _PRETEND = _step(_RETURN, 0x7FFF0000), _step(_RETURN, 0x7FC00000), _fail(0)


@functools.cache
def seccomp_filter(backend: Backend, for_build: bool) -> bytes:
    """The compiled filter for this processor."""
    numbers = syscall_numbers()
    rules = _common_rules(for_build) | (_landlock_rules(backend.abi) if backend.name == LANDLOCK else {})
    by_number = {numbers[name]: rule for name, rule in rules.items() if name in numbers}
    unknown = _fail(errno.ENOSYS)
    program = _step(_LOAD, _ARCH) + _step(_IF_EQUAL, _AUDIT_ARCH[os.uname().machine], skip_if_so=1) + unknown
    program += _step(_LOAD, _NUMBER)
    # Neighbouring numbers with the same rule share one test.
    for number in range(max(by_number) + 1):
        if (rule := by_number.get(number, unknown)) != by_number.get(number + 1, unknown):
            program += _step(_IF_ABOVE, number, skip_if_so=len(rule) // 8) + rule
    return program + unknown


def install(program: bytes, with_broker: bool = False) -> int:
    """Filters this process for good. With a broker, it gives the descriptor on which calls arrive for that."""
    steps = ctypes.create_string_buffer(program)
    flags = _NEW_LISTENER | _WAIT_KILLABLE if with_broker else 0
    return syscall("seccomp", _SET_FILTER, flags, struct.pack("HP", len(program) // 8, ctypes.addressof(steps)))


def _common_rules(for_build: bool) -> dict[str, _Code]:
    rules = dict.fromkeys([*_ALWAYS.split(), *files.CALLS, *sockets.CALLS, *processes.CALLS], _ALLOW)
    rules |= dict.fromkeys(_EXTENDED_ATTRIBUTES.split(), _fail(errno.EOPNOTSUPP))
    rules |= dict.fromkeys(_CHANGES_OF_OWNER.split(), _PRETEND)
    # Partners read the same files, so a seat's lock reports success and locks nothing. SQLite gives up on an error.
    lock = _ALLOW if for_build else _PRETEND
    no_family = _fail(errno.EAFNOSUPPORT)
    families = dict.fromkeys((_AF_UNIX, _AF_INET, _AF_INET6), _ALLOW)
    families[_AF_NETLINK] = _by_value(2, {_NETLINK_ROUTE: _ALLOW}, no_family)
    return rules | {
        "flock": lock,
        "fcntl": _by_value(1, _each(_FCNTL_COMMANDS, _ALLOW) | _each(_FCNTL_LOCKS, lock), _fail(errno.EINVAL)),
        "ioctl": _by_value(1, _each(_IOCTL_COMMANDS, _ALLOW), _fail(errno.ENOTTY)),
        "prctl": _by_value(0, _each(_PRCTL_OPTIONS, _ALLOW), _fail(errno.EINVAL)),
        "clone": _unless_bits(0, _FORBIDDEN_CLONE_FLAGS),
        "socket": _by_value(0, families, no_family),
        # It would take gigabytes at a stroke. The C library falls back on writing.
        "fallocate": _fail(errno.EOPNOTSUPP),
    }


def _landlock_rules(abi: int) -> dict[str, _Code]:
    """With no namespaces, every call that names a file, an address or a process goes to the broker."""
    rules = dict.fromkeys([*files.CALLS, *sockets.CALLS], _ASK_BROKER)
    for name, argument in processes.CALLS.items():
        rules[name] = _by_value(argument, {0: _ALLOW}, _ASK_BROKER)
    for name in ("getpriority", "setpriority"):
        rules[name] = _by_value(0, {_PRIO_PROCESS: rules[name]}, _fail(errno.EPERM))
    if abi >= SCOPED_ABI:
        rules["tgkill"] = _ALLOW
    # A datagram socket, even one of a pair, can send to any address. TCP Fast Open connects with no `connect`.
    streams = dict.fromkeys((_SOCK_STREAM, _SOCK_SEQPACKET), _ALLOW)
    rules["socketpair"] = _by_value(0, {_AF_UNIX: _by_value(1, streams, _fail(errno.EACCES), _SOCKET_TYPE_BITS)})
    for name, argument in {"sendto": 3, "sendmsg": 2, "sendmmsg": 3}.items():
        rules[name] = _unless_bits(argument, _MSG_FASTOPEN)
    # With this option a bot could share a port with a server outside.
    rules["setsockopt"] = _by_value(1, {_SOL_SOCKET: _by_value(2, {_SO_REUSEPORT: _PRETEND}, _ALLOW)}, _ALLOW)
    return rules


def _each(named: Mapping[str, int], rule: _Code) -> dict[int, _Code]:
    return dict.fromkeys(named.values(), rule)


def _by_value(argument: int, cases: Mapping[int, _Code], otherwise: _Code | None = None, mask: int = 0) -> _Code:
    """Chooses by the low 32 bits of an argument, which are all that the kernel reads of those tested here."""
    code = _step(_LOAD, _ARGUMENTS + 8 * argument) + (_step(_AND, mask) if mask else b"")
    for value, rule in cases.items():
        code += _step(_IF_EQUAL, value, skip_if_not=len(rule) // 8) + rule
    return code + (otherwise or _fail(errno.EACCES))


def _unless_bits(argument: int, bits: int) -> _Code:
    return (
        _step(_LOAD, _ARGUMENTS + 8 * argument) + _step(_IF_ANY_BIT, bits, skip_if_not=1) + _fail(errno.EPERM) + _ALLOW
    )
