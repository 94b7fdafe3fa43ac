"""Asking a bot again."""

import json
import shutil
import subprocess
import zipfile

import pytest

from harness import api
from harness.rules import Call
from harness.sdk import Bot, Subscription
from reference_bots import Beginner
from tests.support import COMMAND, log_lines, write_bot

BUGGY = """
class Buggy(Bot):
    def call(self, turn):
        return Call.parse("1C") if Call.parse("1C") in turn.legal_calls else Call.PASS

    def play(self, turn):
        secret = "in the frame"
        return turn.legal_cards[0 if turn.board == 1 or turn.played else 99]
"""


class Follower(Bot):
    """It knows the deal only from its updates."""

    subscription = Subscription.EVERY_ACTION
    max_tables = 2

    def start(self):
        self.heard = {}

    def update(self, update):
        self.heard[update.deal_id] = self.heard.get(update.deal_id, -1) + 1

    def act(self, turns):
        assert all(self.heard[turn.deal_id] == turn.action_number for turn in turns)
        return [turn.random.choice(turn.legal_calls[:2] or turn.legal_cards) for turn in turns]


class Silent(Beginner):
    def call(self, turn):
        return Call.PASS


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


def test_its_own_bot_changes_nothing_and_another_changes_what_it_should():
    run = api.match(Follower, Beginner, count=3, format="single", seed="again", progress=False)
    before = {path: path.read_bytes() for path in run.folder.rglob("*") if path.is_file()}
    for name in ("Follower", "Beginner"):
        turns = [(d, t, c) for d in run.deals() for t, c in d.turns() if d.players[t.seat.value] == name]
        assert api.replay(run, name) == {"decisions": len(turns), "changed": [], "faults": []}
    found = api.replay(run, "Beginner", bot=Silent)
    bids = [(d.room, d.unit, t.action_number, str(c)) for d, t, c in turns if t.legal_calls and c is not Call.PASS]
    assert bids and [(each.room, each.unit, each.action, each.was) for each in found.changed] == bids
    assert {each.now for each in found.changed} == {"Pass"} and "→ Pass" in str(found)
    assert "Now: Pass  (changed)" in str(api.replay(run, "Beginner", bot=Silent, board=bids[0][1]))
    assert before == {path: path.read_bytes() for path in run.folder.rglob("*") if path.is_file()}


class Chosen(Beginner):
    def play(self, turn):
        return turn.legal_cards[int(self.seating.options.get("place", 0))]


def test_an_option_reaches_the_part_that_it_names():
    run = api.match(Silent, Beginner, cards={"Silent": Chosen}, count=1, seed="s", progress=False)
    for bot in (None, ("new", Silent)):
        assert api.replay(run, "Silent", bot=bot, option=["Silent.cards.place=-1"]).changed
    assert not api.replay(run, "Silent", bot=("new", Silent), options={"new": {"place": -1}}).changed
    with pytest.raises(api.Error, match="main bot"):
        api.replay(run, "Silent", bot=("Silent.cards", Beginner))


@pytest.mark.slow
def test_expert_changes_nothing_with_its_options():
    run = api.match("expert", "random", count=1, options={"expert": {"samples": 4}}, seed="e")
    found = api.replay(run, "expert")
    assert found.decisions > 30 and found.changed == []


@pytest.mark.slow
def test_only_a_run_made_here_names_what_is_run_and_pdb_stops_in_the_bot(tmp_path):
    bot = write_bot(tmp_path / "buggy.py", BUGGY)
    run = api.match(bot, Beginner, count=4, seed="bug", out="run", progress=False)
    shutil.copytree("run", "copy")
    with pytest.raises(api.Error, match="--bot SPEC"):
        api.replay("copy", "buggy")

    def debug(commands, *more):
        command = [*COMMAND, "replay", "run", "--as", "buggy", "--pdb", *more]
        done = subprocess.run(command, input=commands, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stderr
        return done.stdout

    shown = debug("p secret\nq\n")
    assert "The bot raised IndexError" in shown and "'in the frame'" in shown
    shown = debug("p turn.board, turn.action_number\nc\np turn.board, turn.action_number\nq\n", "--board", "1")
    assert "buggy.py" in shown and "(1, 0)" in shown and "(1, 2)" in shown

    first, *rest = log_lines(run.folder)
    first["bots"][0] |= {"spec": "cmd:touch ran", "folder": str(tmp_path), "house": True}
    (run.folder / "log.jsonl").write_text("".join(json.dumps(line) + "\n" for line in [first, *rest]))
    with pytest.raises(api.Error, match="--bot SPEC"):
        api.replay(run, "buggy")
    assert not (tmp_path / "ran").exists()


def test_a_zip_is_asked_again_and_is_not_left_unpacked(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    with zipfile.ZipFile(tmp_path / "sent.zip", "w") as archive:
        archive.writestr("mine/bot.py", "from reference_bots import Beginner\n")
    run = api.match(("me", Beginner), ("other", Beginner), count=1, seed="s", out=tmp_path / "run", progress=False)
    found = api.replay(run, "me", bot=tmp_path / "sent.zip", progress=False)
    assert found.decisions > 0 and found.changed == [] and not list(scratch.iterdir())
