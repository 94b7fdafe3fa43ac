"""The starters, built with their own toolchains. Where CI is set, a missing toolchain is a failure."""

import filecmp
import os
import shutil

import pytest

from harness import api
from harness.workbench.starters import DECISIONS, write_starter
from tests.bots.classes import RANDOM
from tests.support import command, counted_deals

TOOLS = {"python": [], "go": ["go"], "node": ["node", "npm"], "java": ["java", "mvn"], "rust": ["cargo"]}
TOOLS["cpp"] = ["cmake", "c++", "grpc_cpp_plugin"]
TOOLS["pons"] = ["cargo"]
# One worker has them all, since they share the projects. A first build fetches and compiles gRPC.
# They build with this machine's caches. tests/sandbox builds them confined.
pytestmark = [pytest.mark.xdist_group("starters"), pytest.mark.timeout(1200), pytest.mark.unconfined]
# A line of each starter's decisions, and a mistake to put in its place.
MISTAKES = {
    "python": ("bits = roll(turn)", "bits = turn.legal_calls[99]", "IndexError"),
    "go": ("bits := roll(turn.View)", "bits := uint32(turn.LegalCalls[99])", "index out of range"),
    "node": ("const bits = roll(turn.view);", 'return "1NT";', 'a name such as "CALL_1NT"'),
    "java": ("long bits = roll(turn.getView());", "long bits = turn.getLegalCallsValue(99);", "IndexOutOfBounds"),
    "rust": ("let bits = roll(view);", "let bits = turn.legal_calls[99] as usize;", "index out of bounds"),
    "cpp": ("bits = roll(turn.view());", 'bits = (throw std::runtime_error("no \\xff idea"), 0);', "no ? idea"),
}


def need(language):
    for tool in TOOLS[language]:
        if not shutil.which(tool):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the {language} starter needs {tool}")


@pytest.fixture
def project(request, tmp_path):
    """Gives a language's new project. What an earlier run built is kept, or Rust alone would take minutes."""

    def make(language):
        need(language)
        fresh = tmp_path / "fresh" / language
        write_starter(language, fresh)
        kept = request.config.cache.mkdir("starters") / language
        written = sorted(str(path.relative_to(fresh)) for path in fresh.rglob("*") if path.is_file())
        if request.config.cache.get(f"starters/{language}", written) != written:
            shutil.rmtree(kept, ignore_errors=True)
        request.config.cache.set(f"starters/{language}", written)
        for name in written:
            if not (kept / name).exists() or not filecmp.cmp(fresh / name, kept / name, shallow=False):
                (kept / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(fresh / name, kept / name)
        return kept

    return make


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def assert_both_rooms_play_alike(run):
    deals = counted_deals(run)
    assert deals and not any(deal["faults"] for deal in deals)
    for closed, opened in zip(deals[::2], deals[1::2], strict=True):
        assert (opened["auction"], opened["play"]) == (closed["auction"], closed["play"])


@pytest.mark.parametrize(
    "language", [pytest.param(language, marks=pytest.mark.slow if TOOLS[language] else ()) for language in DECISIONS]
)
@pytest.mark.slow
def test_a_starter_passes_the_check(language, project):
    result = api.check(project(language), count=2)
    assert {case["status"] for case in result["cases"]} == {"pass"}
    assert result["ready"]["max_tables"] == 4096


@pytest.mark.slow
def test_pons_passes_the_check(project, monkeypatch):
    monkeypatch.setenv("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")  # It builds in much less time.
    statuses = {case.name: case.status for case in api.check(project("pons"), count=1).cases}
    assert set(statuses.values()) == {"pass"} and "disclosure" in statuses


@pytest.mark.slow
def test_a_go_bot_replays_with_no_change(project, tmp_path):
    run = api.match(("go", folder := project("go")), "beginner", count=4, out=tmp_path / "run")
    again = api.replay(run, "go")
    assert again.decisions > 100 and again.changed == [] != api.replay(run, "beginner", bot=folder).changed


@pytest.mark.slow
def test_the_python_starter_plays_as_random_does(project, tmp_path):
    api.match(project("python"), RANDOM, count=32, out=tmp_path / "run")
    assert_both_rooms_play_alike(tmp_path / "run")


@pytest.mark.slow
def test_the_starters_play_a_round_robin_over_tcp_and_all_play_alike(project, tmp_path):
    folders = [project(language) for language in DECISIONS]
    for folder in folders:
        edit(folder / "bot.toml", "command =", 'transport = "tcp"\ncommand =')
    result = api.tournament(folders, count=8, jobs=1, start_time=300, out=tmp_path / "run").to_json()
    assert [(match["units"], match["margin"]) for match in result["matches"]] == [(8, 0)] * 15
    assert {bot["name"]: bot["faults"] for bot in result["standings"]} == dict.fromkeys(DECISIONS, 0)
    assert_both_rooms_play_alike(tmp_path / "run")


@pytest.mark.slow
@pytest.mark.parametrize("language", DECISIONS)
def test_a_mistake_in_a_decision_is_reported_without_a_crash(language, project):
    folder = project(language)
    line, mistake, words = MISTAKES[language]
    edit(folder / DECISIONS[language], line, mistake)
    [case] = api.check(folder, case="dealer-north").cases
    assert case["rules"] == ["error"]
    assert words in case["detail"]


@pytest.mark.slow
def test_a_failed_build_shows_its_output(tmp_path):
    need("go")
    write_starter("go", tmp_path)
    edit(tmp_path / "bot.go", "roll(turn.View)", "rol(turn.View)")
    errors = command("check", tmp_path, status=2).stderr
    assert "did not build" in errors and "undefined: rol" in errors


@pytest.mark.slow
def test_a_copy_of_a_built_cpp_project_builds_its_own_code(project, tmp_path):
    original = project("cpp")
    assert api.check(original, case="start").exit_status == 0
    copy = shutil.copytree(original, tmp_path / "second version")
    edit(copy / "server.cpp", '"0.1.0"', '"0.2.0"')
    assert api.check(copy, case="start").ready.version == "0.2.0"
