"""A bot that is closing has time to save its work, and holds up no other match."""

import pytest

from harness import api
from harness.bots import process
from tests.bots.classes import BEGINNER, RANDOM
from tests.support import write_bot

SAVER = """
import atexit, os, time
from pathlib import Path
from reference_bots import Random

@atexit.register
def save():
    {wait}
    Path(f"saved-{{os.getpid()}}").touch()
"""


@pytest.mark.slow
def test_a_bot_saves_for_longer_than_a_second_while_the_next_match_is_played(here, capfd):
    # The first match's processes can save only once the last match is over.
    wait = 'while Path("run/log.jsonl").read_text().count("match_end") < 3: time.sleep(0.05)\n    time.sleep(2.5)'
    bot = write_bot(here / "saver.py", SAVER.format(wait=wait))
    api.tournament([bot, RANDOM, BEGINNER], count=1, jobs=1, same_deals=True, sandbox=False, out="run")
    assert len(list(here.glob("saved-*"))) >= 8 and "was killed" not in capfd.readouterr().err


def test_a_bot_that_takes_too_long_is_killed_and_that_is_said_once(here, capfd, monkeypatch):
    monkeypatch.setattr(process, "CLOSING_TIME", 0.3)
    bot = write_bot(here / "saver.py", SAVER.format(wait="time.sleep(600)"))
    run = api.match(bot, RANDOM, count=1, jobs=1, sandbox=False)
    assert capfd.readouterr().err.count("saver was killed: it had not exited") == 1
    assert all("[killed: " in path.read_text() for path in (run.folder / "bots").glob("saver*"))
    assert not list(here.glob("saved-*")) and not run.standings[0].faults
