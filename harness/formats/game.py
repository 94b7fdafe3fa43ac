"""`Game`, which every reader gives: the record of one deal at one table. It may be incomplete, or wrong."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from harness.rules import Call, Card, Contract, Deal, Doubling, Hand, Rubber, Seat, Side, Suit, Vulnerability
from harness.rules.cards import DECK, SPADES_FIRST
from harness.rules.seats import SEATS

NO_CARDS = Hand()
MOST_FINDINGS = 100
_NUMBER = re.compile(r"(?<!\d)\d{1,9}(?!\d)")
_SEEDS = re.compile(r"[0-9]{1,10}(?: [0-9]{1,10}){3}")
_CONTRACT = re.compile(r"([1-7])(NT?|SA|[CDHS♣♦♥♠])(X{0,2}|R|\*{1,2})")


class Problem(NamedTuple):
    """A finding about a line of a file. `rule` is the name that `verify` prints in brackets."""

    line: int
    rule: str
    message: str


class ContractBid(NamedTuple):
    """A contract without its declarer, since a file may leave the declarer out. For a pass-out, `call` is the pass."""

    call: Call
    doubling: Doubling = Doubling.UNDOUBLED

    @staticmethod
    @cache
    def of(contract: Contract | None) -> ContractBid:
        return ContractBid(Call(contract.level, contract.strain), contract.doubling) if contract else PASSED_OUT

    @classmethod
    def parse(cls, text: str) -> ContractBid:
        written = "".join(text.upper().split())
        if written in ("PASS", "P", "AP", "ALLPASS", "PASSED", "PASSOUT", "PASSEDOUT"):
            return PASSED_OUT
        if not (found := _CONTRACT.fullmatch(written)):
            raise ValueError(f"{quoted(text)} is not a contract: write it as 3NT, 4HX or Pass")
        level, strain, doubling = found.groups()
        doubling = doubling.replace("R", "XX").replace("*", "X")
        return cls(Call.parse(level + strain.replace("SA", "NT")), Doubling(doubling))

    def by(self, declarer: Seat | None) -> Contract | None:
        if declarer is None or self.call.strain is None:
            return None
        return Contract(self.call.level, self.call.strain, declarer, self.doubling)

    def __str__(self) -> str:
        return f"{self.call}{self.doubling.value}"


PASSED_OUT = ContractBid(Call.PASS)


class PartialHand(NamedTuple):
    """A hand with x for its low cards, as lessons write it: the cards that are named, and the suit of each x."""

    named: Hand
    low: tuple[Suit, ...]

    @classmethod
    def parse(cls, text: str) -> PartialHand:
        """Reads PBN's form of a hand. Raises `ValueError`."""
        named = Hand.parse(text.upper().replace("X", ""))
        holdings = zip(SPADES_FIRST, text.upper().split("."), strict=True)
        return cls(named, tuple(suit for suit, ranks in holdings for _ in range(ranks.count("X"))))


@dataclass(slots=True)
class Game:
    """One deal at one table, as a file records it. PBN calls this a game.

    A field is None where the file does not give it. Seats go clockwise from North.
    """

    line: int
    # The line of each fact, by its field's name.
    lines: dict[str, int] = field(default_factory=dict)
    # Errors: what cannot be read, or is impossible.
    problems: list[Problem] = field(default_factory=list)
    # Notes that are not errors: what was skipped, or accepted without a check.
    remarks: list[Problem] = field(default_factory=list)
    # Tags with scores that nothing checks, and their lines.
    other_scores: dict[str, int] = field(default_factory=dict)
    # What the file itself marks as irregular: any of auction, play, declarer and result.
    irregular: set[str] = field(default_factory=set)

    board: int | None = None
    room: str | None = None
    players: Sequence[str] = ("",) * 4
    teams: tuple[str, str] = ("", "")
    # Tells apart two matches between the same teams.
    stage: str = ""
    scoring: str = ""
    dealer: Seat | None = None
    vulnerability: Vulnerability | None = None
    # `hands` is None in a record without a deal; `deal` is there only if they make a whole one.
    hands: Sequence[Hand] | None = None
    deal: Deal | None = None
    # Whether the record leaves out its deal, and has that of an earlier table.
    has_copied_deal: bool = False
    # The hands that are written with an x for a low card. In `hands` they are empty.
    outlines: dict[Seat, PartialHand] = field(default_factory=dict)

    first_caller: Seat | None = None
    calls: list[Call] = field(default_factory=list)
    call_lines: list[int] = field(default_factory=list)
    explanations: dict[int, str] = field(default_factory=dict)
    # With a `first_column`, each four cards go clockwise from that seat; without, they are in the order played.
    first_column: Seat | None = None
    # Whether the cards are in columns from the opening leader's, but the record does not name that seat.
    is_leader_unnamed: bool = False
    cards: list[Card | None] = field(default_factory=list)
    card_lines: list[int] = field(default_factory=list)
    # The suit of each card that is written as an x, by its place in `cards`, which has None there.
    low_cards: dict[int, Suit] = field(default_factory=dict)

    contract: ContractBid | None = None
    declarer: Seat | None = None
    claim: int | None = None
    # Tricks and points, each from one side's view; None is declarer's.
    result: dict[Side | None, int] = field(default_factory=dict)
    score: dict[Side | None, int] = field(default_factory=dict)
    # The rubber before this deal, and the points above and below the line for it.
    rubber: Rubber | None = None
    rubber_score: dict[Side | None, tuple[int, int]] = field(default_factory=dict)
    # The seeds of the seats' random choices, which only our own exports have.
    seeds: tuple[int, ...] = ()

    def line_of(self, fact: str) -> int:
        return self.lines.get(fact, self.line)

    def add_problem(self, fact: str, message: str, line: int | None = None) -> None:
        if len(self.problems) < MOST_FINDINGS:
            self.problems.append(Problem(line or self.line_of(fact), fact.replace("_", "-"), message))

    def add_remark(self, rule: str, message: str, line: int | None = None) -> None:
        if len(self.remarks) < MOST_FINDINGS:
            self.remarks.append(Problem(line or self.line, rule, message))

    def set_hands(self, hands: Sequence[Hand], infer: bool) -> None:
        """Sets `hands`, and `deal` if they make one. With `infer`, three complete hands give the fourth."""
        self.hands = hands
        sizes = [len(hand) for hand in hands]
        if infer and sorted(sizes) == [0, 13, 13, 13]:
            rest = Hand(set(DECK).difference(*hands))
            hands = [hand or rest for hand in hands]
        try:
            self.deal = Deal(*hands)
            self.hands = hands
        except ValueError:
            twice = next((card for card in DECK if sum(card in hand for hand in hands) > 1), None)
            if twice:
                holders = " and ".join(str(seat) for seat in SEATS if twice in hands[seat.index])
                self.refuse_deal(f"{twice.symbol} is dealt to {holders}")
            elif max(sizes) > 13 or len(set(sizes) - {0}) > 1:
                self.refuse_deal(self.hand_sizes)

    def copy_deal_from(self, table: Game) -> None:
        """Copies the deal, and what else this record leaves out, from another table's record of the same board."""
        self.hands, self.deal, self.has_copied_deal = table.hands, table.deal, True
        self.board = self.board or table.board
        self.dealer = self.dealer or table.dealer
        self.vulnerability = self.vulnerability or table.vulnerability
        self.teams = self.teams if any(self.teams) else table.teams
        self.stage = self.stage if self.stage.strip() else table.stage
        self.scoring = self.scoring or table.scoring
        self.add_remark(
            "deal", f"the record has no deal, so it was checked against that of line {table.line_of('deal')}"
        )

    def refuse_deal(self, why: str) -> None:
        self.hands = (NO_CARDS,) * 4
        self.add_problem("deal", f"the deal is impossible: {why}")

    @property
    def hand_sizes(self) -> str:
        north, east, south, west = map(len, self.hands or (NO_CARDS,) * 4)
        return f"North has {north} cards, East {east}, South {south} and West {west}"


def board_number(text: str) -> int | None:
    found = _NUMBER.search(text)
    return int(found[0]) if found else None


def seat_seeds(text: str) -> tuple[int, ...]:
    """Reads four seeds of 32 bits, North's first. Anything else gives none."""
    seeds = tuple(map(int, text.split())) if _SEEDS.fullmatch(text) else ()
    return seeds if all(seed < 1 << 32 for seed in seeds) else ()


def quoted(text: str) -> str:
    """Text from a file, quoted and shortened for a message."""
    return repr(text if len(text) <= 80 else text[:77] + "...")
