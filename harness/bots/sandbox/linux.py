"""The Linux system calls that the sandbox needs and that Python's standard library lacks."""

import ctypes
import functools
import os
import struct
from pathlib import Path

PR_SET_PDEATHSIG, PR_SET_NAME, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 1, 15, 36, 38
_CAPABILITY_VERSION = 0x20080522
_libc = ctypes.CDLL(None, use_errno=True)


@functools.cache
def syscall_numbers() -> dict[str, int]:
    """This processor's number for each call that the sandbox knows. Empty on a processor that is not listed."""
    _, heading, *rows = map(str.split, Path(__file__).with_name("syscall_numbers.txt").read_text().splitlines())
    if (machine := os.uname().machine) not in heading or struct.calcsize("P") != 8:
        return {}
    column = heading.index(machine)
    return {row[0]: int(row[column]) for row in rows if row[column] != "-"}


def syscall(name: str, *arguments: object) -> int:
    """Makes a system call with numbers, bytes and ctypes buffers as arguments. Raises `OSError`."""
    return _checked(_libc.syscall(*_as_longs(syscall_numbers()[name], *arguments)))


def prctl(option: int, value: int | bytes) -> None:
    _checked(_libc.prctl(*_as_longs(option, value, 0, 0, 0)))


def drop_capabilities() -> None:
    """Gives up root's special rights, for this process and for every program that it runs."""
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    syscall("capset", ctypes.create_string_buffer(struct.pack("=Ii", _CAPABILITY_VERSION, 0)), bytes(24))


def _as_longs(*arguments: object) -> list[object]:
    return [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]


def _checked(result: int) -> int:
    if result == -1:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result
