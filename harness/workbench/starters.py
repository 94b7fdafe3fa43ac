"""Writes a new bot's project from one of the starters."""

import fnmatch
from collections.abc import Iterator
from pathlib import Path

from harness.common.errors import InputError, nearest
from harness.common.output import replace_file
from harness.common.text import file_name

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
_PLACEHOLDER = b"mybot"
# What building a starter where it lies, or installing the wheel, leaves behind.
_BUILT = ("__pycache__", "bot", "node_modules", "package-lock.json", "target", "Cargo.lock", "runs", ".*_cache")


def language_named(text: str) -> str:
    language = _OTHER_NAMES.get(text.lower(), text.lower())
    if language not in DECISIONS:
        raise InputError(f"--lang: there is no starter for '{text}'. {nearest(text, DECISIONS)}")
    return language


def bot_name(folder: Path) -> str:
    return file_name(folder.resolve().name)[:40]


def write_starter(language: str, folder: Path) -> str:
    """Writes the project into the folder, overwriting nothing, and gives the bot's name, which is the folder's."""
    source = STARTERS / language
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
