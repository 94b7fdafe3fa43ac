"""The cards as the player on turn can count them."""

from collections.abc import Sequence

from harness.rules import Card, Hand, Rank, Seat, Suit
from harness.sdk import Turn

# A card, and the reason for it.
Choice = tuple[Card, str]
Holding = Sequence[Card]
PACK = tuple(Card(suit, rank) for suit in Suit for rank in Rank)


class Sight:
    """`hand` is the one that plays, and `across` its partner's if declarer sees it. Holdings are lowest first."""

    def __init__(self, turn: Turn) -> None:
        contract = turn.contract
        if contract is None:
            raise ValueError("no card is played before the auction has ended")
        self.turn, self.contract, self.trump = turn, contract, contract.trump
        self.seat, self.trick, self.legal = turn.acting, turn.trick, turn.legal_cards
        self.declaring = turn.seat is contract.declarer
        self.hand, self.across = (turn.hand, turn.dummy) if self.seat is turn.seat else (turn.dummy, turn.hand)
        if not self.declaring:
            self.across = Hand()
        seen = {*turn.hand, *turn.dummy, *turn.played}
        self.unseen = Hand(card for card in PACK if card not in seen)
        # Every unplayed card that is not known to be our side's.
        self.out = self.unseen if self.declaring else Hand((*self.unseen, *turn.dummy))
        self.voids: set[tuple[Seat, Suit]] = {
            (seat, trick.cards[0].suit)
            for trick in (*turn.tricks, self.trick)
            for seat, card in trick
            if card.suit is not trick.cards[0].suit
        }

    @property
    def side_suits(self) -> list[Suit]:
        """The suits other than trumps that the hand still has."""
        return [suit for suit in Suit if suit is not self.trump and self.hand[suit]]

    def may_hold(self, seat: Seat, suit: Suit) -> Holding:
        """The cards of a suit that another player has, or might have."""
        if seat is self.contract.dummy and self.turn.played:
            return self.turn.dummy[suit]
        return () if (seat, suit) in self.voids else self.unseen[suit]

    def can_ruff(self, seat: Seat, suit: Suit) -> bool:
        """Whether that player is known to be void, and may have a trump."""
        trump = self.trump
        return (
            trump is not None
            and suit is not trump
            and not self.may_hold(seat, suit)
            and bool(self.may_hold(seat, trump))
        )

    def above(self, card: Card) -> int:
        """How many cards that are out outrank this one."""
        return sum(other.rank > card.rank for other in self.out[card.suit])

    def is_master(self, card: Card) -> bool:
        return not self.above(card)

    def lowest_equal(self, card: Card) -> Card:
        """The lowest card in the hand that does the same work."""
        return next(
            other
            for other in self.hand[card.suit]
            if self.above(other) == self.above(card) and self.trick.would_win(other) == self.trick.would_win(card)
        )

    def holds_against(self, card: Card, seat: Seat) -> bool:
        """Whether that player cannot beat the card by following suit."""
        return all(other.rank < card.rank for other in self.may_hold(seat, card.suit))
