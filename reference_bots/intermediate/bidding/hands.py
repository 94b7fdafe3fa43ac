"""Sets of hands, which is what a call shows: `hcp(15, 17) & BALANCED`.

A set is an integer with one bit for each pair of a shape and a count of high-card points. So `&`, `|` and `~`
are exact and quick, and a call also denies whatever an earlier rule would have bid.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial

from harness.rules import Hand, Suit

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


@cache
def hcp(least: int, most: int = MOST) -> Hands:
    row = sum(1 << count for count in range(max(least, 0), min(most, MOST) + 1))
    return int.from_bytes(row.to_bytes(5, "little") * len(SHAPES), "little")


@cache
def length(suit: Suit, least: int, most: int = 13) -> Hands:
    return shaped(lambda shape: least <= shape[suit] <= most)


@cache
def longer(suit: Suit, other: Suit, by: int = 1) -> Hands:
    return shaped(lambda shape: shape[suit] >= shape[other] + by)


@cache
def longest(suit: Suit, among: Sequence[Suit] = SUITS) -> Hands:
    """No suit is longer, though one may be as long."""
    return shaped(lambda shape: all(shape[suit] >= shape[other] for other in among))


def _for_shape(shape: Shape, trump: Suit | None) -> int:
    if trump is None:
        return int(sum(sorted(shape)[2:]) >= 9)
    shortness = sum((4, 2, 1)[count] for suit, count in enumerate(shape) if suit != trump and count < 3)
    # Shortness is worth only as much as there are trumps to ruff with.
    return min(shortness, max(0, 2 * shape[trump] - 4)) + shape[trump] - 4


@cache
def _by_extra(trump: Suit | None) -> dict[int, Hands]:
    extras = {shape: _for_shape(shape, trump) for shape in SHAPES}
    return {extra: shaped(lambda shape: extras[shape] == extra) for extra in set(extras.values())}  # noqa: B023


@cache
def points(trump: Suit | None, least: int, most: int = 2 * MOST) -> Hands:
    """High-card points, plus points for shortness and long trumps; or in notrump, plus one for long suits."""
    return sum(shapes & hcp(least - extra, most - extra) for extra, shapes in _by_extra(trump).items())


ANY = hcp(0)
BALANCED = shaped(lambda shape: sorted(shape)[:2] in ([3, 3], [2, 3]))
NO_SHORTNESS = shaped(lambda shape: min(shape) >= 2)
# Partner does not cater for freaks: they would stretch every range.
_ORDINARY = shaped(lambda shape: max(shape) <= 7 and sum(sorted(shape)[2:]) <= 10)


def _span(hands: Hands, at_least: Callable[[int], Hands], lowest: int, highest: int) -> tuple[int, int]:
    least = next((count for count in range(lowest, highest) if hands & at_least(count + 1) != hands), highest)
    return least, next((count for count in range(least, highest) if not hands & at_least(count + 1)), highest)


class Shown:
    """What a player's calls have shown, with the ranges that partner goes by."""

    def __init__(self, hands: Hands) -> None:
        self.hands = hands
        self._likely = hands & _ORDINARY or hands
        self._points: dict[Suit | None, tuple[int, int]] = {}

    @cached_property
    def hcp(self) -> tuple[int, int]:
        return _span(self._likely, hcp, 0, MOST)

    @cached_property
    def lengths(self) -> list[tuple[int, int]]:
        """The least and the most of each suit."""
        return [_span(self._likely, partial(length, suit), 0, 13) for suit in Suit]

    def promised(self, suit: Suit) -> int:
        return self.lengths[suit][0]

    def points(self, trump: Suit | None) -> tuple[int, int]:
        if trump not in self._points:
            self._points[trump] = _span(self._likely, partial(points, trump), max(0, self.hcp[0] - 4), MOST)
        return self._points[trump]

    def __str__(self) -> str:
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
