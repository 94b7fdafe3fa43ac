"""A house robot that counts its points and plays by rules of thumb. Start here to write your own."""

from functools import cache

from harness.rules import Call, Card, Rank, Strain, Suit
from harness.sdk import Action, Bot, Meaning, Turn

SUITS = (Suit.SPADES, Suit.HEARTS, Suit.DIAMONDS, Suit.CLUBS)
GAME_POINTS = 25

# An explanation is for people to read, and a meaning is the same promise for programs. Only the opponents see them.
PENALTY_DOUBLE = Action(Call.DOUBLE, "Penalty")
NOTRUMP_OPENING = Action(
    Call(1, Strain.NOTRUMP),
    "15-17 points, balanced",
    meaning=Meaning(points=(15, 17), spades=(2, 5), hearts=(2, 5), diamonds=(2, 5), clubs=(2, 5)),
)
NOTRUMP_RESPONSE = Action(Call(1, Strain.NOTRUMP), "6-11 points, no fit", meaning=Meaning(points=(6, 11)))


class Beginner(Bot):
    def call(self, turn: Turn) -> Call | Action:
        legal = turn.legal_calls
        if Call.DOUBLE in legal and opponents_have_overbid(turn):
            return PENALTY_DOUBLE
        return next((bid for bid in suitable_bids(turn) if bid.choice in legal), Call.PASS)

    def play(self, turn: Turn) -> Card:
        cards = turn.legal_cards
        if len(cards) == 1:
            return cards[0]
        trick = turn.trick
        if not trick.cards:
            return lead(turn)
        winners = [card for card in cards if trick.would_win(card)]
        if not winners or trick.winner is turn.acting.partner:
            return min(cards, key=lambda card: (card.suit is trick.trump, card.rank))
        if len(trick) == 3 or winners[0].suit is not trick.suit_led:
            return winners[0]  # Win, or ruff, as cheaply as possible.
        # Second hand low, third hand high.
        return winners[-1] if len(trick) == 2 or winners[-1].rank is Rank.ACE else cards[0]


def bids_of(turn: Turn) -> tuple[list[Call], list[Call]]:
    """The bids so far: this seat's, and its partner's."""
    calls = turn.auction.calls
    mine, partners = calls[len(calls) % 4 :: 4], calls[(len(calls) + 2) % 4 :: 4]
    return [call for call in mine if call.is_bid], [call for call in partners if call.is_bid]


def opponents_have_overbid(turn: Turn) -> bool:
    """Whether the opponents have bid more than our side's points leave room for."""
    bid = turn.auction.last_bid
    if bid is None or bid.level < 3:
        return False
    ours = turn.hand.high_card_points + (8 if bids_of(turn)[1] else 0)
    return ours >= {3: 16, 4: 12, 5: 9}.get(bid.level, 7)


def suitable_bids(turn: Turn) -> list[Action]:
    """The bids that suit the hand, best first; some may no longer be legal."""
    hand, points = turn.hand, turn.hand.high_card_points
    mine, partners = bids_of(turn)
    if not partners and (mine or points < 12):
        return []
    longest = max(SUITS, key=lambda suit: len(hand[suit]))
    if not partners:
        if 15 <= points <= 17 and hand.is_balanced:
            return [NOTRUMP_OPENING]
        levels = (1, 2) if len(hand[longest]) >= 5 else (1,)
        return [suit_bid(level, longest, is_response=False) for level in levels]

    suit = partners[0].suit
    # Whoever bid first has shown an opening hand, and whoever answered about 7 points.
    answered = next(seat for seat, call in turn.auction if call.is_bid and seat.side is turn.seat.side) is turn.seat
    together = points + (7 if answered else 13 if suit else 16)
    fit = suit if suit and (len(hand[suit]) >= 4 or (mine and mine[0].suit is suit)) else None
    if any(bid.level >= 3 for bid in mine + partners):
        return []
    if together >= GAME_POINTS:
        game = Call(4, fit) if fit and fit.is_major else Call(3, Strain.NOTRUMP)
        return [game_bid(game)]
    if mine or points < 6 or not suit:
        return []
    if fit:
        return [suit_bid(2, fit, is_response=True)]
    return [suit_bid(1, longest, is_response=True), NOTRUMP_RESPONSE]


@cache
def suit_bid(level: int, suit: Suit, is_response: bool) -> Action:
    """A bid in a suit of four cards or more, with the points for a response or else for an opening."""
    words, points = ("6-11", (6, 11)) if is_response else ("12+", (12, 37))
    clubs, diamonds, hearts, spades = ((4, 13) if each is suit else None for each in Suit)
    meaning = Meaning(points=points, spades=spades, hearts=hearts, diamonds=diamonds, clubs=clubs)
    return Action(Call(level, suit), f"{words} points, 4+ {suit}", meaning=meaning)


def game_bid(game: Call) -> Action:
    return Action(game, "To play: about 25 points between us")


def lead(turn: Turn) -> Card:
    """Draws trumps as declarer, then cashes a winner, and otherwise leads low from the longest suit."""
    hand = turn.hand if turn.acting is turn.seat else turn.dummy
    trump, played = turn.trick.trump, turn.played
    declaring = turn.contract is not None and turn.seat is turn.contract.declarer
    if declaring and trump and hand[trump]:
        seen = len(turn.hand[trump]) + len(turn.dummy[trump]) + sum(card.suit is trump for card in played)
        if seen < 12:
            return hand[trump][-1] if is_highest_left(hand[trump][-1], played) else hand[trump][0]
    holdings = [hand[suit] for suit in SUITS if hand[suit] and suit is not trump] or [turn.legal_cards]
    if played:
        for holding in holdings:
            if is_highest_left(holding[-1], played):
                return holding[-1]
    return max(holdings, key=len)[0]


def is_highest_left(card: Card, played: tuple[Card, ...]) -> bool:
    """Whether every higher card of its suit has gone."""
    return sum(other.suit is card.suit and other.rank > card.rank for other in played) == Rank.ACE - card.rank
