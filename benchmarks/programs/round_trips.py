"""The baseline for one table: N bare round trips of a turn's size, on four gRPC streams used in turn."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import grpc


def serve(path: str) -> None:
    server = grpc.server(ThreadPoolExecutor(2))
    handler = grpc.stream_stream_rpc_method_handler(lambda requests, _: (b"answer" for _ in requests))
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Echo", {"Play": handler})])
    server.add_insecure_port(f"unix:{path}")
    server.start()
    sys.stdin.read()
    os._exit(0)


async def ask(paths: list[str], trips: int) -> None:
    channels = [grpc.aio.insecure_channel(f"unix:{path}") for path in paths]
    streams = [channel.stream_stream("/Echo/Play")(wait_for_ready=True) for channel in channels]
    for trip in range(trips):
        await streams[trip % 4].write(b"x" * 130)
        await streams[trip % 4].read()
    for channel in channels:
        await channel.close()


def main(trips: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/{seat}" for seat in "NESW"]
        servers = [subprocess.Popen([sys.executable, __file__, path], stdin=subprocess.PIPE) for path in paths]
        while not all(map(os.path.exists, paths)):
            time.sleep(0.01)
        asyncio.run(ask(paths, trips))
        for server in servers:
            server.communicate()


if __name__ == "__main__":
    main(int(sys.argv[1])) if sys.argv[1].isdigit() else serve(sys.argv[1])
