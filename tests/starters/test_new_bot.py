"""The new-bot command."""

import json
import re
import shlex
import tomllib

import pytest
from google.protobuf import json_format

from harness.protocol import bot_pb2 as pb
from harness.workbench.starters import DECISIONS, language_named, write_starter
from tests.support import ROOT, command


@pytest.mark.parametrize("language", DECISIONS)
def test_a_project_stands_alone(language, tmp_path):
    folder = tmp_path / 'ace "of" clubs'
    write_starter(language, folder)
    assert tomllib.loads((folder / "bot.toml").read_text())["name"] == "ace__of__clubs"
    assert (folder / "proto/bot.proto").read_bytes() == (ROOT / "proto/bridge/bot/v1/bot.proto").read_bytes()
    assert all((folder / name).is_file() for name in (DECISIONS[language], "README.md", ".gitignore"))
    assert not any(path.is_symlink() for path in folder.rglob("*"))


def test_the_suggested_command_plays_the_new_bot_and_not_a_house_robot(here):
    suggested = command("new-bot", "beginner", "--lang", "python").stdout.splitlines()[-2]
    done = command(*shlex.split(suggested)[1:], "--case", "start", "--json")
    assert json.loads(done.stdout)["ready"]["name"] == "MyBot"


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "bot.go").write_text("mine")
    assert "already has bot.go" in command("new-bot", tmp_path, "--lang", "go", status=2).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("bot.go", "mine")]
    assert "Cannot write" in command("new-bot", tmp_path / "bot.go", "--lang", "go", status=2).stderr


def test_a_language_has_other_names():
    assert {language_named(name) for name in ("cpp", "C++", "cxx")} == {"cpp"}


def test_an_unknown_language(tmp_path):
    assert "Did you mean 'rust'?" in command("new-bot", tmp_path / "bot", "--lang", "rusty", status=2).stderr
    assert not (tmp_path / "bot").exists()


def test_an_unknown_adapter_or_one_with_a_language(tmp_path):
    assert "Did you mean 'llm'?" in command("new-bot", tmp_path / "bot", "--from", "lm", status=2).stderr
    assert "not both" in command("new-bot", tmp_path / "bot", "--from", "llm", "--lang", "go", status=2).stderr
    assert not (tmp_path / "bot").exists()


@pytest.mark.parametrize("options", [(), ("--no-sandbox",)])
def test_a_missing_toolchain_is_named(tmp_path, options):
    write_starter("java", tmp_path)
    manifest = tmp_path / "bot.toml"
    manifest.write_text(manifest.read_text().replace('"mvn"', '"no-such-mvn"'))
    assert "'no-such-mvn' is not installed" in command("check", tmp_path, *options, status=2).stderr


def test_the_manuals_exchange_is_in_the_protocol():
    blocks = re.findall(
        r"```json\n(.*?)```", (ROOT / "docs/reference/protocol.md").read_text(encoding="utf-8"), re.DOTALL
    )
    hello, turns = (json_format.Parse(text, pb.PlayRequest()) for text in blocks[::2])
    ready, actions = (json_format.Parse(text, pb.PlayResponse()) for text in blocks[1::2])
    assert hello.HasField("hello") and ready.HasField("ready")
    for turn, action in zip(turns.turns.turns, actions.actions.actions, strict=True):
        assert (turn.view.seat, len(turn.view.hand)) == (hello.hello.seat, 13)
        assert action.call in turn.legal_calls or action.card in turn.legal_cards
