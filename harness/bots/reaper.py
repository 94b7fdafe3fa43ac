"""`reaper.py FOLDER` removes a temporary folder when the referee ends, however it ends.

Each line of its input names another folder, in hex. It is a script on the standard library alone, to start quickly.
"""

import contextlib
import os
import signal
import sys
import time
from itertools import chain


def remove_folder(folder: str) -> None:
    import shutil

    try:
        # A bot may leave folders that even their owner cannot write to, as Go's builds do.
        for parent, names, _ in chain([("", [folder], None)], os.walk(folder)):
            for name in names:
                if not os.path.islink(path := os.path.join(parent, name)):
                    with contextlib.suppress(OSError):
                        os.chmod(path, 0o700)
        shutil.rmtree(folder, ignore_errors=True)
    except RecursionError:  # Or folders that are nested more deeply than Python 3.11 can follow.
        import subprocess

        subprocess.run(["/bin/rm", "-rf", "--", folder], capture_output=True)


def watch(folder: str) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    for each in [folder, *(os.fsdecode(bytes.fromhex(line)) for line in sys.stdin)]:
        remove_folder(each)
        if os.path.exists(each):  # A process that was killed in the middle of a write has finished it.
            time.sleep(0.5)
            remove_folder(each)


if __name__ == "__main__":
    watch(sys.argv[1])
