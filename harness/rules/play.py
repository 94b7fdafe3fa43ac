"""Tricks, and the play of a deal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from harness.rules.cards import Card, Suit
from harness.rules.contract import Contract
from harness.rules.errors import IllegalCard
from harness.rules.hands import Deal, Hand
from harness.rules.seats import Seat

_SUITS = tuple(Suit)


def _best(cards: Sequence[Card], trump: Suit | None) -> Card:
    best = cards[0]
    for card in cards:
        if card.index > best.index if card.suit is best.suit else card.suit is trump:
            best = card
    return best


@dataclass(frozen=True, slots=True)
class Trick:
    """Up to four cards, the leader's first. Iterating gives each as `(seat, card)`."""

    leader: Seat
    cards: tuple[Card, ...]
    trump: Suit | None

    @property
    def suit_led(self) -> Suit | None:
        return self.cards[0].suit if self.cards else None

    @property
    def winning_card(self) -> Card | None:
        """The best card so far; None before the lead."""
        return _best(self.cards, self.trump) if self.cards else None

    @property
    def winner(self) -> Seat | None:
        """Who played the best card so far; None before the lead."""
        best = self.winning_card
        return None if best is None else self.leader.after(self.cards.index(best))

    def would_win(self, card: Card) -> bool:
        """Whether the card, played next, would be the best so far."""
        return _best((*self.cards, card), self.trump) is card

    def __iter__(self) -> Iterator[tuple[Seat, Card]]:
        return ((self.leader.after(place), card) for place, card in enumerate(self.cards))

    def __len__(self) -> int:
        return len(self.cards)


def tricks_of(contract: Contract, cards: Sequence[Card]) -> list[Trick]:
    """Cards in the order played, as tricks. The last is the one in progress, which may be empty."""
    tricks = []
    leader = contract.declarer.left
    for start in range(0, len(cards) + 1, 4):
        tricks.append(Trick(leader, tuple(cards[start : start + 4]), contract.trump))
        leader = tricks[-1].winner or leader
    return tricks


class Play:
    """The play of a deal, with all four hands known. Only `add` changes it.

    `turn` is the hand that plays next: dummy's too, although declarer chooses its card.
    """

    __slots__ = ("_cards", "_held", "_led", "_trump", "contract", "declarer_tricks", "defender_tricks", "turn")

    def __init__(self, deal: Deal, contract: Contract, cards: Iterable[Card] = ()) -> None:
        self.contract = contract
        self.turn = contract.declarer.left
        self.declarer_tricks = 0
        self.defender_tricks = 0
        self._trump = contract.trump
        self._held = [[list(hand[suit]) for suit in _SUITS] for hand in deal]
        self._cards: list[Card] = []
        self._led: Suit | None = None
        for card in cards:
            self.add(card)

    @property
    def cards(self) -> tuple[Card, ...]:
        return tuple(self._cards)

    @property
    def is_over(self) -> bool:
        return len(self._cards) == 52

    @property
    def tricks(self) -> tuple[Trick, ...]:
        """The finished tricks."""
        return tuple(tricks_of(self.contract, self._cards)[:-1])

    @property
    def trick(self) -> Trick:
        """The trick in progress."""
        count = len(self._cards) % 4
        return Trick(self.turn.after(-count), tuple(self._cards[len(self._cards) - count :]), self._trump)

    @property
    def legal_cards(self) -> tuple[Card, ...]:
        """What the hand on turn may play, lowest first."""
        held = self._held[self.turn.index]
        if self._led is not None and held[self._led]:
            return tuple(held[self._led])
        return (*held[0], *held[1], *held[2], *held[3])

    def hand(self, seat: Seat) -> Hand:
        """The cards that a seat has left."""
        return Hand(card for suit in self._held[seat.index] for card in suit)

    def add(self, card: Card) -> None:
        """Plays a card from the hand on turn, or raises `IllegalCard` and changes nothing."""
        held, led, suit = self._held[self.turn.index], self._led, card.suit
        if card not in held[suit] or (suit is not led and led is not None and held[led]):
            raise self._refusal(card)
        held[suit].remove(card)
        cards = self._cards
        cards.append(card)
        self.turn = self.turn.left
        if led is None:
            self._led = suit
        elif not len(cards) % 4:
            trick = cards[-4:]
            self.turn = self.turn.after(trick.index(_best(trick, self._trump)))
            self._led = None
            if self.turn.side is self.contract.declarer.side:
                self.declarer_tricks += 1
            else:
                self.defender_tricks += 1

    def _refusal(self, card: Card) -> IllegalCard:
        # Says nothing that the player cannot see: a bot may be sent this text.
        if self.is_over:
            return IllegalCard("play-over", f"played {card.symbol} after the last trick")
        hand = self.hand(self.turn)
        for_dummy = self.turn is self.contract.dummy
        holder = "dummy" if for_dummy else "it"
        played = f"played {card.symbol}" + (" from dummy" if for_dummy else "")
        if card in self._cards:
            return IllegalCard("card-not-held", f"{played}, which has already been played")
        if card not in hand or self._led is None:
            own = for_dummy and card in self.hand(self.contract.declarer)
            why = "but that card is in its own hand" if own else f"which {holder} does not hold"
            return IllegalCard("card-not-held", f"{played}, {why}")
        holding = " ".join(held.symbol for held in reversed(hand[self._led]))
        return IllegalCard("revoke", f"{played}, but {self._led} were led and {holder} holds {holding}")
