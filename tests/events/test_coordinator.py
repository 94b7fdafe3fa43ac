import asyncio
import contextlib

import pytest

from harness.common.errors import UserError
from harness.events.coordinator import Coordinator
from harness.events.plan import plan_match
from harness.events.watcher import Watcher
from harness.runs.log import Log, LogWriter
from harness.runs.recorder import Recorder
from harness.runs.state import State
from harness.workers.slices import SliceResult


class Forgetful:
    async def play(self, slice_, emit):
        return SliceResult(0.1, False)


def test_deals_that_never_come_back_stop_the_run_instead_of_hanging_it(tmp_path):
    plan = plan_match(["random", "beginner"], {"count": 40}, None, print)
    run = plan.run()
    with contextlib.closing(LogWriter.create(tmp_path, run)) as writer:
        recorder = Recorder(State(Log(tmp_path)), writer)
        coordinator = Coordinator(recorder, run.settings, plan.entrants, {}, [Forgetful(), Forgetful()], Watcher())
        with pytest.raises(UserError, match="Deals of match 1 were played but did not reach the log"):
            asyncio.run(asyncio.wait_for(coordinator.play(), 10))
