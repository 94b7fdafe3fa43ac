"""Writes a new bot's project from one of the starters: a small bot in some language, or an adapter for a program."""

import fnmatch
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from harness.common.atomic_write import replace_file
from harness.common.errors import InputError, nearest
from harness.common.text import file_name, one_line

STARTERS = Path(__file__).resolve().parents[2] / "reference_bots" / "starters"
# For each language, the file that holds the two decisions.
DECISIONS = {
    "python": "bot.py",
    "go": "bot.go",
    "node": "bot.js",
    "java": "src/main/java/bot/Bot.java",
    "rust": "src/bot.rs",
    "cpp": "bot.cpp",
}
_OTHER_NAMES = {"py": "python", "golang": "go", "js": "node", "javascript": "node", "nodejs": "node", "rs": "rust"}
_OTHER_NAMES |= {"c++": "cpp", "cxx": "cpp"}


class Adapter(NamedTuple):
    """A starter that seats another program. `new-bot` prints `setup`, and then commands that have its flags.

    `main_file` is the first file for its user to edit. In the other fields, `{name}` stands for the bot's name.
    """

    main_file: str
    setup: str
    check_flags: str = ""
    match_flags: str = ""


ADAPTERS = {
    "pons": Adapter(
        "README.md",
        "It needs Rust 1.93 or later. The first run downloads and builds pons, which takes minutes.",
    ),
    "epbot": Adapter("README.md", "It says where to get EPBot's library and a convention card, to put beside it."),
    "ben": Adapter(
        "README.md",
        "It has the three commands that fetch BEN and its packages.",
        check_flags="--count 1",
        match_flags="--count 2 --jobs 1",
    ),
    "llm": Adapter(
        "bot.toml",
        "Set url and model there, and put any key in the variable LLM_API_KEY.",
        check_flags="--trust {name} --count 1",
        match_flags="--trust {name} --count 4 --budget tokens=200000",
    ),
}
_PLACEHOLDER = b"mybot"
# What building a starter where it lies, or installing the wheel, leaves behind.
_BUILT = ("__pycache__", "bot", "node_modules", "package-lock.json", "target", "Cargo.lock", "runs", ".*_cache")


def language_named(text: str) -> str:
    language = _OTHER_NAMES.get(text.lower(), text.lower())
    if language not in DECISIONS:
        raise InputError(f"--lang: there is no starter for '{text}'. {nearest(text, DECISIONS)}")
    return language


def adapter_named(text: str) -> str:
    if text.lower() not in ADAPTERS:
        raise InputError(f"--from: there is no adapter for '{text}'. {nearest(text, ADAPTERS)}")
    return text.lower()


def next_steps(folder: Path, main_file: Path, adapter: Adapter | None) -> str:
    """What `new-bot` prints: what it wrote, and the commands that run it."""
    name = bot_name(folder)
    # A bare word could be taken for a house robot, or for NAME=SPEC.
    spec = shlex.quote(str(folder) if folder.is_absolute() or folder.parts[:1] in ((), ("..",)) else f"./{folder}")
    if adapter is None:
        lines, check_flags, match_flags = [f"Wrote {name}. Its two decisions are in {main_file}. Next:"], "", ""
    else:
        lines = [f"Wrote {name}. Begin with {main_file}.", *f"{adapter.setup} Then:".format(name=name).split("\n")]
        check_flags, match_flags = adapter.check_flags.format(name=name), adapter.match_flags.format(name=name)
    lines += [
        "",
        f"  bridge-harness check {spec} {check_flags}",
        f"  bridge-harness match {spec} beginner {match_flags}",
    ]
    return "\n".join(one_line(line).rstrip() for line in lines)


def bot_name(folder: Path) -> str:
    return file_name(folder.resolve().name)[:40]


def write_starter(starter: str, folder: Path) -> str:
    """Writes the project into the folder, overwriting nothing, and gives the bot's name, which is the folder's."""
    source = STARTERS / starter
    name = bot_name(folder)
    files = {folder / path.relative_to(source): path.read_bytes() for path in _files(source)}
    try:
        if taken := [str(path.relative_to(folder)) for path in files if path.exists() or path.is_symlink()]:
            raise InputError(f"{folder} already has {', '.join(taken)}. Nothing was written: name a new folder.")
        for path in files:
            path.parent.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            replace_file(path, [content.replace(_PLACEHOLDER, name.encode())])
    except OSError as error:
        raise InputError(f"Cannot write {error.filename}: {error.strerror}. Name another folder.") from None
    return name


def _files(source: Path) -> Iterator[Path]:
    for entry in sorted(source.iterdir()):
        if not any(fnmatch.fnmatch(entry.name, pattern) for pattern in _BUILT):
            yield from (path for path in (entry, *sorted(entry.rglob("*"))) if path.is_file())
