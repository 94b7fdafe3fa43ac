"""Seats a bot as it sat in a run, and puts the run's decisions to it again with the same views."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from msgspec import structs

from harness.bots.connection import Connection, hello, start
from harness.bots.entrant import Endpoint, Entrant
from harness.bots.launcher import Launcher
from harness.common.errors import StartError
from harness.common.tasks import all_of
from harness.config.options import Settings
from harness.referee.player import Player
from harness.referee.replay import Decision, Recording, ReplayDirector, logged_recording, with_rubbers
from harness.referee.room import Room
from harness.referee.table import Table
from harness.rules import Seat
from harness.runs.lines import DealRecord, Fault
from harness.runs.state import State
from harness.runs.tally import Tally

_MOST_TABLES = 512
# A decision of a deal in a run's log.
LoggedDecision = Decision[DealRecord]


class DebuggerQuit(Exception):
    """The author has left the debugger."""


class _Director(ReplayDirector[DealRecord]):
    """Stops the replay when the bot no longer starts, or when its author leaves the debugger."""

    is_debugged = False

    def charge(self, table: Table, fault: Fault, is_breakdown: bool) -> None:
        if fault.fatal:
            raise StartError(fault.detail.removeprefix("no longer starts. "))
        if self.is_debugged and (fault.kind == "crash" or "BdbQuit" in fault.detail):
            raise DebuggerQuit


@dataclass
class Replayer:
    """Replays an entrant's matches. `wanted` chooses deals, and `hear` is given each decision.

    With `is_debugged`, deals are played one at a time, and the bot may take as long as it likes.
    """

    state: State
    entrant: Entrant
    wanted: Callable[[DealRecord], bool]
    hear: Callable[[LoggedDecision], None]
    is_debugged: bool = False

    async def run(self, tallies: Sequence[Tally]) -> None:
        async with Launcher() as launcher:
            for part in self.entrant.parts:
                await part.endpoint.prepare(launcher, part.name)
            for tally in tallies:
                for room in tally.pairing.rooms:
                    deals = (deal for deal in self.state.deals([tally], begun=True) if deal.room == room)
                    recordings = (
                        logged_recording(self.state, deal, rubber)
                        for deal, rubber in with_rubbers(self.state.run, deals)
                        if self.wanted(deal)
                    )
                    if first := next(recordings, None):
                        await self._replay_room(launcher, tally.pairing.seated(room), chain([first], recordings))

    async def _replay_room(
        self, launcher: Launcher, names: Sequence[str], recordings: Iterable[Recording[DealRecord]]
    ) -> None:
        """`names` is who sat in each seat of the room."""
        by_part: dict[tuple[Seat, str], Player] = {}
        seated: dict[tuple[Seat, bool], Player] = {}
        for seat in (seat for seat in Seat if names[seat.index] == self.entrant.name):
            for is_play in self.state.run.settings.phases:
                part = self.entrant.part_for(seat, is_play)
                if (seat, part.name) not in by_part:
                    by_part[seat, part.name] = self._player(launcher, names, seat, part)
                seated[seat, is_play] = by_part[seat, part.name]
        seats = [(seated.get((seat, False)), seated.get((seat, True))) for seat in Seat]
        room = Room(seats, Settings(tables=1 if self.is_debugged else _MOST_TABLES))
        director = _Director(recordings, seated, self.hear)
        director.is_debugged = self.is_debugged
        room.begin(director)
        try:
            await all_of([player.sit_down() for player in room.players])
            for player in room.players:
                if player.start_error is not None:
                    raise StartError(player.start_error)
            await room.play()
        finally:
            await all_of([player.connection.close() for player in room.players if player.connection])

    def _player(self, launcher: Launcher, names: Sequence[str], seat: Seat, part: Entrant) -> Player:
        run = self.state.run
        opponents = [
            Entrant(name=name, endpoint=Endpoint(spec=""), system=self.state.bots[name].system)
            for name in names[1 - seat.index % 2 :: 2]
        ]
        greeting = hello(part, seat, opponents, run.format, run.settings)
        # The bot is told of the run's clock, and is not held to it.
        own = part.own_settings(run.settings)
        hang_time = None if self.is_debugged else _hang_time(own)
        settings = structs.replace(own, move_time=None, deal_time=None, hang_time=hang_time)

        async def start_bot(is_restart: bool) -> Connection:
            connection = await start(launcher, part, greeting, settings.start_time)
            await connection.take_seat(is_restart)
            return connection

        return Player(seat, settings, start_bot)


def _hang_time(settings: Settings) -> float | None:
    return settings.hang_time and max(settings.hang_time, 2 * (settings.move_time or 0), settings.deal_time or 0)
