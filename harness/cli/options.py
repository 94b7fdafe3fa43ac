"""Gives a command the flags that `config` declares for it."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from harness.config import fields
from harness.config.options import Option, Options, declared

_FIRST = ("format", "count", "deals", "seed")


def with_options(name: str, function: Callable[..., None]) -> Callable[..., None]:
    """The function receives those that were given as `options`, by their names in the API."""
    flagged = dict(sorted(declared(name).items(), key=lambda item: item[0] not in _FIRST))
    if not flagged:
        return function

    def command(**arguments: Any) -> None:
        given = {key: value for key in flagged if (value := arguments.pop(key)) is not None and value not in ((), [])}
        function(options=given, **arguments)

    own = [each for each in inspect.signature(function).parameters.values() if each.name != "options"]
    keyword = inspect.Parameter.KEYWORD_ONLY
    flags = [inspect.Parameter(key, keyword, default=None, annotation=_flag(key, flagged[key])) for key in flagged]
    command.__dict__["__signature__"] = inspect.Signature(own + flags)
    command.__annotations__ = {each.name: each.annotation for each in own + flags}
    command.__doc__ = function.__doc__
    return command


def _flag(key: str, option: Option) -> Any:
    parts = list(fields.parts(fields.hints(Options)[key]))
    kind: Any = list[str] if ... in parts else next((each for each in (bool, int, float) if each in parts), str)
    kind = str if option.metavar and "," in option.metavar else kind
    help = f"{option.help} Default: {option.default}." if option.default else option.help
    flag = typer.Option("/".join(option.flags(key)), metavar=option.metavar, help=help, show_default=False)
    return Annotated[kind | None, flag]
