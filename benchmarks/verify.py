"""Times `verify` on one match as a log, as PBN and as LIN.

Fails beyond a minute of processor time for each 100,000 records, or 200 MB.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import HARNESS, timed

# In a process of its own, because a child's peak memory starts from its parent's.
MAKE_LOG = """
import pathlib, sys
from tests.formats.runs import write_run
write_run(pathlib.Path(sys.argv[1]), count=int(sys.argv[2]) // 2, passing=0.45)
"""


def is_within_limits(folder: str, name: str, records: int) -> bool:
    if not (path := Path(folder, name)).exists():
        timed(HARNESS, "export", folder, "--to", path.suffix[1:], "-o", path)
    _, seconds, megabytes = timed(HARNESS, "verify", path, "--json")
    size = path.stat().st_size / 1e6
    print(f"{name}: {records:,} records, {size:.0f} MB: {seconds:.1f} s, peak {megabytes:.0f} MB", flush=True)
    return seconds <= 60 * max(1, records / 100_000) and megabytes <= 200


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench verify", description=__doc__)
    parser.add_argument("records", type=int, nargs="?", default=100_000, help="by default %(default)s")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(__file__).parents[1]
        subprocess.run([sys.executable, "-c", MAKE_LOG, folder, str(options.records)], cwd=root, check=True)
        results = [is_within_limits(folder, name, options.records) for name in ("log.jsonl", "match.pbn", "match.lin")]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
