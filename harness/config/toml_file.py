"""Reads the TOML files that users write, and explains what is wrong with one."""

import io
import math
import os
import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any
from unicodedata import normalize

from harness.common.decoding import read_text
from harness.common.errors import InputError, nearest
from harness.common.text import one_line

_LARGEST = 1 << 20
_NAMING = ("name", "gauntlet", "option")
# Python parses a key in time that grows as the square of its parts, and cannot print what is deeper or longer.
_DEEPEST, _MOST_DIGITS = 16, 4300
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = rf"(?m)(?:^|[\[{{,]){_KEY_PART}(?:\.{_KEY_PART}){{{_DEEPEST}}}"
_TOO_DEEP = f"lists or tables are nested deeper than the limit of {_DEEPEST}"
_TOO_LONG = f"a number is past the limit of {_MOST_DIGITS:,} digits"

# The three commonest causes of a mistake that is hard to see.
_BACKSLASH = "A Windows path has backslashes: write / for each \\"
_PASTED = {
    "[“”„‟‘’‚‛«»″]": 'It has curly quotes, as a word processor makes them: type straight ones (")',
    "[\xa0\u2000-\u200f\u202f\u2060\u3000\ufeff]": "It has a no-break space or an invisible character: type it again",
}
_ESCAPES = str.maketrans({"\b": "\\b", "\t": "\\t", "\n": "\\n", "\f": "\\f", "\r": "\\r"})
_PATH = re.compile(r"(?:[A-Za-z]:|\.\.?)\\[\w .()/\\-]++|(?:--[\w-]++=)?[\w./-]++(?:\\[\w./-]++)++")
_ROOT_OR_EXTENSION = re.compile(r"\A(?:[A-Za-z]:|\.\.?)\\|\.[A-Za-z]\w{0,10}\Z")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from None
    if len(data) > _LARGEST:
        raise InputError(f"{path} is larger than the limit of 1 MiB")
    text = re.sub("\r\n?", "\n", "".join(read_text(io.BytesIO(data))).removeprefix("\ufeff"))
    if found := re.search(_LONG_KEY, text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(f"{path}, line {line}: a key has more than the limit of {_DEEPEST} parts")
    try:
        table = tomllib.loads(text)
        excess = _excess(table, 0)
    except tomllib.TOMLDecodeError as error:
        raise InputError(_explained(path, text, str(error))) from None
    except (ValueError, RecursionError) as error:
        excess = _TOO_LONG if isinstance(error, ValueError) else _TOO_DEEP
    if excess:
        raise InputError(f"{path}: {excess}")
    return table


def _excess(value: object, depth: int) -> str | None:
    """The limit that a parsed value is past, if any."""
    if not isinstance(value, dict | list):
        return _TOO_LONG if isinstance(value, int) and value and math.log10(abs(value)) >= _MOST_DIGITS else None
    if depth > _DEEPEST:
        return _TOO_DEEP
    found = (_excess(each, depth + 1) for each in (value.values() if isinstance(value, dict) else value))
    return next(filter(None, found), None)


def _explained(path: Path, text: str, error: str) -> str:
    """tomllib's error, with the line that it is about and the likely cause."""
    lines = text.rstrip().split("\n")
    reason, _, place = error.rpartition(" (at ")
    if found := re.match(r"line (\d+)", place):
        number = min(int(found[1]), len(lines))
    else:
        # Something was left open until the end of the file, as a string is by a curly quote.
        number = next((number for number, line in enumerate(lines, 1) if _pasted(line)), len(lines))
    line = lines[number - 1].strip(" \t")
    has_bad_escape = reason.startswith(("Unescaped", "Invalid hex")) or re.search(r'\w\\"[ ,\]}]*$', line)
    cause = _BACKSLASH if has_bad_escape else _pasted(line)
    shown = f"{path}, line {number} is not valid TOML: {reason:.150}.\n  {one_line(line[:150])}"
    return f"{shown}\n{cause}." if cause else shown


def _pasted(text: str) -> str | None:
    """The cause that fits the first character which came from pasting, if there is one."""
    found = re.search("|".join(_PASTED), text)
    return next(cause for pattern, cause in _PASTED.items() if re.match(pattern, found[0])) if found else None


def as_typed(value: str) -> str:
    """The value with the backslashes that TOML took for escapes, as it does in "bin\\new"."""
    return value.translate(_ESCAPES)


def _is_garbled_path(value: str, is_likely: bool) -> bool:
    """Whether escapes were made of a Windows path. Unless a path `is_likely`, it takes a drive or an extension."""
    typed = as_typed(value)
    if typed == value or "\\" in value or not _PATH.fullmatch(typed):
        return False
    return is_likely or bool(_ROOT_OR_EXTENSION.search(typed))


def path_mistake(path: str) -> str | None:
    """Why a path that leads nowhere may not be the one that was meant."""
    return _BACKSLASH if "\\" in as_typed(path) else _pasted(path)


def _composed(value: Any) -> Any:
    """Names with one spelling for a space and for each accented letter. What follows an = may be a path."""
    if isinstance(value, str):
        name, equals, rest = value.partition("=")
        return normalize("NFC", name).replace("\xa0", " ") + equals + rest
    return list(map(_composed, value)) if isinstance(value, list) else value


def in_file(where: str) -> Callable[[str], str]:
    return lambda key: f"{where}: '{key}'"


def keys_of(table: Mapping[str, Any], names: Collection[str], where: str) -> dict[str, Any]:
    """One table, by its keys' names in Python. `where` begins each message about it."""
    found = {}
    for written, value in table.items():
        name, key = written.replace("-", "_"), written.replace("_", "-")
        if name not in names:
            keys = (each.replace("_", "-") for each in names)
            raise InputError(f"{where}: unknown key {written!r:.80}. {nearest(key, keys)}")
        if name in found:
            raise InputError(f"{where}: '{key}' is given twice")
        found[name] = _composed(value) if key in _NAMING else value
        for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            if isinstance(each, str) and _is_garbled_path(each, is_likely=isinstance(value, list)):
                raise InputError(
                    f"{where}: '{key}' has \"{as_typed(each):.200}\", where TOML takes \\ for an escape. "
                    f"{_BACKSLASH}, or use 'single quotes' to keep them."
                )
    return found


def check_path(where: str, key: str, path: str, base: Path) -> None:
    """Refuses a path under that key which leads nowhere from `base` because of how it was typed."""
    if (cause := path_mistake(path)) and not os.path.exists(base / os.path.expanduser(path)):
        raise InputError(f"{where}: '{key}' names {as_typed(path):.200}, which is not there. {cause}.")
