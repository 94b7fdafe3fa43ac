"""Suits, ranks and cards."""

from __future__ import annotations

from enum import IntEnum
from functools import cached_property, total_ordering

from harness.rules.errors import NotationError

SYMBOLS_TO_LETTERS = str.maketrans("♣♦♥♠", "CDHS")


class Suit(IntEnum):
    """A suit, in bidding order. It equals the strain of the same name."""

    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3

    @property
    def letter(self) -> str:
        return "CDHS"[self]

    @property
    def symbol(self) -> str:
        return "♣♦♥♠"[self]

    @cached_property
    def is_major(self) -> bool:
        return self >= Suit.HEARTS

    def __bool__(self) -> bool:
        # Otherwise `if trump:` would treat clubs as notrump.
        return True

    def __str__(self) -> str:
        return self.name.lower()


class Rank(IntEnum):
    """A card's rank, from 2 for the two to 14 for the ace."""

    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14

    def __str__(self) -> str:
        return "23456789TJQKA"[self - 2]


@total_ordering
class Card:
    """One of the 52 cards. They sort by suit and then rank; `index` is the place in that order, from 0."""

    __slots__ = ("_text", "index", "rank", "suit")
    suit: Suit
    rank: Rank
    index: int
    _text: str

    def __new__(cls, suit: Suit, rank: Rank) -> Card:
        # Each card exists once, so equality and hashing are the interpreter's own.
        return DECK[13 * Suit(suit) + Rank(rank) - 2]

    @staticmethod
    def parse(text: str) -> Card:
        """Reads `SA`, `ht`, `H10` or `♦4`."""
        card = _BY_TEXT.get(text) or _BY_TEXT.get(text.strip().upper().translate(SYMBOLS_TO_LETTERS).replace("10", "T"))
        if card is None:
            raise NotationError(f"{text!r} is not a card: write the suit and then the rank, as in SA, HT or C2")
        return card

    @property
    def symbol(self) -> str:
        """The card as players write it: `♠A`."""
        return f"{self.suit.symbol}{self.rank}"

    def __lt__(self, other: Card) -> bool:
        return self.index < other.index if isinstance(other, Card) else NotImplemented

    def __gt__(self, other: Card) -> bool:
        return self.index > other.index if isinstance(other, Card) else NotImplemented

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a card cannot be changed")

    def __reduce__(self) -> tuple[type[Card], tuple[Suit, Rank]]:
        return Card, (self.suit, self.rank)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Card.parse({self._text!r})"


def _card(suit: Suit, rank: Rank) -> Card:
    card = object.__new__(Card)
    fields = {"suit": suit, "rank": rank, "index": 13 * suit + rank - 2, "_text": f"{suit.letter}{rank}"}
    for name, value in fields.items():
        object.__setattr__(card, name, value)
    return card


DECK = tuple(_card(suit, rank) for suit in Suit for rank in Rank)
SPADES_FIRST = tuple(reversed(Suit))
_BY_TEXT = {str(card): card for card in DECK}
