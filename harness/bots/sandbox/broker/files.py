"""Handles the system calls that name a file."""

import contextlib
import ctypes
import errno
import os
import stat
import struct
from collections.abc import Iterator
from typing import Any

from harness.bots.sandbox.broker.calls import SystemCall, as_int, fail
from harness.bots.sandbox.broker.paths import AT_FDCWD, PathResolver, PinnedFile, process_of
from harness.bots.sandbox.linux import syscall

_NO_FOLLOW, _REMOVE_FOLDER, _FOLLOW, _EMPTY_PATH = 0x100, 0x200, 0x400, 0x1000
# In struct stat, the time of the last read comes just before that of the last write.
_READ_TIME, _WRITE_TIME = slice(72, 88), slice(88, 104)
_STAT_SIZE = 144 if os.uname().machine == "x86_64" else 128
_CHANGING = os.O_WRONLY | os.O_RDWR | os.O_TRUNC

# Each call as its most general form: a method of `FileCallHandler` and its arguments.
# A letter stands for an argument of the call itself, from "a" for the first. A number is passed as it is.
_CWD = AT_FDCWD
CALLS: dict[str, tuple[Any, ...]] = {
    "open": ("open", _CWD, *"abc"),
    "openat": ("open", *"abcd"),
    "creat": ("open", _CWD, "a", os.O_CREAT | os.O_WRONLY | os.O_TRUNC, "b"),
    "stat": ("stat", _CWD, *"ab", 0),
    "lstat": ("stat", _CWD, *"ab", _NO_FOLLOW),
    "fstat": ("stat", "a", 0, "b", _EMPTY_PATH),
    "newfstatat": ("stat", *"abcd"),
    "access": ("access", _CWD, *"ab", 0),
    "faccessat": ("access", *"abc", 0),
    "faccessat2": ("access", *"abcd"),
    "readlink": ("readlink", _CWD, *"abc"),
    "readlinkat": ("readlink", *"abcd"),
    "chmod": ("chmod", _CWD, *"ab", 0),
    "fchmod": ("chmod", "a", 0, "b", _EMPTY_PATH),
    "fchmodat": ("chmod", *"abc", 0),
    "utimensat": ("set_times", *"abcd"),
    "truncate": ("truncate", *"ab"),
    "mkdir": ("mkdir", _CWD, *"ab"),
    "mkdirat": ("mkdir", *"abc"),
    "mknod": ("mknod", _CWD, *"ab"),
    "mknodat": ("mknod", *"abc"),
    "symlink": ("symlink", "a", _CWD, "b"),
    "symlinkat": ("symlink", *"abc"),
    "link": ("link", _CWD, "a", _CWD, "b", 0),
    "linkat": ("link", *"abcde"),
    "unlink": ("unlink", _CWD, "a", 0),
    "rmdir": ("unlink", _CWD, "a", _REMOVE_FOLDER),
    "unlinkat": ("unlink", *"abc"),
    "rename": ("rename", _CWD, "a", _CWD, "b", 0),
    "renameat": ("rename", *"abcd", 0),
    "renameat2": ("rename", *"abcde"),
}


class FileCallHandler:
    """Makes file system calls on a bot's behalf, if its sandbox allows them.

    In the methods, `folder` is one of the bot's file descriptors, and `path` is an address in the bot's memory.
    """

    def __init__(self, paths: PathResolver) -> None:
        self._paths = paths

    def answer(self, call: SystemCall) -> int | None:
        method, *form = CALLS[call.name]
        arguments = (call.arguments[ord(each) - ord("a")] if isinstance(each, str) else each for each in form)
        result: int | None = getattr(self, method)(call, *arguments)
        return result

    def open(self, call: SystemCall, folder: int, path: int, flags: int, mode: int) -> int | None:
        flags, mode = as_int(flags), mode & 0o777
        if flags & os.O_PATH:
            # The kernel cannot hand over such a descriptor. One that can read serves as well.
            flags &= os.O_CLOEXEC | os.O_DIRECTORY | os.O_NOFOLLOW
        must_be_new = flags & os.O_CREAT and flags & os.O_EXCL
        try:
            found = self._find(call, folder, path, _NO_FOLLOW if flags & os.O_NOFOLLOW or must_be_new else 0)
        except FileNotFoundError:
            if not flags & os.O_CREAT:
                raise
            with self._new_entry(call, folder, path) as (parent, name):
                return _give(call, os.open(name, flags | os.O_EXCL, mode, dir_fd=parent), flags)
        with found:
            is_writable = self._paths.is_writable(found.real)
            if must_be_new:
                fail(errno.EEXIST)
            if not self._paths.is_readable(call, found.real):
                fail(errno.EACCES)
            if flags & _CHANGING and not is_writable:
                fail(errno.EROFS)
            flags = flags & ~(os.O_NOFOLLOW | os.O_CREAT) | os.O_NOCTTY
            if not stat.S_ISFIFO(os.fstat(found.descriptor).st_mode):
                return _give(call, os.open(found.handle, flags, mode), flags)
            if not is_writable:  # Even one that can only be read would join two seats.
                fail(errno.EACCES)
            pipe = PinnedFile(found.handle, follow=True)

        def open_pipe(call: SystemCall) -> int | None:
            with pipe:
                return _give(call, os.open(pipe.handle, flags), flags)

        call.answer_in_background(open_pipe)
        return None

    def stat(self, call: SystemCall, folder: int, path: int, result: int, flags: int) -> int:
        buffer = ctypes.create_string_buffer(_STAT_SIZE)
        with self._find(call, folder, path, flags) as found:
            syscall("fstat", found.descriptor, buffer)
        # Or a partner could tell which files this bot has read.
        facts = bytearray(buffer.raw)
        facts[_READ_TIME] = facts[_WRITE_TIME]
        call.write(result, bytes(facts))
        return 0

    def access(self, call: SystemCall, folder: int, path: int, mode: int, flags: int) -> int:
        with self._find(call, folder, path, flags) as found:
            if mode & os.W_OK and not self._paths.is_writable(found.real):
                fail(errno.EROFS)
            return syscall("faccessat", AT_FDCWD, found.handle.encode(), mode)

    def readlink(self, call: SystemCall, folder: int, path: int, result: int, size: int) -> int:
        if call.read_path(path) == "/proc/self":
            target = b"%d" % process_of(call.thread)
        else:
            with self._find(call, folder, path, _NO_FOLLOW) as found:
                if not stat.S_ISLNK(os.fstat(found.descriptor).st_mode):
                    fail(errno.EINVAL)
                target = os.readlink(b"", dir_fd=found.descriptor)
        call.write(result, target := target[: as_int(size)])
        return len(target)

    def chmod(self, call: SystemCall, folder: int, path: int, mode: int, flags: int) -> int:
        with self._changeable(call, folder, path, flags) as found:
            os.chmod(found.handle, mode & 0o777)
        return 0

    def set_times(self, call: SystemCall, folder: int, path: int, times: int, flags: int) -> int:
        with self._changeable(call, folder, path, flags if path else _EMPTY_PATH) as found:
            size = struct.calcsize("=4q")
            given = call.read(times, size).ljust(size, b"\0") if times else None
            return syscall("utimensat", AT_FDCWD, found.handle.encode(), given, 0)

    def truncate(self, call: SystemCall, path: int, size: int) -> int:
        with self._changeable(call, AT_FDCWD, path, 0) as found:
            os.truncate(found.handle, size)
        return 0

    def mkdir(self, call: SystemCall, folder: int, path: int, mode: int) -> int:
        with self._new_entry(call, folder, path) as (parent, name):
            os.mkdir(name, mode & 0o777, dir_fd=parent)
        return 0

    def mknod(self, call: SystemCall, folder: int, path: int, mode: int) -> int:
        with self._new_entry(call, folder, path) as (parent, name):
            return syscall("mknodat", parent, name, mode & 0o170777, 0)

    def symlink(self, call: SystemCall, target: int, folder: int, path: int) -> int:
        with self._new_entry(call, folder, path) as (parent, name):
            os.symlink(os.fsencode(call.read_path(target)), name, dir_fd=parent)
        return 0

    def link(self, call: SystemCall, old_folder: int, old_path: int, folder: int, path: int, flags: int) -> int:
        with self._find(call, old_folder, old_path, 0 if flags & _FOLLOW else _NO_FOLLOW) as old:
            if not self._paths.is_writable(old.real):
                fail(errno.EXDEV)
            with self._new_entry(call, folder, path) as (parent, name):
                return syscall("linkat", AT_FDCWD, old.handle.encode(), parent, name, _FOLLOW)

    def unlink(self, call: SystemCall, folder: int, path: int, flags: int) -> int:
        with self._find(call, folder, path, _NO_FOLLOW), self._entry(call, folder, call.read_path(path)) as entry:
            return syscall("unlinkat", *entry, flags)

    def rename(self, call: SystemCall, old_folder: int, old_path: int, folder: int, path: int, flags: int) -> int:
        with (
            self._entry(call, old_folder, call.read_path(old_path)) as old,
            self._entry(call, folder, call.read_path(path)) as new,
        ):
            return syscall("renameat2", *old, *new, flags)

    def _find(self, call: SystemCall, folder: int, path: int, flags: int) -> PinnedFile:
        folder, text = as_int(folder), call.read_path(path) if path else ""
        if not text and not flags & _EMPTY_PATH:
            fail(errno.ENOENT)
        if text or folder == AT_FDCWD:
            return self._paths.find(call, folder, text, follow=not (text and flags & _NO_FOLLOW))
        try:
            # The bot has this one open already.
            return PinnedFile(self._paths.outside(call, folder, ""), follow=True)
        except FileNotFoundError:
            fail(errno.EBADF)

    @contextlib.contextmanager
    def _changeable(self, call: SystemCall, folder: int, path: int, flags: int) -> Iterator[PinnedFile]:
        with self._find(call, folder, path, flags) as found:
            # /dev/null can be written to, but its times and mode are the whole machine's.
            if not self._paths.is_writable(found.real) or stat.S_ISCHR(os.fstat(found.descriptor).st_mode):
                fail(errno.EROFS)
            yield found

    @contextlib.contextmanager
    def _entry(self, call: SystemCall, folder: int, path: str) -> Iterator[tuple[int, bytes]]:
        """A name that the bot may make, remove or move, with a descriptor of the folder that holds it."""
        if not path:
            fail(errno.ENOENT)
        above, name = os.path.split(self._paths.outside(call, as_int(folder), path).rstrip("/"))
        with PinnedFile(f"{above}/.", follow=True) as parent:
            if not self._paths.exists(call, parent.real):
                fail(errno.ENOENT)
            if not self._paths.is_replaceable(os.path.join(parent.real, name)):
                fail(errno.EROFS)
            yield parent.descriptor, os.fsencode(name)

    def _new_entry(
        self, call: SystemCall, folder: int, path: int
    ) -> contextlib.AbstractContextManager[tuple[int, bytes]]:
        # `mkdir -p` must hear that a folder exists, and not that it is read-only.
        with contextlib.suppress(FileNotFoundError), self._find(call, folder, path, _NO_FOLLOW):
            fail(errno.EEXIST)
        return self._entry(call, folder, call.read_path(path))


def _give(call: SystemCall, descriptor: int, flags: int) -> int | None:
    """Hands an open file to the bot, and closes it here."""
    # A program cannot be run while anyone has it open for writing, so then the answer waits for the closing.
    at_once = not flags & _CHANGING
    try:
        number = call.give_descriptor(descriptor, bool(flags & os.O_CLOEXEC), as_answer=at_once)
    finally:
        os.close(descriptor)
    return None if at_once else number
