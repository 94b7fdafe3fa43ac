"""The contract, which is the result of an auction."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from harness.rules.calls import Call, Strain
from harness.rules.cards import Suit
from harness.rules.errors import NotationError
from harness.rules.seats import Seat


class Doubling(Enum):
    """Whether a contract is undoubled, doubled or redoubled."""

    UNDOUBLED = ""
    DOUBLED = "X"
    REDOUBLED = "XX"

    __hash__ = object.__hash__


@dataclass(frozen=True, slots=True)
class Contract:
    """A contract with its declarer. A pass-out has no contract: it is None wherever one is expected."""

    level: int
    strain: Strain
    declarer: Seat
    doubling: Doubling = Doubling.UNDOUBLED

    def __post_init__(self) -> None:
        if not 1 <= self.level <= 7:
            raise ValueError(f"a contract's level is 1 to 7, not {self.level}")

    @classmethod
    def parse(cls, text: str, declarer: Seat) -> Contract:
        """Reads `3NT`, `4HX` or `1cxx`."""
        spelt = text.strip().upper()
        named = spelt.rstrip("X")
        try:
            bid = Call.parse(named)
            if bid.strain is not None:
                return cls(bid.level, bid.strain, declarer, Doubling(spelt[len(named) :]))
        except ValueError:
            pass
        raise NotationError(f"{text!r} is not a contract: write it as 3NT, 4HX or 1CXX")

    @property
    def trump(self) -> Suit | None:
        return self.strain.suit

    @property
    def dummy(self) -> Seat:
        return self.declarer.partner

    @property
    def tricks_needed(self) -> int:
        return 6 + self.level

    @property
    def symbol(self) -> str:
        """The contract as players write it: `4♥X`."""
        return Call(self.level, self.strain).symbol + self.doubling.value

    def __str__(self) -> str:
        return f"{self.level}{self.strain!s}{self.doubling._value_}"
