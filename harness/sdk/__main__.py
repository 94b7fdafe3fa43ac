"""`python -m harness.sdk FILE.py [ADDRESS]` serves the one bot in a file."""

import importlib.util
import os
import sys

from harness.sdk import Bot, serve
from harness.sdk.stream import bot_traceback


def load(path: str) -> type[Bot]:
    path = os.path.abspath(path)
    # A fixed name, because the file's own might be that of a module in use, such as random.
    spec = importlib.util.spec_from_file_location("__bot__", path)
    if spec is None or spec.loader is None or not os.path.isfile(path):
        sys.exit(f"{path} is not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.append(os.path.dirname(path))
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        sys.exit(bot_traceback(error))
    bots = {each for each in vars(module).values() if isinstance(each, type) and issubclass(each, Bot)} - {Bot}
    bots = {bot for bot in bots if bot.__module__ == spec.name} or bots
    bots -= {base for bot in bots for base in bot.__mro__[1:]}
    if len(bots) != 1:
        found = ", ".join(sorted(bot.__name__ for bot in bots)) or "none"
        sys.exit(f"{path} needs exactly one class that extends harness.sdk.Bot, and has {found}")
    return bots.pop()


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit("usage: python -m harness.sdk FILE.py [HOST:PORT]")
    serve(load(sys.argv[1]), *sys.argv[2:])
