"""The bot in one seat, on one stream. The views, the clock and the judging are those of the referee's own seat."""

import time
from collections.abc import Sequence
from functools import partial

from harness.bots.connection import Connection
from harness.check.findings import Finding
from harness.check.positions import Position
from harness.config.options import Settings
from harness.protocol import bot_pb2 as pb
from harness.referee import seat, view
from harness.referee.chair import Chair
from harness.referee.seat import Failure, Ledger, Player, Request
from harness.referee.table import Table
from harness.rules import Call, Card, Format, Seat
from harness.rules.dealing import Dealing
from harness.rules.formats import UnitScore
from harness.runs.lines import Fault


class Broken(Exception):
    """A request failed as a whole, which ends its case."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.what)
        self.finding = finding


class Examinee(Ledger):
    """Every action at its tables goes through it, so that a bot that subscribes hears what it would in a match."""

    def __init__(self, connection: Connection, at: Seat, format: Format, settings: Settings, seed: str) -> None:
        self.connection, self.seat, self.format = connection, at, format
        self.player = Player(at, settings)
        self.player.ledger = self
        self.player.greeted(connection.ready)
        # It is never restarted, since any failure ends the case.
        self._chair = Chair(self.player, NotImplemented)
        self._chair.connection = connection
        self.deals_begun = 0
        self.open_tables: dict[int, Table] = {}
        self.slowest = self.waited = 0.0
        self._settings = settings
        self._dealing = Dealing(format, seed, 1)
        self._findings: list[Finding] = []
        self._during = ""

    @property
    def is_alive(self) -> bool:
        return self.connection.link.failure is None

    @property
    def is_unfinished(self) -> bool:
        """Whether the bot has yet to hear the end of some deal."""
        return self.player.hears_deal_ends and bool(self.open_tables or self.player.updates)

    def set_up(self, position: Position, heard: bool = True) -> Table:
        """A new table in that position. Unless `heard`, the bot is told nothing of how it came about."""
        self.deals_begun += 1
        seeds = self._dealing.seat_seeds(position.board.number, 1)
        table = Table(position.board, self.deals_begun, seeds, position.rubber, not self._settings.bidding_only)
        table.banks = self._settings.banks()
        self.open_tables[table.deal_id] = table
        before = len(self.player.updates)
        self.announce(table)
        choices: list[Call | Card] = [*position.calls, *position.cards]
        for place, choice in enumerate(choices):
            self.make(table, choice, position.explanations.get(place, ""))
        while not heard and len(self.player.updates) > before:
            self.player.updates.pop()
        return table

    def make(self, table: Table, choice: Call | Card, explanation: str = "") -> None:
        """Acts without asking the bot."""
        table.make(choice, explanation)
        self.announce(table)

    async def ask(self, tables: Sequence[Table], extra: bytes = b"") -> list[Finding]:
        """Puts the tables' turns in one request, and moves each table on. `extra` is added to every turn."""
        await self.send_updates()
        self._findings, self._during = [], ""
        await self._chair.run(self.player.ask_together(list(tables), partial(_with, extra) if extra else None))
        self.slowest = max(self.slowest, self.connection.link.waited)
        self.waited += self.connection.link.waited
        for table in tables:
            self.announce(table)
        return self._findings

    async def ask_raw(self, request: bytes) -> bytes:
        """Sends a request that today's referee never would."""
        self._during = ""
        reply = await self._chair.send(Request(request, self._settings.hang_time, 0.1))
        if isinstance(reply, seat.Broken):
            self.failed(self.player.broke(reply), ())
        return reply[0]  # type: ignore[return-value]

    async def send_updates(self) -> None:
        self._during, began = " on being sent an update", time.monotonic()
        await self._chair.run(self.player.send_updates())
        self.waited += time.monotonic() - began

    async def clear_tables(self) -> None:
        """Ends the deals in progress, so that they no longer count toward the bot's tables."""
        for table in list(self.open_tables.values()) if self.player.hears_deal_ends else ():
            while not table.is_over:
                table.act_for_seat()
                self.announce(table)
        self.open_tables.clear()
        await self.send_updates()
        if not self.is_alive:
            await self.ask_raw(b"")

    def failed(self, failure: Failure, tables: Sequence[Table]) -> None:
        position = self.position(tables[0]) if len(tables) == 1 else None
        during = "" if failure.rule == "empty-response" else self._during
        raise Broken(Finding(failure.rule, failure.detail + during, position, self._output()))

    def charge(self, table: Table | None, fault: Fault, is_breakdown: bool) -> None:
        what = f"reported an error{self._during}:\n{fault.detail}" if fault.kind == "error" else fault.detail
        if table is None:
            raise Broken(Finding("error", what))
        output = "" if fault.kind == "error" else self._output()
        self._findings.append(Finding(fault.rule or fault.kind, what, self.position(table), output))
        table.faults.append(fault)

    def position(self, table: Table) -> Position:
        cards = table.play.cards if table.play else ()
        return Position(table.board, table.auction.calls, cards, dict(table.explanations), self.format, table.rubber)

    def announce(self, table: Table) -> None:
        score_ns = None
        if table.is_over:
            self.open_tables.pop(table.deal_id, None)
            score = UnitScore(self.format)
            score.rubber = table.rubber
            # Without the play, any result will do, and that spares a solver.
            just_made = table.contract.tricks_needed if table.contract else None
            tricks = table.play.declarer_tricks if table.play else just_made
            score_ns = score.add(table.contract, tricks, table.board.vulnerability)
        self.player.announce(table, score_ns)

    def _output(self) -> str:
        launched = self.connection.launched
        return launched.process.output.last_lines(12) if launched else ""


def _with(extra: bytes, table: Table) -> bytes:
    message = pb.Turns.FromString(view.turn(table))
    message.turns[0].MergeFromString(extra)
    return message.SerializeToString()
