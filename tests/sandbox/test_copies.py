"""`writable` in a bot.toml: each seat writes to a copy of its own."""

import os
import sys

import pytest

from harness import api
from harness.bots.confinement import copies, runtimes
from harness.common.errors import InputError, StartError
from tests.bots.classes import seats
from tests.sandbox.probes import ask, end_of, folder_bot, inside, launch, told, with_launcher
from tests.support import counted_deals

pytestmark = pytest.mark.usefixtures("backend")

SCRIBBLER = """
    found = [sorted(os.listdir("data")), Path("data/book").read_text(), os.readlink("data/link")]
    writes = [can(Path(name).write_text, "mine") for name in ("data/book", "data/new", "new", "data/weights")]
    tell([found, writes, can(os.remove, "data/old"), os.path.getsize("data/weights"), readable("data/link")])
    sys.stdin.read()
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("writable", ["true", '["data"]'])
def test_no_write_reaches_the_folder_or_another_seat(tmp_path, monkeypatch, writable):
    monkeypatch.setattr(copies, "_LARGE", 10_000)
    folder = tmp_path / "é bot"
    bot = inside(folder_bot(folder, SCRIBBLER, f"writable = {writable}"))
    (folder / "data").mkdir()
    for name, text in {"book": "as sent", "old": "", "weights": "x" * 10_000, "../../secret": "x"}.items():
        (folder / "data" / name).write_text(text)
    (folder / "data/link").symlink_to("../../secret")
    before = contents(folder)

    async def work(launcher):
        # The second starts after the first has written, and while it is still there.
        return [await told(launch(launcher, bot).process) for _ in range(2)]

    found = [["book", "link", "old", "weights"], "as sent", "../../secret"]
    assert with_launcher(work) == [[found, [True, True, True, False], True, 10_000, [False]]] * 2
    assert contents(folder) == before


def test_the_referees_python_is_not_copied(tmp_path, monkeypatch):
    source = "tell([can(Path(each, 'mark').touch) for each in ('.', 'venv')] + readable('venv/a'))"
    bot = folder_bot(tmp_path / "bot", source, "writable = true")
    (tmp_path / "bot/venv").mkdir()
    (tmp_path / "bot/venv/a").touch()
    python = [*runtimes.referee_python(), tmp_path / "bot/venv"]
    monkeypatch.setattr(runtimes, "referee_python", lambda: python)
    assert ask(inside(bot)) == [True, False, True]


def test_a_program_in_the_folder_runs_from_the_copy(tmp_path):
    bot = folder_bot(tmp_path / "bot", manifest="writable = true", command=["./run"])
    (tmp_path / "bot/run").write_text("#!/bin/sh\ntouch mark && exit 7\n")
    (tmp_path / "bot/run").chmod(0o755)
    assert end_of(inside(bot)) == "exited with status 7"


def test_the_copy_counts_as_memory_even_if_the_bot_moves_it(tmp_path):
    source = """
        for parent in Path.cwd().parents:
            can(os.rename, parent, f"{parent}-moved")
        for name in ("hoard", "/tmp/hoard"):
            with open(name, "wb") as file:
                file.writelines(bytes(1 << 20) for _ in range(40))
        time.sleep(5)
    """
    bot = inside(folder_bot(tmp_path / "bot", source, "writable = true"), memory=64 << 20)
    assert end_of(bot) == "was stopped for using more than its 64 MiB of memory"


@pytest.mark.parametrize("name", ["..", "/etc", "link", "main.py", "missing"])
def test_only_its_own_folders_can_be_writable(tmp_path, name):
    bot = folder_bot(tmp_path / "bot", manifest=f"writable = ['{name}']")
    (tmp_path / "bot/link").symlink_to(os.path.dirname(sys.executable))
    with pytest.raises(StartError, match="as 'writable', which is not a folder within its own"):
        ask(inside(bot))


def test_a_copy_that_would_not_fit_is_refused(tmp_path):
    bot = folder_bot(tmp_path / "bot", manifest="writable = true")
    with open(tmp_path / "bot/model", "wb") as file:
        file.truncate(40 << 20)
    with pytest.raises(StartError, match="would take 40 MiB, and a seat has 32"):
        ask(inside(bot, memory=32 << 20))
    with pytest.raises(InputError, match="'writable' must be true, or a list"):
        folder_bot(tmp_path / "bot", manifest='writable = "yes"')


def test_a_bot_that_fails_for_want_of_it_is_told_so(tmp_path):
    bot = inside(folder_bot(tmp_path / "bot", "open('log', 'w')"))

    async def work(launcher):
        launched = launch(launcher, bot)
        await launched.process.wait(60)
        return str(launched.error("did not start", "it failed"))

    assert "put writable = true in its bot.toml." in with_launcher(work)


def test_a_python_bot_that_reads_and_writes_its_copy_is_one_version(tmp_path):
    source = """
        from reference_bots import Random

        class Diarist(Random):
            def call(self, turn):
                Path("book").write_text(Path("book").read_text() + "+"), Path("new").write_text("+")
                Path("new").read_text()
                return super().call(turn)
    """
    folder_bot(tmp_path / "bot", source, "writable = true", ["{python}", "-P", "-u", "-m", "harness.sdk", "main.py"])
    (tmp_path / "bot/book").write_text("as sent")
    run = api.play(**seats(north=tmp_path / "bot"), count=2, out=tmp_path / "run")
    assert {len(deal["faults"]) for deal in counted_deals(run.folder)} == {0}
    assert (tmp_path / "bot/book").read_text() == "as sent"
