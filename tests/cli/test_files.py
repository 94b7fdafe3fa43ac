"""No command loses a file of the user's, or writes over a run's own."""

import os
import shutil
import stat
import zipfile

import pytest

from harness import api
from harness.runs.files import write_output
from tests.support import ROOT, command

pytestmark = pytest.mark.usefixtures("here")
WRITERS = [("export", "run", "--to", "pbn"), ("deal", "--count", 1, "--seed", "s")]


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(ROOT / "tests/fixtures/version-1/teams", tmp_path / "run")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("words", WRITERS)
def test_an_existing_file_of_other_content_needs_force(run, tmp_path, words):
    (club := tmp_path / "club.pbn").write_text("the club's deals")
    club.chmod(0o600)
    assert "--force" in command(*words, "-o", club, status=2).stderr and club.read_text() == "the club's deals"
    (tmp_path / "link.pbn").symlink_to(club)
    command(*words, "-o", "link.pbn", "--force")
    assert "[Deal " in club.read_text() and stat.S_IMODE(club.stat().st_mode) == 0o600
    command(*words, "-o", club)  # The same content.
    command(*words, "-o", os.devnull)
    command(*words, "-o", run / "deals.pbn")
    assert sorted(path.name for path in tmp_path.glob("*.*")) == ["club.pbn", "link.pbn"]


@pytest.mark.parametrize("words", WRITERS)
def test_not_even_force_writes_over_a_runs_own_files(run, tmp_path, words):
    api.report(run)
    (run / "entries/ann").mkdir(parents=True)
    (run / "entries/ann/bot.py").write_text("pass")
    (tmp_path / "link").symlink_to(run / "report.html")
    shutil.copy(run / "log.jsonl", tmp_path / "backup")
    before = contents(tmp_path)
    for name in ("run/log.jsonl", "run/report.html", "run/entries/ann/bot.py", "run/analysis.cache", "link", "backup"):
        assert "a run's own files" in command(*words, "-o", name, "--force", status=2).stderr
    assert contents(tmp_path) == before


def test_a_file_appears_whole_or_not_at_all(tmp_path):
    def pieces():
        yield b"half"
        raise KeyboardInterrupt

    (tmp_path / "old").write_text("old")
    for name in ("old", "new"):
        with pytest.raises(KeyboardInterrupt):
            write_output(tmp_path / name, pieces(), force=True)
    assert contents(tmp_path) == {tmp_path / "old": b"old"}


@pytest.mark.slow
def test_check_replaces_only_the_results_of_an_earlier_check(tmp_path):
    def check(*more, status=0):
        words = ["check", "random", "beginner", "--case", "start", "--junit", "check.xml", "--out", "sent", *more]
        return command(*words, status=status).stderr

    check()
    check()
    for name in ("check.xml", "sent/random.txt"):
        (tmp_path / name).write_text("my own")
        assert "--force" in check(status=2) and (tmp_path / name).read_text() == "my own"
        check("--force")
        assert "random" in (tmp_path / name).read_text()


def test_a_report_replaces_only_a_report(run):
    (page := run / "report.html").write_text("<title>My own notes</title>")
    assert "is not a report" in command("report", run, status=2).stderr and "My own" in page.read_text()
    page.unlink()
    assert api.report(run) == api.report(run) == page


def test_a_zipped_run_is_not_written_to(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "run.zip", "w") as archive:
        archive.write(run / "log.jsonl", "log.jsonl")
    before = contents(tmp_path)
    for words in (["resume"], ["amend", "--withdraw", "random", "--reason", "Asked to"]):
        assert "Unzip it" in command(*words, "run.zip", status=2).stderr
    assert contents(tmp_path) == before
