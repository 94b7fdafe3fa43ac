"""What one hidden player's calls and cards say of the hand. A misfit of 1 makes a hand e times less likely."""

from harness.rules import Card, Rank, Seat, Suit, Trick
from harness.sdk import Turn
from reference_bots.intermediate.bidding.hands import ROW
from reference_bots.intermediate.bidding.system import reading_of
from reference_bots.intermediate.play.leads import standard_lead
from reference_bots.intermediate.play.sight import PACK

# A hand's code is the sum of its cards': four bits for each suit's length, six for its points, and, for the
# opening leader, one for each card of the suit led.
_POINTS, _LEAD = 16, 22
_CODES = {card: 1 << 4 * card.suit | max(0, card.rank - 10) << _POINTS for card in PACK}


class Evidence:
    def __init__(self, turn: Turn, seat: Seat) -> None:
        self.seat = seat
        self.played: list[Card] = []
        self.voids: set[Suit] = set()
        # The misfit of still holding each card.
        self.doubts = dict.fromkeys(PACK, 0.0)
        for trick in (*turn.tricks, turn.trick):
            for place, (player, card) in enumerate(trick):
                if player is seat:
                    self._note(Trick(trick.leader, trick.cards[:place], trick.trump), card)

        at, auction = reading_of(turn).at, turn.auction
        self._shown = at.shown[(seat.index - auction.turn.index) % 4]
        said = turn.explanations
        bids = [
            place
            for place, (_, call) in enumerate(auction)
            if call.is_bid and auction.dealer.after(place).side is seat.side
        ]
        # Opponents who explain their bids in other words play another system, which ours only resembles.
        same_system = seat is turn.seat.partner or all(
            said.get(place) == at.history[place].explanation for place in bids
        )
        self._trust = 1.0 if same_system else 0.35

        self._lead = turn.played[0] if self.played and self.played[0] is turn.played[0] else None
        self._notrump = turn.trick.trump is None
        self.codes = dict(_CODES)
        if self._lead is not None:
            for rank in Rank:
                self.codes[Card(self._lead.suit, rank)] |= 1 << _LEAD + rank
        self._by_auction: dict[int, float] = {}
        self._by_lead = {0: 0.0}

    def _note(self, before: Trick, card: Card) -> None:
        self.played.append(card)
        led = before.suit_led
        if led is None:
            return
        if card.suit is not led:
            self.voids.add(led)
            return
        losing = before.winner is not self.seat.partner and not before.would_win(card)
        for other in PACK[13 * led : 13 * led + 13]:
            if other.rank < card.rank - 1 and card.rank >= Rank.TEN and not before.would_win(card):
                self.doubts[other] += 2  # Nobody throws an honour with a low card to spare.
            elif losing and len(before) >= 2 and before.would_win(other):
                self.doubts[other] += 0.7 if other.rank is Rank.ACE else 1.2
            elif len(before) == 3 and other.rank < card.rank - 1 and before.would_win(other):
                self.doubts[other] += 1.5  # The last player wins as cheaply as possible.

    def misfit(self, code: int) -> float:
        """How badly the thirteen cards with this code fit the auction and the opening lead."""
        hand, suit = code & (1 << _LEAD) - 1, code >> _LEAD
        if hand not in self._by_auction:
            self._by_auction[hand] = self._trust * self._auction_misfit(hand)
        if suit not in self._by_lead and self._lead is not None:
            holding = [Card(self._lead.suit, rank) for rank in Rank if suit >> rank & 1]
            standard = standard_lead(holding, self._notrump)[0] is self._lead
            self._by_lead[suit] = 0 if standard else 3 * self._trust
        return self._by_auction[hand] + self._by_lead[suit]

    def _auction_misfit(self, code: int) -> float:
        shape, points = (code & 15, code >> 4 & 15, code >> 8 & 15, code >> 12 & 15), code >> _POINTS
        shown = self._shown
        if shown.hands >> ROW[shape] + points & 1:
            return 0
        cards = sum(_outside(count, span) for count, span in zip(shape, shown.lengths, strict=True))
        return 4.5 + 2.5 * cards + 1.2 * _outside(points, shown.hcp)


def _outside(count: int, span: tuple[int, int]) -> int:
    return max(0, span[0] - count, count - span[1])
