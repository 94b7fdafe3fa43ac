"""Machines and files in a bad way."""

import json
import os
import shutil
import tempfile

import pytest

from harness import api
from tests.bots.classes import seats
from tests.support import ROOT, command, event, launch, log_lines

STORED = ROOT / "tests/fixtures/version-1/teams"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("name", ["play", "resume", "verify", "--help"])
def test_a_full_standard_output_loses_nothing_else(tmp_path, name):
    run = tmp_path / "run"
    if name != "play":
        shutil.copytree(STORED, run)
    with open("/dev/full", "w") as full:
        process = launch(name, *(["--robots", "random", "--out"] if name == "play" else []), run, stdout=full)
    told = process.communicate(timeout=60)[1]
    assert process.returncode == 2 and "Cannot write to standard output" in told and "Traceback" not in told
    assert (run / "report.html").exists() == (name in ("play", "resume"))


@pytest.mark.parametrize("content", ["", '{"type":"run","vers'])
def test_a_log_with_nothing_in_it_says_how_to_go_on(tmp_path, content):
    (tmp_path / "log.jsonl").write_text(content)
    assert "Run its command again" in command("resume", tmp_path, status=2).stderr
    api.play(**seats(), out=tmp_path)
    assert (log_lines(tmp_path)[0]["type"], log_lines(tmp_path)[-1]["type"]) == ("run", "match_end")


@pytest.mark.parametrize("lines", [0, 3])
def test_a_line_past_the_limit_is_refused(tmp_path, lines):
    with (tmp_path / "log.jsonl").open("w") as file:
        file.writelines(json.dumps(line) + "\n" for line in log_lines(STORED)[:lines])
        file.truncate(1 << 33)
    for name in ("verify", "resume"):
        assert f"line {lines + 1}: it is longer than the limit of 128 MiB" in command(name, tmp_path, status=2).stderr
    assert (tmp_path / "log.jsonl").stat().st_size == 1 << 33


def test_accents_in_an_ascii_locale_and_marks_in_the_temporary_folder(tmp_path):
    shutil.copy(ROOT / "reference_bots/random.py", tmp_path / "zoë.py")
    with tempfile.TemporaryDirectory(suffix="%20#?,") as marked:
        env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "TMPDIR": marked}
        result = event(tmp_path / "été", "match", tmp_path / "zoë.py", "橋=random", "--count", 1, env=env)
    assert {row["name"]: row["faults"] for row in result["standings"]} == {"zoë": 0, "橋": 0}
