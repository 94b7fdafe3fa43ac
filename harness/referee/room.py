"""Plays the units of a slice in one room, many tables at once.

Play goes in steps: each seat gets all the turns that wait for it, and the next step begins when all four have
answered. Quick bots at few tables are asked one seat a step, clockwise, which takes half as many messages. Either way,
what a request holds depends on the calls and cards made, and on nothing hidden.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import Any

from harness.config.options import Settings
from harness.referee.chair import Chair
from harness.referee.given_auction import given_calls
from harness.referee.ledger import FaultCount, SideLedger
from harness.referee.seat import Steps
from harness.referee.table import Table
from harness.rules import Contract, Deal, Seat
from harness.rules.dealing import Dealing
from harness.rules.formats import UnitScore
from harness.runs.lines import AWAY, HOME, DealRecord, Pairing, team_at

_FEW_TABLES = 512
# Seconds that bots may take and still count as quick: to begin with, for each request, and for each turn in it.
_QUICK_START, _QUICK_REQUEST, _QUICK_TURN = 0.5, 0.004, 0.0001


async def all_of(work: Sequence[Coroutine[Any, Any, object]]) -> None:
    """Runs them side by side. If one fails, the others are cancelled and its error is raised as it is."""
    if len(work) == 1:
        await work[0]
        return
    try:
        async with asyncio.TaskGroup() as group:
            for each in work:
                group.create_task(each)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


class Room:
    """It lasts for a match, so that its players and the numbers of its deals carry on from slice to slice."""

    def __init__(
        self, name: str, pairing: Pairing, settings: Settings, seats: Sequence[tuple[Chair, Chair]], last_id: int = 0
    ) -> None:
        """Each seat, from North, has a chair for its calls and one for its cards."""
        self.name, self._seats = name, seats
        self.chairs = chairs = list(dict.fromkeys(chair for pair in seats for chair in pair))
        self.deals_begun = last_id
        self.stops_after_a_deal = False
        self._pairing, self._settings = pairing, settings
        self._players = [chair.player for chair in chairs]
        # By unit: the tables in play, in order.
        self._tables: dict[int, Table] = {}
        self._to_come: deque[int] = deque()
        self._last_asked = Seat.WEST
        self._slack = 0.0 if settings.is_timed else _QUICK_START

    def begin(
        self,
        dealing: Dealing,
        scores: Mapping[int, UnitScore],
        faults: FaultCount,
        emit: Callable[[list[DealRecord]], None],
        solve: Callable[[int, Deal, Contract], int],
    ) -> None:
        """`scores` is the units to play, as they stand. `solve` gives a unit's tricks where no cards are played."""
        self._dealing, self._scores, self._faults, self._emit, self._solve = dealing, scores, faults, emit, solve
        self._tables, self._to_come = {}, deque(scores)
        self._window, self._breakdowns = 1, 0
        ledgers = [SideLedger(faults, team, lambda: next(iter(self._tables.values()))) for team in (HOME, AWAY)]
        for player in self._players:
            player.ledger = ledgers[team_at(self.name, player.seat)]
            player.updates.clear()

    @property
    def is_over(self) -> bool:
        return not self._tables and not self._to_come

    @property
    def most_tables(self) -> int:
        return min(self._settings.tables or 1 << 32, *[player.max_tables for player in self._players])

    async def play(self) -> None:
        while not self.is_over:
            await self.step(run_on=True)

    async def step(self, run_on: bool = False) -> None:
        """One action at each table, or at one seat's. With `run_on`, a lone table goes on while it can."""
        tables = self._in_play()
        if not tables:
            return
        await self._send_updates()
        if run_on and len(tables) == 1 and not tables[0].is_over:
            await self._play_alone(tables)
        elif self._slack > 0 and len(tables) <= _FEW_TABLES:
            tables, began = self._next_seats(tables), time.monotonic()
            await self._ask(tables)
            self._slack += _QUICK_REQUEST + _QUICK_TURN * len(tables) - (time.monotonic() - began)
        else:
            await self._ask(tables)

        ended = {table: await self._record(table) for table in [table for table in tables if table.is_over]}
        if listeners := [player for player in self._players if player.hears_deal_ends]:
            for table in tables:
                for player in listeners:
                    player.announce(table, ended[table].score_ns if table.is_over else None)
            # Before the deals are logged, so that a fault on the last update has a deal to be charged to.
            await self._send_updates()
        for player in self._players:
            if player.charge_absence():
                for chair in self._seats[player.seat.index]:
                    chair.player.dismiss()
        if ended:
            self._emit(list(ended.values()))
            for table in ended:
                is_done = self.stops_after_a_deal or self._scores[table.unit].is_over
                self._tables.pop(table.unit) if is_done else self._deal(table.unit)
        elif not any(player.is_seated for player in self._players):
            await asyncio.sleep(0)  # With no bot to wait for, nothing else would get a turn.

    def _next_seats(self, tables: list[Table]) -> list[Table]:
        while True:
            seat = self._last_asked = self._last_asked.left
            if waiting := [table for table in tables if table.chooser is seat]:
                return waiting

    async def _ask(self, tables: list[Table]) -> None:
        waiting: dict[Chair, list[Table]] = {chair: [] for chair in self.chairs}
        queues = [(waiting[bidder], waiting[player]) for bidder, player in self._seats]
        for table in tables:
            if not table.is_over:  # A given auction may be a pass-out.
                queues[table.chooser.index][table.play is not None].append(table)
        await self._in_turn([(chair, chair.player.ask(each)) for chair, each in waiting.items() if each])

    async def _play_alone(self, tables: list[Table]) -> None:
        table, faults = tables[0], self._faults
        is_plain = all(player.is_seated and not player.hears_actions for player in self._players)
        while True:
            chair = self._seats[table.chooser.index][table.play is not None]
            await chair.run(chair.player.ask_together(tables))
            if not is_plain or table.is_over or table.faults or faults.last_unit is not None:
                return

    def _in_play(self) -> list[Table]:
        last, most = self._faults.last_unit, self.most_tables
        if last is not None:
            # A forfeit is certain. While bots keep breaking down only the first units go on, since each
            # breakdown is slow and may bring the end nearer.
            calm = self._breakdowns == self._faults.breakdowns
            self._breakdowns = self._faults.breakdowns
            most = self._window = min(2 * self._window, most) if calm else 1
            self._tables = {unit: table for unit, table in self._tables.items() if unit <= last}
            while self._to_come and self._to_come[-1] > last:
                self._to_come.pop()
        while self._to_come and len(self._tables) < most:
            self._deal(self._to_come.popleft())
        return list(self._tables.values())[: None if last is None else most]

    def _deal(self, unit: int) -> None:
        self.deals_begun += 1
        score, plays_cards = self._scores[unit], not self._settings.bidding_only
        board, seeds = self._dealing.next_board(unit, score), self._dealing.seat_seeds(unit, score.deals + 1)
        table = self._tables[unit] = Table(board, self.deals_begun, seeds, score.rubber, plays_cards, unit)
        table.banks, table.stand_ins = self._settings.banks(), self._pairing.stand_ins
        for call, explanation in given_calls(self._dealing, unit, board) if self._settings.play_only else ():
            self._announce(table)
            table.call(call, explanation)
        if not table.is_over:
            self._announce(table)

    def _announce(self, table: Table) -> None:
        for player in self._players:
            player.announce(table)

    async def _record(self, table: Table) -> DealRecord:
        tricks, score = table.play.declarer_tricks if table.play else None, self._scores[table.unit]
        if table.contract and not table.play:
            tricks = self._solve(table.unit, table.board.deal, table.contract)
            await asyncio.sleep(0)  # A thousand solves in a row would hold up Ctrl-C.
        return DealRecord.of(
            table.board,
            self._pairing.seated(self.name),
            table.auction.calls,
            table.play.cards if table.play else (),
            table.contract,
            table.explanations,
            table.notes,
            table.faults,
            table.thinking(),
            round=self._pairing.round,
            match=self._pairing.number,
            room=self.name,
            unit=table.unit,
            tricks=tricks,
            score_ns=score.add(table.contract, tricks, table.board.vulnerability),
            index=score.deals,
        )

    async def _send_updates(self) -> None:
        await self._in_turn([(chair, chair.player.send_updates()) for chair in self.chairs if chair.player.updates])

    async def _in_turn(self, work: Sequence[tuple[Chair, Steps[None]]]) -> None:
        """On a clock one bot thinks at a time, so that none is slowed by another. Otherwise all do."""
        if self._settings.is_timed:
            for chair, steps in work:
                await chair.run(steps)
        elif work:
            await all_of([chair.run(steps) for chair, steps in work])
