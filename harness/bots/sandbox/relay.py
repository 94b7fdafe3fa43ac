"""Joins a Unix socket to the port of a TCP bot, inside its sandbox, whose loopback the referee cannot reach."""

import contextlib
import os
import socket
import threading


def _copy(source: socket.socket, target: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def _join(referee: socket.socket, port: int) -> None:
    # While the bot is not listening yet the referee is hung up on, and dials again.
    with referee, contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)) as bot:
        bot.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        requests = threading.Thread(target=_copy, args=(referee, bot))
        requests.start()
        _copy(bot, referee)
        requests.join()


def _serve(path: str, port: int) -> None:
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(path)
        server.listen()
        while True:
            threading.Thread(target=_join, args=(server.accept()[0], port)).start()


def start_relay(path: str, port: int) -> None:
    # Two forks, so that the bot has no child that it does not know of.
    if os.fork() == 0:
        try:
            if os.fork() == 0:
                _serve(path, port)
        finally:
            os._exit(0)
    os.wait()
