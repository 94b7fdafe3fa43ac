"""Card play stored as bytes, because a referee keeps thousands of deals going at once.

A card's number is its index plus 1, and a seat's is its index. A pile of cards is the bytes of their numbers.
`Play` gives all of this in the players' types.
"""

from collections.abc import Iterable, Sequence
from operator import itemgetter

from harness.rules.cards import DECK, Card, Suit

CARD_BY_NUMBER = dict(enumerate(DECK, 1))
_ONE = [bytes([number]) for number in range(53)]
_LEFT, _RIGHT = (1, 2, 3, 0), (3, 0, 1, 2)


def number_of(card: Card) -> int:
    # A call has an index too, and would pass for a card.
    if not isinstance(card, Card):
        raise TypeError(f"{card!r} is not a Card")
    return card.index + 1


def pack(cards: Iterable[Card]) -> bytes:
    return bytes(map(number_of, cards))


def unpack(pile: Sequence[int]) -> tuple[Card, ...]:
    # Of fewer than two items, the getter makes no tuple.
    if len(pile) > 1:
        return itemgetter(*pile)(CARD_BY_NUMBER)  # type: ignore[no-any-return]
    return (CARD_BY_NUMBER[pile[0]],) if pile else ()


_SUITS = [bytes(range(1 + 13 * suit, 14 + 13 * suit)) for suit in Suit]
# By number: the cards of the other three suits.
_OTHER_SUITS = [b"", *(b"".join(pile for pile in _SUITS if pile is not _SUITS[card.suit]) for card in DECK)]
# By trump suit and number: the cards that beat that one.
BEATEN_BY = {
    trump: [
        b"",
        *(
            _SUITS[card.suit][card.rank - 1 :] + (b"" if trump is None or trump is card.suit else _SUITS[trump])
            for card in DECK
        ),
    ]
    for trump in (*Suit, None)
}


class PackedPlay:
    """The state of one deal's card play, stored as bytes.

    `legal` is what the hand on `turn` may play. `played_by` holds each seat's number plus 1.
    """

    __slots__ = (
        "_beaten_by",
        "_better",
        "_declarer",
        "_last_to_play",
        "_unled",
        "_winner",
        "declarer_tricks",
        "defender_tricks",
        "hands",
        "legal",
        "played",
        "played_by",
        "turn",
    )

    def __init__(self, hands: list[bytes], trump: Suit | None, declarer: int) -> None:
        self.hands = hands
        self.turn = self._winner = (declarer + 1) % 4
        self._last_to_play = declarer
        self.legal = hands[self.turn]
        self.played = self.played_by = self._unled = self._better = b""
        self.declarer_tricks = self.defender_tricks = 0
        self._declarer = declarer
        self._beaten_by = BEATEN_BY[trump]

    def add(self, number: int) -> bool:
        """Plays the card if it is legal, and says whether it was."""
        if not 0 < number < 53 or number not in self.legal:
            return False
        seat, hands, card = self.turn, self.hands, _ONE[number]
        hands[seat] = hands[seat].replace(card, b"")
        self.played += card
        self.played_by += _ONE[seat + 1]
        if not self._unled:
            self._unled, self._winner, self._better = _OTHER_SUITS[number], seat, self._beaten_by[number]
        elif number in self._better:
            self._winner, self._better = seat, self._beaten_by[number]
        if seat != self._last_to_play:
            self.turn = seat = _LEFT[seat]
            # A hand is in order, so the suit led is all that lies between the other suits.
            self.legal = hands[seat].strip(self._unled) or hands[seat]
        else:
            self.turn = seat = self._winner
            self.legal, self._unled, self._last_to_play = hands[seat], b"", _RIGHT[seat]
            if (seat - self._declarer) % 2:
                self.defender_tricks += 1
            else:
                self.declarer_tricks += 1
        return True
