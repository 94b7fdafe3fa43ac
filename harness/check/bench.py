"""The process of the bot under test. Cases share it, since a start is slow; there is one, since a bot may be large."""

from dataclasses import dataclass

from harness.bots.connection import DIAL_TIME, greet, hello, start
from harness.bots.entrant import Endpoint, Entrant
from harness.bots.launcher import Launched, Launcher
from harness.check.examinee import Broken, Examinee
from harness.check.findings import Finding
from harness.common.errors import StartError
from harness.config.options import Settings
from harness.protocol import bot_pb2 as pb
from harness.rules import Format, Seat

_OPPONENTS = Entrant(name="Équipe 橋", endpoint=Endpoint(spec=""), system="Strong ♣; 12–14 notrump")


@dataclass(slots=True)
class Bench:
    """`deals` is the number of random deals for each seat. `ready` is the first that the bot sent."""

    launcher: Launcher
    entrant: Entrant
    settings: Settings
    seed: str
    deals: int
    ready: pb.Ready | None = None
    examinee: Examinee | None = None

    async def seated(self, seat: Seat = Seat.SOUTH, format: Format = Format.TEAMS) -> Examinee:
        if (examinee := self.examinee) and examinee.is_alive and (examinee.seat, examinee.format) == (seat, format):
            return examinee
        return await self.restarted(seat, format)

    async def restarted(self, seat: Seat = Seat.SOUTH, format: Format = Format.TEAMS) -> Examinee:
        """A new process in that seat; for a bot at an address, a new stream."""
        await self.close()
        return await self.greeted(seat, format)

    async def greeted(self, seat: Seat, format: Format, running: Launched | None = None) -> Examinee:
        """A new stream, to the process that is `running` or else to a new one."""
        entrant, limit = self.entrant, self.settings.start_time
        greeting = hello(entrant, seat, [_OPPONENTS], format, self.settings)
        try:
            if running:
                connection = await greet(entrant, running, greeting, limit)
            else:
                connection = await start(self.launcher, entrant, greeting, limit, DIAL_TIME)
        except StartError as error:
            what = str(error).removeprefix(entrant.name).lstrip()
            raise Broken(Finding("hello" if error.has_listened else "start", what)) from None
        examinee = self.examinee = Examinee(connection, seat, format, self.settings, self.seed)
        if self.ready is None:
            self.ready = examinee.connection.ready
        return examinee

    async def clear_tables(self) -> None:
        """Leaves the process ready for the next case."""
        if self.examinee and self.examinee.is_alive:
            await self.examinee.clear_tables()

    async def drop_unfinished(self) -> None:
        """Stops the process if a broken case has left it in the middle of a deal."""
        if (examinee := self.examinee) and (not examinee.is_alive or examinee.is_unfinished):
            self.examinee = None
            await examinee.connection.abort()

    async def close(self) -> None:
        if examinee := self.examinee:
            self.examinee = None
            await examinee.connection.close()
