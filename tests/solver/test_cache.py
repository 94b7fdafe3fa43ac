"""The user's cache of solves: it saves time, and nothing that befalls it changes a number."""

import contextlib
import random
import shutil
import sqlite3
import subprocess
import sys

import pytest

from harness import api
from harness.common import machine
from harness.runs.files import ANALYSIS_CACHE
from harness.runs.state import State
from harness.solver import cache, dds
from harness.solver.questions import Question
from harness.stats.solutions import Solutions
from reference_bots import Beginner, Intermediate
from tests.formats.runs import write_run

ANSWERS = {Question(str(number)).key: f"{number:x}" * 20 for number in range(60)}


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_resting_until", 0)
    return machine.solves_folder() / cache.FILE_NAME


@pytest.fixture
def solves(monkeypatch):
    """The calls to DDS that this process makes."""
    calls, run = [], dds._run
    monkeypatch.setattr(dds, "_run", lambda *arguments: calls.append(run(*arguments)))
    return calls


def fill(answers=ANSWERS):
    for key, answer in answers.items():
        cache.keep(key, answer)


def test_a_bidding_contest_is_solved_once_and_verify_solves_it_for_itself(here, file, solves):
    def contest():
        return api.match(Intermediate, Beginner, bidding_only=True, count=2, seed="again", jobs=1, progress=False)

    first, count = contest(), len(solves)
    assert count and contest().matches == first.matches and len(solves) == count
    deals = list(first.deals())
    assert not any(str(hand).encode() in file.read_bytes() for deal in deals for hand in deal.deal)
    assert file.parent.stat().st_mode & 0o077 == 0

    deal = next(deal for deal in deals if deal.contract)
    cache.keep(Question.of(deal.deal, deal.contract).key, f"{deal.tricks - 1:x}")
    assert api.verify(first).ok and not api.verify(contest()).ok


def test_a_run_keeps_its_analysis_and_lends_none_to_the_users_cache(here, file, solves):
    write_run(here / "one", count=1)
    shutil.copytree("one", "two")
    api.report("one", analyse=True, progress=False)
    solves.clear()
    assert api.explain("two", progress=False) and not solves
    assert api.report("two", analyse=True, progress=False).read_bytes().count(b'"solved":2') == 1 and not solves

    file.unlink()
    lines = (here / "one" / ANALYSIS_CACHE).read_text().splitlines()
    # As the first release wrote it.
    (here / "two" / ANALYSIS_CACHE).write_text("".join(" ".join(line.split()[:2]) + "\n" for line in lines))
    for run in ("one", "two"):
        assert b'"solved":2' in api.report(run, analyse=True, progress=False).read_bytes()
        site = api.publish(run, f"site-{run}")
        assert b'"solved":2' in (site / "report.html").read_bytes() and not (site / ANALYSIS_CACHE).exists()
    assert not solves and not file.exists()

    key, answer, seal = lines[-1].split()
    (here / "one" / ANALYSIS_CACHE).write_text(f"{key} {int(answer[0] == '0')}{answer[1:]} {seal}\n")
    assert not Solutions(State.of(here / "one"))


def test_no_damage_changes_an_answer(file):
    fill()
    whole, chance, losses = file.read_bytes(), random.Random(1), 0
    used = [place for place, byte in enumerate(whole) if byte]
    for _ in range(300):
        damaged = bytearray(whole[: chance.choice([len(whole)] * 9 + [chance.randrange(len(whole))])])
        for place in (chance.randrange(120), *chance.sample(used, 6))[chance.random() < 0.8 :]:
            damaged[place : place + 1] = chance.choice([b"7", chance.randbytes(1)])
        file.write_bytes(damaged)
        found = cache.recall(ANSWERS)
        assert found.items() <= ANSWERS.items()
        cache.keep(*next(iter(ANSWERS.items())))
        losses += len(found) < len(ANSWERS)
    assert losses > 200

    file.write_bytes(b"not a database" * 100)
    assert cache.recall(ANSWERS) == {}
    fill()
    assert cache.recall(ANSWERS) == ANSWERS


def test_a_locked_cache_is_waited_for_once(file, monkeypatch):
    fill()
    monkeypatch.setattr(cache, "_PATIENCE", 0.01)
    with contextlib.closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert cache.recall(ANSWERS) == {}
    assert cache.recall(ANSWERS) == {}
    monkeypatch.setattr(cache, "_resting_until", 0)
    assert cache.recall(ANSWERS) == ANSWERS


@pytest.mark.parametrize("pragma", ["query_only = ON", "max_page_count = 1"])
def test_a_cache_that_is_read_only_or_full_still_answers(monkeypatch, pragma):
    def connect(*arguments, plain=sqlite3.connect, **options):
        (database := plain(*arguments, **options)).execute(f"PRAGMA {pragma}")
        return database

    fill()
    monkeypatch.setattr(sqlite3, "connect", connect)
    cache.keep("more", "1" * 10_000)
    assert cache.recall([*ANSWERS, "more"]) == ANSWERS


@pytest.mark.parametrize("obstacle", ["file", "folder"])
def test_a_cache_that_cannot_be_made_knows_nothing(tmp_path, file, obstacle):
    (tmp_path / "cache").touch() if obstacle == "file" else file.mkdir(parents=True)
    fill()
    assert cache.recall(ANSWERS) == {}


def test_the_oldest_answers_make_room(file, monkeypatch):
    monkeypatch.setattr(cache, "_MOST", 10)
    fill()
    assert cache.recall(ANSWERS) == dict(list(ANSWERS.items())[-10:])


def test_processes_write_side_by_side():
    script = (
        "import sys; from harness.solver import cache; cache._PATIENCE = 60\n"
        "for number in range(100): cache.keep(f'{sys.argv[1]}{number}', str(number))"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "abb"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    expected = {f"{name}{number}": str(number) for name in "ab" for number in range(100)}
    assert cache.recall(expected) == expected
