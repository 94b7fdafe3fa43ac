"""What a report holds, read from its data without a browser."""

import json
import re

import pytest

from harness import api
from harness.runs.state import State
from harness.web import report_files, selection
from tests.bots.classes import BEGINNER
from tests.formats.runs import write_run
from tests.support import command, log_lines


def data_of(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', path.read_text(encoding="utf-8"))[1])


def held(data):
    return {(unit["match"], unit["unit"]) for unit in data["units"]}


@pytest.fixture
def long_runs(monkeypatch):
    monkeypatch.setattr(selection, "MOST_DEALS", 2)
    monkeypatch.setattr(report_files, "FILE_BYTES", 3000)


def files_of(folder):
    return {path: path.stat().st_ino for path in (folder / "report-deals").iterdir()}


def rewrite(folder, lines, **style):
    style = style or {"separators": (",", ":")}
    (folder / "log.jsonl").write_text("".join(json.dumps(line, **style) + "\n" for line in lines))


def test_a_long_run_keeps_its_swings_first_boards_and_faults(tmp_path, monkeypatch):
    monkeypatch.setattr(selection, "MOST_DEALS", 60)
    monkeypatch.setattr(selection, "SELECTED_UNITS", 15)
    write_run(tmp_path, count=30, names=("a", "b", "c"))
    tallies = State.of(tmp_path).tallies
    dullest = min(range(5, 31), key=lambda unit: abs(tallies[1].margins[unit - 1]))
    lines = log_lines(tmp_path)
    faulty = next(line for line in lines[1:] if (line["match"], line["unit"], line["room"]) == (2, dullest, "closed"))
    faulty["faults"] = [{"seat": "N", "kind": "crash", "action": None, "detail": "died"}]
    rewrite(tmp_path, lines)

    data = data_of(api.report(tmp_path))
    assert len(held(data)) == 15
    assert held(data) >= {(1, 1), (2, 1), (3, 1), (2, dullest)}
    assert [bot["faults"] for bot in data["bots"]] == [[], [], [["crash", 1]]]
    for match, tally in enumerate(tallies, 1):
        margins = {unit["margin"] for unit in data["units"] if unit["match"] == match}
        assert margins >= {min(tally.margins), max(tally.margins)}

    other = next(unit for unit in range(1, 31) if (1, unit) not in held(data))
    data = data_of(api.report(tmp_path, board=other))
    assert held(data) >= {(1, other), (2, other), (3, other)}
    assert data["opensAt"] == [1, other]
    data = data_of(api.report(tmp_path))
    assert held(data) >= {(1, other), (2, other), (3, other)} and data["opensAt"] is None


def test_wordy_bots_do_not_swell_the_page(tmp_path, monkeypatch):
    monkeypatch.setattr(selection, "MOST_BYTES", 100_000)
    write_run(tmp_path, count=20, texts=["x" * 2000])
    path = api.report(tmp_path)
    assert 0 < len(held(data_of(path))) < 20
    assert len(json.dumps(data_of(path)["units"])) < 105_000


def test_the_spelling_of_the_log_does_not_matter(tmp_path):
    write_run(tmp_path, format="rubber", count=1)
    before = data_of(api.report(tmp_path))
    first, *rest = log_lines(tmp_path)
    rewrite(tmp_path, [first, {"type": "from the future"}, *rest], sort_keys=True)
    with (tmp_path / "log.jsonl").open("a") as file:
        file.write('\n{"type":"deal","round":1,"match":1,"room":"open","unit":1,"index":9,"board":1,"pla')
    assert data_of(api.report(tmp_path)) == before


def test_boards_after_a_forfeit_are_left_out(tmp_path):
    write_run(tmp_path, count=4, max_faults=0)
    lines = [line for line in log_lines(tmp_path) if line["type"] != "match_end"]
    for line in lines[1:]:
        if line["unit"] >= 2 and line["room"] == "open":
            line["faults"] = [{"seat": "E", "kind": "timeout", "action": 0, "detail": "late"}]
    rewrite(tmp_path, lines)
    data = data_of(api.report(tmp_path))
    assert held(data) == {(1, 1), (1, 2)}
    assert data["bots"][1]["faults"] == [["timeout", 1]]
    assert data["matches"][0]["result"]["forfeits"] == [1]


def test_the_seed_stays_out_of_the_page(tmp_path):
    write_run(tmp_path, count=1, seed="the-secret-seed")
    assert "the-secret-seed" not in api.report(tmp_path).read_text(encoding="utf-8")


@pytest.mark.parametrize("options", [(), ("--analyse",)])
def test_a_board_that_was_not_played_is_refused(tmp_path, options):
    write_run(tmp_path, count=2)
    assert "has no board 3" in command("report", tmp_path, "--board", 3, *options, status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["log.jsonl"]


def test_a_report_that_cannot_be_written_says_so(tmp_path):
    write_run(tmp_path, count=1)
    (tmp_path / "report.html").mkdir()
    assert "Cannot write" in command("report", tmp_path, status=2).stderr
    assert len(list(tmp_path.iterdir())) == 2


def test_the_files_of_a_long_run_are_written_again_only_when_they_must_be(tmp_path, long_runs, monkeypatch):
    write_run(tmp_path, count=4)
    api.report(tmp_path)
    (mine := tmp_path / "report-deals" / "mine.js").touch()
    first = files_of(tmp_path)
    api.report(tmp_path, board=3)
    assert files_of(tmp_path) == first and len(first) > 4

    next(path for path in first if path.name.endswith("-1.js")).unlink()
    api.report(tmp_path)
    assert files_of(tmp_path).keys() == first.keys()

    rewrite(tmp_path, [line | {"notes": [{"action": 0, "text": "later"}]} for line in log_lines(tmp_path)])
    api.report(tmp_path)
    assert files_of(tmp_path).keys() & first.keys() == {mine}
    assert sum(path.read_text().count("later") for path in files_of(tmp_path)) == 8

    mine.unlink()
    monkeypatch.undo()
    assert data_of(api.report(tmp_path))["files"] is None
    assert sorted(path.name for path in tmp_path.iterdir()) == ["log.jsonl", "report.html"]


def test_published_files_hold_no_more_than_the_published_log(tmp_path, long_runs):
    write_run(run := tmp_path / "run", count=2, names=("a", "b", "c"), seed="SECRET")
    lines = log_lines(run)
    for line in (line for line in lines if line["type"] == "deal"):
        line["notes"], line["other"] = [{"action": 0, "text": "SECRET"}], "SECRET"
        line["faults"] = [{"seat": "N", "kind": "error", "action": None, "detail": "SECRET", "attempted": "SECRET"}]
    unfinished = [line for line in lines if (line.get("match"), line.get("unit", 2)) != (3, 2)]
    rewrite(run, unfinished)
    api.report(run)
    api.publish(run, tmp_path / "site")
    site = tmp_path / "site" / "public"
    shown = "".join(path.read_text() for path in (site / "report.html", *files_of(site)))
    assert "SECRET" not in shown
    beside = "".join(path.read_text() for path in files_of(site))
    deals = [line for line in lines if line["type"] == "deal"]
    assert [line["deal"] in beside for line in deals] == [line["match"] < 3 for line in deals]


def test_a_long_run_resumes_and_keeps_its_boards_and_its_analysis(tmp_path, long_runs):
    api.match(BEGINNER, ("other", BEGINNER[1]), count=3, seed=1, out=(run := tmp_path / "run"))
    rewrite(run, [line for line in log_lines(run) if line["type"] == "run" or line.get("unit", 3) < 3])
    api.explain(run)
    api.report(run, board=2)
    api.resume(run)
    data = data_of(run / "report.html")
    assert (1, 2) in held(data) and "parts" in data["units"][-1]
    assert sum(path.read_text().count('"deal":') for path in files_of(run)) == 6


def test_files_that_cannot_be_written_are_named(tmp_path, long_runs):
    write_run(tmp_path, count=2)
    (tmp_path / "report-deals").touch()
    with pytest.raises(api.Error, match=r"Cannot write .*report-deals"):
        api.report(tmp_path)
