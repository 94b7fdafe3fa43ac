"""Plays recorded deals again: to give each turn as its seat was sent it, or to put the turns to a bot."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from harness.common.errors import InputError
from harness.referee import view
from harness.referee.director import Director
from harness.referee.table import Move, Table
from harness.rules import Call, Card, Rubber, Seat
from harness.rules.dealing import Board
from harness.rules.formats import UnitScore
from harness.runs.lines import DealRecord, Fault, Run
from harness.runs.state import State
from harness.sdk import Turn

Source = TypeVar("Source", covariant=True)


@dataclass(frozen=True, slots=True, kw_only=True)
class Recording(Generic[Source]):
    """A deal as it was played, from a log or from anywhere else. It may stop before the deal's end.

    `source` is whatever the caller wants back with each decision. `was_asked` says whether the next action at a table
    was a seat's own decision. `illegal_message` is the error for a move that the rules refuse.
    """

    source: Source
    board: Board
    moves: Sequence[Move]
    was_asked: Callable[[Table], bool]
    illegal_message: str
    seeds: tuple[int, ...]
    score_ns: int = 0
    rubber: Rubber | None = None
    plays_cards: bool = True
    stand_ins: tuple[Seat, ...] = ()

    def table(self, deal_id: int) -> Table:
        """A table as it was dealt."""
        return Table(self.board, deal_id, self.seeds, self.rubber, self.plays_cards, stand_ins=self.stand_ins)

    def next_move(self, table: Table) -> Move | None:
        """What was done next in the table's position, or None where the recording stops."""
        if table.action_number >= len(self.moves):
            return None
        move = self.moves[table.action_number]
        if move.choice not in table.legal_choices:
            raise InputError(self.illegal_message)
        return move

    def turns(self, deal_id: int) -> Iterator[tuple[Turn, Call | Card]]:
        """Each turn that a seat was asked, and the call or card that was then made."""
        table = self.table(deal_id)
        while move := self.next_move(table):
            if self.was_asked(table):
                yield view.as_turn(table), move.choice
            table.make(*move)


def with_rubbers(run: Run, deals: Iterable[DealRecord]) -> Iterator[tuple[DealRecord, Rubber | None]]:
    """Deals in the order of a score card, each with the rubber as it stood before it."""
    score = UnitScore(run.format)
    for deal in deals:
        score = UnitScore(run.format) if deal.index == 1 else score
        yield deal, score.rubber
        score.move_on(deal.contract, deal.tricks)


def logged_recording(state: State, deal: DealRecord, rubber: Rubber | None) -> Recording[DealRecord]:
    """The recording of a deal in a run's log."""
    settings = state.run.settings
    choices: list[Call | Card] = [*deal.auction, *deal.play]
    # Once the referee stops asking a seat, it asks it no more in that deal. So the actions asked for are its first.
    counts = [each.actions if deal.times else len(choices) for each in deal.thinking]
    asked: list[set[int]] = [set() for _ in Seat]

    def was_asked(table: Table) -> bool:
        seat = table.chooser.index
        if len(asked[seat]) < counts[seat] and (table.play or not settings.play_only):
            asked[seat].add(table.action_number)
        return table.action_number in asked[seat]

    where = f"board {deal.number} of match {deal.match}"
    return Recording(
        source=deal,
        board=deal.board,
        moves=[
            Move(choice, deal.explanations.get(action, ""), deal.meanings.get(action))
            for action, choice in enumerate(choices)
        ],
        was_asked=was_asked,
        illegal_message=f"The log has an illegal action on {where}. `verify` says more.",
        seeds=state.seat_seeds(deal),
        score_ns=deal.score_ns,
        rubber=rubber,
        plays_cards=not settings.bidding_only,
        stand_ins=state.tallies[deal.match - 1].pairing.stand_ins,
    )


class Decision(NamedTuple, Generic[Source]):
    """One recorded decision, put to a bot again. `now` is the referee's choice where there is a `fault`."""

    recording: Recording[Source]
    seat: Seat
    action: int
    was: Call | Card
    now: Call | Card
    note: str
    fault: Fault | None
    # Whether there was only one legal action.
    is_forced: bool

    @property
    def source(self) -> Source:
        return self.recording.source


class ReplayDirector(Director, Generic[Source]):
    """Puts recorded decisions to the bots, tells `hear` what they choose, and plays on as the recording has it.

    `seated` has the places that a bot fills: a seat, with False for its calls or True for its cards.
    """

    is_scripted = True

    def __init__(
        self,
        recordings: Iterable[Recording[Source]],
        seated: Container[tuple[Seat, bool]],
        hear: Callable[[Decision[Source]], None],
    ) -> None:
        self._to_come, self._seated, self._hear = iter(recordings), seated, hear
        self._recordings: dict[Table, Recording[Source]] = {}

    def next_table(self, deal_id: int) -> Table | None:
        if (recording := next(self._to_come, None)) is None:
            return None
        table = recording.table(deal_id)
        self._recordings[table] = recording
        return table

    def preset_move(self, table: Table) -> Move | None:
        recording = self._recordings[table]
        if (move := recording.next_move(table)) is None:
            return Move(table.default_choice)  # A bot that keeps state by deal needs to hear each one end.
        is_asked = recording.was_asked(table) and (table.chooser, table.play is not None) in self._seated
        return None if is_asked else move

    def review(self, table: Table, move: Move, fault: Fault | None) -> Move:
        recording, action = self._recordings[table], table.action_number
        recorded, note = recording.moves[action], table.notes.get(action, "")
        is_forced = len(table.legal_choices) == 1
        self._hear(Decision(recording, table.chooser, action, recorded.choice, move.choice, note, fault, is_forced))
        return recorded

    async def score(self, table: Table) -> int:
        recording = self._recordings.pop(table)
        if table.action_number < len(recording.moves):
            raise InputError(recording.illegal_message)
        return recording.score_ns
