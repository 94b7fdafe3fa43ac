"""Turns a file's records into recordings, from which each decision can be put to a bot with the view its seat had."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

from harness.common.errors import InputError
from harness.common.text import cut
from harness.formats.files import WHAT_IS_READ, read_games
from harness.formats.game import Game
from harness.protocol import LONGEST_EXPLANATION
from harness.referee.replay import Recording
from harness.referee.table import Move
from harness.rules import Auction, Call, Card, Contract, Doubling, Format, Seat, Vulnerability
from harness.rules.dealing import Board, Dealing, cycle_dealer, cycle_vulnerability
from harness.rules.play import tricks_of
from harness.runs.lines import chooser_of
from harness.verify.game import Verdict, verify_game
from harness.verify.layout import lay_out

Source = TypeVar("Source")

# Problems with these leave the positions as they were. Any other puts in doubt who called what, with which cards.
_HARMLESS_RULES = {"result", "claim", "score", "rubber-score", "syntax", "play", "play-over", "revoke", "card-not-held"}
# The seeds of a record that has none. They depend on the board's number alone, and so betray no card.
_SEEDS = Dealing(Format.TEAMS, "records", 1)
# Most moves have no explanation, and a long file shares those.
_plain_move = cache(Move)


class UnusableRecord(Exception):
    """Raised for a record that gives no positions. The message says why."""


@dataclass(frozen=True, slots=True)
class Record:
    """A file's record, with what it leaves out taken from the board cycle. `ordinal` is its place in the file."""

    ordinal: int
    game: Game
    verdict: Verdict

    @property
    def number(self) -> int:
        return self.ordinal if self.game.board is None else self.game.board

    @property
    def dealer(self) -> Seat:
        return self.game.dealer or self.game.first_caller or cycle_dealer(self.number)

    @property
    def vulnerability(self) -> Vulnerability:
        game = self.game
        # An unnumbered problem must not change with its place in the file.
        is_problem = game.board is None and (game.calls or game.cards)
        return game.vulnerability or (Vulnerability.NONE if is_problem else cycle_vulnerability(self.number))

    @property
    def format(self) -> Format:
        if self.game.rubber:
            return Format.RUBBER
        return Format.SINGLE if self.game.scoring.startswith("totalpoints") else Format.TEAMS


def read_records(path: Path) -> Iterator[Record]:
    """Each record that has some cards, one at a time. Raises `InputError` if there is none."""
    ordinal = 0
    for game in read_games(path):
        if game.hands is not None or game.calls or game.problems:
            ordinal += 1
            yield Record(ordinal, game, verify_game(game))
    if not ordinal:
        raise InputError(f"{path} has no deal: {WHAT_IS_READ}.")


@dataclass(frozen=True, slots=True)
class Positions:
    """The decisions of one record. An action's number counts the calls and then the cards, from 0.

    `choosers` has the seat that chose each action, or None for a call that the record does not have. `visible` has
    the actions for which the record gives all the cards that the chooser could see. `alike` has, for a card that is
    written as x, all those that it may stand for. `is_cut` says that the record has cards after one that is unknown
    or illegal, which are left out.
    """

    board: Board
    contract: Contract | None
    moves: tuple[Move, ...]
    choosers: tuple[Seat | None, ...]
    visible: Collection[int]
    alike: Mapping[int, frozenset[Card]]
    known: frozenset[Seat]
    is_cut: bool


def positions_of(record: Record) -> Positions:
    """The decisions of a record. Raises `UnusableRecord`."""
    game = record.game
    if doubts := [problem.message for problem in record.verdict.problems if problem.rule not in _HARMLESS_RULES]:
        raise UnusableRecord(doubts[0])
    if game.calls and not (game.dealer or game.first_caller):
        raise UnusableRecord("it does not say who calls first")
    auction = Auction(record.dealer, game.calls or _shortest_auction(record))
    contract = auction.contract if auction.is_over else None
    try:
        layout = lay_out(game, contract)
    except ValueError as error:
        raise UnusableRecord(str(error)) from None
    calls = [
        Move(call, cut(text, LONGEST_EXPLANATION)) if (text := game.explanations.get(place)) else _plain_move(call)
        for place, call in enumerate(auction.calls)
    ]
    choosers = [auction.dealer.after(place) if game.calls else None for place in range(len(calls))]
    if contract:
        choosers += [chooser_of(seat, contract, ()) for trick in tricks_of(contract, layout.cards) for seat, _ in trick]
    # After the opening lead everyone sees dummy.
    end = len(choosers) if contract and contract.dummy in layout.known else len(calls) + 1
    visible = [action for action, seat in enumerate(choosers[:end]) if seat in layout.known]
    recorded_cards = len(game.cards) - game.cards.count(None) + len(game.low_cards)
    return Positions(
        board=Board(record.number, record.dealer, record.vulnerability, layout.deal),
        contract=contract,
        moves=(*calls, *map(_plain_move, layout.cards)),
        choosers=tuple(choosers),
        visible=range(len(choosers)) if len(visible) == len(choosers) else visible,
        alike={len(calls) + place: cards for place, cards in layout.alike.items()},
        known=layout.known,
        is_cut=len(layout.cards) < recorded_cards or "auction" in game.irregular,
    )


def _shortest_auction(record: Record) -> list[Call]:
    """For a record of the play alone: declarer opens with the contract."""
    game = record.game
    contract = game.contract and game.contract.by(game.declarer)
    if game.contract is None or contract is None or not game.cards:
        return []
    doubles = [Call.DOUBLE, Call.REDOUBLE][: list(Doubling).index(contract.doubling)]
    opening_passes = (contract.declarer.index - record.dealer.index) % 4
    return [*[Call.PASS] * opening_passes, game.contract.call, *doubles, *[Call.PASS] * 3]


def recording_of(record: Record, positions: Positions, asked: Collection[int], source: Source) -> Recording[Source]:
    """The record as a table can replay it. `asked` has the numbers of the actions that are put to a bot."""
    game = record.game
    return Recording(
        source=source,
        board=positions.board,
        moves=positions.moves,
        was_asked=lambda table: table.action_number in asked,
        illegal_message=f"The record on line {game.line} has an illegal action. `verify` says more.",
        seeds=game.seeds or _SEEDS.seat_seeds(game.board or 1, 1),
        score_ns=record.verdict.score_ns or 0,
        rubber=game.rubber,
    )
