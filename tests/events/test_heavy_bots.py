"""What a heavy program needs: times of its own, and a temporary folder that goes with it."""

import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import pytest

from harness import api
from harness.bots.specs import parse_bot
from harness.config.options import Settings, read_options
from harness.referee.player import Player
from tests.bots.classes import Meek, seats
from tests.sandbox.probes import folder_bot, launch, told, with_launcher
from tests.support import ROOT, log_lines, wait_for, write_lines
from tests.support import launch as launch_referee

PUPPET = (sys.executable, str(ROOT / "tests/bots/puppet.py"))
ASKED = "start-time = 300\nhang-time = 600"


def heavy(folder, keys=ASKED):
    folder_bot(folder, manifest=keys, command=PUPPET)
    return folder


@pytest.fixture
def limits(monkeypatch):
    """Gives, by bot, the limits that its starts and its requests have had since the last call."""
    from harness.bots import connection

    seen, greet, send = defaultdict(set), connection.greet, Player.send

    def greeted(entrant, launched, hello, start_time, *more):
        seen[entrant.name].add(start_time)
        return greet(entrant, launched, hello, start_time, *more)

    def sent(player, request, limit):
        seen[player.connection.entrant.name].add(player.clock.timeout(limit))
        return send(player, request, limit)

    monkeypatch.setattr(connection, "greet", greeted)
    monkeypatch.setattr(Player, "send", sent)
    return lambda: {name: sorted(seen.pop(name)) for name in list(seen)}


@pytest.mark.parametrize(
    ("keys", "given", "times"),
    [
        (ASKED, {}, (300, 600)),
        (ASKED, {"start_time": 60}, (60, 600)),
        (ASKED, {"start_time": 900, "hang_time": 120}, (900, 120)),
        (ASKED, {"start_time": None, "hang_time": 1}, (300, 1)),
        ("start-time = 1\nhang-time = 120.5", {}, (60, 120.5)),
        ("", {}, (60, 120)),
    ],
)
def test_a_bot_raises_only_the_defaults(tmp_path, keys, given, times):
    own = parse_bot(str(heavy(tmp_path, keys))).own_settings(read_options("match", given).settings())
    assert (own.start_time, own.hang_time) == times


def test_a_time_in_a_log_of_the_first_release_wins(tmp_path):
    given = Settings(start_time=90, given_times=("start_time",))
    assert parse_bot(str(heavy(tmp_path))).own_settings(given).start_time == 90


@pytest.mark.parametrize("value", ["601", "0", "-1", "nan", "inf", '"5m"', "true"])
def test_a_wrong_time_is_refused(tmp_path, value):
    with pytest.raises(api.Error, match="'hang-time' must be a number of seconds above 0 and at most 600"):
        heavy(tmp_path, f"hang-time = {value}")


def test_the_times_are_logged_and_hold_for_that_bot_alone(tmp_path, limits):
    bot, run = heavy(tmp_path / "heavy"), tmp_path / "run"
    api.play(**seats(Meek, south=bot), format="teams", count=1, jobs=1, out=run)
    assert limits() == {"heavy": [300, 600], "Meek": [60, 120]}
    [first] = log_lines(run, "run")
    assert [(each.get("start_time"), each.get("hang_time")) for each in first["bots"]] == [(None, None), (300, 600)]
    assert first["version"] == 2

    heavy(bot, "")
    write_lines(run, [first])
    api.resume(run, bots=[Meek])
    assert limits() == {"heavy": [300, 600], "Meek": [60, 120]}
    api.replay(run, "heavy")
    assert limits() == {"heavy": [300, 600]}
    api.check(heavy(bot), case="dealer-south")
    assert limits() == {"heavy": [300, 600]}


@pytest.mark.slow
def test_an_event_file_wins_also_over_a_part_and_a_late_entry(tmp_path, limits):
    bot, run = heavy(tmp_path / "heavy"), tmp_path / "run"
    (tmp_path / "event.toml").write_text('hang-time = 120\n[[bot]]\nspec = "random"\n[[bot]]\nspec = "beginner"\n')
    api.tournament([tmp_path / "event.toml"], cards={"random": bot}, count=1, jobs=1, out=run)
    assert limits() == {"random": [60, 120], "random.cards": [120, 300], "beginner": [60, 120]}
    api.amend(run, replace=("beginner", bot), reason="Late")
    api.resume(run)
    assert limits() == {"random": [60, 120], "random.cards": [120, 300], "beginner": [120, 300]}


LITTER = """
    folder = Path(os.environ["TMPDIR"])
    found = os.listdir(folder)
    (folder / "cache").mkdir()
    (folder / "cache/model").write_text("weights")
    (folder / "cache").chmod(0o500)
    tell([str(folder), found])
    time.sleep(60)
"""


def test_each_seat_has_a_temporary_folder_that_goes_when_it_is_killed(tmp_path):
    bot = folder_bot(tmp_path / "bot", LITTER)

    async def work(launcher):
        first, second = (launch(launcher, bot).process for _ in range(2))
        (one, found), (other, found_too) = await told(first), await told(second)
        assert found == found_too == []
        await first.kill()
        assert (os.path.exists(one), os.listdir(other)) == (False, ["cache"])
        return other

    assert not os.path.exists(with_launcher(work))


def test_the_temporary_folders_go_when_the_referee_is_killed(tmp_path):
    folder_bot(tmp_path / "bot", LITTER)
    with tempfile.TemporaryDirectory(dir="/tmp") as temporary:
        words = "play", "--south", tmp_path / "bot", "--out", tmp_path / "run"
        with launch_referee(*words, env={**os.environ, "TMPDIR": temporary}) as referee:
            wait_for(lambda: list(Path(temporary).glob("*/*/tmp/cache/model")))
            referee.kill()
        wait_for(lambda: not os.listdir(temporary), 10)
