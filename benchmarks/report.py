"""Times the report of long matches.

Each log repeats 200 boards of intermediate against beginner, with their explanations and notes.
"""

import argparse
import json
import shutil
import tempfile
import time
import tracemalloc
from pathlib import Path
from statistics import median

from benchmarks.timing import HARNESS, REPEATS, timed
from harness.runs.files import REPORT_DEALS, REPORT_NAME
from harness.runs.state import State
from harness.web.report import write_report

BOARDS = 200


def lengthen(played: Path, folder: Path, boards: int) -> None:
    first, *lines = map(json.loads, (played / "log.jsonl").read_bytes().splitlines())
    folder.mkdir()
    with (folder / "log.jsonl").open("w") as file:
        print(json.dumps(first | {"count": boards}), file=file)
        for start in range(0, boards, BOARDS):
            for deal in (line for line in lines if line["type"] == "deal"):
                if (unit := start + deal["unit"]) <= boards:
                    print(json.dumps(deal | {"unit": unit, "board": unit}, separators=(",", ":")), file=file)


def opening_time(report: Path) -> tuple[float, float]:
    """Seconds until the page is drawn with its whole list: of its process's processor time, and on the clock."""
    from playwright.sync_api import sync_playwright

    drawn = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"]).new_page()
        page.goto(report.as_uri())
        page.wait_for_selector(".list", state="attached")
        elapsed = page.evaluate(drawn) / 1000
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")
        metrics = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
        return metrics["ProcessTime"], elapsed


def write_afresh(state: State) -> float:
    """Seconds of processor time, as at the end of a run."""
    shutil.rmtree(state.log.folder / REPORT_DEALS, ignore_errors=True)
    began = time.process_time()
    write_report(state)
    return time.process_time() - began


def measure(folder: Path, deals: int) -> None:
    state = State.of(folder)
    afresh = write_afresh(state)
    tracemalloc.start()
    write_afresh(state)
    memory = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    again = timed(HARNESS, "report", folder).processor_seconds
    report = folder / REPORT_NAME
    beside = sum(path.stat().st_size for path in folder.glob(f"{REPORT_DEALS}/*"))
    busy, elapsed = opening_time(report)
    print(
        f"{deals:,} deals: at the end of a run {afresh:.2f} s of processor time and {memory / 1e6:.1f} MB, "
        f"by `report` afterwards {again:.1f} s; a page of {report.stat().st_size / 1e6:.2f} MB "
        f"and {beside / 1e6:.0f} MB beside it, drawn in {busy:.2f} s ({elapsed:.2f} s on the clock)",
        flush=True,
    )


def share_of_a_run(folder: Path) -> None:
    run = timed(HARNESS, "match", "random", "random", "--count", 10_000, "--seed", 1, "--out", folder)
    state = State.of(folder)
    seconds = median(write_afresh(state) for _ in range(REPEATS))
    print(
        f"10,000 boards of random bots: the report takes {seconds:.2f} s, "
        f"of {run.processor_seconds:.1f} s of processor time and {run.seconds:.1f} s on the clock"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench report", description=__doc__)
    parser.add_argument("deals", type=int, nargs="*", help="by default 64 to 100,000")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        played = Path(scratch, "played")
        timed(HARNESS, "match", "intermediate", "beginner", "--count", BOARDS, "--seed", 1, "--out", played)
        for deals in options.deals or [64, 2000, 20_000, 100_000]:
            lengthen(played, folder := Path(scratch, str(deals)), deals // 2)
            measure(folder, deals)
        share_of_a_run(Path(scratch, "random"))


if __name__ == "__main__":
    main()
