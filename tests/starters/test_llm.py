"""The adapter for a language model, against a server of our own."""

import json
import shlex

import pytest

from harness import api
from tests.starters.chat_server import KEY, TOKENS, ChatServer
from tests.support import command, log_lines


@pytest.fixture
def suggested(here, tmp_path, monkeypatch):
    """Writes the bot, and gives the two commands that `new-bot` prints, each as a function of the server."""
    monkeypatch.setenv("LLM_API_KEY", KEY)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))

    def runner(line):
        def run(server, *more, status=0):
            options = "--option", f"gpt.url={server.url}", "--option", "gpt.model=tiny"
            return command(*shlex.split(line)[1:], *options, *more, status=status)

        return run

    return [runner(line) for line in command("new-bot", "gpt", "--from", "llm").stdout.splitlines()[-2:]]


def all_text(folder):
    return "".join(path.read_text(errors="replace") for path in folder.rglob("*") if path.is_file())


@pytest.mark.slow
def test_it_passes_check(suggested):
    with ChatServer(*["ok"] * 9, "429", "illegal") as server:
        assert "0 failed" in suggested[0](server).stdout


@pytest.mark.slow
def test_a_match_against_a_difficult_server(suggested, tmp_path):
    out = tmp_path / "run"
    with ChatServer(*["ok"] * 6, "429", "illegal", "503", *["ok"] * 9, "junk") as server:
        done = suggested[1](server, "--count", 2, "--seed", 1, "--option", "gpt.requests=2", "--out", out, "--json")
    [row] = [row for row in json.loads(done.stdout)["standings"] if row["name"] == "gpt"]
    counts = server.counts
    assert row["faults"] == 0 and row["usage"]["tokens"] == counts["tokens"] and "unanswered" not in row["usage"]
    assert min(counts[each] for each in ("429", "503", "junk", "corrected")) > 0 == counts["too early"]
    assert server.most_in_flight == 2
    assert "I was sent [key], and thought hard." in all_text(out) and KEY not in all_text(out) + done.stderr


def test_a_model_that_never_answers_is_counted(suggested, tmp_path):
    with ChatServer("mute") as server:
        options = {"gpt": {"url": server.url, "model": "tiny", "tries": 2}}
        api.play(
            north="./gpt", trust="gpt", options=options, format="teams", bidding_only=True, out="run", progress=False
        )
    [deal] = log_lines("run", "deal")
    usage = deal["usage"]["N"]
    assert usage["tokens"] == 2 * TOKENS * usage["unanswered"] == server.counts["tokens"] > 0
    assert any("No answer was legal" in note["text"] for note in deal["notes"])


def test_a_wrong_key_is_a_fault_and_is_not_shown(suggested, monkeypatch):
    monkeypatch.setenv("LLM_API_KEY", "sk-wrong-key")
    with ChatServer() as server:
        done = suggested[0](server, "--case", "dealer-north", status=1)
    assert "answered 401" in done.stdout and "Bearer [key]" in done.stdout
    assert "sk-wrong-key" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("option", "words"),
    [("gpt.model=", "Set model under"), (f"gpt.key={KEY}", "A key goes in a variable")],
    ids=["no model", "a key as an option"],
)
def test_bad_settings_stop_it_before_anything_is_logged(suggested, tmp_path, option, words):
    with ChatServer() as server:
        done = suggested[1](server, "--option", option, "--out", tmp_path / "run", status=2)
    assert words in done.stderr and KEY not in done.stderr + all_text(tmp_path / "run")
