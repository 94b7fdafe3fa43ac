"""Reads the TOML files that users write, and words their mistakes."""

import io
import os
import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any
from unicodedata import normalize

from harness.common.decoding import read_text
from harness.common.errors import InputError, nearest
from harness.config.toml_syntax import BACKSLASH, as_typed, excess, is_garbled_path, path_slip, slip

_LARGEST = 1 << 20
_NAMING = ("name", "gauntlet", "option")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from None
    if len(data) > _LARGEST:
        raise InputError(f"{path} is larger than the limit of 1 MiB")
    text = re.sub("\r\n?", "\n", "".join(read_text(io.BytesIO(data))).removeprefix("\ufeff"))
    if found := excess(text):
        raise InputError(f"{path}, line {found[0]}: {found[1]}")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        if found := slip(text, str(error)):
            raise InputError(f"{path}, line {found[0]} is not valid TOML. {found[1]}.") from None
        raise InputError(f"{path} is not valid TOML: {error!s:.300}") from None


def _composed(value: Any) -> Any:
    """Names with one spelling for each accented letter. What follows an = may be a path, which is kept as it is."""
    if isinstance(value, str):
        name, equals, rest = value.partition("=")
        return normalize("NFC", name) + equals + rest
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
            if isinstance(each, str) and is_garbled_path(each, is_likely=isinstance(value, list)):
                raise InputError(
                    f"{where}: '{key}' has \"{as_typed(each):.200}\", where TOML takes \\ for an escape. "
                    f"{BACKSLASH}, or use 'single quotes' to keep them."
                )
    return found


def check_path(where: str, key: str, path: str, base: Path) -> None:
    """Refuses a path under that key which leads nowhere from `base` because of how it was typed."""
    if (cause := path_slip(path)) and not os.path.exists(base / os.path.expanduser(path)):
        raise InputError(f"{where}: '{key}' names {as_typed(path):.200}, which is not there. {cause}.")
