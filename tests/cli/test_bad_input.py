"""Each mistake gets one message that says where it is, before anything starts."""

import pytest

from tests.support import command

BOTS = '\n[[bot]]\nspec = "random"\n[[bot]]\nspec = "beginner"\n'


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    def run(*arguments):
        monkeypatch.chdir(tmp_path)
        done = command(*arguments, status=2)
        assert done.stdout == "" and not (tmp_path / "runs").exists()
        return done.stderr

    return run


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("match beginer random", "Did you mean 'beginner'?"),
        ("match ./nobody.py random", "no bot at"),
        ("match . random", "has no bot.toml"),
        ("match human random", "only at the table of `play`"),
        ("match grpc://host random", "grpc://HOST:PORT"),
        ("match cmd: random", "needs a command"),
        ("match =random random", "cannot be a bot's name"),
        ("match a\x1b[2J=random random", "'a\\x1b[2J' cannot be a bot's name"),
        ("match random random --format ruber", "Did you mean 'rubber'?"),
        ("match random random --cuont 3", "--count"),
        ("match random random --count 0", "--count must be a whole number from 1 to 10,000,000"),
        ("match random random --count 99999999999", "--count must be"),
        ("match random random --move-time nan", "--move-time must be"),
        ("match random random --jobs 100000", "--jobs must be"),
        ("match random random --sprt 1,0", "LOW below HIGH"),
        ("match random random --option randon.a=1", "Did you mean 'random'?"),
        ("match random random --option samples=1", "NAME.KEY=VALUE"),
        ("match random random --deals none.pbn", "none.pbn"),
        ("play --robots export", "Did you mean 'expert'?"),
        ("tournament random", "2 to 256 bots, not 1"),
        ("tournament" + " random" * 257, "not 257"),
        ("tournament random beginner --gauntlet begin", "Did you mean 'beginner'?"),
        ("tournament none.toml", "Cannot read none.toml"),
        ("resume nowhere", "nowhere is not a run"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_wrong_command_line(refusal, line, words):
    assert words in refusal(*line.split())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cuont = 3" + BOTS, "unknown key 'cuont'. Did you mean 'count'?"),
        ('count = "3"' + BOTS, "'count' must be a whole number"),
        ("count = true" + BOTS, "'count' must be a whole number"),
        ("move_time = -1" + BOTS, "'move-time' must be"),
        ("format = 3" + BOTS, "'format' cannot be 3"),
        ("deals = 3" + BOTS, "'deals' must be text"),
        ("count = " + BOTS, "line 1"),
        ('deals = "~nobody/x.pbn"\ncount = 0' + BOTS, "'count' must be"),
        ("count = 3", "needs a [[bot]] table"),
        (BOTS + "nme = 'x'", "bot 2: unknown key 'nme'. Did you mean 'name'?"),
        (BOTS + "[[bot]]\nname = 'x'", "bot 3: 'spec' must be"),
        (BOTS + "[[bot]]\nspec = 'gone.py'", "bot 3: There is no bot at"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_event_file(refusal, tmp_path, text, words):
    (tmp_path / "event.toml").write_text(text)
    told = refusal("tournament", "event.toml")
    assert "event.toml" in told and words in told


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b'comand = ["x"]', "unknown key 'comand'. Did you mean 'command'?"),
        (b'command = "./bot"', "'command' must be a list"),
        (b'name = "x"', "'command' must be"),
        (b'command = ["x"]\ntransport = "tpc"', "Did you mean 'tcp'?"),
        (b'command = ["x"]\noptions = { a = [1] }', "'options' must be a table of plain values"),
        (b'command = ["x"]\nname = \x93x\x94', "name = “x”\nIt has curly quotes"),
    ],
)
def test_a_wrong_bot_toml(refusal, tmp_path, data, words):
    (tmp_path / "bot.toml").write_bytes(data)
    told = refusal("match", ".", "random")
    assert "bot.toml" in told and words in told


def test_a_run_is_never_overwritten(refusal, tmp_path):
    (tmp_path / "log.jsonl").write_text("precious")
    assert "already holds a run" in refusal("match", "random", "random", "--out", ".")
    assert (tmp_path / "log.jsonl").read_text() == "precious"


def test_a_later_format_is_refused(refusal, tmp_path):
    (tmp_path / "log.jsonl").write_text('{"type": "run", "version": 4}\n')
    assert "Upgrade bridge-harness" in refusal("resume", ".")
