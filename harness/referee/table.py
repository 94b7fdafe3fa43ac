"""One deal in progress. It does no I/O."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from harness.protocol import wire
from harness.referee import encoding
from harness.referee.clock import DealTimes
from harness.rules import Auction, Call, Card, Contract, Play, Rubber, Seat
from harness.rules.dealing import Board
from harness.rules.hands import piles_of
from harness.rules.meanings import Meaning
from harness.rules.packed import PackedPlay
from harness.rules.play import packed_of
from harness.runs.lines import Fault, chooser_of
from harness.runs.usage import Usage


class Move(NamedTuple):
    """A legal call or card, with what is said about it at the table. Its fields are the arguments of `Table.make`."""

    choice: Call | Card
    explanation: str = ""
    meaning: Meaning | None = None
    # For the log: what was wrong with the meaning as the bot gave it.
    warning: str = ""


@cache
def _choosers(contract: Contract, stand_ins: tuple[Seat, ...]) -> tuple[Seat, ...]:
    return tuple(chooser_of(hand, contract, stand_ins) for hand in Seat)


class Table:
    """One deal in progress: its position, and what the log will say of it. In a room, only the room moves it.

    `acting` is the hand on turn and `chooser` the seat that decides for it; both are stale once `is_over`.
    `stand_ins` are the seats that play their partners' contracts. `hands`, `auction_codes`, `packed` and the
    `encoded_` fields are in the protocol's form, so that a view is a joining of bytes. Lists of four go from North
    clockwise.
    """

    __slots__ = (
        "_choosers",
        "_plays_cards",
        "_stand_ins",
        "auction",
        "auction_codes",
        "board",
        "chooser",
        "contract",
        "deal_id",
        "dummy",
        "encoded_contract",
        "encoded_explanations",
        "encoded_headers",
        "explanations",
        "faults",
        "hands",
        "is_over",
        "meanings",
        "notes",
        "packed",
        "play",
        "rubber",
        "seeds",
        "stand_in",
        "times",
        "unit",
        "usage",
        "warnings",
    )

    def __init__(
        self,
        board: Board,
        deal_id: int,
        seeds: tuple[int, ...],
        rubber: Rubber | None = None,
        plays_cards: bool = True,
        unit: int = 1,
        stand_ins: tuple[Seat, ...] = (),
    ) -> None:
        # Fixed for the deal.
        self.board = board
        self.deal_id = deal_id
        self.seeds = seeds
        self.rubber = rubber
        self.unit = unit
        self.encoded_headers = encoding.seat_headers(board, deal_id, seeds, rubber)
        self._plays_cards = plays_cards
        self._stand_ins = stand_ins

        # The position, which only `call` and `play_code` change.
        self.hands = piles_of(board.deal)
        self.auction = Auction(board.dealer)
        self.auction_codes = b""
        # North-South's and East-West's.
        self.encoded_explanations = [b"", b""]
        self.encoded_contract = b""
        self.explanations: dict[int, str] = {}
        # Each call that has a meaning has an explanation too.
        self.meanings: dict[int, Meaning] = {}
        self.warnings: dict[int, str] = {}
        self.usage: dict[Seat, Usage] = {}
        self.chooser = board.dealer
        self.is_over = False
        self.contract: Contract | None = None
        self.play: Play | None = None
        self.packed: PackedPlay | None = None
        self.dummy = -1
        # The seat that plays its partner's contract here, and the seat that chooses each hand's cards.
        self.stand_in: Seat | None = None
        self._choosers: Sequence[Seat] = ()

        # What the room records for the log.
        self.notes: dict[int, str] = {}
        self.faults: list[Fault] = []
        self.times = DealTimes()

    @property
    def action_number(self) -> int:
        return len(self.auction_codes) + (len(self.packed.played) if self.packed else 0)

    @property
    def acting(self) -> Seat:
        return self.play.turn if self.play else self.auction.turn

    @property
    def legal_choices(self) -> Sequence[Call | Card]:
        return self.auction.legal_calls if self.play is None else self.play.legal_cards

    @property
    def default_choice(self) -> Call | Card:
        """What the referee does for a seat after a fault. The bot could have chosen it, so a fault gains nothing."""
        return Call.PASS if self.play is None else self.play.legal_cards[0]

    def call(self, call: Call, explanation: str = "", meaning: Meaning | None = None, warning: str = "") -> None:
        """Raises `IllegalCall` and changes nothing, or moves on."""
        auction, place = self.auction, len(self.auction_codes)
        auction.add(call)
        if explanation:
            self.explanations[place] = explanation
            if meaning is not None:
                self.meanings[place] = meaning
            self.encoded_explanations[self.chooser.index % 2] += encoding.explanation(place, explanation, meaning)
        if warning:
            self.warnings[place] = warning
        self.auction_codes += wire.ONE_BYTE[call.index + 1]
        self.chooser = auction.turn
        if auction.is_over:
            self.contract = contract = auction.contract
            if contract is not None:
                self.encoded_contract = encoding.finished_auction(self.auction_codes, contract)
            if contract is None or not self._plays_cards:
                self.is_over = True
            else:
                self.play = Play(self.board.deal, contract)
                self.packed = packed_of(self.play)
                self.hands = self.packed.hands
                self.dummy = contract.dummy.index
                self.chooser = self.play.turn
                self._choosers = _choosers(contract, self._stand_ins)
                self.stand_in = contract.dummy if contract.dummy in self._stand_ins else None

    def play_card(self, card: Card) -> None:
        """Raises `IllegalCard` and changes nothing, or moves on."""
        assert self.play is not None
        if not self.play_code(card.index + 1):
            self.play.add(card)

    def play_code(self, code: int) -> bool:
        """Moves on if the protocol's number is that of a legal card, and says whether it did."""
        packed = self.packed
        if packed is None or not packed.add(code):
            return False
        self.chooser = self._choosers[packed.turn]
        self.is_over = not packed.legal
        return True

    def make(
        self, choice: Call | Card, explanation: str = "", meaning: Meaning | None = None, warning: str = ""
    ) -> None:
        """Raises `IllegalAction` and changes nothing, or moves on."""
        self.call(choice, explanation, meaning, warning) if isinstance(choice, Call) else self.play_card(choice)
