"""Reads an `EVENT.toml`: a tournament's options, and a `[[bot]]` table for each entrant."""

import os
import re
import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from harness.bots.confinement.grants import Grants, as_logged, memory_in_bytes
from harness.bots.entrant import Entrant
from harness.bots.specs import checked, parse_bot, parse_spec
from harness.common.errors import InputError
from harness.config import fields
from harness.config.fields import Plain, Text
from harness.config.options import declared, read_options
from harness.config.toml_file import as_typed, check_path, in_file, keys_of, read_toml
from harness.events.entries import Entry

# The program of a cmd:, or its interpreter's script, where a backslash or an escape stands between two letters.
_COMMAND = re.compile(r"(?:[\w-]+=)?cmd: *(?:(?:\{python\}|python3?|node) +)?([\w.:/-]++[\\\b\t\n\f\r\xa0]\w[^ ]*)")


class _Bot(Grants, kw_only=True):
    """One `[[bot]]` table."""

    spec: Annotated[str, Meta(description='a bot, such as "beginner" or "./mybot"')] = ""
    name: Text | None = None
    system: Text = ""
    options: Plain = {}


def is_event_file(bot: object, is_alone: bool) -> bool:
    """Whether an argument of `tournament` names an event file. `is_alone` says that it is the only argument."""
    text = os.fspath(bot) if isinstance(bot, str | os.PathLike) else ""
    name = Path(text).name.rpartition("=")[2]
    # One bot makes no tournament, so a lone Bot.toml is an event's.
    is_manifest = (name if is_alone else name.lower()) == "bot.toml"
    return text.lower().endswith(".toml") and not text.startswith("cmd:") and "=cmd:" not in text and not is_manifest


def read_event(path: Path, needs_bots: bool = True) -> tuple[dict[str, Any], list[Entry]]:
    """The file's options and its bots. Paths in the file start from its folder."""
    where, base = str(path), path.absolute().parent
    given = keys_of(read_toml(path), (*declared("tournament"), "bot"), where)
    tables = given.pop("bot", None)
    if "memory" in given:
        given["memory"] = str(given["memory"])
        memory_in_bytes(given["memory"], in_file(where)("memory"))
    options = read_options("tournament", given, in_file(where))
    given = {name: getattr(options, name) for name in given}
    for key in given.keys() & {"deals", "out", "entries"}:
        # The folder for the run need not be there yet, and may have any name that was really typed.
        if key != "out" or as_typed(given[key]) != given[key]:
            check_path(where, key, given[key], base)
        given[key] = str(base / os.path.expanduser(given[key]))
    if tables is None and ("entries" in given or not needs_bots):
        tables = []
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f'{path} needs a [[bot]] table for each entrant, with a line such as spec = "beginner"')
    return given, [_entry(table, f"{path}, bot {number}", base) for number, table in enumerate(tables, 1)]


def _entry(table: dict[str, Any], where: str, base: Path) -> Entry:
    bot = fields.typed(_Bot, keys_of(table, fields.hints(_Bot), where), in_file(where))
    if not bot.spec:
        raise fields.wrong(_Bot, "spec", table.get("spec"), in_file(where))
    finish = partial(_finished, bot, as_logged(bot, where, base))
    return Entry(bot.name, bot.spec, partial(_entrant, bot, where, base, finish), base, finish)


def _entrant(bot: _Bot, where: str, base: Path, finish: Callable[[Entrant], Entrant]) -> Entrant:
    # A tab or a line break may also just part a program from its argument.
    if (command := _COMMAND.match(bot.spec)) and not shutil.which(re.split("[\t\n]", command[1])[0]):
        check_path(where, "spec", command[1], base)
    try:
        return finish(parse_bot(bot.spec, base) if bot.name is None else parse_spec(bot.spec, base, bot.name))
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _finished(bot: _Bot, grants: dict[str, Any], entrant: Entrant) -> Entrant:
    """The entrant with what its table adds: options, a system and grants."""
    entrant = entrant.given(fields.as_texts(bot.options))
    return checked(replace(entrant, system=bot.system or entrant.system, grants=grants))
