"""Reads what an organiser grants a bot. Only an event file can: a `bot.toml` is the stranger's own."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from harness.common.errors import InputError
from harness.config import fields
from harness.config.toml_file import check_path, in_file

_SIZE = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?([MGT])(?:i?B)?", re.IGNORECASE)
_LEAST_MEMORY = 16 << 20
_Path = Annotated[str, Meta(pattern=r"^[^\x00]+\Z")]


class Grants(Struct, kw_only=True):
    read: Annotated[tuple[_Path, ...], Meta(description="a list of files and folders")] = ()
    env: Any = ()
    network: bool = False
    memory: Annotated[
        str | None, Meta(description='a size of at least 16 MiB with its unit, such as "512 MiB" or "2 GiB"')
    ] = None


def as_logged(given: Grants, where: str, base: Path) -> dict[str, Any]:
    """Absolute paths, the variables' names, and memory in bytes."""
    for path in given.read:
        check_path(where, "read", path, base)
    names = given.env or []
    if not isinstance(names, list) or not all(isinstance(n, str) and re.fullmatch(r"[A-Za-z_]\w*", n) for n in names):
        # The value is not shown, since it may be a key.
        raise InputError(f"""{where}: 'env' must list names alone, such as ["API_KEY"]. Export the values.""")
    found = _SIZE.fullmatch(given.memory or "")
    memory = int(float(found[1]) * 1024 ** (2 + "MGT".index(found[2].upper()))) if found else 0
    if given.memory is not None and not _LEAST_MEMORY <= memory < 1 << 60:
        raise fields.wrong(Grants, "memory", given.memory, in_file(where))
    paths = [os.path.abspath(base / os.path.expanduser(path)) for path in given.read]
    grants = {"read": paths, "env": names, "network": given.network, "memory": memory}
    return {key: value for key, value in grants.items() if value}
