"""Starts BEN's Blue Chip client, with this script's arguments. It runs in BEN's own Python.

BEN records each board in its working directory. So each seat works in a temporary folder of links to the checkout,
which then stays unchanged and can be read-only.
"""

import os
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent / "ben"
CLIENT = "src/table_manager_client.py"

if not (CHECKOUT / CLIENT).is_file():
    sys.exit(f"BEN is not in {CHECKOUT}. Run: git clone --depth 1 https://github.com/lorserker/ben {CHECKOUT}")
# The referee removes the seat's temporary folder, however BEN ends.
os.chdir(tempfile.mkdtemp())
for entry in CHECKOUT.iterdir():
    os.symlink(entry, entry.name)
os.execv(sys.executable, [sys.executable, CLIENT, *sys.argv[1:]])
