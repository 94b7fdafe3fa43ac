"""The part of EPBot's C library that a bidder needs."""

import ctypes
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from harness.rules import Call, Hand
from harness.sdk import Meaning

LIBRARY_NAME = "libEPBot.dylib" if sys.platform == "darwin" else "libEPBot.so"
# EPBot has room for an auction of only about 64 calls.
MOST_CALLS = 56
# EPBot numbers the calls 0 for a pass, 1 for a double, 2 for a redouble, and from 5 for the bids.
_CALLS = {0: Call.PASS, 1: Call.DOUBLE, 2: Call.REDOUBLE}
_CALLS |= {5 * level + strain: Call(level, strain) for level in range(1, 8) for strain in range(5)}
_NUMBERS = {call: number for number, call in _CALLS.items()}
_IMPS = 1
_NOT_CONVENTIONS = ("System type", "Opponent type", "Not defined")
# The slot that holds EPBot's reading of a call, beside those of the four players; and places in a slot's features.
_INTERPRETED = 13
_LEAST_POINTS, _MOST_POINTS, _FORCING, _GAME_FORCING = 402, 403, 412, 443


class Decision(NamedTuple):
    call: Call
    name: str
    meaning: Meaning


def read_card(path: Path) -> dict[str, int]:
    """The settings of a convention card, which has a line of `name = number` for each."""
    settings = {}
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        name, _, value = (part.strip() for part in line.rpartition("="))
        if name and value.isdecimal():
            settings[name] = int(value)
        elif line.strip():
            raise ValueError(f"{path.name}, line {number}: a convention card has lines such as 'System type = 0'")
    return settings


class EPBot:
    """A bidder that plays the card, and takes its opponents to play it too. It keeps nothing between calls."""

    def __init__(self, library: Path, card: dict[str, int]) -> None:
        self._library = ctypes.CDLL(str(library))
        self._library.epbot_create.restype = ctypes.c_void_p
        self._library.epbot_get_last_error.restype = ctypes.c_char_p
        self._system = card.get("System type", 0)
        # Only the conventions in which the card differs from its system, since they are set again for every call.
        self._conventions: list[tuple[bytes, int]] = []
        with self._new_instance():
            for name, value in card.items():
                if name not in _NOT_CONVENTIONS and self._run("get_conventions", 0, name.encode()) != value:
                    self._run("set_conventions", 0, name.encode(), value)
                    self._conventions.append((name.encode(), value))

    @contextmanager
    def _new_instance(self) -> Iterator[None]:
        """One for each call, because an instance that has seen other deals now and then chooses differently."""
        self._handle = ctypes.c_void_p(self._library.epbot_create())
        try:
            for side in (0, 1):
                self._run("set_system_type", side, self._system)
                for name, value in self._conventions:
                    self._run("set_conventions", side, name, value)
            self._run("set_scoring", _IMPS)
            yield
        finally:
            self._library.epbot_destroy(self._handle)

    def decide(self, hand: Hand, calls: Sequence[Call], dealer_vulnerable: bool, others_vulnerable: bool) -> Decision:
        """The next call. The dealer is always player 0, and the two flags are for the dealer's side and the other."""
        clubs_first = "\n".join(reversed(str(hand).split("."))).encode()
        with self._new_instance():
            self._run("new_hand", len(calls) % 4, clubs_first, 0, 2 * dealer_vulnerable + others_vulnerable, 0, 0)
            for place, call in enumerate(calls):
                self._run("set_bid", place % 4, _NUMBERS[call], b"")
            number = self._run("get_bid")
            self._run("interpret_bid", number)
            name = ctypes.create_string_buffer(1024)
            self._run("get_info_meaning", _INTERPRETED, name, len(name))
            return Decision(_CALLS[number], name.value.decode(errors="replace").strip(), self._meaning())

    def _meaning(self) -> Meaning:
        features = self._numbers("get_info_feature")
        lengths = zip(self._numbers("get_info_min_length"), self._numbers("get_info_max_length"), strict=True)
        clubs, diamonds, hearts, spades = (None if length == (0, 13) else length for length in lengths)
        points = features[_LEAST_POINTS], features[_MOST_POINTS]
        return Meaning(
            points=None if points == (0, 37) else points,
            spades=spades,
            hearts=hearts,
            diamonds=diamonds,
            clubs=clubs,
            artificial=bool(self._run("get_info_alerting", _INTERPRETED)),
            forcing=bool(features[_FORCING] or features[_GAME_FORCING]),
        )

    def _numbers(self, function: str) -> list[int]:
        numbers, count = (ctypes.c_int * 1024)(), ctypes.c_int()
        self._run(function, _INTERPRETED, numbers, ctypes.sizeof(numbers), ctypes.byref(count))
        return numbers[: count.value]

    def _run(self, function: str, *arguments: object) -> int:
        result = getattr(self._library, f"epbot_{function}")(self._handle, *arguments)
        if result < 0:
            why = (self._library.epbot_get_last_error() or b"").decode(errors="replace")
            raise RuntimeError(f"EPBot's {function} failed with {result}: {why}")
        return result
