"""Permissions that the user gives a bot beyond the sandbox's defaults. A `bot.toml` is untrusted, and gives none."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from harness.common import machine
from harness.common.errors import InputError
from harness.config.toml_file import check_path, in_file

_SIZE = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?([MGT])(?:i?B)?", re.IGNORECASE)
_SIZE_IN_WORDS = 'a size of at least 16 MiB with its unit, such as "512 MiB" or "2 GiB"'
_LEAST_MEMORY, _USUAL_MEMORY = 16 << 20, 3 << 30
_Path = Annotated[str, Meta(pattern=r"^[^\x00]+\Z")]


class Grants(Struct, kw_only=True):
    """The keys of an event file's `[[bot]]` that bear on the sandbox."""

    trust: bool = False
    read: Annotated[tuple[_Path, ...], Meta(description="a list of files and folders")] = ()
    env: Any = ()
    network: bool = False
    memory: Annotated[str | None, Meta(description=_SIZE_IN_WORDS)] = None


def as_logged(given: Grants, where: str, base: Path) -> dict[str, Any]:
    """Absolute paths, the variables' names, and memory in bytes."""
    for path in given.read:
        check_path(where, "read", path, base)
    names = given.env or []
    if not isinstance(names, list) or not all(isinstance(n, str) and re.fullmatch(r"[A-Za-z_]\w*", n) for n in names):
        # The value is not shown, since it may be a key.
        raise InputError(f"""{where}: 'env' must list names alone, such as ["API_KEY"]. Export the values.""")
    memory = given.memory is not None and memory_in_bytes(given.memory, in_file(where)("memory"))
    paths = [os.path.abspath(base / os.path.expanduser(path)) for path in given.read]
    grants = {"trust": given.trust, "read": paths, "env": names, "network": given.network, "memory": memory}
    return {key: value for key, value in grants.items() if value}


def memory_in_bytes(text: str, option: str = "--memory") -> int:
    found = _SIZE.fullmatch(text.strip())
    memory = int(float(found[1]) * 1024 ** (2 + "MGT".index(found[2].upper()))) if found else 0
    if not _LEAST_MEMORY <= memory < 1 << 60:
        raise InputError(f"{option} must be {_SIZE_IN_WORDS}, not {text!r:.80}")
    return memory


def default_memory() -> int:
    """A seat's cap in bytes: an eighth of the machine, since a match has eight seats, but enough for a large model."""
    total = machine.total_memory()
    return max(total // 8, min(_USUAL_MEMORY, total // 2)) >> 20 << 20
