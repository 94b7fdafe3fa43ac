"""Rulings on real runs: closed rounds stay as they are, and no deal that is still to be played is given out."""

import csv
import io
import json
import random
import re
import shutil

import pytest

from harness import api
from reference_bots import Beginner, Intermediate, Random
from tests.support import ROOT, command, log_lines, write_lines

pytestmark = pytest.mark.usefixtures("here")
QUIET = {"progress": False}


def rule(run, **ruling):
    return api.amend(run, reason="Because", **ruling, **QUIET)


def cut_after(run, deals):
    """Leaves the log as a kill would have, after that many deals."""
    lines = log_lines(run)
    places = [place for place, line in enumerate(lines) if line["type"] == "deal"]
    write_lines(run, lines[: places[deals - 1] + 1])


def test_no_ruling_changes_a_closed_round_of_a_knockout():
    bots = {"ann": Beginner, "bob": Random, "cat": Random, "dee": Random}
    run = api.tournament(bots, knockout=4, count=8, same_deals=True, seed="k", jobs=1, **QUIET)
    final = run.matches[-1]
    assert (run.winner, final.home) == ("ann", "ann") and final.away != "dee"
    with pytest.raises(api.Error, match="dee is out of the knockout"):
        rule(run, replace=("dee", Intermediate))
    with pytest.raises(api.Error, match="the knockout has begun"):
        rule(run, penalty=("ann", 30))
    after = rule(run, withdraw="dee")
    assert (after.standings, after.matches, after.winner) == (run.standings, run.matches, "ann")

    assert rule(run, replace=(final.away, Intermediate)).winner is None
    after = api.resume(run, **QUIET)
    assert (after.standings, after.matches[:-1], after.winner) == (run.standings, run.matches[:-1], final.away)
    after = rule(run, withdraw=final.away)
    assert (after.standings, after.matches, after.winner) == (run.standings, run.matches[:-1], "ann")
    assert "This cancels its knockout match against ann." in str(after)
    assert api.verify(run).ok

    lines = log_lines(run)
    lines[-1]["voids"].append(next(each["match"] for each in lines[0]["matches"] if final.away in each["players"]))
    write_lines(run, lines)
    assert "[ruling]" in command("verify", run.folder, status=1).stdout


def test_a_withdrawal_leaves_the_finished_matches_of_a_swiss():
    bots = {"a": Beginner, "b": Random, "c": Random, "d": Intermediate, "e": Beginner}
    run = api.tournament(bots, swiss=2, count=8, seed="w", jobs=1, **QUIET)
    for gone in (["b"], ["d", "b"]):
        after = rule(run, withdraw=gone[0])
        stayed = [row for row in run.standings if row.name not in gone]
        assert after.standings[: -len(gone)] == stayed and after.matches == run.matches
        assert [(row.name, row.withdrawn) for row in after.standings[-len(gone) :]] == [(name, True) for name in gone]
    assert api.verify(run).ok


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_a_run_verifies_and_publishes_its_true_standings_after_any_rulings(tmp_path, seed):
    chance = random.Random(seed)
    stages = {"swiss": [2, None][seed % 2], "knockout": chance.choice([2, 4])}
    format = ["teams", "single", "teams"][seed % 3]
    bots = dict.fromkeys("abcd", Random)
    run = api.tournament(bots, count=2, format=format, seed=str(seed), jobs=1, **stages, **QUIET)
    settled = 0
    for name, kind in zip(chance.sample("abcd", 2), ("withdraw", "replace"), strict=True):
        settled = chance.randint(settled + 1, max(settled + 1, len(log_lines(run, "deal")) - 1))
        if settled <= len(log_lines(run, "deal")):
            cut_after(run, settled)
        if kind == "withdraw":
            rule(run, withdraw=name)
        else:
            try:
                rule(run, replace=(name, Beginner))
            except api.Error as error:
                assert "out of the knockout" in str(error)
        api.publish(run, tmp_path / "site")
        copy, whole = api.open_run(tmp_path / "site/private/a.zip"), api.open_run(run)
        assert (copy.standings, copy.winner) == (whole.standings, whole.winner)
        assert api.resume(run, **QUIET).is_finished and api.verify(run).ok


def test_stored_rulings_keep_their_effects_and_a_new_one_follows_todays_rules(tmp_path):
    run = shutil.copytree(ROOT / "tests/fixtures/version-2/rulings-on-closed-rounds", tmp_path / "run")
    before = api.open_run(run)
    assert command("verify", run).stdout.count("[early-ruling]") == 3
    after = rule(run, withdraw="a")
    assert (after.standings, after.winner) == (before.standings, "c") and api.verify(run).ok


@pytest.mark.parametrize("same_deals", [False, True])
def test_export_and_report_leave_out_the_deals_that_another_match_has_yet_to_play(same_deals):
    run = api.tournament(dict.fromkeys("abcd", Random), count=3, same_deals=same_deals, jobs=1, **QUIET)
    first, *rest = log_lines(run)
    played = {1: 3, 2: 1}
    kept = [line for line in rest if line["type"] == "deal" and line["unit"] <= played.get(line["match"], 0)]
    write_lines(run, [first, *kept])
    # The first round's other match has played one board. With the same deals, the later rounds have played none.
    shown = [] if same_deals else [line for line in kept if line["unit"] == 1]
    left_out = len(kept) - len(shown)

    done = command("export", run.folder, "--to", "csv")
    assert len(list(csv.DictReader(io.StringIO(done.stdout)))) == len(shown)
    assert f"Left out: {left_out} deals that another match" in done.stderr
    page = api.report(run).read_text()
    data = json.loads(re.search('id="data">(.*?)</script>', page)[1])
    assert data["withheld"] == left_out and data["matches"][0]["result"] and data["standings"][0]["matches"] == 1
    for text in (page, api.export(run, "pbn", **QUIET)):
        assert [line for line in kept if line["deal"][2:].split()[0] in text] == shown
    with pytest.raises(api.Error, match="by every match"):
        api.report(run, board=2)


def test_progress_gives_no_total_when_rounds_are_paired_later(capsys):
    api.tournament({"ann": Beginner, "bob": Random}, knockout=2, count=1, seed="k", jobs=1)
    progress = capsys.readouterr().err
    assert "More matches will be paired" in progress
    assert "Match 1: " in progress and "Match 2: " in progress


def test_verify_points_from_a_site_to_its_public_folder(tmp_path):
    site = api.publish(api.match(Beginner, Random, count=1, **QUIET), tmp_path / "site")
    with pytest.raises(api.Error) as refusal:
        api.verify(site.parent)
    assert str(refusal.value).endswith(f"use {site}")
    assert api.verify(site).ok
