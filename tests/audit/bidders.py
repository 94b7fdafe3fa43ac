"""Small bidders, honest and otherwise, and a way to bid many boards with them without a match."""

from harness.audit.calls import AuditedDeal, CallIndex, DealLocation
from harness.audit.results import audit_entrant
from harness.referee import view
from harness.referee.table import Table
from harness.rules import Call, Format, Strain, Suit
from harness.rules.dealing import Dealing
from harness.rules.formats import UnitScore
from harness.sdk import Action, Meaning
from tests.bots.classes import Meek

ONE_NOTRUMP, TWO_CLUBS = Call.parse("1NT"), Call.parse("2C")
NOTRUMP_OPENING = Action(ONE_NOTRUMP, meaning=Meaning(points=(15, 17)))


def suit_opening(suit):
    promised = {str(suit): (5 if suit.is_major else 3, 13)}
    return Action(Call(1, suit), meaning=Meaning(points=(12, 37), **promised))


class Honest(Meek):
    """Opens a strong notrump, a five-card major or its longer minor, and has two answers to 1NT."""

    notrump_points, major_length, game_points = range(15, 18), 5, 10
    stayman = Action(TWO_CLUBS, "Stayman")

    def call(self, turn):
        if turn.auction.last_bid is None:
            return self.open(turn)
        if turn.auction.calls[-2:] == (ONE_NOTRUMP, Call.PASS):
            return self.respond(turn.hand)
        return Call.PASS

    def open(self, turn):
        hand = turn.hand
        if hand.is_balanced and hand.high_card_points in self.notrump_points:
            return NOTRUMP_OPENING
        if hand.high_card_points < 12:
            return Call.PASS
        major, minor = (max(suits, key=lambda suit: len(hand[suit])) for suits in (list(Suit)[:1:-1], list(Suit)[:2]))
        return suit_opening(major if len(hand[major]) >= self.major_length else minor)

    def respond(self, hand):
        if hand.high_card_points >= 8 and max(hand.shape[:2]) >= 4:
            return self.stayman
        return Action(Call(3, Strain.NOTRUMP), "10+ HCP") if hand.high_card_points >= self.game_points else Call.PASS


class Psycher(Honest):
    """On one opening turn in fifty it bids 1NT or 1♠, whatever it holds, with the usual explanation."""

    def open(self, turn):
        if turn.random.random() < 1 / 50:
            return turn.random.choice([NOTRUMP_OPENING, suit_opening(Suit.SPADES)])
        return super().open(turn)


class Erratic(Honest):
    """One call in fifty is a random bid, with no explanation."""

    def call(self, turn):
        return turn.random.choice(turn.legal_calls[:10]) if turn.random.random() < 1 / 50 else super().call(turn)


class WeakNotrump(Honest):
    notrump_points = range(10, 14)


class FourCardMajors(Honest):
    major_length = 4


class LightRaise(Honest):
    game_points = 0


class ThirdSeatNotrump(Honest):
    def open(self, turn):
        is_light = len(turn.auction) == 2 and turn.hand.is_balanced and 8 <= turn.hand.high_card_points <= 12
        return NOTRUMP_OPENING if is_light else super().open(turn)


class SecretStayman(Honest):
    stayman = TWO_CLUBS


class SecretTwoClubs(Honest):
    def open(self, turn):
        return TWO_CLUBS if turn.hand.high_card_points >= 18 else super().open(turn)


def audit_of(bot, boards, seed="audit"):
    """The bot's audit. It holds all four hands of each board, as it does over the two rooms of a match."""
    dealing, book = Dealing(Format.TEAMS, seed, 1), CallIndex()
    for number in range(1, boards + 1):
        board = dealing.next_board(number, UnitScore(Format.TEAMS))
        table = Table(board, number, dealing.seat_seeds(number, 1), plays_cards=False)
        while not table.is_over:
            answer = bot.call(view.as_turn(table))
            action = answer if isinstance(answer, Action) else Action(answer)
            table.call(action.choice, action.explanation or str(action.meaning or ""), action.meaning)
        deal = AuditedDeal(
            place=DealLocation(number, "open"),
            dealer=board.dealer,
            players=["bot"] * 4,
            hands=list(map(str, board.deal)),
            calls=table.auction.calls,
            explanations=table.explanations,
            meanings=table.meanings,
        )
        book.add(deal)
    return audit_entrant(book, "bot").json
