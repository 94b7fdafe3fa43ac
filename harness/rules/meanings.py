"""What a call promises about the caller's hand."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.rules.cards import Suit
from harness.rules.hands import Hand

# The least and the most, both included.
Range = tuple[int, int]
# The most that a hand can hold of each thing that a meaning has a range for.
LIMITS = {"points": 37, "spades": 13, "hearts": 13, "diamonds": 13, "clubs": 13}
SUIT_NAMES = tuple(LIMITS)[1:]


@dataclass(frozen=True, slots=True, kw_only=True)
class Meaning:
    """What a call promises: high-card points and suit lengths, each as `(least, most)`. None promises nothing.

    An `artificial` call says something other than it seems to. Partner may not pass a `forcing` one.
    """

    points: Range | None = None
    spades: Range | None = None
    hearts: Range | None = None
    diamonds: Range | None = None
    clubs: Range | None = None
    artificial: bool = False
    forcing: bool = False

    def __post_init__(self) -> None:
        for name in LIMITS:
            if (given := getattr(self, name)) is not None:
                try:
                    least, most = map(operator.index, given)
                except (TypeError, ValueError):
                    raise TypeError(
                        f"a meaning's {name} are two whole numbers, the least and the most, such as (5, 13), "
                        f"not {given!r:.80}"
                    ) from None
                object.__setattr__(self, name, (least, most))

    @property
    def ranges(self) -> dict[str, Range]:
        """The ranges that are given, by name: points first, then the suits from spades down."""
        return {name: given for name in LIMITS if (given := getattr(self, name))}

    @property
    def has_ranges(self) -> bool:
        """Whether it promises anything that a hand can be checked against."""
        return any((self.points, self.spades, self.hearts, self.diamonds, self.clubs))

    def length(self, suit: Suit) -> Range:
        """The least and the most cards of the suit: `(0, 13)` where nothing is promised."""
        return getattr(self, Suit(suit).name.lower()) or (0, 13)

    def fits(self, hand: Hand) -> bool:
        """Whether a hand of thirteen cards keeps every promise."""
        return not self.broken_by((hand.high_card_points, *hand.shape))

    def broken_by(self, counts: Sequence[int]) -> list[str]:
        """The names of the ranges that a hand is outside. `counts` are its points, then its shape."""
        ranges = self.points, self.spades, self.hearts, self.diamonds, self.clubs
        return [
            name
            for name, promised, count in zip(LIMITS, ranges, counts, strict=True)
            if promised and not promised[0] <= count <= promised[1]
        ]

    def __bool__(self) -> bool:
        """Whether it says anything."""
        return bool(self.has_ranges or self.artificial or self.forcing)

    def __str__(self) -> str:
        """In the usual wording, such as `15-17 HCP, 2-5 spades`."""
        words = [
            f"{range_text(given, LIMITS[name])} {'HCP' if name == 'points' else name}"
            for name, given in self.ranges.items()
        ]
        return ", ".join(words + ["artificial"] * bool(self.artificial) + ["forcing"] * bool(self.forcing))


def range_text(given: Range, limit: int) -> str:
    """`5`, `15-17`, or `5+` for a range that reaches the limit."""
    least, most = given
    return str(least) if least == most else f"{least}+" if least < limit <= most else f"{least}-{most}"


def without_impossible(meaning: Meaning) -> tuple[Meaning, str]:
    """The meaning without the ranges that no hand can fit, and a description of those; it is empty if there are none.

    A range that merely goes past what a hand can hold, such as 12 to 40 points, is cut to that limit.
    """
    kept: dict[str, Range] = {}
    dropped = []
    for name, (least, most) in meaning.ranges.items():
        within = max(least, 0), min(most, LIMITS[name])
        if within[0] <= within[1]:
            kept[name] = within
        else:
            dropped.append(f"{least} to {most} {name}")
    lengths = [kept.get(name, (0, 13)) for name in SUIT_NAMES]
    if not sum(least for least, _ in lengths) <= 13 <= sum(most for _, most in lengths):
        dropped.append("suit lengths that cannot add up to 13")
        kept = {name: given for name, given in kept.items() if name == "points"}
    return with_ranges(meaning, kept), "; ".join(dropped)


def with_ranges(meaning: Meaning, ranges: dict[str, Range]) -> Meaning:
    """The meaning with these ranges, by name, in place of all of its own."""
    points, spades, hearts, diamonds, clubs = map(ranges.get, LIMITS)
    return replace(meaning, points=points, spades=spades, hearts=hearts, diamonds=diamonds, clubs=clubs)
