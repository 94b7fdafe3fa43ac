"""Bots, grants and machines that --sandbox refuses."""

import os
import shutil
import socket
from dataclasses import replace

import pytest

from harness import api
from harness.bots.confinement.backends import find_backend
from harness.bots.specs import parse_bot
from harness.common.errors import InputError, StartError
from harness.events.event_file import read_event
from tests.bots.classes import seats
from tests.sandbox.conftest import choose
from tests.sandbox.probes import altered, ask, folder_bot, inside
from tests.support import ROOT


def refusal(entrant):
    with pytest.raises(StartError, match="refused by the sandbox") as raised:
        ask(entrant)
    return str(raised.value)


@pytest.mark.parametrize(
    ("kind", "words"), [("event_file", "the event file"), ("deals", "the deals"), ("run", "the run's folder")]
)
def test_a_folder_that_holds_a_secret_is_refused_before_its_build(tmp_path, kind, words):
    bot = folder_bot(tmp_path / "bot", manifest='build = ["touch", "built"]')
    (tmp_path / "alias").symlink_to("bot")
    assert f"holds {words}" in refusal(inside(bot, **{kind: tmp_path / "alias/deep/secret"}))
    assert not (tmp_path / "bot/built").exists()
    other = folder_bot(tmp_path / "other")
    assert f"holds {words}" in refusal(
        inside(other, read=[str(bot.endpoint.folder)], **{kind: bot.endpoint.folder / "secret"})
    )


def test_a_command_that_names_the_deals_is_refused(tmp_path):
    (tmp_path / "deals.pbn").touch()
    assert "is the deals" in refusal(inside(parse_bot("cmd:cat deals.pbn", tmp_path), deals=tmp_path / "deals.pbn"))


def test_a_folder_that_holds_an_earlier_run_is_refused_but_not_one_with_a_log_of_its_own(tmp_path):
    bot = folder_bot(tmp_path / "bot", "tell('played')")
    (bot.endpoint.folder / "log.jsonl").write_text('{"loss": 0.1}\n')
    assert ask(inside(bot)) == "played"
    api.play(**seats(), out=bot.endpoint.folder / "old/run")
    assert f"holds a run ({bot.endpoint.folder}/old/run)" in refusal(inside(bot))


def test_of_two_nested_bots_the_outer_is_refused(tmp_path):
    outer = folder_bot(tmp_path / "outer", "tell('played')")
    inner = folder_bot(tmp_path / "outer/inner", "tell(readable('main.py', '../main.py'))")
    assert "holds the bot inner" in refusal(inside(outer, inner))
    assert ask(inside(inner, outer)) == [True, False]
    assert ask(inside(outer, replace(outer, name="twin"))) == "played"


def test_a_pipe_or_socket_in_the_folder_is_refused_even_if_the_build_makes_it(tmp_path, monkeypatch):
    assert "is a pipe" in refusal(inside(folder_bot(tmp_path / "one", manifest='build = ["mkfifo", "line"]')))
    bot = folder_bot(tmp_path / "two")
    monkeypatch.chdir(bot.endpoint.folder)
    with socket.create_server("line", family=socket.AF_UNIX):
        assert "is a socket" in refusal(inside(bot))


def test_grants_that_are_missing_or_that_a_bot_redirects_are_refused(tmp_path):
    bot = folder_bot(tmp_path / "bot")
    assert "does not exist" in refusal(inside(bot, read=[str(tmp_path / "absent")]))
    assert "NO_SUCH_KEY, which is not set" in refusal(inside(bot, env=["NO_SUCH_KEY"]))
    (tmp_path / "private").mkdir()
    (bot.endpoint.folder / "weights").symlink_to(tmp_path / "private")
    assert "a link inside a bot's folder" in refusal(inside(bot, read=[str(bot.endpoint.folder / "weights")]))
    assert "part of a run" in refusal(
        inside(folder_bot(tmp_path / "private/bot"), run=tmp_path, read=[str(bot.endpoint.folder)])
    )


def test_a_build_that_could_change_the_referee_is_refused(tmp_path):
    bot = altered(folder_bot(tmp_path / "bot"), folder=ROOT / "harness", files=(ROOT / "harness",), build=("true",))
    assert "could change the referee" in refusal(inside(bot))


def test_a_manifest_cannot_grant(tmp_path):
    for line in ("network = true", "trust = true", 'read = ["/"]', 'memory = "1 GiB"'):
        with pytest.raises(InputError, match="unknown key"):
            folder_bot(tmp_path, manifest=line)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("memory = 512", "with its unit"),
        ('memory = "1 MiB"', "at least 16 MiB"),
        ('network = "yes"', "true or false"),
        ('read = "models"', "a list"),
        ('read = [""]', "a list of files"),
        ('env = { KEY = "hunter2" }', "names alone"),
        ('env = ["KEY=hunter2"]', "names alone"),
        ("netwrok = true", "Did you mean 'network'"),
    ],
)
def test_a_wrong_grant_is_named_with_its_place(tmp_path, line, words):
    (tmp_path / "event.toml").write_text(f'[[bot]]\nspec = "random"\n{line}\n')
    with pytest.raises(InputError, match=f"event.toml, bot 1.*{words}") as raised:
        read_event(tmp_path / "event.toml")
    assert "hunter2" not in str(raised.value)


def test_an_old_bubblewrap_is_used_without_its_missing_refinements(tmp_path, monkeypatch):
    choose("bubblewrap", monkeypatch)
    script = f"""#!/bin/sh
        grep -qaE -e '--size' /proc/self/fd/$2 && echo 'bwrap: Unknown option' >&2 && exit 1
        exec {shutil.which("bwrap")} "$@"
    """
    (tmp_path / "bwrap").write_text(script)
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert (find_backend().program, find_backend().limits_sizes) == (str(tmp_path / "bwrap"), False)
    assert ask(inside(folder_bot(tmp_path / "bot", "tell(os.environ['HOME'])"))) == "/scratch"
