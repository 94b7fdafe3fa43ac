"""Converts values that a user gave into a typed struct, with a clear message for each mistake."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from harness.common.errors import InputError, nearest

S = TypeVar("S", bound=Struct)

# A description completes "... must be".
_NO_NUL = r"^[^\x00]*\Z"
Text = Annotated[str, Meta(pattern=_NO_NUL, description="text in quotes")]
Words = Annotated[tuple[Text, ...], Meta(description='a list of words in quotes, such as ["one", "two"]')]
Plain = Annotated[
    dict[str, str | int | float | bool],
    Meta(description='a table of plain values, such as { size = 40, style = "bold" }'),
]


def whole(least: int, most: int) -> Meta:
    return Meta(ge=least, le=most, description=f"a whole number from {least} to {most:,}")


def as_texts(table: Mapping[str, object]) -> dict[str, str]:
    return {key: str(value).lower() if isinstance(value, bool) else str(value) for key, value in table.items()}


@cache
def hints(kind: type[Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(kind)}


def parts(hint: Any) -> Iterator[Any]:
    """A type, and all that it is made of or annotated with, from the outside in."""
    yield hint
    for argument in reversed(get_args(hint)):
        yield from parts(argument)


def typed(kind: type[S], values: Mapping[str, Any], where: Callable[[str], str]) -> S:
    """Validates `values` and builds a `kind`. None means not given. `where` names a key for an error message."""
    checked = {}
    for name, hint in hints(kind).items():
        if (value := values.get(name)) is not None:
            try:
                checked[name] = msgspec.convert(os.fspath(value) if isinstance(value, os.PathLike) else value, hint)
            except (msgspec.ValidationError, UnicodeError):
                raise wrong(kind, name, value, where) from None
    return kind(**checked)


def wrong(kind: type[Struct], name: str, value: object, where: Callable[[str], str], wanted: str = "") -> InputError:
    key = where(name.replace("_", "-"))
    for part in () if wanted else parts(hints(kind)[name]):
        if get_origin(part) is Literal:
            return InputError(f"{key} cannot be {value!r:.80}. {nearest(str(value), get_args(part))}")
        if isinstance(part, Meta) and part.description:
            wanted = part.description
            break
    given = "and is missing" if value is None else f"not {value!r:.80}"
    return InputError(f"{key} must be {wanted or 'true or false'}, {given}")
