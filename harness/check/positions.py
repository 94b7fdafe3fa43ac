"""The positions that a bot is put in: those named in positions.toml, and random ones."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from harness.rules import Auction, Call, Card, Deal, Format, Hand, Play, Rubber, RubberSide, Seat, Vulnerability
from harness.rules.cards import DECK
from harness.rules.dealing import Board, Dealing, cycle_dealer, cycle_vulnerability


@dataclass(frozen=True, slots=True)
class Position:
    """A board and what has happened on it so far. `explanations` are by place in the auction."""

    board: Board
    calls: tuple[Call, ...] = ()
    cards: tuple[Card, ...] = ()
    explanations: Mapping[int, str] = field(default_factory=dict)
    format: Format = Format.TEAMS
    rubber: Rubber | None = None

    @property
    def auction(self) -> Auction:
        return Auction(self.board.dealer, self.calls)

    @property
    def play(self) -> Play | None:
        auction = self.auction
        return Play(self.board.deal, auction.contract, self.cards) if auction.is_over and auction.contract else None

    @property
    def chooser(self) -> Seat:
        if (play := self.play) is None:
            return self.auction.turn
        return play.contract.declarer if play.turn is play.contract.dummy else play.turn


@cache
def named_positions() -> dict[str, tuple[str, Position]]:
    """The positions of positions.toml by name, each with a line that describes it."""
    cases = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: (case["about"], _read(cases.get(case.get("like"), {}) | case)) for name, case in cases.items()}


def _read(case: Mapping[str, Any]) -> Position:
    auction = Auction.parse(case.get("auction", ""), Seat.parse(case.get("dealer", "N")))
    deal = Deal.parse(case["deal"]) if "deal" in case else _deal_around(Hand.parse(case["hand"]), auction.turn)
    rubber = Rubber(*(RubberSide(*case["rubber"][side]) for side in ("NS", "EW"))) if "rubber" in case else None
    vulnerability = rubber.vulnerability if rubber else Vulnerability.parse(case.get("vulnerability", "None"))
    return Position(
        Board(1, auction.dealer, vulnerability, deal),
        auction.calls,
        tuple(map(Card.parse, case.get("play", "").split())),
        {int(place): text for place, text in case.get("explanations", {}).items()},
        Format.RUBBER if rubber else Format(case.get("format", "teams")),
        rubber,
    )


def _deal_around(hand: Hand, seat: Seat) -> Deal:
    rest = [card for card in DECK if card not in hand]
    others = (Hand(rest[start::3]) for start in range(3))
    return Deal(*(hand if each is seat else next(others) for each in Seat))


def random_board(seed: str, number: int) -> Board:
    deal = Dealing(Format.TEAMS, seed, 1).shuffle(number, 1)
    return Board(number, cycle_dealer(number), cycle_vulnerability(number), deal)


def any_call(auction: Auction, random: Random) -> Call:
    """A call for one of the other seats. They bid little enough that the bot often declares, and nearly always bid."""
    lowest = auction.legal_calls[1:6]
    if not lowest or random.random() < (0.75 if auction.last_bid else 0.3):
        return Call.PASS
    return lowest[int(random.random() * len(lowest))]


def any_card(play: Play, random: Random) -> Card:
    cards = play.legal_cards
    return cards[int(random.random() * len(cards))]
