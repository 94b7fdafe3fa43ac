"""The bot that is being checked, in one seat of a real room: the views, clocks and judging are those of a match."""

from collections import Counter, deque
from collections.abc import Sequence
from random import Random

from harness.bots.connection import Connection
from harness.check.findings import Finding
from harness.check.positions import Position, any_call, any_card
from harness.config.options import Settings
from harness.protocol import bot_pb2 as pb
from harness.referee.clock import DEAL_TIME
from harness.referee.director import Director
from harness.referee.player import Answers, Failure, Player
from harness.referee.room import Room
from harness.referee.table import Move, Table
from harness.rules import Call, Card, Format, Seat
from harness.rules.dealing import Dealing
from harness.rules.formats import UnitScore
from harness.runs.lines import Fault


class CaseAborted(Exception):
    """A request failed as a whole, which ends its case."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.what)
        self.finding = finding


class MeasuredPlayer(Player):
    """A player that keeps the time of its slowest request of turns, and adds `extra_field` to every turn."""

    slowest = 0.0
    extra_field = b""

    def encode_turns(self, tables: list[Table]) -> list[bytes]:
        turns = super().encode_turns(tables)
        return list(map(self._with_extra_field, turns)) if self.extra_field else turns

    async def ask(self, turns: list[bytes], limit: float | None) -> Answers | Failure:
        reply = await super().ask(turns, limit)
        self.slowest = max(self.slowest, reply.seconds)
        return reply

    def _with_extra_field(self, turn: bytes) -> bytes:
        message = pb.Turns.FromString(turn)
        message.turns[0].MergeFromString(self.extra_field)
        return message.SerializeToString()


def _player(connection: Connection, seat: Seat, settings: Settings) -> MeasuredPlayer:
    async def start(is_restart: bool) -> Connection:
        return connection

    return MeasuredPlayer(seat, settings, start)


class BotUnderTest(Director):
    """The bot on one stream, and the director of its room, which acts for the empty seats.

    With a `partner`, a second stream of the bot sits opposite. `calls` counts its calls by whether they were explained.
    The bot is never restarted, since any failure of a request ends the case.
    """

    is_scripted = True

    def __init__(
        self,
        connection: Connection,
        seat: Seat,
        format: Format,
        settings: Settings,
        seed: str,
        calls: Counter[bool],
        partner: Connection | None = None,
    ) -> None:
        self.connection, self.seat, self.format = connection, seat, format
        self.player = _player(connection, seat, settings)
        self.players = [self.player, *([_player(partner, seat.partner, settings)] if partner else ())]
        bot_in_seat = {player.seat: player for player in self.players}
        self.room = Room([(bot_in_seat.get(each), bot_in_seat.get(each)) for each in Seat], settings)
        self._calls = calls
        self.room.begin(self)
        self.latest_choice: Call | Card | None = None
        self._settings, self._seed = settings, seed
        self._dealing = Dealing(format, seed, 1)
        # The moves that lead to the position that is being set up.
        self._moves_to_position: deque[Move] = deque()
        # The tables at which the other seats go on at random.
        self._random_by_table: dict[Table, Random] = {}
        self._findings: list[Finding] = []

    @property
    def is_alive(self) -> bool:
        return self.connection.link.failure is None

    @property
    def is_unfinished(self) -> bool:
        """Whether the bot has yet to hear the end of some deal."""
        return self.player.hears_deal_ends and bool(self.room.tables)

    def set_up(self, position: Position, goes_on: bool = False, faults: Sequence[Fault] = ()) -> Table:
        """Opens a table in that position, with the bot's `faults` on the way to it.

        If it `goes_on`, the other seats then make random legal actions whenever it is their turn.
        """
        board, plays_cards = position.board, not self._settings.bidding_only
        seeds = self._dealing.seat_seeds(board.number, 1)
        table = Table(board, self.room.last_deal_id + 1, seeds, position.rubber, plays_cards)
        table.faults += faults
        choices: list[Call | Card] = [*position.calls, *position.cards]
        self._moves_to_position = deque(
            Move(choice, position.explanations.get(place, "")) for place, choice in enumerate(choices)
        )
        if goes_on:
            self._random_by_table[table] = Random(f"{self._seed}/{board.number}")
        self.room.open(table)
        return table

    async def ask(self, tables: list[Table]) -> list[Finding]:
        """Asks for the bot's turn at each of those tables."""
        self._findings = []
        await self.room.step_at(tables)
        return self._findings

    async def play_out(self, findings: list[Finding]) -> None:
        """Plays the open tables to their ends, and adds to the findings."""
        self._findings = findings
        await self.room.play()

    async def ask_raw(self, request: bytes) -> bytes:
        """Sends a request that today's referee never would."""
        reply = await self.player.send(request, None)
        if isinstance(reply, Failure):
            raise CaseAborted(Finding(reply.rule, reply.detail, None, self._output()))
        return reply[0]

    async def clear_tables(self) -> None:
        """Ends the deals in progress, so that they no longer count toward the bot's tables."""
        if self.player.hears_deal_ends:
            await self.room.abandon()
        self.room.begin(self)
        self._random_by_table.clear()
        if not self.is_alive:
            await self.ask_raw(b"")

    def preset_move(self, table: Table) -> Move | None:
        if self._moves_to_position:
            return self._moves_to_position.popleft()
        if table.chooser is self.seat or (random := self._random_by_table.get(table)) is None:
            return None
        return Move(any_card(table.play, random) if table.play else any_call(table.auction, random))

    def review(self, table: Table, move: Move, fault: Fault | None) -> Move:
        self.latest_choice = move.choice
        if isinstance(move.choice, Call):
            self._calls[bool(move.explanation or move.warning)] += 1
        return move

    async def score(self, table: Table) -> int:
        score = UnitScore(self.format)
        score.rubber = table.rubber
        # Without the play, any result will do, and that spares a solver.
        just_made = table.contract.tricks_needed if table.contract else None
        tricks = table.play.declarer_tricks if table.play else just_made
        return score.add(table.contract, tricks, table.board.vulnerability)

    def request_failed(self, player: Player, failure: Failure, tables: Sequence[Table]) -> None:
        rule, what, move_time = failure.rule, failure.detail, self._settings.move_time
        if rule == "clock" and tables and (move_time is None or failure.seconds <= move_time):
            rule = DEAL_TIME
        if failure.was_sent and not tables and rule != "empty-response":
            what += " on being sent an update"
        position = self._position(tables[0]) if len(tables) == 1 else None
        raise CaseAborted(Finding(rule, what, position, self._output()))

    def charge(self, table: Table, fault: Fault, is_breakdown: bool) -> None:
        if fault.action is None:
            raise CaseAborted(Finding("error", f"reported an error on being sent an update:\n{fault.detail}"))
        if fault.kind == "error":
            finding = Finding("error", f"reported an error:\n{fault.detail}", self._position(table))
        else:
            finding = Finding(fault.rule or fault.kind, fault.detail, self._position(table), self._output())
        self._findings.append(finding)

    def _position(self, table: Table) -> Position:
        cards = table.play.cards if table.play else ()
        return Position(table.board, table.auction.calls, cards, dict(table.explanations), self.format, table.rubber)

    def _output(self) -> str:
        launched = self.connection.launched
        return launched.process.output.last_lines(12) if launched else ""
