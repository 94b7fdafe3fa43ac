"""SPEC@REV, with git itself as the judge of what a revision holds."""

import os
import shutil
import subprocess

import pytest

from harness import api
from harness.bots.specs import parse_bot
from tests.bots.classes import seats
from tests.events.test_versions import NOTING, notes, write
from tests.support import log_lines, write_bot, write_lines

READING = "def version(): return open('word.txt').read()\n" + NOTING


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"]
    done = subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True, text=True)
    return done.stdout.strip()


def commit(folder, files, tag):
    git(write(folder, files), "add", "-A")
    git(folder, "commit", "-qm", tag)
    git(folder, "tag", tag)
    return git(folder, "rev-parse", "HEAD")


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """word.txt says "one" at v1, "two" at HEAD and "three" in the working tree."""
    (folder := tmp_path / "a@b" / "mine").mkdir(parents=True)
    monkeypatch.chdir(folder)
    git(folder, "init", "-q")
    write_bot(folder / "bot.py", READING)
    commit(folder, {"word.txt": "one", ".gitattributes": "word.txt export-ignore"}, "v1")
    commit(folder, {"word.txt": "two"}, "release/v2")
    return write(folder, {"word.txt": "three"})


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_revision_plays_as_committed_and_resumes_without_the_repository(repository, tmp_path):
    before, run, first = snapshot(repository), tmp_path / "run", git(repository, "rev-parse", "v1")
    api.play(**seats(north="bot.py@HEAD~1"), format="teams", out=run, progress=False)
    bot = log_lines(run)[0]["bots"][0]
    assert (bot["name"], bot["revision"], bot["commit"]) == ("bot@HEAD~1", "HEAD~1", first)
    assert notes(run) == ["one"] and snapshot(repository) == before
    write_lines(run, log_lines(run)[:1])
    shutil.rmtree(repository / ".git")
    api.resume(run, progress=False)
    assert notes(run) == ["one"] and not log_lines(run, "bot_changed")


@pytest.mark.parametrize(
    ("revision", "word"), [("v1", "one"), ("release/v2", "two"), ("@~1", "one"), ("HEAD@{0}", "two"), (":/v1", "one")]
)
def test_any_way_to_name_a_commit_works_even_for_a_file_that_is_gone(repository, revision, word):
    (repository / "bot.py").unlink()
    assert (parse_bot(f"{repository}/bot.py@{revision}").endpoint.folder / "word.txt").read_text() == word


def test_a_path_of_that_very_name_wins_and_an_edited_copy_is_made_again(repository):
    (parse_bot("bot.py@v1").endpoint.folder / "word.txt").write_text("edited")
    assert (parse_bot("old=bot.py@v1").endpoint.folder / "word.txt").read_text() == "one"
    write(repository, {"bot.py@v1/bot.toml": 'command = ["./bot"]'})
    assert parse_bot("bot.py@v1").endpoint.folder == repository / "bot.py@v1"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("bot.py@v9", "has no revision 'v9'"),
        ("bot.py@--all", "has no revision '--all'"),
        ("new.py@v1", "new.py is not in git at 'v1'"),
        (".@v1", "mine@v1 has no bot.toml"),
        ("../loose.py@v1", "git has no revisions of it"),
        ("@v1", "needs a path before its @"),
        ("bot.py@", "a revision after it"),
    ],
)
def test_a_wrong_revision_is_refused_before_any_play(repository, spec, message):
    write(repository, {"new.py": "", "../loose.py": ""})
    with pytest.raises(api.Error, match=message):
        api.match(spec, "random", out="run")
    assert not os.path.exists("run")


@pytest.mark.slow
def test_a_folder_is_built_once_with_its_submodule(repository, tmp_path):
    git(write(tmp_path / "library", {"part.txt": "inner"}), "init", "-q")
    commit(tmp_path / "library", {}, "v1")
    git(repository, "submodule", "add", "-q", tmp_path / "library")
    manifest = 'build = ["sh", "-c", "cat library/part.txt >> word.txt"]\n'
    commit(repository, {"bot.toml": manifest + 'command = ["{python}", "-m", "harness.sdk", "bot.py"]'}, "v3")
    for run in (tmp_path / "first", tmp_path / "second"):
        api.play(**seats(north=".@v3"), format="teams", out=run, progress=False)
        assert notes(run) == ["threeinner"] and log_lines(run)[0]["bots"][0]["name"] == "mine@v3"
