"""Serves a bot over gRPC."""

import atexit
import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, thread
from typing import Any, NoReturn

from harness.protocol import ADDRESS_VARIABLE, METHOD, SERVICE, WATCH_STDIN_VARIABLE
from harness.sdk.bot import Bot
from harness.sdk.opened_files import report_opened_files
from harness.sdk.stream import BOT_ERRORS, Stream, bot_traceback

# Each stream keeps a thread, and a bot seated by address gets eight for every job.
_MOST_STREAMS = 1024


def import_grpc() -> Any:
    # A bot's forked workers never use its server, so gRPC need not try to carry that across, and complain.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    import grpc

    return grpc


def serve(bot: Callable[[], Bot], address: str | None = None) -> NoReturn:
    """Serves a bot's class until the referee goes, or until Ctrl-C if it was started by hand.

    The address is `unix:/path` or `host:port`, and by default the one that the referee gives.
    """
    grpc = import_grpc()
    report_opened_files(os.getcwd())

    def play(requests: Iterator[bytes], context: Any) -> Iterator[bytes]:
        try:
            yield from map(Stream(bot).answer, requests)
        except BOT_ERRORS as error:
            if context.is_active():
                print(bot_traceback(error), file=sys.stderr, flush=True)
                context.abort(grpc.StatusCode.UNKNOWN, f"{type(error).__name__}: {error}"[:500])

    serve_streams(play, address)


def serve_streams(play: Callable[[Iterator[bytes], Any], Iterator[bytes]], address: str | None = None) -> NoReturn:
    """As `serve`, for a function from one stream's encoded requests to its responses."""
    grpc = import_grpc()

    address = address or os.environ.get(ADDRESS_VARIABLE)
    if not address:
        sys.exit(f"To run a bot by hand, give it an address, such as {ADDRESS_VARIABLE}=127.0.0.1:50051")

    # Or, before Python 3.13, a process forked in a turn ends by waiting for its own thread, and so fails.
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=vars(thread)["_threads_queues"].clear)
    # Without this option a second bot could share the port, and take some of this one's seats.
    server = grpc.server(ThreadPoolExecutor(_MOST_STREAMS), options=[("grpc.so_reuseport", 0)])
    handlers: Any = {METHOD: grpc.stream_stream_rpc_method_handler(play)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(SERVICE, handlers)])
    try:
        server.add_insecure_port(address)
    except RuntimeError:
        sys.exit(f"Cannot listen on {address}: it is in use, or is not host:port or unix:/path")
    server.start()
    with contextlib.suppress(KeyboardInterrupt):
        if WATCH_STDIN_VARIABLE in os.environ:
            while os.read(0, 4096):
                pass
        else:
            print(f"Serving on {address}; Ctrl-C stops.", file=sys.stderr, flush=True)
            server.wait_for_termination()
    # An ordinary exit would wait for a bot that is stuck in a turn.
    if pools := sys.modules.get("concurrent.futures.process"):
        # Their idle workers must be dismissed first, since multiprocessing waits for them at exit.
        pools._python_exit()
    atexit._run_exitfuncs()
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    os._exit(0)
