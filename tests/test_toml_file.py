"""A bot.toml or an event file, as people type it and as nobody should."""

import sys

import pytest

from harness import api
from harness.bots.specs import parse_bot
from harness.common.errors import InputError
from harness.events.event_file import is_event_file, read_event
from tests.bots.classes import seats
from tests.support import log_lines

COMMAND = 'command = ["./bot"]\n'


def bot(folder, text, name="bot.toml"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return parse_bot(str(folder))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r'command = ["C:\Users\me\bot.exe"]', "line 1 .* backslashes"),
        (r'command = [".\mybot.exe"]', "backslashes"),
        (r'command = ["x", "dir\"]', "backslashes"),
        (r'command = ["bin\new"]', r"bin\\new.* backslashes"),
        (r'command = ["C:\tools"]', "backslashes"),
        (r'command = ["my bots\run"]', "backslashes"),
        (r"command = ['bin\bot.exe']", "backslashes"),
        (r'command = ["{python}", "src\bot.py"]', "backslashes"),
        (r'command = ["{python}", "src\\main.py"]', "backslashes"),
        (r"command = ['java', '-jar', 'target\bot.jar']", "backslashes"),
        (COMMAND + r'build = ["tools\build"]', "'build' .* backslashes"),
        (COMMAND + r'options = { model = "nets\best.pt" }', "backslashes"),
        (COMMAND + r'env = { HOME = "C:\temp" }', "backslashes"),
        ("command = [“./bot”]", "curly quotes"),
        (COMMAND + 'name = "x”\n', "line 2 .* curly quotes"),
        (COMMAND + 'name = "x”', "line 2 .* curly quotes"),
        (COMMAND + "name = 'x’\n\n# the end\n", "line 2 .* curly quotes"),
        ('command\xa0= ["./bot"] # “a”', "no-break space"),
        ('command = ["./bot\xa0"]', "no-break space"),
        (COMMAND + '\u200bname = "x"', "invisible"),
        ("```toml\n" + COMMAND + "```", "line 1 .*\n  ```toml$"),
        (COMMAND + 'transport = "ｔｃｐ"', "Did you mean 'tcp'"),
        (COMMAND + 'system = "Acol" x', 'line 2 is not valid TOML: Expected newline.*\n  system = "Acol" x$'),
        (COMMAND + r'name = "a\uDC80"', r'not a Unicode scalar value.\s+name = "a.uDC80"$'),
        (COMMAND + 'name = "\x1b[2J"', r'name = ".x1b.2J"$'),
        (COMMAND + "name = " + "9" * 5000, "4,300 digits"),
        (COMMAND + "name = " + "9_" * 5000 + "9", "4,300 digits"),
        (COMMAND + "options = { a = 0x" + "f" * 4000 + " }", "4,300 digits"),
        (COMMAND + "name = 0b" + "1" * 500_000, "4,300 digits"),
        (COMMAND + "name" + ".a" * 3000 + " = 1", "line 2: .* 16 parts"),
        (COMMAND + "[name" + ' . "a"' * 100_000 + "]", "16 parts"),
        (COMMAND + 'system = """a""""\nname' + ".'a'" * 3000 + " = 1", "line 3: .* 16 parts"),
        (COMMAND + "name = " + "[" * 400 + "]" * 400, "nested deeper"),
        (COMMAND + "name = " + "{a=" * 100_000, "nested deeper"),
        (COMMAND + '"' + "k" * 500_000 + '" = 1', "unknown key"),
    ],
    ids=lambda value: ascii(value[-40:]),
)
def test_the_message_names_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"(?s){cause}") as refused:
        bot(tmp_path, text)
    assert len(str(refused.value)) < 600


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_what_only_looks_like_a_slip_is_kept(tmp_path, encoding, line_end):
    text = rf"""
        command = ["wine", 'C:\tools\bot.exe', "-c", "import a\na.run"]  # {"a." * 50}
        system = "“Acol”\nweak{chr(160)}notrump {"[" * 50}"
        options = {{ gap = "a\tb", digits = "{"9" * 5000}" }}
    """
    entrant = bot(tmp_path, text.replace("\n", line_end).encode(encoding))
    assert entrant.endpoint.command == ("wine", r"C:\tools\bot.exe", "-c", "import a\na.run")
    assert entrant.system.startswith("“Acol”\nweak\xa0notrump")
    assert entrant.options == {"gap": "a\tb", "digits": "9" * 5000}


def test_a_name_is_the_same_however_its_accents_are_stored(tmp_path):
    assert bot(tmp_path, COMMAND + 'name = "Zoe\u0308"').name == "Zo\xeb"
    assert bot(tmp_path, COMMAND + 'name = "My\xa0bot"').name == "My bot"


def test_a_bot_toml_is_found_in_any_letter_case(tmp_path):
    assert bot(tmp_path, COMMAND, "bot.TOML") == parse_bot(str(tmp_path / "bot.TOML"))
    assert not is_event_file("a/bot.TOML", is_alone=False) and not is_event_file("a=bot.toml", is_alone=False)
    with pytest.raises(InputError, match="has both"):
        bot(tmp_path, COMMAND, "Bot.toml")


@pytest.mark.parametrize(
    "text",
    [
        r'deals = "boards\round1.pbn"' + '\n[[bot]]\nspec = "random"',
        r'out = "runs\today"' + '\n[[bot]]\nspec = "random"',
        *(
            "[[bot]]\n" + line
            for line in (
                r'spec = "entries\new"',
                r'spec = "entries\mine"',
                r"spec = 'entries\mine.py'",
                r"spec = 'cmd:bin\mine --fast'",
                r'spec = "cmd:bin\new"',
                'spec = "random"\n' + r"read = ['D:\models']",
            )
        ),
    ],
)
def test_a_windows_path_in_an_event_file(tmp_path, text):
    (tmp_path / "event.toml").write_text(text)
    with pytest.raises(InputError, match="backslashes"):
        read_event(tmp_path / "event.toml")[1][0].read()


def test_a_bare_name_finds_the_program_beside_the_bot_toml_even_if_the_build_makes_it(tmp_path):
    (folder := tmp_path / "bot").mkdir()
    (folder / "source").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m reference_bots random\n')
    (folder / "maker").write_text("#!/bin/sh\ncp source engine && chmod +x engine\n")
    (folder / "maker").chmod(0o755)
    (folder / "bot.toml").write_text('build = ["maker"]\ncommand = ["engine"]\n')
    run = api.play(**seats(north=folder), format="teams", out=tmp_path / "run", progress=False)
    assert [deal["faults"] for deal in log_lines(run.folder, "deal")] == [[]]
