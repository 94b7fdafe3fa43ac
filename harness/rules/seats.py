"""Seats, sides and vulnerability."""

from __future__ import annotations

from enum import Enum

from harness.rules.errors import NotationError


class Side(Enum):
    """A partnership: North-South or East-West."""

    NORTH_SOUTH = "NS"
    EAST_WEST = "EW"

    @property
    def opponents(self) -> Side:
        return Side.EAST_WEST if self is Side.NORTH_SOUTH else Side.NORTH_SOUTH

    def __str__(self) -> str:
        return self.name.title().replace("_", "-")


class Seat(Enum):
    """A seat. Its value is its letter; `left` is the next to act, and `index` counts clockwise from North."""

    NORTH = "N"
    EAST = "E"
    SOUTH = "S"
    WEST = "W"

    # Plain attributes and the built-in hash, because every action uses them.
    index: int
    left: Seat
    partner: Seat
    right: Seat
    side: Side
    __hash__ = object.__hash__

    @classmethod
    def parse(cls, text: str) -> Seat:
        for seat in SEATS:
            if text.strip().upper() in (seat.value, seat.name):
                return seat
        raise NotationError(f"{text!r} is not a seat: write N, E, S or W")

    def after(self, steps: int) -> Seat:
        """The seat that many places clockwise from this one."""
        return SEATS[(self.index + steps) % 4]

    def __str__(self) -> str:
        return self.name.title()


SEATS = tuple(Seat)
for _index, _seat in enumerate(SEATS):
    _seat.index = _index
    _seat.left, _seat.partner, _seat.right = (SEATS[(_index + step) % 4] for step in (1, 2, 3))
    _seat.side = Side.EAST_WEST if _index % 2 else Side.NORTH_SOUTH


class Vulnerability(Enum):
    """Which sides are vulnerable: `side in vulnerability`. Its value is PBN's spelling."""

    NONE = "None"
    NORTH_SOUTH = "NS"
    EAST_WEST = "EW"
    BOTH = "All"

    __hash__ = object.__hash__

    @classmethod
    def parse(cls, text: str) -> Vulnerability:
        word = "".join(filter(str.isalnum, text)).upper()
        if word in ("NONE", "LOVE") or text.strip() == "-":
            return cls.NONE
        if word in ("ALL", "BOTH"):
            return cls.BOTH
        if word in ("NS", "EW"):
            return cls(word)
        raise NotationError(f"{text!r} is not a vulnerability: write None, NS, EW or All")

    def __contains__(self, side: Side) -> bool:
        return self is Vulnerability.BOTH or self._value_ == side._value_

    def __str__(self) -> str:
        return self.value
