"""Turns the bots that a caller names, with their options and roles, into entrants."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from harness.bots.entrant import Entrant, all_parts, with_parts
from harness.bots.in_process import CLASS, InProcess
from harness.bots.specs import LONGEST_NAME, checked, parse_bot, parse_spec
from harness.common.errors import InputError, nearest
from harness.common.text import one_line
from harness.config.fields import as_texts
from harness.config.options import read_options
from harness.runs.lines import BotRecord, LeftOut
from harness.sdk import Bot

_Unnamed = str | os.PathLike[str] | type[Bot]
BotLike = _Unnamed | tuple[str, _Unnamed]


class SubmissionRefused(InputError):
    """A submission that cannot be unpacked. The rest go on without it."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A bot as it was named, before it is read.

    Reading comes later, so that --skip-broken can leave out a bot whose own files are wrong.
    """

    name: str | None
    spec: str
    read: Callable[[], Entrant]
    # For a zip, which is not read so: where its path starts, and what an event file adds to its bot.
    base: Path = Path()
    finish: Callable[[Entrant], Entrant] = lambda entrant: entrant

    def left_out(self, error: InputError) -> LeftOut:
        """The log's record of this entry as one that is left out for that error."""
        name, equals, spec = self.spec.partition("=")
        if not equals or re.search("[/:]", name):
            name, spec = Path(self.spec.removesuffix("/bot.toml")).stem, self.spec
            # A name is published, and an address or a command is private.
            name = "remote" if spec.startswith(("grpc:", "grpcs:")) else "cmd" if spec.startswith("cmd:") else name
        # The name may be the very thing that is wrong.
        return LeftOut(one_line(self.name or name), spec, str(error))


def entry(bot: object) -> Entry:
    """The entry for a spec, a path or a class, or for a pair of a name and one of those."""
    name = None
    if isinstance(bot, tuple | list) and len(bot) == 2 and isinstance(bot[0], str):
        name, bot = str(bot[0]), bot[1]
    if isinstance(bot, type) and issubclass(bot, Bot):
        entrant = Entrant(name=bot.__name__[:LONGEST_NAME] if name is None else name, endpoint=InProcess.of(bot))
        return Entry(entrant.name, entrant.endpoint.spec, partial(checked, entrant))
    if isinstance(bot, os.PathLike):
        return Entry(name, str(bot), partial(parse_spec, os.path.abspath(os.path.expanduser(bot)), Path.cwd(), name))
    if isinstance(bot, str):
        bot = str(bot)  # The log cannot take numpy's kind.
        return Entry(name, bot, partial(parse_bot, bot) if name is None else partial(parse_spec, bot, Path.cwd(), name))
    if isinstance(bot, Bot):
        raise InputError(
            f"Give the class {type(bot).__name__}, and not an instance: each seat creates its own instance."
        )
    raise InputError(f"{bot!r:.80} is not a bot. Give a spec, a Path, a class that extends Bot, or a (name, bot) pair.")


def with_options(
    entrants: Sequence[Entrant], settings: Sequence[str], by_name: object = None, alias: str = ""
) -> dict[str, Entrant]:
    """The entrants by name, after each `NAME.KEY=VALUE` and then the API's options by name are applied.

    `alias` is another name for the first entrant.
    """
    whole = {entrant.name: entrant for entrant in entrants}
    named = all_parts(whole) | ({alias: entrants[0]} if alias else {})
    changes: list[tuple[str, Mapping[str, object]]] = []
    for setting in settings:
        # Names and keys may both hold dots, so the longest name that fits is meant.
        name = max((name for name in named if setting.startswith(f"{name}.")), key=len, default=None)
        if name is None and "." in setting.partition("=")[0]:
            unknown = setting.partition(".")[0]
            raise InputError(f"--option {setting}: no bot is named '{unknown}'. {nearest(unknown, named)}")
        key, equals, value = setting.removeprefix(f"{name}.").partition("=")
        if name is None or not key or not equals:
            raise InputError(f"--option {setting}: write NAME.KEY=VALUE, as in {entrants[0].name}.samples=40")
        changes.append((name, {key: value}))
    for name, options in [*changes, *options_by_name(by_name).items()]:
        if name not in named:
            raise InputError(f"options: no bot is named {name!r:.80}. {nearest(str(name), named)}")
        part = named[entrants[0].name if name == alias else name]
        named[part.name] = part.given(as_texts(options))
        checked(replace(named[part.name], name=part.team or part.name))
    return with_parts(whole, named)


def compose(entrants: Sequence[Entrant], roles: Mapping[str, Sequence[tuple[str, Entry]]]) -> list[Entrant]:
    """The entrants, each with the bots that --cards and --partner give it."""
    named = {entrant.name: entrant for entrant in entrants}
    for role, given in roles.items():
        for name, part in given:
            if name not in named:
                raise InputError(f"--{role} {name}={part.spec}: no bot is named '{name}'. {nearest(name, named)}")
            if role in named[name].roles or f"{name}.{role}" in named:
                raise InputError(f"--{role} is given twice for {name}, or another bot is named {name}.{role}.")
            # Trust is in one bot, and does not pass to another.
            grants = {key: value for key, value in named[name].grants.items() if key != "trust"}
            named[name] = named[name].composed(**{role: replace(part.read(), grants=grants)})
    return list(named.values())


def take_roles(given: dict[str, Any], base: Path | None = None) -> dict[str, list[tuple[str, Entry]]]:
    """Takes --cards and --partner out of a command's options. The API may give each as a mapping."""
    roles: dict[str, list[tuple[str, Entry]]] = {}
    base = base or Path.cwd()
    for role in ("cards", "partner"):
        value, roles[role] = given.pop(role, None), []
        if isinstance(value, Mapping):
            roles[role] = [(str(name), entry(bot)) for name, bot in value.items()]
        for text in () if isinstance(value, Mapping) else getattr(read_options("match", {role: value}), role):
            name, equals, spec = text.partition("=")
            if not equals:
                raise InputError(f"--{role} {text}: write NAME=SPEC, as in mybot=intermediate")
            roles[role].append((name, Entry(None, spec, partial(parse_spec, spec, base), base)))
    return roles


def options_by_name(options: object) -> Mapping[str, Mapping[str, object]]:
    """Checks the API's `options`, which map each bot's name to its own options."""
    if options is None:
        return {}
    if isinstance(options, Mapping) and all(
        isinstance(each, Mapping) and all(isinstance(key, str) for key in each) for each in options.values()
    ):
        return options
    raise InputError(f'options must be as in {{"mybot": {{"samples": 40}}}}, not {options!r:.80}')


def classes_for(logged_bots: Iterable[BotRecord], bots: Sequence[object]) -> dict[str, Entrant]:
    """The entrants for those classes when a run is resumed, by the names that they have in its log."""
    found: dict[str, Entrant] = {}
    logged = [bot for each in logged_bots for bot in each.parts if bot.spec.startswith(CLASS)]
    for given in (entry(bot).read() for bot in bots):
        names = [bot.name for bot in logged if bot.name == given.name]
        names += [bot.name for bot in logged if re.split("[:.]", bot.spec)[-1] == given.name]
        if not names or not given.endpoint.spec.startswith(CLASS):
            raise InputError(
                f"bots: the run has no Python class named {given.name}. Its other bots are taken from the log."
            )
        found |= {name: replace(given, name=name) for name in names}
    return found
