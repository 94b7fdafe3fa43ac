"""Which of a bot's files go to a worker, and where they land."""

import os
import sys
import tempfile

import pytest

from harness.bots.archives import PackedBot, pack, refusal, unpack
from harness.bots.reaper import remove_folder
from harness.bots.specs import parse_bot
from harness.common.errors import UserError
from harness.config.options import Settings
from harness.events.confining import confined


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def sent(tmp_path, entrant, secrets=(), meanwhile=lambda: None):
    """The program on the worker, the files in its folder there, and the warnings."""
    warnings = []
    with tempfile.TemporaryFile() as archive:
        packed_bots = pack({entrant.name: entrant}, secrets, archive, warnings.append)
        meanwhile()
        placed = unpack(archive, packed_bots, tmp_path / "worker")[entrant.name].endpoint
    files = [path for path in (tmp_path / "worker").rglob("*") if path.is_symlink() or path.is_file()]
    return placed, {os.path.relpath(path, placed.folder) for path in files}, warnings


def test_a_folder_goes_without_runs_the_event_file_or_the_deals(tmp_path):
    own = {"bot.toml": 'command = ["./bot"]', "bot": "", ".cargo/config.toml": "", "données/log.jsonl": "{}"}
    others = {
        "runs/old/log.jsonl": '{"type":"run","seed":"secret"}',
        "runs/old/report.html": "",
        "event.toml": 'seed = "secret"\n[[bot]]\nspec = "."',
        "boards.pbn": "",
        ".git/config": "",
    }
    folder = write(tmp_path / "my bot", own | others)
    (folder / "bot").chmod(0o755)
    os.link(folder / "boards.pbn", folder / "alias.txt")
    placed, files, warnings = sent(tmp_path, parse_bot(str(folder)), [folder / "boards.pbn"])
    assert files == set(own)
    assert len(warnings) == 3
    assert placed.files == (placed.folder,)
    assert os.access(placed.folder / "bot", os.X_OK)


@pytest.mark.parametrize("build, expected", [("", {"target/bot"}), ('build = ["make"]', set())])
def test_what_a_build_makes_stays_behind(tmp_path, build, expected):
    files = {"bot.toml": f'command = ["target/bot"]\n{build}', "target/bot": "", "src/target/aim.rs": ""}
    assert sent(tmp_path, parse_bot(str(write(tmp_path / "bot", files))))[1] == {
        "bot.toml",
        "src/target/aim.rs",
        *expected,
    }


def test_links_are_not_followed(tmp_path):
    folder = write(tmp_path / "bot", {"bot.toml": 'command = ["./bot"]', "weights": "mine"})
    private = write(tmp_path / "private", {"key": "secret"})
    (folder / "out").symlink_to(private)
    (folder / "in").symlink_to(folder / "weights")
    os.mkfifo(folder / "pipe")
    placed, files, warnings = sent(tmp_path, parse_bot(str(folder)), meanwhile=lambda: remove_folder(str(private)))
    assert files == {"bot.toml", "weights", "out", "in"}
    assert not (placed.folder / "out").exists()
    assert (placed.folder / "in").resolve() == placed.folder / "weights"
    assert len(warnings) == 1 and "links to a file outside the folder" in warnings[0]


def test_a_python_file_takes_its_folder_or_from_a_large_one_what_it_names(tmp_path):
    named = {
        "bot.py": "import json, helper",
        "helper.py": "def late():\n  from system.bids import x",
        "system/bids.py": "import helper, tables\nload('system/data.csv')",
        "system/data.csv": "1",
        "tables.py": "not Python (",
    }
    folder = write(tmp_path / "home", named | {"weights/1": "", ".env": "", "runs/old/log.jsonl": ""})
    assert sent(tmp_path / "small", parse_bot(str(folder / "bot.py")))[1] == {*named, "weights/1"}
    os.truncate(folder / "weights/1", 100 << 20)
    assert sent(tmp_path / "large", parse_bot(str(folder / "bot.py")))[1] == set(named)


def test_a_command_takes_the_files_that_it_names(tmp_path):
    folder = write(tmp_path / "home", {"work/bot.js": "", "work/diary.txt": "", "up": "", "common": "", "lone": "1"})
    entrant = parse_bot(f"cmd:{sys.executable} bot.js ../up {folder}/common {folder}/lone", folder / "work")
    placed, files, _ = sent(tmp_path, entrant, meanwhile=(folder / "lone").unlink)
    assert files == {"bot.js", "../up", "../common", "../lone"}
    assert placed.command == ("{python}", "bot.js", "../up", f"{folder}/common", str(placed.folder.parent / "lone"))


def test_a_house_robot_must_be_the_same_on_the_worker(tmp_path):
    with tempfile.TemporaryFile() as archive:
        packed_bots = pack({"random": parse_bot("random")}, (), archive, pytest.fail)
        assert unpack(archive, packed_bots, tmp_path) == {"random": parse_bot("random")}
        with pytest.raises(UserError, match="house robot random differs"):
            unpack(archive, {"random": PackedBot(parse_bot("random"), fingerprint="another")}, tmp_path)


def test_the_sandbox_refuses_a_folder_that_would_carry_another_bot(tmp_path):
    folder = write(tmp_path / "outer", {"bot.toml": 'command = ["./bot"]', "inner.py": ""})
    entrants = {"outer": parse_bot(str(folder)), "inner": parse_bot(str(folder / "inner.py"))}
    assert refusal(entrants["outer"]) is None
    entrants = confined(entrants, Settings(sandbox=True), tmp_path / "run", on_cluster=True)
    assert "holds the bot inner" in str(refusal(entrants["outer"]))
    assert refusal(entrants["inner"]) is None
