"""Judges a claim of all the remaining tricks, and plays it out, from the claimant's view alone.

A claim holds if one way of playing wins every trick on every layout that fits what has been seen, whatever the other
players do, a defender's partner included. To solve each layout double dummy would not do: that takes every two-way
finesse the right way. So the unseen cards are one pool, and either hidden hand may play any of them, for as long as
the rest can still be shared out between the two.
"""

import contextlib
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple, TypeVar

from harness.rules import Card, Hand, Rank, Seat, Suit
from harness.rules.seats import SEATS
from harness.sdk import Turn
from harness.solver import SolverMissing, double_dummy_cards

T = TypeVar("T")
# Positions, not seconds, so that the verdict does not depend on the machine.
MOST_POSITIONS = 250_000
_UNSEEN, _BEST = "?", "*"
_OWNERS = "0123"


class SearchTooLong(Exception):
    """The claim came so early that there are too many lines of play to check."""


class _Position(NamedTuple):
    """A position in the search.

    A suit is a string with a character for each card still in play, highest first: its seat's index, `_UNSEEN`,
    or `_BEST` for the one that is winning the trick. `voids` has a bit for each suit that a hidden hand has shown out
    of, and `held` is each hand's number of cards.
    """

    suits: tuple[str, ...]
    held: tuple[int, ...]
    voids: tuple[int, ...]
    turn: int
    played: int = 0
    led: int = -1
    winner: int = -1


class Claim:
    """A claim of the remaining `tricks`. It lasts for the deal, since the search that proves it also plays it out."""

    def __init__(self, turn: Turn) -> None:
        """Dummy must be faced."""
        assert turn.contract is not None and turn.played
        dummy, self._trump = turn.contract.dummy, turn.contract.trump
        self.tricks = 13 - len(turn.tricks)
        self._side = turn.seat.index % 2
        self._ours = {turn.seat.index} | ({dummy.index} if dummy is turn.seat.partner else set())
        self._hidden = [seat.index for seat in Seat if seat not in (turn.seat, dummy)]
        self._known: dict[_Position, bool] = {}
        self._is_proved = False

    def card(self, turn: Turn) -> Card | None:
        """A card that goes on to win every trick, if any does. Only the first call can raise `SearchTooLong`."""
        position, cards = _read(turn)
        if not self._is_proved and self._is_refuted(turn, position, cards):
            return None
        for suit, place, after in self._moves(position):
            if self._wins(after):
                self._is_proved = True
                return cards[suit][place]
        return None

    def _is_refuted(self, turn: Turn, at: _Position, cards: list[list[Card]]) -> bool:
        """Most wrong claims fail even double dummy on some lopsided layout, which is far quicker to find."""
        assert turn.contract is not None
        one, other = self._hidden
        unseen = [[card for card, owner in zip(cards[n], at.suits[n], strict=True) if owner == _UNSEEN] for n in Suit]
        with contextlib.suppress(SolverMissing):
            for order in permutations(range(4)):
                suits = sorted(order, key=lambda suit: (at.voids[one] >> suit & 1) - (at.voids[other] >> suit & 1))
                pool, cut = [card for suit in suits for card in unseen[suit]], at.held[one]
                hands = {SEATS[one]: Hand(pool[:cut]), SEATS[other]: Hand(pool[cut:])}
                hands |= {turn.seat: turn.hand, turn.contract.dummy: turn.dummy}
                if max(double_dummy_cards(hands, turn.trick).values()) < at.held[at.turn]:
                    return True
        return False

    def _wins(self, position: _Position | None) -> bool:
        if position is None or not position.held[position.turn]:
            return position is not None
        if (wins := self._known.get(position)) is None:
            if len(self._known) > MOST_POSITIONS and not self._is_proved:
                raise SearchTooLong
            test = any if position.turn in self._ours else all
            wins = self._has_only_winners(position) or test(self._wins(after) for _, _, after in self._moves(position))
            self._known[position] = wins
        return wins

    def _has_only_winners(self, at: _Position) -> bool:
        """Whether we are on lead with only the highest cards of their suits, which nobody can ruff."""
        if at.played or at.turn not in self._ours:
            return False
        owner = _OWNERS[at.turn]
        if any(owner in cards.lstrip(owner) for cards in at.suits):
            return False
        trumps = "" if self._trump is None else at.suits[self._trump]
        return trumps.count(owner) in (len(trumps), at.held[at.turn])

    def _moves(self, at: _Position) -> Iterator[tuple[int, int, _Position | None]]:
        """Each card worth telling apart, as its suit and its place there, with what follows: None for a lost trick."""
        seat, led = at.turn, at.led
        is_hidden = seat in self._hidden
        owner = _UNSEEN if is_hidden else _OWNERS[seat]
        for suit in _ORDER[self._trump, led]:
            if suit != led and led >= 0 and not is_hidden and owner in at.suits[led]:
                return
            cards, voids = at.suits[suit], at.voids
            if owner not in cards or voids[seat] >> suit & 1:
                continue
            if is_hidden and suit != led and led >= 0:
                voids = _with(voids, seat, voids[seat] | 1 << led)
            # The cards before this place would be winning the trick.
            bar = cards.index(_BEST) if _BEST in cards else len(cards) * (led < 0 or suit == self._trump)
            for place in self._places(cards, owner, bar)[:: 1 if led < 0 or is_hidden else -1]:
                beats = place < bar
                suits = tuple(each.replace(_BEST, "") for each in at.suits) if beats else at.suits
                suits = _with(suits, suit, suits[suit][:place] + _BEST * beats + suits[suit][place + 1 :])
                held, winner = _with(at.held, seat, at.held[seat] - 1), seat if beats else at.winner
                if is_hidden and not self._can_be_dealt(suits, held, voids):
                    break
                if at.played < 3:
                    after = _Position(
                        suits, held, voids, (seat + 1) % 4, at.played + 1, suit if led < 0 else led, winner
                    )
                    yield suit, place, after
                elif winner % 2 == self._side:
                    suits = tuple(each.replace(_BEST, "") for each in suits)
                    live = sum(1 << each for each in range(4) if _UNSEEN in suits[each])
                    yield suit, place, _Position(suits, held, tuple(void & live for void in voids), winner)
                else:
                    yield suit, place, None

    def _places(self, cards: str, owner: str, bar: int) -> list[int]:
        """Touching cards are equals, so one stands for each run."""
        lowest = [place for place, each in enumerate(cards) if each == owner != cards[place + 1 : place + 2]]
        if owner != _UNSEEN:
            return lowest
        if len(self._ours) == 2:
            # Defenders gain nothing by wasting a high card.
            return [place for place in lowest if place < bar or place == lowest[-1]]
        # A defender's partner draws on the same pool as declarer, and may be over or under declarer's card.
        return lowest + [place for place, each in enumerate(cards) if each == owner != cards[place - 1 : place]]

    def _can_be_dealt(self, suits: tuple[str, ...], held: tuple[int, ...], voids: tuple[int, ...]) -> bool:
        def unseen(mask: int) -> int:
            return mask and sum(suits[suit].count(_UNSEEN) for suit in range(4) if mask >> suit & 1)

        one, other = self._hidden
        return (
            not unseen(voids[one] & voids[other])
            and unseen(voids[one]) <= held[other]
            and unseen(voids[other]) <= held[one]
        )


# The suit led, if any, and then trumps: a leader draws them, and an opponent ruffs.
_ORDER = {
    (trump, led): sorted(range(4), key=lambda suit: (suit != led, suit != trump))
    for trump in (*Suit, None)
    for led in range(-1, 4)
}


def _with(items: tuple[T, ...], place: int, item: T) -> tuple[T, ...]:
    return (*items[:place], item, *items[place + 1 :])


def _read(turn: Turn) -> tuple[_Position, list[list[Card]]]:
    """The position, and the cards that its characters stand for."""
    assert turn.contract is not None
    trick, held, voids = turn.trick, [13] * 4, [0] * 4
    faced = {turn.seat: turn.hand, turn.contract.dummy: turn.dummy}
    for each in (*turn.tricks, trick):
        for seat, card in each:
            held[seat.index] -= 1
            if seat not in faced and card.suit is not each.suit_led:
                voids[seat.index] |= 1 << each.cards[0].suit
    owners = {card: _OWNERS[seat.index] for seat, hand in faced.items() for card in hand}
    owners |= {card: _BEST if card is trick.winning_card else "" for card in turn.played}
    cards = [[Card(suit, rank) for rank in reversed(Rank) if owners.get(Card(suit, rank)) != ""] for suit in Suit]
    suits = tuple("".join(owners.get(card, _UNSEEN) for card in suit) for suit in cards)
    position = _Position(suits, tuple(held), tuple(voids), turn.acting.index)
    if trick.winner is not None:
        position = position._replace(played=len(trick), led=int(trick.cards[0].suit), winner=trick.winner.index)
    return position, cards
