"""Plays one seat's part of a transcript: replay.py HOST PORT SEAT TRANSCRIPT. It writes what it heard to SEAT.heard."""

import ast
import re
import socket
import sys


def exchange(path, seat):
    """The seat's lines in order, as ("<", what it sends) and (">", what it is sent)."""
    with open(path) as file:
        for line in file:
            if line.startswith("<") and f" as {seat} " in line:
                yield "<", ast.literal_eval(line[2:])
            elif found := re.match(rf" *[\d.]+ ([<>]) {seat[0]} (.*)", line):
                yield found[1], ast.literal_eval(found[2]) if found[1] == "<" else f"{found[2]}\r\n"


if __name__ == "__main__":
    host, port, seat, path = sys.argv[1:]
    connection = socket.create_connection((host, int(port)))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with connection.makefile("rb") as incoming, open(f"{seat}.heard", "wb", buffering=0) as heard:
        for way, line in exchange(path, seat):
            connection.sendall(line.encode()) if way == "<" else heard.write(incoming.readline())
        heard.write(incoming.read())
