"""One deal at one table: a state machine with no I/O."""

from harness.protocol import wire
from harness.records.deal import Fault
from harness.rules import Auction, Call, Card, Contract, Play, Rubber, Seat
from harness.rules.dealing import Board


class Table:
    """`acting` is the hand on turn and `chooser` the seat that decides for it; both are stale once `is_over`.

    The `*_codes` are the same position in the protocol's numbers, kept up as the deal goes so that a view is
    mostly a joining of bytes. Lists of four go from North clockwise.
    """

    __slots__ = (
        "acting",
        "auction",
        "auction_codes",
        "board",
        "chooser",
        "contract",
        "deal_id",
        "dummy",
        "explanations",
        "faults",
        "hand_codes",
        "is_over",
        "notes",
        "play",
        "played_by_codes",
        "played_codes",
        "plays_cards",
        "rubber",
        "seeds",
        "view_starts",
    )

    def __init__(
        self, board: Board, deal_id: int, seeds: tuple[int, ...], rubber: Rubber | None = None, plays_cards: bool = True
    ) -> None:
        self.board = board
        self.deal_id = deal_id
        self.seeds = seeds
        self.rubber = rubber
        self.plays_cards = plays_cards
        self.auction = Auction(board.dealer)
        self.contract: Contract | None = None
        self.play: Play | None = None
        self.dummy: Seat | None = None
        self.acting = self.chooser = board.dealer
        self.is_over = False
        self.explanations: dict[int, str] = {}
        self.notes: dict[int, str] = {}
        self.faults: list[Fault] = []
        self.hand_codes = [bytes([card.index + 1 for card in hand]) for hand in board.deal]
        self.auction_codes = self.played_codes = self.played_by_codes = b""
        # The view's own cache, emptied when an explanation or the contract arrives.
        self.view_starts = [b""] * 4

    @property
    def action_number(self) -> int:
        return len(self.auction_codes) + len(self.played_codes)

    def call(self, call: Call, explanation: str = "") -> None:
        """Raises `IllegalCall` and changes nothing, or moves on."""
        auction = self.auction
        auction.add(call)
        if explanation:
            self.explanations[len(self.auction_codes)] = explanation
            self.view_starts = [b""] * 4
        self.auction_codes += wire.ONE_BYTE[call.index + 1]
        self.acting = self.chooser = auction.turn
        if auction.is_over:
            self.contract = contract = auction.contract
            self.view_starts = [b""] * 4
            if contract is None or not self.plays_cards:
                self.is_over = True
            else:
                self.play = Play(self.board.deal, contract)
                self.dummy = contract.dummy
                self.acting = self.chooser = self.play.turn

    def play_card(self, card: Card) -> None:
        """Raises `IllegalCard` and changes nothing, or moves on."""
        play = self.play
        assert play is not None
        play.add(card)
        code, seat = wire.ONE_BYTE[card.index + 1], self.acting.index
        self.hand_codes[seat] = self.hand_codes[seat].replace(code, b"")
        self.played_codes += code
        self.played_by_codes += wire.ONE_BYTE[seat + 1]
        self.acting = acting = play.turn
        self.chooser = acting.partner if acting is self.dummy else acting
        self.is_over = len(self.played_codes) == 52

    def act_for_seat(self) -> None:
        """What the referee does after a fault. The bot could have chosen it, so a fault gains nothing."""
        if self.play is None:
            self.call(Call.PASS)
        else:
            self.play_card(self.play.legal_cards[0])
