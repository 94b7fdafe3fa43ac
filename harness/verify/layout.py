"""Completes a record that gives only some of the cards to a whole deal, so that a table can replay it.

An x becomes the lowest card of its suit that the record names nowhere. A hand that is not given gets any cards that
agree with the play. No seat whose own cards are given can see those before they are played.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from harness.formats.game import NO_CARDS, Game
from harness.rules import Card, Contract, Deal, Hand, IllegalCard, Play, Rank, Seat, Suit, Trick
from harness.rules.cards import DECK


@dataclass(frozen=True, slots=True)
class CompletedDeal:
    """A whole deal, and the record's cards in the order played, as far as they are known and legal.

    `known` has the seats whose hands the record gives. `alike` has, by place in `cards`, the cards that the record
    does not tell apart from the one played, because it writes them as x.
    """

    deal: Deal
    cards: tuple[Card, ...]
    known: frozenset[Seat]
    alike: Mapping[int, frozenset[Card]]


def lay_out(game: Game, contract: Contract | None) -> CompletedDeal:
    """Raises `ValueError` if the hands cannot all be dealt from one deck."""
    dealer = _Dealer(game)
    played = list(dealer.follow_play(contract)) if contract else []
    deal = game.deal or dealer.complete()
    cards: tuple[Card, ...] = ()
    if contract:
        play = Play(deal, contract)
        try:
            for _, _, card in played:
                play.add(card)
        except IllegalCard:
            del played[len(play.cards) :]
        cards = play.cards
    alike = {}
    for place, (recorded_place, seat, card) in enumerate(played):
        is_written_as_x = recorded_place in game.low_cards
        if is_written_as_x or card in dealer.low[seat]:
            suit = deal[seat][card.suit]
            alike[place] = frozenset(
                each for each in suit if each in dealer.low[seat] or (is_written_as_x and each.rank < Rank.TEN)
            )
    return CompletedDeal(deal, cards, dealer.known, alike)


class _Dealer:
    """Gives out the cards that a record does not place: first those that its play shows, and then the rest."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._hands = {seat: set(hand) for seat, hand in zip(Seat, game.hands or (NO_CARDS,) * 4, strict=True)}
        # How many of each suit's x a seat has yet to be given.
        self._owed: dict[Seat, Counter[Suit]] = {seat: Counter() for seat in Seat}
        for seat, outline in game.outlines.items():
            self._hands[seat], self._owed[seat] = set(outline.named), Counter(outline.low)
        sizes = {seat: len(self._hands[seat]) + self._owed[seat].total() for seat in Seat}
        if wrong := [seat for seat in Seat if sizes[seat] not in (0, 13)]:
            raise ValueError(f"{wrong[0]} has {sizes[wrong[0]]} cards, not 13")
        self.known = frozenset(seat for seat in Seat if sizes[seat])
        self._undealt = set(DECK).difference(*self._hands.values())
        if len(self._undealt) + sum(map(len, self._hands.values())) > len(DECK):
            raise ValueError("a card is in two hands")
        self._voids: dict[Seat, set[Suit]] = {seat: set() for seat in Seat}
        # The cards that stand for each seat's x.
        self.low: dict[Seat, set[Card]] = {seat: set() for seat in Seat}

    def follow_play(self, contract: Contract) -> Iterator[tuple[int, Seat, Card]]:
        """Each card in the order played, with its place in the record and its seat, until one is unknown or wrong."""
        game, leader = self._game, contract.declarer.left
        first_column = game.first_column or (leader if game.is_leader_unnamed else None)
        played: set[Card] = set()
        for start in range(0, len(DECK), 4):
            trick: list[Card] = []
            for seat in (leader.after(step) for step in range(4)):
                place = start + (seat.index - (first_column or leader).index) % 4
                if place in game.low_cards:
                    card = self._low_card(seat, game.low_cards[place], played)
                else:
                    card = game.cards[place] if place < len(game.cards) else None
                if card is None or not (card in self._hands[seat] or self._give(seat, card)):
                    return
                if trick and card.suit is not trick[0].suit:
                    self._voids[seat].add(trick[0].suit)
                trick.append(card)
                played.add(card)
                yield place, seat, card
            leader = Trick(leader, tuple(trick), contract.trump).winner or leader

    def complete(self) -> Deal:
        while owing := [(seat, suit) for seat in Seat for suit in +self._owed[seat]]:
            for seat, suit in owing:
                card = min((card for card in self._undealt if card.suit is suit), default=None)
                if card is None:
                    raise ValueError(f"the hands have more than 13 {suit}")
                self._give(seat, card)
        spare: dict[Seat, list[Card]] = {seat: [] for seat in Seat if seat not in self.known}
        for card in sorted(self._undealt):
            if not self._place(card, spare, set()):  # Someone has revoked, and the replay will stop there.
                next(cards for seat, cards in spare.items() if self._has_room(seat, cards)).append(card)
        return Deal(*(Hand([*self._hands[seat], *spare.get(seat, ())]) for seat in Seat))

    def _give(self, seat: Seat, card: Card) -> bool:
        """Adds the card to a hand that is unknown, or in place of an x. Returns whether that is possible."""
        if card not in self._undealt or (seat in self.known and not self._owed[seat][card.suit]):
            return False
        if seat in self.known:
            self._owed[seat][card.suit] -= 1
            self.low[seat].add(card)
        self._undealt.remove(card)
        self._hands[seat].add(card)
        return True

    def _low_card(self, seat: Seat, suit: Suit, played: set[Card]) -> Card | None:
        """The card that a seat plays where the record has an x."""
        is_named = seat in self.known and not self._owed[seat][suit]
        choices = self._hands[seat] - played if is_named else self._undealt.difference(self._game.cards)
        return min((card for card in choices if card.suit is suit), default=None)

    def _has_room(self, seat: Seat, spare: list[Card]) -> bool:
        return len(self._hands[seat]) + len(spare) < 13

    def _place(self, card: Card, spare: dict[Seat, list[Card]], tried: set[Seat]) -> bool:
        """Puts the card in an unknown hand that has not shown out of its suit, moving another card on if need be."""
        seats = [seat for seat in spare if seat not in tried and card.suit not in self._voids[seat]]
        for seat in seats:
            if self._has_room(seat, spare[seat]):
                spare[seat].append(card)
                return True
        for seat in seats:
            # One card of each suit is enough to try.
            for other in {each.suit: each for each in spare[seat]}.values():
                if self._place(other, spare, tried | {seat}):
                    spare[seat][spare[seat].index(other)] = card
                    return True
        return False
