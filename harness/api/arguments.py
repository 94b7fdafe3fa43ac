"""Checks and converts the arguments that the API's calls have in common."""

from __future__ import annotations

import inspect
import operator
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from harness.api.results.run import Run
from harness.common.errors import InputError
from harness.config.options import declared
from harness.events.watcher import Watcher
from harness.runs.state import State

if TYPE_CHECKING:
    pass

StrPath = str | os.PathLike[str]
# For each bot's name, the options that it is sent.
BotOptions = Mapping[str, Mapping[str, object]] | None
Function = TypeVar("Function", bound=Callable[..., object])


def lists_keywords(command: str) -> Callable[[Function], Function]:
    """Shows a command's options in its call's signature, where `help` and a notebook's completion look for them."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
        options = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in declared(command)]
        vars(function)["__signature__"] = signature.replace(parameters=own + options)
        return function

    return decorate


def as_path(given: object) -> Path:
    if isinstance(given, Run):
        return given._state.log.absolute
    if not isinstance(given, str | os.PathLike) or "\0" in os.fspath(given):
        raise InputError(f"{given!r:.80} is not a path.")
    return Path(given)


def state_of(run: object) -> State:
    return State.of(as_path(run))


def as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes | type) else [given]


def as_bots(given: Any) -> list[Any]:
    return [] if given is None else as_list(given.items() if isinstance(given, Mapping) else given)


def as_whole_number(name: str, given: Any) -> int:
    try:
        return operator.index(given)
    except TypeError:
        raise InputError(f"--{name} must be a whole number, not {given!r:.80}") from None


def watcher_for(progress: object) -> Watcher:
    from harness.terminal.progress import Progress

    # The commands give a watcher of their own.
    return progress if isinstance(progress, Watcher) else Progress() if progress else Watcher()


def show_solving(watcher: Watcher, done: int, total: int) -> None:
    if not done:
        watcher.say("Solving double dummy. If you press Ctrl-C, the results so far are saved.")
    watcher.progressed("Solved", done, total)
