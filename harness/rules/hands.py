"""Hands, and deals of four."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from harness.rules.cards import DECK, SPADES_FIRST, Card, Rank, Suit
from harness.rules.errors import NotationError
from harness.rules.packed import pack, unpack
from harness.rules.seats import SEATS, Seat

# Spells a pile's ranks, and the number beyond the pack that `__str__` puts between suits.
_SPELLING = bytes.maketrans(bytes(range(1, 54)), "".join(str(card.rank) for card in DECK).encode() + b".")
_POINTS = bytes.maketrans(bytes(range(1, 53)), bytes(max(0, card.rank - 10) for card in DECK))
# A few holdings make up most hands.
_holding = lru_cache(maxsize=4096)(unpack)
_BY_LETTER = {suit: {str(rank): Card(suit, rank) for rank in Rank} for suit in Suit}


class Hand:
    """Some cards, lowest first. `hand[suit]` is those of one suit, lowest first too."""

    __slots__ = ("_pile", "_suits", "_text")

    def __init__(self, cards: Iterable[Card] = ()) -> None:
        self._pile = bytes(sorted(set(pack(cards))))
        # These are made when first asked for.
        self._suits: tuple[tuple[Card, ...], ...] = ()
        self._text = ""

    @classmethod
    def parse(cls, text: str) -> Hand:
        """Reads PBN's form, spades first: `AKQ2.T98..J76543`."""
        holdings = text.strip().upper().replace("10", "T").split(".")
        if len(holdings) != 4:
            raise NotationError(f"{text!r} is not a hand: write spades.hearts.diamonds.clubs, as in AKQ2.T98..J76543")
        try:
            cards = [
                _BY_LETTER[suit][letter]
                for suit, holding in zip(SPADES_FIRST, holdings, strict=True)
                if holding != "-"
                for letter in holding
            ]
        except KeyError as error:
            raise NotationError(f"{text!r} is not a hand: {error} is not a rank") from None
        hand = cls(cards)
        if len(hand) < len(cards):
            raise NotationError(f"{text!r} is not a hand: it holds a card twice")
        return hand

    @property
    def high_card_points(self) -> int:
        return sum(self._pile.translate(_POINTS))

    @property
    def shape(self) -> tuple[int, int, int, int]:
        """The lengths of spades, hearts, diamonds and clubs."""
        clubs, diamonds, hearts, spades = map(len, self._piles())
        return spades, hearts, diamonds, clubs

    @property
    def is_balanced(self) -> bool:
        """Whether the pattern is 4-3-3-3, 4-4-3-2 or 5-3-3-2."""
        shortest, second, *_ = sorted(self.shape)
        return shortest >= 2 and second >= 3

    @property
    def symbol(self) -> str:
        """For people, such as `♠AKQ2 ♥T98 ♦- ♣J76543`."""
        holdings = zip(SPADES_FIRST, str(self).split("."), strict=True)
        return " ".join(suit.symbol + (ranks or "-") for suit, ranks in holdings)

    def __getitem__(self, suit: Suit) -> tuple[Card, ...]:
        if not self._suits:
            self._suits = tuple(map(_holding, self._piles()))
        return self._suits[suit]

    def _piles(self) -> tuple[bytes, ...]:
        pile = self._pile
        diamonds, hearts, spades = bisect(pile, 13), bisect(pile, 26), bisect(pile, 39)
        return pile[:diamonds], pile[diamonds:hearts], pile[hearts:spades], pile[spades:]

    def __iter__(self) -> Iterator[Card]:
        return iter(unpack(self._pile))

    def __reversed__(self) -> Iterator[Card]:
        return reversed(unpack(self._pile))

    def __len__(self) -> int:
        return len(self._pile)

    def __contains__(self, card: object) -> bool:
        return isinstance(card, Card) and card.index + 1 in self._pile

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hand) and self._pile == other._pile

    def __hash__(self) -> int:
        return hash(self._pile)

    def __str__(self) -> str:
        if not self._text:
            self._text = b"\x35".join(self._piles()).translate(_SPELLING)[::-1].decode()
        return self._text

    def __repr__(self) -> str:
        return f"Hand.parse({str(self)!r})"


def hand_of(pile: bytes) -> Hand:
    """The hand of a pile that is in ascending order."""
    hand = object.__new__(Hand)
    hand._pile, hand._suits, hand._text = pile, (), ""
    return hand


def piles_of(deal: Deal) -> list[bytes]:
    """North's first."""
    return [deal.north._pile, deal.east._pile, deal.south._pile, deal.west._pile]


@dataclass(frozen=True, slots=True)
class Deal:
    """All 52 cards, thirteen to a seat: `deal[seat]`."""

    north: Hand
    east: Hand
    south: Hand
    west: Hand

    def __post_init__(self) -> None:
        piles = piles_of(self)
        for seat, pile in zip(SEATS, piles, strict=True):
            if len(pile) != 13:
                raise ValueError(f"{seat} has {len(pile)} cards, not 13")
        if len(set(b"".join(piles))) < 52:
            twice = next(card for card in DECK if sum(card in hand for hand in self) > 1)
            raise ValueError(f"{twice.symbol} is in two hands")

    @classmethod
    def parse(cls, text: str) -> Deal:
        """Reads PBN's form: a seat, a colon, and the hands clockwise from that seat."""
        first, _, rest = text.partition(":")
        if len(spelt := rest.split()) != 4:
            raise NotationError(f"{text!r} is not a deal: write a seat, a colon and four hands")
        offset = Seat.parse(first).index
        hands = [Hand.parse(spelt[(index - offset) % 4]) for index in range(4)]
        try:
            return cls(*hands)
        except ValueError as error:
            raise NotationError(f"{text!r} is not a deal: {error}") from None

    def __getitem__(self, seat: Seat) -> Hand:
        return (self.north, self.east, self.south, self.west)[seat.index]

    def __iter__(self) -> Iterator[Hand]:
        return iter((self.north, self.east, self.south, self.west))

    def __str__(self) -> str:
        return f"N:{self.north} {self.east} {self.south} {self.west}"
