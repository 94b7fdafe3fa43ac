"""A confined bot keeps nothing across a restart, so a slow one costs it no turn."""

import pytest

from harness import api
from tests.bots.classes import Meek, seats
from tests.support import log_lines, write_bot

SLOW_STARTER = """
    import os, pathlib, tempfile, time

    PLACES = [pathlib.Path(folder, "saved") for folder in (tempfile.gettempdir(), "/dev/shm", ".")]

    class Slow(Bot):
        '''Crashes on its first batch, after saving it wherever it can. It bids only if it finds nothing saved.'''

        parallel_turns = 4

        def start(self):
            self.remembers = any(os.path.exists(path) for path in PLACES)
            time.sleep(1.5)

        def act(self, turns):
            if len(turns) > 1 and turns[0].action_number == 0:
                for path in PLACES:
                    try:
                        path.write_text("turns")
                    except OSError:
                        pass
                os._exit(1)
            opening = Call.PASS if self.remembers else Call.parse("1C")
            return [(turn.legal_cards or turn.legal_calls)[0] if turn.action_number else opening for turn in turns]
"""


@pytest.mark.slow
def test_a_slow_restart_costs_one_fault_and_no_turn(backend, tmp_path):
    bot = write_bot(tmp_path / "slow.py", SLOW_STARTER)
    run = api.play(**seats(Meek, north=bot), format="teams", count=8, move_time=1, jobs=1, out=tmp_path / "run")
    deals = log_lines(run, "deal")
    assert [fault["kind"] for deal in deals for fault in deal["faults"]] == ["crash"]
    assert [deal["auction"][0] for deal in deals if deal["dealer"] == "N"] == ["1C", "1C"]
