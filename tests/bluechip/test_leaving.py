"""How the adapter stops a client, and what is left of one."""

import tempfile
import time
from pathlib import Path

import pytest

from harness import api
from harness.bots.bluechip import client, control
from harness.bots.bluechip.switches import Switches
from tests.bluechip.helpers import CLIENT, PLACES, manifest
from tests.bluechip.test_quirks import Referee
from tests.bots.classes import Meek, seats
from tests.support import wait_for


def behind(script, *quirks):
    """The scripted client, as `"$@"` in a shell's script."""
    return ["sh", "-c", script, "sh", *CLIENT, *PLACES, *quirks]


@pytest.fixture
def temporary(here, monkeypatch):
    (here / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(here / "tmp"))
    return here / "tmp"


def test_a_client_that_stays_on_is_asked_to_go_and_then_made_to(temporary, monkeypatch, left_running):
    monkeypatch.setattr(control, "LEAVING_TIME", 0.3)
    monkeypatch.setattr(client, "TERMINATION_TIME", 3)
    child = "trap 'sleep 0.1; touch asked' TERM; touch $TMPDIR/model; while :; do sleep 0.05; done"
    stays = f'({child}) & until [ -e $TMPDIR/model ]; do sleep 0.01; done; "$@"; wait'
    referee = Referee(behind(stays), Switches())
    referee.play(5)
    assert len(list(temporary.glob("*/model"))) == 1
    referee.adapter.close()
    assert Path("asked").exists()
    assert not list(temporary.iterdir())
    # A killed process is listed until it has had its turn on a busy processor.
    wait_for(lambda: not left_running(), seconds=5)


def test_a_client_that_is_given_up_costs_the_seat_no_time_and_leaves_no_files(temporary, monkeypatch):
    monkeypatch.setattr(client, "TERMINATION_TIME", 30)
    slow_to_go = "trap 'until [ -e go ]; do sleep 0.02; done' TERM; touch $TMPDIR/model; \"$@\" & wait; wait"
    referee, began = Referee(behind(slow_to_go, "call=North passes", "board=5"), Switches()), time.monotonic()
    assert referee.play(5)[1] and time.monotonic() - began < 20
    [first] = temporary.glob("*/model")
    Path("go").touch()
    referee.play(2)
    [second] = temporary.glob("*/model")
    referee.adapter.close()
    assert first != second


@pytest.mark.slow
def test_a_client_has_time_to_finish_and_keeps_a_tmpdir_that_it_chose(tmp_path):
    script = '"$@" && sleep 2.5 && touch $TMPDIR/saved'
    bot = manifest(tmp_path / "chip", command=behind(script))
    with open(bot / "bot.toml", "a") as file:
        file.write(f"env.TMPDIR = '{tmp_path}'")
    api.play(**seats(Meek, south=bot), format="teams", out=tmp_path / "run")
    assert (tmp_path / "saved").exists()
