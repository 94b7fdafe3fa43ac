"""Sets of hands, which is what a call shows: `hcp(15, 17) & BALANCED`.

A set is an integer with one bit for each pair of a shape and a count of high-card points. So `&`, `|` and `~`
are exact and quick, and a call also denies whatever an earlier rule would have bid.
"""

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial, reduce
from operator import and_, itemgetter, or_

from harness.rules import Hand, Suit
from harness.sdk import Meaning
from reference_bots.intermediate.lazy import lazy

Hands = int
# The lengths of clubs, diamonds, hearts and spades, so that a suit is an index.
Shape = tuple[int, int, int, int]

CLUBS, DIAMONDS, HEARTS, SPADES = Suit
SUITS = (SPADES, HEARTS, DIAMONDS, CLUBS)
MAJORS, MINORS = SUITS[:2], SUITS[2:]
MOST = 39  # With it, a shape's row of bits is five whole bytes.
SHAPES = [(c, d, h, 13 - c - d - h) for c in range(14) for d in range(14 - c) for h in range(14 - c - d)]
ROW = {shape: (MOST + 1) * place for place, shape in enumerate(SHAPES)}


def only(hand: Hand) -> Hands:
    """The set of the hands with this one's shape and points."""
    spades, hearts, diamonds, clubs = hand.shape
    return 1 << ROW[clubs, diamonds, hearts, spades] + hand.high_card_points


def shaped(test: Callable[[Shape], bool]) -> Hands:
    return int.from_bytes(b"".join([b"\xff" * 5 if test(shape) else bytes(5) for shape in SHAPES]), "little")


def _by(measure: Callable[[Shape], int]) -> dict[int, Hands]:
    """The hands of each value that a measure of their shape takes."""
    values = [*map(measure, SHAPES)]
    rows = b"".join([(value % 256).to_bytes() * 5 for value in values])
    return {
        value: int.from_bytes(rows.translate(bytes(value % 256) + b"\xff" + bytes(255 - value % 256)), "little")
        for value in sorted(set(values))
    }


_SHORTNESS = (4, 2, 1, *[0] * 11)
# By suit and number of cards.
_EXACTLY = [_by(itemgetter(suit)) for suit in Suit]


@cache
def hcp(least: int, most: int = MOST) -> Hands:
    row = sum(1 << count for count in range(max(least, 0), min(most, MOST) + 1))
    return int.from_bytes(row.to_bytes(5, "little") * len(SHAPES), "little")


@cache
def length(suit: Suit, least: int, most: int = 13) -> Hands:
    return sum(hands for count, hands in _EXACTLY[suit].items() if least <= count <= most)


@cache
def longer(suit: Suit, other: Suit, by: int = 1) -> Hands:
    return sum(hands & length(suit, count + by) for count, hands in _EXACTLY[other].items())


@cache
def longest(suit: Suit, among: Sequence[Suit] = SUITS) -> Hands:
    """No suit is longer, though one may be as long."""
    return reduce(and_, (longer(suit, other, 0) for other in among), ANY)


def _for_shape(shape: Shape, trump: Suit | None) -> int:
    if trump is None:
        return int(sum(sorted(shape)[2:]) >= 9)
    shortness = sum(map(_SHORTNESS.__getitem__, shape)) - _SHORTNESS[shape[trump]]
    # Shortness is worth only as much as there are trumps to ruff with.
    return min(shortness, max(0, 2 * shape[trump] - 4)) + shape[trump] - 4


@cache
def _by_extra(trump: Suit | None) -> dict[int, Hands]:
    return _by(partial(_for_shape, trump=trump))


@cache
def points(trump: Suit | None, least: int, most: int = 2 * MOST) -> Hands:
    """High-card points, plus points for shortness and long trumps; or in notrump, plus one for long suits."""
    return reduce(
        or_, (shapes & hcp(least - extra, min(most - extra, MOST)) for extra, shapes in _by_extra(trump).items())
    )


ANY = hcp(0)
BALANCED = shaped(lambda shape: sorted(shape)[:2] in ([3, 3], [2, 3]))
NO_SHORTNESS = shaped(lambda shape: min(shape) >= 2)
# Partner does not cater for freaks: they would stretch every range.
_ORDINARY = shaped(lambda shape: max(shape) <= 7 and sum(sorted(shape)[2:]) <= 10)


def _least(hands: Hands, at_least: Callable[[int], Hands], least: int) -> int:
    while least < MOST and hands & at_least(least + 1) == hands:
        least += 1
    return least


def _promised_length(least: int, most: int, is_balanced: bool) -> tuple[int, int] | None:
    if least >= 3:
        return least, least if most == least else 5 if is_balanced else 13
    return (2, 5) if is_balanced else None


class Shown:
    """What a player's calls have shown, with the ranges that partner goes by."""

    def __init__(self, hands: Hands) -> None:
        self.hands = hands
        self._points: dict[Suit | None, tuple[int, int]] = {}

    @lazy
    def _likely(self) -> Hands:
        return self.hands & _ORDINARY or self.hands

    @lazy
    def hcp(self) -> tuple[int, int]:
        likely = self._likely
        least = _least(likely, hcp, 0)
        return least, bisect(range(MOST), False, least, key=lambda count: not likely & hcp(count + 1))

    @lazy
    def lengths(self) -> list[tuple[int, int]]:
        """The least and the most of each suit."""
        likely, spans = self._likely, []
        limit = 7 if likely & _ORDINARY else 13
        for exactly in _EXACTLY:
            least, most = 0, limit
            while least < 13 and not likely & exactly[least]:
                least += 1
            while most > least and not likely & exactly[most]:
                most -= 1
            spans.append((least, most))
        return spans

    @lazy
    def long_suits(self) -> set[Suit]:
        """Those of five cards or more."""
        return {suit for suit in SUITS if self.promised(suit) >= 5}

    def promised(self, suit: Suit) -> int:
        return self.lengths[suit][0]

    def points(self, trump: Suit | None) -> tuple[int, int]:
        """The least and the most. No rule hopes for more than seven above the least, so the range stops there."""
        if trump not in self._points:
            likely = self._likely
            least = _least(likely, partial(points, trump), max(0, self.hcp[0] - 4))
            most = min(least + 7, MOST)
            while most > least and not likely & points(trump, most):
                most -= 1
            self._points[trump] = least, most
        return self._points[trump]

    @lazy
    def meaning(self) -> Meaning:
        """The ranges that `str` puts into words."""
        least, most = self.hcp
        points = (least, most if most < 25 or least == most else 37)
        is_balanced = self.hands & BALANCED == self.hands
        clubs, diamonds, hearts, spades = (_promised_length(*span, is_balanced) for span in self.lengths)
        return Meaning(
            points=None if points == (0, 37) else points, spades=spades, hearts=hearts, diamonds=diamonds, clubs=clubs
        )

    def __str__(self) -> str:
        return self._words

    @lazy
    def _words(self) -> str:
        least, most = self.hcp
        words = [f"{least}-{most} HCP" if least < most < 25 else f"{least} HCP" if least == most else f"{least}+ HCP"]
        if words == ["0+ HCP"]:
            words = []
        if self.hands & BALANCED == self.hands:
            words.append("balanced")
        for suit in SUITS:
            least, most = self.lengths[suit]
            if least >= 3:
                words.append(f"{least}{'+' if most > least else ''} {suit}")
        return ", ".join(words)


# Many auctions show the same hands, whose ranges are then worked out once.
shown_as = lru_cache(maxsize=2048)(Shown)
