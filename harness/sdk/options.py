"""A bot's options, which record which keys are read, so that the referee can warn of a misspelt one."""

from collections.abc import Iterator, Mapping
from typing import Any


class WatchedOptions(dict[str, str]):
    """A dictionary in order of key. `unread` has the keys that have not been looked up or iterated over."""

    def __init__(self, options: Mapping[str, str]) -> None:
        super().__init__(sorted(options.items()))
        self.unread = set(options)

    def __getitem__(self, key: str) -> str:
        self.unread.discard(key)
        return super().__getitem__(key)

    def __contains__(self, key: object) -> bool:
        self.unread.discard(key)
        return super().__contains__(key)

    def get(self, key: str, default: Any = None, /) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def pop(self, key: str, /, *default: Any) -> Any:
        self.unread.discard(key)
        return super().pop(key, *default)

    def setdefault(self, key: str, default: str, /) -> str:
        self.unread.discard(key)
        return super().setdefault(key, default)

    def __iter__(self) -> Iterator[str]:
        self.unread.clear()
        return super().__iter__()

    def keys(self) -> Any:
        self.unread.clear()
        return super().keys()

    def values(self) -> Any:
        self.unread.clear()
        return super().values()

    def items(self) -> Any:
        self.unread.clear()
        return super().items()
