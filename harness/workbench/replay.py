"""Puts the decisions of a run to a bot again, with the views of the run, and notes where it chooses otherwise."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from msgspec import structs

from harness.bots.connection import Connection, hello, start
from harness.bots.entrant import Endpoint, Entrant
from harness.bots.launcher import Launcher
from harness.common.errors import StartError
from harness.config.options import Settings
from harness.protocol.codes import CARD
from harness.referee.chair import Chair
from harness.referee.replay import Replay, with_rubbers
from harness.referee.room import all_of
from harness.referee.seat import Ledger, Player, Steps
from harness.referee.table import Table
from harness.rules import Call, Card, Seat
from harness.runs.lines import DealRecord, Fault
from harness.runs.state import State
from harness.runs.tally import Tally

_MOST_TABLES = 512


@dataclass(frozen=True, slots=True)
class Decision:
    """`now` is the referee's choice where there is a `fault`. `place` tells the turn apart for a debugger."""

    deal: DealRecord
    replay: Replay
    seat: Seat
    action: int
    was: Call | Card
    now: Call | Card
    note: str
    fault: Fault | None
    place: tuple[int, int]


class _Asked(Table):
    """While it `is_asked`, a legal action is noted and not made, since play must go on as the log has it."""

    __slots__ = ("answer", "fault", "is_asked")

    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)  # type: ignore[arg-type]
        self.is_asked = False
        self.answer: Call | Card = Call.PASS
        self.fault: Fault | None = None

    def call(self, call: Call, explanation: str = "") -> None:
        if not self.is_asked or call not in self.auction.legal_calls:
            return super().call(call, explanation)
        self.answer = call

    def play_code(self, code: int) -> bool:
        if not self.is_asked or self.packed is None or not 0 < code < 53 or code not in self.packed.legal:
            return not self.is_asked and super().play_code(code)
        self.answer = CARD[code]
        return True


class Quit(Exception):
    """The author has left the debugger."""


@dataclass
class Replayer(Ledger):
    """`wanted` chooses deals, and `hear` is given each decision. With `is_debugged`, one bot thinks at a time."""

    state: State
    entrant: Entrant
    wanted: Callable[[DealRecord], bool]
    hear: Callable[[Decision], None]
    is_debugged: bool = False
    _deals_begun: int = field(default=0, init=False)

    async def run(self, tallies: Sequence[Tally]) -> None:
        async with Launcher() as launcher:
            for part in self.entrant.parts:
                await part.endpoint.prepare(launcher, part.name)
            for tally in tallies:
                for room in tally.pairing.rooms:
                    await self._room(launcher, tally, room)

    def charge(self, table: Table | None, fault: Fault, is_breakdown: bool) -> None:
        if self.is_debugged and (fault.kind == "crash" or "BdbQuit" in fault.detail):
            raise Quit
        if isinstance(table, _Asked):
            table.fault = fault

    async def _room(self, launcher: Launcher, tally: Tally, room: str) -> None:
        deals = with_rubbers(
            self.state.run, (deal for deal in self.state.deals([tally], begun=True) if deal.room == room)
        )
        to_come = (Replay(self.state, deal, rubber) for deal, rubber in deals if self.wanted(deal))
        if (first := next(to_come, None)) is None:
            return
        seats = [seat for seat in Seat if tally.pairing.seated(room)[seat.index] == self.entrant.name]
        made: dict[tuple[Seat, str], Chair] = {}
        chairs = {}
        for seat, is_play in ((seat, is_play) for seat in seats for is_play in self.state.run.settings.phases):
            part = self.entrant.part_for(seat, is_play)
            if (seat, part.name) not in made:
                made[seat, part.name] = self._chair(launcher, tally, room, seat, part)
            chairs[seat, is_play] = made[seat, part.name]
        try:
            await self._together([(chair, chair.player.sit_down()) for chair in made.values()])
            await self._play(chain([first], to_come), chairs)
        finally:
            await all_of([chair.connection.close() for chair in made.values() if chair.connection])

    def _chair(self, launcher: Launcher, tally: Tally, room: str, seat: Seat, part: Entrant) -> Chair:
        run = self.state.run
        names = tally.pairing.seated(room)[1 - seat.index % 2 :: 2]
        opponents = [
            Entrant(name=name, endpoint=Endpoint(spec=""), system=self.state.bots[name].system) for name in names
        ]
        greeting = hello(part, seat, opponents, run.format, run.settings)
        # The bot is told of the run's clock, and is not held to it.
        own = part.own_settings(run.settings)
        hang_time = None if self.is_debugged else _hang_time(own)
        settings = structs.replace(own, move_time=None, deal_time=None, hang_time=hang_time)

        async def seated(again: bool) -> Connection:
            connection = await start(launcher, part, greeting, settings.start_time)
            await connection.take_seat(again)
            return connection

        player = Player(seat, settings)
        player.ledger = self
        return Chair(player, seated)

    async def _play(self, to_come: Iterator[Replay], chairs: dict[tuple[Seat, bool], Chair]) -> None:
        distinct = list(dict.fromkeys(chairs.values()))
        most = 1 if self.is_debugged else min(_MOST_TABLES, *(chair.player.max_tables for chair in distinct))
        # Each table's next decision, and the means to go on to the one after.
        waiting: list[tuple[Replay, _Asked, Call | Card, Iterator[Call | Card]]] = []

        def announce(replay: Replay, table: Table) -> None:
            for chair in distinct:
                chair.player.announce(table, replay.deal.score_ns if table.is_over else None)

        def go_on(replay: Replay, table: _Asked, choices: Iterator[Call | Card]) -> None:
            for was in choices:
                if (table.chooser, table.play is not None) in chairs:
                    return waiting.append((replay, table, was, choices))

        while True:
            while len(waiting) < most and (replay := next(to_come, None)):
                self._deals_begun += 1
                table = replay.table(self._deals_begun, _Asked)
                go_on(replay, table, replay.decisions(table, partial(announce, replay)))
            await self._together([(chair, chair.player.send_updates()) for chair in distinct])
            if not waiting:
                return
            asked, waiting = waiting, []
            tables: dict[Chair, list[Table]] = {chair: [] for chair in distinct}
            for _, table, _, _ in asked:
                table.is_asked, table.fault = True, None
                tables[chairs[table.chooser, table.play is not None]].append(table)
            await self._together([(chair, chair.player.ask(some)) for chair, some in tables.items()])
            for replay, table, was, choices in asked:
                table.is_asked, action = False, table.action_number
                found = table.answer, table.notes.get(action, ""), table.fault, (table.deal_id, action)
                self.hear(Decision(replay.deal, replay, table.chooser, action, was, *found))
                go_on(replay, table, choices)

    async def _together(self, work: Sequence[tuple[Chair, Steps[object]]]) -> None:
        await all_of([chair.run(steps) for chair, steps in work])
        for chair, _ in work:
            if chair.player.absence is not None:
                raise StartError(chair.player.absence.removeprefix("no longer starts. "))


def _hang_time(settings: Settings) -> float | None:
    return settings.hang_time and max(settings.hang_time, 2 * (settings.move_time or 0), settings.deal_time or 0)
