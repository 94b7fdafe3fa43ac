import asyncio
import contextlib
import os
import signal

import pytest

from harness.common.tasks import run_interruptibly
from harness.runs.state import State
from tests.support import launch, log_lines, wait_for


def test_a_signal_is_not_lost_while_time_outs_expire():
    async def work():
        # As a time-out does when it expires: the task counts a cancellation that is not the signal's.
        asyncio.current_task().cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.sleep(0)
        os.kill(os.getpid(), signal.SIGINT)
        await asyncio.sleep(5)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run_interruptibly(work)
    finally:
        signal.signal(signal.SIGINT, usual)


@pytest.mark.slow
def test_ctrl_c_shows_the_score_so_far(tmp_path):
    process = launch("match", "a=random", "b=random", "--count", 1_000_000, "--jobs", 1, "--out", tmp_path / "run")
    wait_for(lambda: (tmp_path / "run/log.jsonl").exists() and len(log_lines(tmp_path / "run", "deal")) > 64)
    process.send_signal(signal.SIGINT)
    out, errors = process.communicate(timeout=60)
    tally = State.of(tmp_path / "run").tallies[0]
    assert process.returncode == 130 and "resume" in errors
    assert f"a v b: {tally.margin:+,} IMPs in {tally.units:,} boards (unfinished)" in out
