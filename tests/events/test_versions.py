"""A run plays one version of each bot. An opponent edits the bot's files, so no test waits on a clock."""

import os
import shutil
import sys

import pytest

from harness import api
from harness.bots.specs import parse_bot
from harness.bots.version import Version
from tests.bots.classes import RANDOM, Meek, seats
from tests.support import ROOT, command, log_lines, write_bot, write_lines

# It notes what `version()` gives, and at its first turn of each board listed in `crashes` it exits.
NOTING = """
import os
class Mine(Bot):
    crashes = ()
    def act(self, turns):
        if turns[0].board in self.crashes and turns[0].legal_calls:
            os._exit(1)
        return [Action((turn.legal_calls or turn.legal_cards)[0], note=version()) for turn in turns]
"""
LAZY = "def version():\n    with open('/'.join(['weights', 'w' + str(1)])) as file:\n        return file.read()\n"


def play(tmp_path, bot, edit=lambda: None, run="run", **options):
    """Three boards, one at a time. `edit` is called once, during the second."""
    due = [edit]

    class Editor(Meek):
        def call(self, turn):
            if turn.board == 2 and due:
                due.pop()()
            return super().call(turn)

    table = seats(("meek", Meek), north=bot, east=Editor)
    return api.play(**table, format="teams", count=3, tables=1, out=tmp_path / run, progress=False, **options)


def notes(run):
    return [deal["notes"][0]["text"] for deal in log_lines(run, "deal") if deal["notes"]]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def edited(path, old="one", new="two"):
    return lambda: path.write_text(path.read_text().replace(old, new))


def fingerprint(run):
    return log_lines(run)[0]["bots"][0]["fingerprint"]


def test_a_process_goes_on_with_the_source_that_it_has_read_and_unrelated_files_stop_nothing(tmp_path):
    write(tmp_path, {"helper.py": "def version(): return 'one'", "other.py": "one", "weights.bin": "one"})
    bot = write_bot(tmp_path / "mine.py", "from helper import version\n" + NOTING)

    def edit():
        for name in ("helper.py", "other.py", "weights.bin"):
            edited(tmp_path / name)()

    play(tmp_path, bot, edit)
    assert notes(tmp_path / "run") == ["one"] * 3


@pytest.mark.parametrize("new", ["'two'", "not Python ("])
@pytest.mark.slow
def test_a_seat_that_restarts_after_an_edit_stops_the_run_which_resumes(tmp_path, new):
    bot = write_bot(tmp_path / "mine.py", "def version(): return 'one'\n" + NOTING + "Mine.crashes = [2]")
    with pytest.raises(api.Error, match=f"(?s){bot} was changed.*bridge-harness resume"):
        play(tmp_path, bot, edited(bot, "'one'", new))
    assert notes(tmp_path / "run") == ["one"] and len(log_lines(tmp_path / "run", "deal")) == 2
    edited(bot, new, "'one'")()
    api.resume(tmp_path / "run", progress=False)
    assert notes(tmp_path / "run") == ["one"] * 2 and not log_lines(tmp_path / "run", "bot_changed")


@pytest.mark.parametrize("sandbox", [None, False], ids=["default", "trusted"])
@pytest.mark.slow
def test_data_that_is_loaded_in_play_is_logged_and_watched(tmp_path, sandbox):
    weights = write(tmp_path, {"weights/w1": "one"}) / "weights/w1"
    bot, run = write_bot(tmp_path / "mine.py", LAZY + NOTING), tmp_path / "run"
    with pytest.raises(api.Error, match=f"{weights} was changed"):
        play(tmp_path, bot, edited(weights), sandbox=sandbox)
    assert notes(run) == ["one"] and [list(line["files"]) for line in log_lines(run, "bot_loaded")] == [["weights/w1"]]
    assert "The files of mine have changed" in command("resume", run).stderr
    assert [line["type"] for line in log_lines(run)[2:6]] == ["deal", "bot_changed", "bot_loaded", "deal"]
    assert api.verify(run).ok
    api.publish(run, tmp_path / "site")
    assert "weights" not in (tmp_path / "site/public/log.jsonl").read_text()


def test_a_new_checkpoint_is_a_new_version(tmp_path):
    write(tmp_path, {"steps/1": "one"})
    source = "def version():\n    return open('steps/' + max(os.listdir('steps'))).read()\n"
    with pytest.raises(api.Error, match="steps/2 is new"):
        play(tmp_path, write_bot(tmp_path / "mine.py", source + NOTING), lambda: write(tmp_path, {"steps/2": "two"}))
    assert notes(tmp_path / "run") == ["one"]


@pytest.mark.slow
def test_retrained_weights_give_a_new_fingerprint_and_other_files_do_not(tmp_path):
    write(tmp_path, {"weights/w1": "one", "notes.txt": "one"})
    bot = write_bot(tmp_path / "mine.py", LAZY + "version()\n" + NOTING)
    for run, name in (("first", "notes.txt"), ("second", "weights/w1"), ("third", "notes.txt")):
        api.play(**seats(north=bot), out=tmp_path / run, progress=False)
        edited(tmp_path / name)()
    assert fingerprint(tmp_path / "first") == fingerprint(tmp_path / "second") != fingerprint(tmp_path / "third")


@pytest.mark.parametrize(
    "name",
    [
        "models/v2/net.onnx",
        "lib/inner.py",
        "helper.py",
        "system/__init__.py",
        "system/bids.py",
        "fast.abi3.so",
        "given",
    ],
)
def test_a_fingerprint_covers_what_a_bot_names_before_it_is_loaded(tmp_path, name):
    unrelated = ["models/v1/net.onnx", "lib/unused.py", "rival.py", "train.log", "runs/old/log.jsonl"]
    write(tmp_path, dict.fromkeys([name, "lib/inner.py", *unrelated], "import helper\n"))
    source = """
        sys.path.append(HERE + '/lib')
        def later():
            import inner, fast
            from system import bids
            return native.load(HERE / "models" / "v2" / "net.onnx"), "train.log", "runs/old/log.jsonl"
        """
    program = parse_bot(str(write_bot(tmp_path / "mine.py", source))).endpoint
    before = Version.of(program, ["./given"]).fingerprint(tmp_path)
    write(tmp_path, dict.fromkeys(unrelated, "changed"))
    assert Version.of(program, ["./given"]).fingerprint(tmp_path) == before
    write(tmp_path, {name: "changed"})
    assert Version.of(program, ["./given"]).fingerprint(tmp_path) != before


def raw_bot(folder, before="", manifest=""):
    """A folder whose program does not use the SDK, and so reports nothing."""
    source = f"{before}\n" + (ROOT / "tests/bots/puppet.py").read_text()
    return write(folder, {"bot.toml": f'command = ["{{python}}", "target/bot"]\n{manifest}', "target/bot": source})


@pytest.mark.parametrize("name", ["book.txt", "target/bot"])
@pytest.mark.parametrize("sandbox", [None, False], ids=["default", "trusted"])
@pytest.mark.slow
def test_a_folders_data_and_its_built_program_are_watched(tmp_path, name, sandbox):
    folder = write(raw_bot(tmp_path / "bot", "# one", 'build = ["true"]'), {"book.txt": "one"})
    with pytest.raises(api.Error, match=f"{folder / name} was changed"):
        play(tmp_path, folder, edited(folder / name), sandbox=sandbox)
    assert len(log_lines(tmp_path / "run", "deal")) == 1


def test_a_folder_plays_on_when_its_logs_change_or_a_file_is_saved_unchanged(tmp_path):
    folder = write(raw_bot(tmp_path / "bot"), {"book.txt": "one", "README.md": "one", "output.txt": ""})
    play(
        tmp_path,
        folder,
        lambda: write(folder, {"book.txt": "one", "README.md": "two", "output.txt": "1", "new.pbn": "1"}),
    )
    assert len(log_lines(tmp_path / "run", "deal")) == 3


@pytest.mark.slow
def test_a_trusted_bot_may_write_its_own_files(tmp_path):
    counting = (
        "def version():\n    text = open('count').read()\n    open('count', 'w').write(text + '1')\n    return 'x'"
    )
    bot = write_bot(write(tmp_path, {"count": "1"}) / "mine.py", counting + NOTING)
    play(tmp_path, bot, sandbox=False)
    folder = write(raw_bot(tmp_path / "bot", "open('state', 'a').write('1')"), {"state": "1"})
    play(tmp_path, folder, run="second", sandbox=False)
    assert len((tmp_path / "count").read_text()) > 3 and (folder / "state").read_text() != "1"


@pytest.mark.slow
def test_a_command_is_watched_with_the_modules_that_it_imports(tmp_path, here):
    write(tmp_path, {"helper.py": "def version(): return 'one'"})
    write_bot(tmp_path / "mine.py", "from helper import version\n" + NOTING + "serve(Mine)")
    with pytest.raises(api.Error, match=r"helper\.py was removed"):
        play(tmp_path, f"cmd:{sys.executable} mine.py", (tmp_path / "helper.py").unlink, sandbox=False)


@pytest.mark.parametrize("is_stored", [False, True], ids=["new", "stored"])
@pytest.mark.slow
def test_a_moved_run_plays_its_own_entries(tmp_path, is_stored):
    (tmp_path / "sent").mkdir()
    write_bot(tmp_path / "sent/mine.py", "def version(): return 'one'\n" + NOTING)
    api.tournament([RANDOM], entries=tmp_path / "sent", count=1, out=tmp_path / "cup", progress=False)
    moved = shutil.copytree(tmp_path / "cup", tmp_path / "moved")
    first = log_lines(moved)[0]
    if is_stored:
        del first["bots"][1]["entry"]
    write_lines(moved, [first])
    edited(tmp_path / "cup/entries/mine/mine.py")()
    api.resume(moved, progress=False)
    assert notes(moved) == ["one"] * 2 and not log_lines(moved, "bot_changed")


@pytest.mark.slow
def test_a_stored_run_whose_fingerprint_lacks_the_weights_resumes(tmp_path):
    write(tmp_path, {"weights/w1": "one", "brain/__init__.py": LAZY})
    bot, run = write_bot(tmp_path / "mine.py", "from brain import version\nversion()\n" + NOTING), tmp_path / "run"
    api.play(**seats(north=bot), out=run, progress=False)
    first = log_lines(run)[0]
    # As the first release logged this bot.
    stored = "2eaa057cbdf43e774f4ef6abd03834b48083621c651e11dfe621879dab7737c3"
    first["bots"][0] |= {"fingerprint": stored, "uses": [str(tmp_path / "brain")]}
    write_lines(run, [first])
    api.resume(run, progress=False)
    assert not log_lines(run, "bot_changed") and list(log_lines(run, "bot_loaded")[0]["files"]) == ["weights/w1"]
    write_lines(run, [first])
    os.utime(tmp_path / "weights/w1", (2**32, 2**32))
    api.resume(run, progress=False)
    assert len(log_lines(run, "bot_changed")) == 1
