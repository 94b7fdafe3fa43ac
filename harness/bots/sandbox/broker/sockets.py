"""Handles the system calls that make a socket or name an address.

The broker makes each socket and keeps a copy, with which it binds and connects on the bot's behalf. So a sandbox gets
what a network namespace would give it: its own abstract names, and a loopback on which it meets only itself.
"""

import contextlib
import errno
import hashlib
import os
import socket
import struct

from harness.bots.process_tree import descendants
from harness.bots.sandbox.broker.calls import SystemCall, as_int, fail
from harness.bots.sandbox.broker.paths import AT_FDCWD, PathResolver, PinnedFile
from harness.bots.sandbox.linux import syscall

CALLS = ("socket", "bind", "listen", "connect")
_TYPE_BITS, _LONGEST_ADDRESS, _PRUNE_ABOVE = 0xF, 128, 32
_UNIX, _INET = struct.pack("=H", socket.AF_UNIX), struct.pack("=H", socket.AF_INET)
_PORT, _HOST = slice(2, 4), slice(4, 8)


class SocketCallHandler:
    """Makes, binds and connects sockets on a bot's behalf, if its sandbox allows that."""

    def __init__(self, paths: PathResolver, network: bool) -> None:
        self._paths, self._network = paths, network
        self._secret = os.urandom(16)
        # Every loopback address that the bot names becomes this one, so that its ports clash with no other seat's.
        self._loopback = bytes([127, *(1 + byte % 254 for byte in os.urandom(3))])
        # The broker's copies, by the names that /proc gives them, for as long as they may be needed.
        self._held: dict[str, socket.socket] = {}

    def answer(self, call: SystemCall) -> int | None:
        if call.name == "socket":
            self._make(call, *map(as_int, call.arguments[:3]))
            return None
        descriptor, second, size = as_int(call.arguments[0]), call.arguments[1], as_int(call.arguments[2])
        self._prune()
        if not os.path.lexists(link := f"/proc/{call.thread}/fd/{descriptor}"):
            fail(errno.EBADF)
        if (own := self._held.get(name := os.readlink(link))) is None:
            # It is listening or connected already.
            return 0 if call.name == "listen" else fail(errno.EISCONN if call.name == "connect" else errno.EINVAL)
        if call.name == "listen":
            return self._listen(name, own, as_int(second))
        address = call.read(second, size) if 2 <= size <= _LONGEST_ADDRESS else fail(errno.EINVAL)
        if call.name == "bind":
            return self._bind(call, own, address)
        self._connect(call, name, own, address)
        return None

    def _make(self, call: SystemCall, family: int, kind: int, protocol: int) -> None:
        allowed = {socket.AF_UNIX: (socket.SOCK_STREAM, socket.SOCK_SEQPACKET), socket.AF_INET: (socket.SOCK_STREAM,)}
        if self._network:
            allowed |= dict.fromkeys((socket.AF_INET, socket.AF_INET6), (socket.SOCK_STREAM, socket.SOCK_DGRAM))
        if family not in allowed:
            fail(errno.EAFNOSUPPORT)
        if kind & _TYPE_BITS not in allowed[socket.AddressFamily(family)]:
            fail(errno.EACCES)
        if protocol not in (0, socket.IPPROTO_TCP, socket.IPPROTO_UDP):
            fail(errno.EPROTONOSUPPORT)
        if len(self._held) > _PRUNE_ABOVE:
            self._prune()
        own = socket.socket(family, kind, protocol)
        if self._is_private(own):
            own.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
        self._held[os.readlink(f"/proc/self/fd/{own.fileno()}")] = own
        call.give_descriptor(own.fileno(), bool(kind & socket.SOCK_CLOEXEC))

    def _bind(self, call: SystemCall, own: socket.socket, address: bytes) -> int:
        if self._is_private(own):
            address = self._on_own_loopback(address)
        elif own.family == socket.AF_UNIX and (path := _path_in(address)):
            above, name = os.path.split(self._paths.outside(call, AT_FDCWD, path))
            with PinnedFile(f"{above}/.", follow=True) as parent:
                if not self._paths.is_replaceable(real := os.path.join(parent.real, name)):
                    fail(errno.EROFS)
                # By its real path where that fits, since a program may ask a socket for its address.
                fits = len(os.fsencode(real)) < 108
                return _with_address("bind", own, _UNIX + os.fsencode(real if fits else f"{parent.handle}/{name}"))
        elif own.family == socket.AF_UNIX:
            address = self._own_abstract_name(address)
        return _with_address("bind", own, address)

    def _listen(self, name: str, own: socket.socket, backlog: int) -> int:
        if self._is_private(own) and not own.getsockname()[1]:
            own.bind((socket.inet_ntoa(self._loopback), 0))
        own.listen(backlog)
        if not self._is_private(own):
            self._held.pop(name).close()
        return 0

    def _connect(self, call: SystemCall, name: str, own: socket.socket, address: bytes) -> None:
        undo = contextlib.ExitStack()
        if self._is_private(own):
            address = self._on_own_loopback(address)
            # A server outside that listens on every address would answer on this one too.
            if int.from_bytes(address[_PORT]) not in self._own_ports():
                fail(errno.ECONNREFUSED)
        elif own.family == socket.AF_UNIX and (path := _path_in(address)):
            with self._paths.find(call, AT_FDCWD, path) as found:
                if not self._paths.is_writable(found.real):
                    fail(errno.EACCES)
                address = _UNIX + undo.enter_context(PinnedFile(found.handle, follow=True)).handle.encode()
        elif own.family == socket.AF_UNIX:
            address = self._own_abstract_name(address)
        # A datagram socket can be connected again. Any other must close when the bot closes it.
        is_kept = own.type == socket.SOCK_DGRAM
        copy = undo.enter_context(socket.socket(fileno=os.dup(own.fileno())) if is_kept else self._held.pop(name))

        def connect(_: SystemCall) -> int:
            with undo:
                try:
                    return _with_address("connect", copy, address)
                except OSError as error:
                    if not is_kept and error.errno != errno.EINPROGRESS:  # The bot may try again.
                        self._held[name] = socket.socket(fileno=os.dup(copy.fileno()))
                    raise

        call.answer_in_background(connect)

    def _is_private(self, own: socket.socket) -> bool:
        return own.family == socket.AF_INET and not self._network

    def _on_own_loopback(self, address: bytes) -> bytes:
        if not address.startswith(_INET) or len(address) < 16:
            fail(errno.EAFNOSUPPORT)
        if address[_HOST][0] != 127 and any(address[_HOST]):
            fail(errno.ENETUNREACH)
        return _INET + address[_PORT] + self._loopback + bytes(8)

    def _own_abstract_name(self, address: bytes) -> bytes:
        name = address[2:] or os.urandom(8)
        return _UNIX + b"\0" + hashlib.sha256(self._secret + name).hexdigest().encode()

    def _own_ports(self) -> set[int]:
        private = filter(self._is_private, list(self._held.values()))
        return {own.getsockname()[1] for own in private if own.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN)}

    def _prune(self) -> None:
        """Closes the copies of sockets that the bot has closed, which frees their addresses."""
        unused = set(self._held)
        for pid in descendants(os.getpid()):
            with contextlib.suppress(OSError):
                for descriptor in os.listdir(f"/proc/{pid}/fd"):
                    with contextlib.suppress(OSError):
                        unused.discard(os.readlink(f"/proc/{pid}/fd/{descriptor}"))
        for name in unused:
            self._held.pop(name).close()


def _path_in(address: bytes) -> str:
    """The path in a Unix socket's address; "" for an abstract name."""
    return os.fsdecode(address[2:].partition(b"\0")[0])


def _with_address(name: str, own: socket.socket, address: bytes) -> int:
    return syscall(name, own.fileno(), address, len(address))
