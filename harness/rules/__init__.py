"""The rules of contract bridge. The names here are public; the modules behind them are not."""

from harness.rules.auction import Auction
from harness.rules.calls import Call, Strain
from harness.rules.cards import Card, Rank, Suit
from harness.rules.contract import Contract, Doubling
from harness.rules.errors import IllegalAction, IllegalCall, IllegalCard, NotationError
from harness.rules.formats import Format
from harness.rules.hands import Deal, Hand
from harness.rules.play import Play, Trick
from harness.rules.rubber import Rubber, RubberSide
from harness.rules.scoring import duplicate_score
from harness.rules.seats import Seat, Side, Vulnerability
from harness.rules.teams import imps, victory_points

__all__ = [
    "Auction",
    "Call",
    "Card",
    "Contract",
    "Deal",
    "Doubling",
    "Format",
    "Hand",
    "IllegalAction",
    "IllegalCall",
    "IllegalCard",
    "NotationError",
    "Play",
    "Rank",
    "Rubber",
    "RubberSide",
    "Seat",
    "Side",
    "Strain",
    "Suit",
    "Trick",
    "Vulnerability",
    "duplicate_score",
    "imps",
    "victory_points",
]
