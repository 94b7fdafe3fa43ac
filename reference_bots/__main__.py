"""`python -m reference_bots NAME [ADDRESS]` serves a house robot."""

import importlib
import sys

from harness.sdk import serve

if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit("usage: python -m reference_bots NAME [HOST:PORT]")
    name = sys.argv[1]
    serve(getattr(importlib.import_module(f"reference_bots.{name}"), name.title()), *sys.argv[2:])
