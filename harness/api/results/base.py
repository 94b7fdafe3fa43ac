"""The base of all results: a JSON object whose keys are typed attributes too."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from types import UnionType
from typing import TYPE_CHECKING, Any, get_args, get_origin, get_type_hints


class Result(dict[str, Any]):
    """An object of a command's `--json`. A subclass declares each of its keys as an annotated attribute.

    A key that only some results have, such as a knockout's `winner`, raises `AttributeError` in the others.
    """

    def __init__(self, values: Mapping[str, Any]) -> None:
        types = field_types(type(self))
        super().__init__({key: as_type(types.get(key), value) for key, value in values.items()})

    def to_json(self) -> dict[str, Any]:
        """A copy in plain dictionaries and lists."""
        plain: dict[str, Any] = json.loads(json.dumps(self))
        return plain

    # Hidden from type checkers, so that they reject a misspelt attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            try:
                return self[name]
            except KeyError:
                raise AttributeError(f"There is no '{name}' here, only {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class PrintableResult(Result):
    """A result that prints as its command's text."""

    def __init__(self, values: Mapping[str, Any], text: Callable[[], str]) -> None:
        super().__init__(values)
        self._text = text

    def __repr__(self) -> str:
        return self._text()


@cache
def field_types(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def as_type(hint: Any, value: Any) -> Any:
    """A JSON value, with each object in it made the `Result` that its type hint names."""
    if not isinstance(value, dict | list | tuple):
        return value
    if get_origin(hint) is UnionType:  # X | None
        hint = get_args(hint)[0]
    if isinstance(hint, type) and issubclass(hint, Result) and isinstance(value, dict):
        return hint(value)
    item_hint = get_args(hint)[-1] if get_args(hint) else None
    if isinstance(value, dict):
        # Its keys are data, such as bots' names, and are attributes all the same.
        mapping = Result({})
        mapping.update({key: as_type(item_hint, item) for key, item in value.items()})
        return mapping
    return [as_type(item_hint, item) for item in value]
