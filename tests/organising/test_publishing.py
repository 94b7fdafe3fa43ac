"""What `publish` writes, what it leaves alone, and what it refuses."""

import shutil
import subprocess
import sys

import pytest

from harness import api
from reference_bots import Random
from tests.organising.test_competition import everything
from tests.support import ROOT, command, free_port, log_lines, write_lines

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(ROOT / "tests/fixtures/version-1/teams", tmp_path / "run")


def names(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("by_first_release", [False, True])
def test_it_replaces_and_removes_only_its_own_files(run, tmp_path, by_first_release):
    site = api.publish(run, tmp_path / "site").parent
    if by_first_release:
        (site / ".published").write_text("")
    own = ["public/CNAME", "public/.git/HEAD", "public/report-deals/notes.txt", "private/sent.txt", "private/old.zip"]
    for name in own:
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text(name)
    before = names(site)
    api.amend(run, replace=("second", "beginner"), reason="Mended", progress=False)
    api.publish(run, site)
    assert [(site / name).read_text() for name in own] == own
    assert {"public/log.jsonl", "public/match-1.lin"} <= before - names(site)


def test_it_refuses_to_write_over_a_file_that_is_not_its_own(run, tmp_path):
    (public := tmp_path / "site/public").mkdir(parents=True)
    (public / "CNAME").write_text("cup.example")
    (public / "index.html").write_text("Our club")
    assert "index.html was not written by `publish`" in command("publish", run, "site", status=2).stderr
    assert names(tmp_path / "site") == {"public/CNAME", "public/index.html"}
    (public / "index.html").rename(public / "club.html")
    assert (api.publish(run, "site") / "club.html").read_text() == "Our club"


def test_it_refuses_a_run_that_does_not_verify(run, tmp_path):
    lines = log_lines(run)
    lines[1]["score_ns"] += 500
    write_lines(run, lines)
    message = command("publish", run, "site", status=2).stderr
    assert "does not verify" in message and "the score is recorded as" in message and not (tmp_path / "site").exists()


@pytest.mark.slow
def test_the_address_of_a_bot_with_no_name_is_not_published(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    with subprocess.Popen([sys.executable, "-m", "reference_bots", "random", address], stderr=subprocess.PIPE) as bot:
        try:
            bot.stderr.readline()
            bots = [f"grpc://{address}", f"grpc://{address}/mistyped", Random]
            run = api.tournament(bots, count=1, skip_broken=True, jobs=1, progress=False)
        finally:
            bot.kill()
    assert {row.name for row in run.standings} == {"remote", "Random"}
    files = everything(api.publish(run, "site").parent)
    assert [name for name, data in files.items() if b"127.0.0" in data] == []
