"""Addresses for bots to listen on: a folder for their sockets, or loopback ports."""

import re
import socket
import tempfile


def place_for_sockets() -> str:
    # A socket's path is limited to about 100 bytes, and gRPC reads it as a URI, in each language in its own way.
    # The limit leaves room for sockets that a bot makes in its own temporary folder, as multiprocessing does.
    return tempfile.gettempdir() if re.fullmatch(r"[\w./-]{1,36}", tempfile.gettempdir(), re.ASCII) else "/tmp"


def reserve_port() -> socket.socket:
    """A socket whose port number is free for TCP, and is given to no other bot until the socket is closed.

    The system may hand a port out again before its bot has bound it, and two seats would then reach one process.
    Holding the same number in UDP is a lock that every worker sees and that does not get in the bot's way.
    """
    while True:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            lock = socket.socket(type=socket.SOCK_DGRAM)
            try:
                lock.bind(probe.getsockname())
            except OSError:
                lock.close()
            else:
                return lock
