"""`python -m harness.sdk FILE.py [ADDRESS]` serves the one bot in a file."""

import sys

from harness.common.errors import InputError
from harness.sdk import serve
from harness.sdk.script import load
from harness.sdk.server import import_grpc
from harness.sdk.stream import bot_traceback

_USAGE = "usage: python -m harness.sdk FILE.py [ADDRESS]"
_HELP = f"""{_USAGE}

Serves the bot in a Python file until Ctrl-C, as under a debugger. For a match,
just name the file: bridge-harness match FILE.py beginner

  FILE.py     has one class that extends harness.sdk.Bot
  ADDRESS     HOST:PORT or unix:/PATH; by default $BRIDGE_BOT_ADDRESS
  -h, --help  show this help

example:
  python -m harness.sdk mybot.py 127.0.0.1:50051
  bridge-harness play --south grpc://127.0.0.1:50051 --hang-time 3600"""


def main(arguments: list[str]) -> None:
    if "-h" in arguments or "--help" in arguments:
        print(_HELP)
        return
    if len(arguments) not in (1, 2):
        sys.exit(f"{_USAGE}\nAdd --help for more.")
    # Before the bot's folder is on the path, where a module could take the place of one that gRPC needs.
    import_grpc()
    try:
        bot = load(arguments[0])
    except InputError as error:
        sys.exit(str(error))
    except Exception as error:
        sys.exit(bot_traceback(error))
    serve(bot, *arguments[1:])


if __name__ == "__main__":
    main(sys.argv[1:])
