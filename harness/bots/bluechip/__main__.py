"""The adapter's process. Its arguments are the switches as JSON, and then the client's command."""

import atexit
import json
import sys
import traceback
from collections.abc import Iterator

from harness.bots.bluechip.adapter import Adapter
from harness.bots.bluechip.switches import Switches
from harness.sdk.server import serve_streams


def play(requests: Iterator[bytes], context: object) -> Iterator[bytes]:
    """A stream is one session, with a client of its own."""
    switches = json.loads(sys.argv[1])
    only_bids = switches.pop("only_bids", False)
    adapter = Adapter(sys.argv[2:], Switches(**switches), only_bids)
    atexit.register(adapter.close)
    try:
        for request in requests:
            try:
                yield adapter.answer(request)
            except Exception:
                traceback.print_exc()
                raise
    finally:
        adapter.close()


if __name__ == "__main__":
    serve_streams(play)
