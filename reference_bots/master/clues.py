"""What one hidden player's cards say of the hand."""

import numpy as np

from harness.rules import Card, Rank, Seat, Suit, Trick
from harness.sdk import Turn
from reference_bots.expert.inference import Evidence
from reference_bots.intermediate.play.leads import standard_lead
from reference_bots.master import signals
from reference_bots.master.arrays import Array
from reference_bots.master.holdings import ACE, HAS, JACK, KING, LENGTH, QUEEN


class Clues:
    def __init__(self, turn: Turn, seat: Seat) -> None:
        self._turn, self._seat = turn, seat
        self.voids: set[Suit] = set()
        self._doubts = np.zeros((4, 13))
        if turn.played:
            evidence = Evidence(turn, seat)
            self.voids = evidence.voids
            for card, doubt in evidence.doubts.items():
                self._doubts[card.suit, card.rank - 2] = doubt * (card not in evidence.played)

    def odds(self, hands: Array) -> Array:
        """How likely each hand, as it was dealt, was to play those cards."""
        turn, seat = self._turn, self._seat
        odds = np.ones(hands.shape[-1])
        if turn.contract is None:
            return odds
        for suit in np.flatnonzero(self._doubts.any(1)):
            odds *= np.exp(-self._doubts[suit] @ HAS[:, hands[suit]])
        touched: set[Suit] = set()
        for number, trick in enumerate((*turn.tricks, turn.trick)):
            for place, (player, card) in enumerate(trick):
                if player is not seat:
                    continue
                before, holding = Trick(trick.leader, trick.cards[:place], trick.trump), hands[card.suit]
                if number == place == 0:
                    odds *= _opening_lead(card, hands, trick.trump, 0.03 if seat is turn.seat.partner else 0.12)
                elif card.suit not in touched:
                    odds *= self._first_in_a_suit(before, card, holding)
                touched.add(card.suit)
        return odds

    def _first_in_a_suit(self, before: Trick, card: Card, holding: Array) -> Array | float:
        place, is_partner = card.rank - 2, self._seat is self._turn.seat.partner
        below, above = HAS[max(place - 1, 0), holding], HAS[min(place + 1, 12), holding] * (place < 12)
        if not is_partner:
            # Restricted choice: with its neighbour too, the player might have played either.
            return 1 / (1 + below + above) if card.rank >= Rank.TEN else 1.0
        if not before.cards:
            gone = sum(
                1 << each.rank - 2 for each in self._turn.played if each.suit is card.suit and each.rank > card.rank
            )
            return np.where(above & (gone >> place + 1 & 1 == 0), 0.3, 1) if card.rank >= Rank.TEN else 1.0
        if signals.is_signal(before, card):
            spots = holding & signals.SPOTS
            lowest, highest = spots & (1 << place) - 1 == 0, spots >> place == 1
            high = signals.wants_high(before, self._seat, card, holding)
            return np.where(high, np.where(highest, 0.8, np.where(lowest, 0.25, 0.3)), np.where(lowest, 1, 0.08))
        # Partner follows with the lower of equals.
        return np.where(below, 0.15, 1) if card.rank >= Rank.TEN else 1.0


def _opening_lead(card: Card, hands: Array, trump: Suit | None, unusual: float) -> Array:
    """It is the usual card of its suit, and no other suit cried out to be led."""
    kinds, which = np.unique(hands[card.suit], return_inverse=True)
    suit = [Card(card.suit, rank) for rank in Rank]
    usual = [
        standard_lead([each for place, each in enumerate(suit) if kind >> place & 1], trump is None)[0] is card
        for kind in kinds.tolist()
    ]
    sequence = KING[hands] * (ACE[hands] + 0.6 * QUEEN[hands]) + 0.3 * QUEEN[hands] * JACK[hands]
    if trump is None:
        appeal = 0.7 * sequence + 0.45 * np.minimum(LENGTH[hands], 6)
    else:
        appeal = 1.6 * sequence + 1.3 * (LENGTH[hands] == 1) + 0.3 * (LENGTH[hands] == 2)
        appeal[trump] = -0.5
    appeal = np.exp(appeal) * (LENGTH[hands] > 0)
    odds: Array = np.where(usual, 1, unusual)[which] * appeal[card.suit] / appeal.sum(0)
    return odds
