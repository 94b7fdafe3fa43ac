"""A system call that waits for the broker's answer, through seccomp's user notification."""

import contextlib
import ctypes
import errno
import fcntl
import functools
import os
import struct
import threading
from collections.abc import Callable
from typing import NoReturn

from harness.bots.sandbox.linux import syscall, syscall_numbers

_RECEIVE, _SEND, _ADD_DESCRIPTOR, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40182103, 0x40082104
_CONTINUE, _ADD_AND_SEND, _WAKE_ON_SAME_CORE = 1, 2, 1
_NOTIFICATION = struct.Struct("=QI4xi12x6Q")
_LONGEST_PATH, _MOST_THREADS = 4096, 128
# A handler gives the call's result, or None if it has answered the call itself.
Handler = Callable[["SystemCall"], int | None]


def fail(number: int) -> NoReturn:
    raise OSError(number, os.strerror(number))


def as_int(argument: int) -> int:
    """A register's value as a C `int`."""
    return ctypes.c_int(argument).value


def speed_up(listener: int) -> None:
    """Lets the bot and the broker hand over without a trip through the scheduler, from Linux 6.6."""
    with contextlib.suppress(OSError):
        fcntl.ioctl(listener, _SET_FLAGS, _WAKE_ON_SAME_CORE)


@functools.cache
def _names() -> dict[int, str]:
    return {number: name for name, number in syscall_numbers().items()}


class SystemCall:
    """A bot's system call that is waiting for the broker's answer. `thread` is the id of the thread that made it."""

    def __init__(self, listener: int) -> None:
        """Takes the next call. Raises `OSError` if its thread has given up."""
        self._listener = listener
        self._id, self.thread, number, *arguments = _NOTIFICATION.unpack(
            fcntl.ioctl(listener, _RECEIVE, bytes(_NOTIFICATION.size))
        )
        self.arguments: list[int] = arguments
        self.name = _names()[number]

    def answer_with(self, handler: Handler) -> None:
        try:
            if (result := handler(self)) is not None:
                self._reply(result)
        except OSError as error:
            self._reply(error=error.errno or errno.EIO)
        except (ValueError, OverflowError):
            self._reply(error=errno.EINVAL)

    def answer_in_background(self, handler: Handler) -> None:
        """For a call that may block, which would hold up the bot's other calls and the watch on its memory."""
        if threading.active_count() > _MOST_THREADS:
            fail(errno.EAGAIN)
        threading.Thread(target=self.answer_with, args=(handler,), daemon=True).start()

    def let_through(self) -> None:
        """The kernel makes the call. This is safe only where the decision rests on no pointer."""
        self._reply(flags=_CONTINUE)

    def give_descriptor(self, descriptor: int, closes_on_exec: bool, as_answer: bool = True) -> int:
        """Copies a descriptor into the bot's process, and gives its number there."""
        flags = _ADD_AND_SEND * as_answer, descriptor, 0, os.O_CLOEXEC * closes_on_exec
        return int(fcntl.ioctl(self._listener, _ADD_DESCRIPTOR, bytearray(struct.pack("=QIIII", self._id, *flags))))

    def read(self, address: int, size: int) -> bytes:
        """Gives fewer bytes where the bot's memory ends."""
        buffer = ctypes.create_string_buffer(size)
        return ctypes.string_at(buffer, self._transfer("process_vm_readv", buffer, address, size))

    def read_path(self, address: int) -> str:
        path, end, _ = self.read(address, _LONGEST_PATH).partition(b"\0")
        return os.fsdecode(path) if end else fail(errno.ENAMETOOLONG)

    def write(self, address: int, data: bytes) -> None:
        self._transfer("process_vm_writev", ctypes.create_string_buffer(data), address, len(data))

    def _transfer(self, name: str, buffer: ctypes.Array[ctypes.c_char], address: int, size: int) -> int:
        ours, theirs = struct.pack("=QQ", ctypes.addressof(buffer), size), struct.pack("=QQ", address, size)
        return syscall(name, self.thread, ours, 1, theirs, 1, 0)

    def _reply(self, result: int = 0, error: int = 0, flags: int = 0) -> None:
        with contextlib.suppress(FileNotFoundError):  # The thread has been killed.
            fcntl.ioctl(self._listener, _SEND, struct.pack("=QqiI", self._id, result, -error, flags))
