"""Which bots are confined and which are trusted: the options, the variable, and a machine with no sandbox."""

import pytest

from harness import api
from harness.bots.confinement.backends import SandboxUnavailable
from harness.bots.sandbox.spec import SANDBOX_VARIABLE, Backend
from harness.common.errors import InputError
from harness.events import confining
from harness.events.plan import plan_tournament
from tests.bots.classes import RANDOM
from tests.organising.test_intake import zipped
from tests.support import command, log_lines, write_bot, write_lines

BOT = "from reference_bots import Random\n"


@pytest.fixture(autouse=True)
def bots(here, monkeypatch):
    monkeypatch.delenv(SANDBOX_VARIABLE, raising=False)
    (here / "bots").mkdir()
    return [str(write_bot(here / "bots" / name, BOT)) for name in ("ann.py", "bob.py")]


@pytest.fixture
def planned(monkeypatch):
    """Plans a tournament as if this machine had a sandbox. Gives the log's bots by name, and its settings."""
    monkeypatch.setattr(confining, "find_backend", lambda: Backend("landlock"))

    def plan(*bots, **options):
        plan = plan_tournament(bots, options, None, print)
        for entrant in plan.entrants.values():
            is_confined = getattr(entrant.endpoint, "confinement", None) is not None
            assert is_confined == ("memory" in entrant.grants) and not (is_confined and entrant.endpoint.trusted)
        return {bot.name: bot for bot in plan.run().bots}, plan.run().settings

    return plan


@pytest.fixture
def neither(monkeypatch, tmp_path):
    monkeypatch.setenv(SANDBOX_VARIABLE, "bubblewrap")
    monkeypatch.setenv("PATH", str(tmp_path))


@pytest.mark.parametrize(
    ("variable", "options", "trusted", "strict"),
    [
        ("", {}, [], False),
        ("", {"trust": "bob"}, ["bob"], False),
        ("", {"sandbox": False}, ["ann", "bob"], False),
        ("off", {}, ["ann", "bob"], False),
        ("off", {"sandbox": True}, [], True),
        ("", {"sandbox": True, "trust": ["ann", "random"]}, ["ann"], True),
    ],
)
def test_the_options_and_the_variable(planned, bots, monkeypatch, variable, options, trusted, strict):
    monkeypatch.setenv(SANDBOX_VARIABLE, variable)
    logged, settings = planned(*bots, "random", **options)
    assert ([name for name, bot in logged.items() if bot.trusted], settings.is_strict) == (trusted, strict)
    assert logged["random"].grants == {}


def test_an_event_file_trusts_one_bot_and_not_the_one_that_plays_its_cards(planned, here):
    (here / "event.toml").write_text(
        'memory = "1G"\ncards = ["ann=bots/bob.py"]\n[[bot]]\nspec = "bots/ann.py"\ntrust = true\n'
        '[[bot]]\nspec = "bots/bob.py"\nmemory = "2G"\n'
    )
    logged, _ = planned("event.toml", memory="512M")
    assert logged["ann"].trusted and not logged["ann"].cards.trusted
    assert (logged["ann"].cards.grants, logged["bob"].grants) == ({"memory": 512 << 20}, {"memory": 2 << 30})


def test_mistakes_are_named(planned, bots, monkeypatch):
    with pytest.raises(InputError, match=r"--trust an: no bot has that name\. Did you mean 'ann'"):
        planned(*bots, trust="an")
    with pytest.raises(InputError, match="--memory must be a size of at least 16 MiB with its unit"):
        planned(*bots, memory="4")
    monkeypatch.setenv(SANDBOX_VARIABLE, "of")
    with pytest.raises(InputError, match=f"{SANDBOX_VARIABLE} must be off"):
        planned(*bots)


def test_no_entry_can_be_a_client_that_is_started_by_hand(planned, here):
    zipped(here / "bots/cat.zip", {"bot.toml": 'protocol = "bluechip"'})
    assert list(planned(entries="bots")[0]) == ["ann", "bob"]


def test_with_no_sandbox_one_bot_plays_house_robots_as_trusted(neither, bots):
    done = command("match", bots[0], "random", "--count", 1, "--jobs", 1, "--out", "run")
    assert "ann runs with your permissions" in done.stderr and "ann (trusted)" in done.stdout
    write_lines("run", log_lines("run")[:1])
    assert api.resume("run").is_finished


def test_with_no_sandbox_any_other_command_is_refused_before_anything_starts(neither, bots, here):
    zipped(here / "cat.zip", {"bot.py": BOT})
    for words in (
        ("match", *bots),
        ("match", *bots, "--trust", "ann"),
        ("match", "cat.zip", "random"),
        ("match", bots[0], "random", "--sandbox"),
        ("tournament", "--entries", "bots", "--skip-broken"),
        ("check", *bots),
    ):
        said = command(*words, "--out", "run", status=2).stderr
        assert "--no-sandbox" in said and ("apt-get install bubblewrap" in said or "only on Linux" in said), words
        assert not (here / "run").exists()
    with pytest.raises(SandboxUnavailable):
        api.match(bots[0], RANDOM)


def test_resume_keeps_a_run_unconfined_and_takes_no_variable(here, monkeypatch):
    write_bot(here / "bots/ann.py", BOT + "open('diary', 'w')")
    api.match("bots/ann.py", "random", sandbox=False, count=1, jobs=1, out="run")
    [first, *_] = log_lines("run")
    del first["settings"]["sandbox_by_default"]  # As a stored log is.
    first["bots"][0]["trusted"] = False
    write_lines("run", [first])
    (here / "bots/diary").unlink()
    monkeypatch.setenv(SANDBOX_VARIABLE, "on")
    assert api.resume("run").is_finished and (here / "bots/diary").exists()


def test_amend_marks_a_newcomer_that_is_trusted(bots):
    run = api.tournament(["random", "beginner"], count=1, jobs=1)
    with pytest.raises(InputError, match="the bot in this ruling is named ann"):
        api.amend(run, enter=bots[0], trust="bob", reason="Late")
    api.amend(run, enter=bots[0], trust="ann", reason="Late")
    api.amend(run, enter=bots[1], reason="Late")
    assert [ruling["bot"]["trusted"] for ruling in log_lines(run.folder, "ruling")] == [True, False]
