"""Seats a bot, and puts recorded decisions to it with the views that their seats had."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import structs

from harness.bots.connection import Connection, hello, start
from harness.bots.entrant import Entrant
from harness.bots.launcher import Launcher
from harness.common.errors import StartError
from harness.common.tasks import all_of
from harness.config.options import Settings
from harness.referee.player import Player
from harness.referee.replay import Recording, ReplayDirector
from harness.referee.room import Room
from harness.referee.table import Table
from harness.rules import Format, Seat
from harness.runs.lines import Fault
from harness.workbench.findings import Deal, Replayed

_MOST_TABLES = 512


class ReplayBatch(NamedTuple):
    """The deals that one set of the bot's processes replays. `opponents` has a key for each seat that the bot takes."""

    opponents: dict[Seat, Sequence[Entrant]]
    format: Format
    recordings: Iterable[Recording[Deal]]


class DebuggerQuit(Exception):
    """The author has left the debugger."""


class _Director(ReplayDirector[Deal]):
    """Stops the replay when the bot no longer starts, or when its author leaves the debugger."""

    is_debugged = False

    def charge(self, table: Table, fault: Fault, is_breakdown: bool) -> None:
        if fault.fatal:
            raise StartError(fault.detail.removeprefix("no longer starts. "))
        if self.is_debugged and (fault.kind == "crash" or "BdbQuit" in fault.detail):
            raise DebuggerQuit


@dataclass
class Replayer:
    """Puts decisions to an entrant, and gives each to `hear` with the entrant's choice.

    With `is_debugged`, deals are played one at a time, and the bot may take as long as it likes.
    """

    entrant: Entrant
    settings: Settings
    hear: Callable[[Replayed], None]
    is_debugged: bool = False

    async def run(self, sittings: Iterable[ReplayBatch]) -> None:
        async with Launcher() as launcher:
            for part in self.entrant.parts:
                await part.endpoint.prepare(launcher, part.name)
            for sitting in sittings:
                await self._replay(launcher, sitting)

    async def _replay(self, launcher: Launcher, sitting: ReplayBatch) -> None:
        by_part: dict[tuple[Seat, str], Player] = {}
        seated: dict[tuple[Seat, bool], Player] = {}
        for seat in sitting.opponents:
            for is_play in self.settings.phases:
                part = self.entrant.part_for(seat, is_play)
                if (seat, part.name) not in by_part:
                    by_part[seat, part.name] = self._player(launcher, sitting, seat, part)
                seated[seat, is_play] = by_part[seat, part.name]
        seats = [(seated.get((seat, False)), seated.get((seat, True))) for seat in Seat]
        room = Room(seats, Settings(tables=1 if self.is_debugged else _MOST_TABLES))
        director = _Director(sitting.recordings, seated, self.hear)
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

    def _player(self, launcher: Launcher, sitting: ReplayBatch, seat: Seat, part: Entrant) -> Player:
        greeting = hello(part, seat, sitting.opponents[seat], sitting.format, self.settings)
        # The bot is told of the run's clock, and is not held to it.
        own = part.own_settings(self.settings)
        hang_time = None if self.is_debugged else _hang_time(own)
        settings = structs.replace(own, move_time=None, deal_time=None, hang_time=hang_time)

        async def start_bot(is_restart: bool) -> Connection:
            connection = await start(launcher, part, greeting, settings.start_time)
            await connection.take_seat(is_restart)
            return connection

        return Player(seat, settings, start_bot)


def _hang_time(settings: Settings) -> float | None:
    return settings.hang_time and max(settings.hang_time, 2 * (settings.move_time or 0), settings.deal_time or 0)
