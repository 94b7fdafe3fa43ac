"""What differs for the versions of a bot when it is confined."""

import pytest

from harness import api
from tests.bots.classes import seats
from tests.events.test_revisions import commit, git
from tests.events.test_versions import NOTING, notes, play, raw_bot, write
from tests.support import write_bot

READABLE = """
def version():
    def is_readable(name):
        try:
            return bool(open(name).read())
        except OSError:
            return False
    return " ".join(filter(is_readable, ["book.txt", "boards.pbn", ".env"]))
"""


@pytest.mark.slow
def test_committed_deals_are_hidden_from_it(tmp_path, backend):
    (folder := tmp_path / "mine").mkdir()
    git(folder, "init", "-q")
    write_bot(folder / "bot.py", READABLE + NOTING)
    api.deal(count=1, output=folder / "boards.pbn", progress=False)
    commit(folder, {"book.txt": "1", ".env": "KEY=1"}, "v1")
    table = seats(north=f"{folder}/bot.py@v1")
    api.play(**table, format="teams", deals=folder / "boards.pbn", out=tmp_path / "run", progress=False)
    assert notes(tmp_path / "run") == ["book.txt"]


def test_a_new_checkpoint_in_a_folder_is_a_new_version(tmp_path):
    folder = write(raw_bot(tmp_path / "bot"), {"steps/1.pt": "one"})
    with pytest.raises(api.Error, match=r"steps/2\.pt is new"):
        play(tmp_path, folder, lambda: write(folder, {"steps/2.pt": "two"}))
