"""`fork_server FOLDER` forks a supervisor for each request on its standard input, and removes the folder at the end.

It imports the SDK once, so a Python bot starts in a tenth of the time that a new interpreter takes. Every bot has a
copy of its memory, so it must know nothing: it has a bare environment, never runs a bot's code, and never reads a
request. What it receives is one byte and the descriptors that it passes on to the supervisor.
"""

import contextlib
import gc
import os
import runpy
import signal
import socket
import sys
import time
import traceback
from importlib import import_module

from harness.bots.reaper import remove_folder
from harness.bots.supervisor import StartRequest, supervise

# The byte of a request says whether the SDK should be imported first.
WITH_SDK, PLAIN = b"s", b"p"
_MOST_DESCRIPTORS = 16


def _serve(folder: str) -> list[int]:
    """Returns only in a new supervisor, with its descriptors."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    with socket.socket(fileno=os.dup(0)) as referee:
        while True:
            kind, descriptors, *_ = socket.recv_fds(referee, 1, _MOST_DESCRIPTORS)
            if not kind:
                break
            if kind == WITH_SDK and "grpc" not in sys.modules:
                _import_sdk()
            # Without a fork the referee finds its socket closed, and reports the shortage.
            with contextlib.suppress(OSError):
                if descriptors and os.fork() == 0:
                    os.dup2(1, 0)
                    return descriptors
            for descriptor in descriptors:
                os.close(descriptor)
            with contextlib.suppress(ChildProcessError):
                while os.waitpid(-1, os.WNOHANG)[0]:
                    pass
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    if folder:
        remove_folder(folder)
    os._exit(0)


def _import_sdk() -> None:
    import_module("harness.sdk.script")
    grpc = import_module("harness.sdk.server").import_grpc()
    # Making a server would import this too, but would start gRPC's threads, which a fork does not survive.
    with contextlib.suppress(ImportError):
        import_module(f"{grpc.__name__}._server")
    gc.freeze()  # Or a collection in a child would copy every page.


def _prepare_module(request: StartRequest) -> str:
    """Makes this process look as if the request's command had started it, and gives the module to run."""
    kept = {name: value for name, value in os.environ.items() if name.startswith("GRPC_")}
    os.environ.clear()
    os.environ.update({**kept, **request.env})
    time.tzset()
    sys.orig_argv = list(request.words)
    sys.argv = sys.orig_argv[sys.orig_argv.index("-m") + 1 :]
    return sys.argv[0]


if __name__ == "__main__":
    given = _serve(sys.argv[1])
    try:
        module = _prepare_module(supervise(given))
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    runpy.run_module(module, run_name="__main__", alter_sys=True)
