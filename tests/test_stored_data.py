"""What an earlier release wrote, or a user wrote for it, still opens. The fixtures are never edited."""

import json
import shutil

import pytest

from harness import api
from harness.runs.log import Log
from tests.support import ROOT, command, log_lines, write_lines

VERSION_1 = ROOT / "tests" / "fixtures" / "version-1"
VERSION_2 = VERSION_1.with_name("version-2")


@pytest.mark.parametrize(
    ("name", "deals", "result"),
    [
        ("teams", 6, {"standings": [["beginner", 40], ["random", 10], ["second", 10]]}),
        ("rubber", 25, {"standings": [["beginner", 5080], ["random", -5080]]}),
        ("single", 2, {"totals": {"NS": 0, "EW": 190}}),
    ],
)
def test_a_run_verifies_exports_and_gives_its_result(tmp_path, name, deals, result):
    run = shutil.copytree(VERSION_1 / name, tmp_path / "run")
    assert len(json.loads(command("verify", run, "--json").stdout)["deals"]) == deals
    assert len(command("export", run, "--to", "csv").stdout.splitlines()) == deals + 1
    shown = json.loads(command("resume", run, "--json").stdout)
    if "standings" in shown:
        shown = {"standings": [[row["name"], row["score"]] for row in shown["standings"]]}
    assert shown == result and (run / "report.html").exists()


def test_an_unfinished_run_with_unknown_lines_and_keys_resumes(tmp_path):
    lines = [line | {"later": 1} for line in log_lines(VERSION_1 / "rubber")[:6]] + [{"type": "later"}]
    write_lines(tmp_path, lines)
    assert api.resume(tmp_path).matches[0].units == 1
    assert log_lines(tmp_path)[:7] == lines
    assert api.verify(tmp_path).ok


def test_an_event_file_and_a_bot_toml_play(tmp_path):
    result = api.tournament(VERSION_1 / "event.toml", out=tmp_path / "run").to_json()
    assert {row["name"]: row["faults"] for row in result["standings"]} == {"beginner": 0, "challenger": 0}
    assert result["matches"][0]["units"] == 2
    assert log_lines(tmp_path / "run")[0]["bots"][1]["options"] == {"least": "12"}


@pytest.mark.parametrize(
    ("name", "winner", "scores"),
    [
        ("swiss", "e", {"c": 32.59, "e": 28.42, "a": 20, "d": 14.41, "b": 7.08}),
        ("rulings-on-closed-rounds", "a", {"c": 15.0, "a": 12.0, "b": 10.0}),
        ("round-robin", None, {"b": 22.29, "d": 22.29, "a": 13.42}),
    ],
)
def test_a_run_with_stages_or_rulings_verifies_and_resumes(tmp_path, name, winner, scores):
    whole = api.open_run(VERSION_2 / name)
    assert api.verify(whole).ok and whole.to_json().get("winner") == winner
    assert {row.name: row.score for row in whole.standings} == scores
    lines = (whole.folder / "log.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "log.jsonl").write_text("".join(lines[:-3]))
    assert api.resume(tmp_path, jobs=1, progress=False).matches == whole.matches


def test_a_version_1_run_is_brought_up_to_date(tmp_path):
    first, *rest = log_lines(VERSION_1 / "rubber")
    first["settings"]["hang_time"] = 30.0
    write_lines(tmp_path, [first, *rest])
    assert Log(tmp_path).run.settings.given_times == ("hang_time",)
    api.amend(tmp_path, penalty=("random", 10), reason="Late", progress=False)
    assert log_lines(tmp_path)[:-1] == [first | {"version": 2}, *rest] and api.verify(tmp_path).ok
    assert Log(tmp_path).run.settings.given_times == ("hang_time",)
