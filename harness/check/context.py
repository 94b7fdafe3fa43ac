"""What the cases of one check share: the settings, and the process of the bot under test."""

from collections import Counter
from dataclasses import dataclass, field

from harness.bots.connection import DIAL_TIME, Connection, greet, hello, start
from harness.bots.entrant import Endpoint, Entrant
from harness.bots.launcher import LaunchedProgram, Launcher
from harness.check.bot_under_test import BotUnderTest, CaseAborted
from harness.check.findings import Finding
from harness.common.errors import StartError
from harness.config.options import Settings
from harness.protocol import bot_pb2 as pb
from harness.rules import Format, Seat

_OPPONENTS = Entrant(name="Équipe 橋", endpoint=Endpoint(spec=""), system="Strong ♣; 12–14 notrump")


@dataclass(slots=True)
class CaseContext:
    """Starts the bot for the cases, and keeps one process of it at a time.

    Cases share the process because a start is slow, and there is only one because a bot may be large. `deals` is the
    number of random deals for each seat. `ready` is the first Ready that the bot sent.
    """

    launcher: Launcher
    entrant: Entrant
    settings: Settings
    seed: str
    deals: int
    ready: pb.Ready | None = None
    bot: BotUnderTest | None = None
    # The bot's calls in all the cases so far, by whether it explained them.
    calls: Counter[bool] = field(default_factory=Counter)

    async def bot_in_seat(self, seat: Seat = Seat.SOUTH, format: Format = Format.TEAMS) -> BotUnderTest:
        """The running bot if it has that seat and format, or else a new one."""
        if (bot := self.bot) and bot.is_alive and (bot.seat, bot.format) == (seat, format):
            return bot
        return await self.restart_bot(seat, format)

    async def restart_bot(self, seat: Seat = Seat.SOUTH, format: Format = Format.TEAMS) -> BotUnderTest:
        """Starts a new process in that seat; for a bot at an address, a new stream."""
        await self.close()
        return await self.open_stream(seat, format)

    async def open_stream(self, seat: Seat, format: Format, running: LaunchedProgram | None = None) -> BotUnderTest:
        """Opens a new stream, to the process that is `running` or else to a new one."""
        connection = await self.connect(seat, format, self.settings, running)
        bot = self.bot = BotUnderTest(connection, seat, format, self.settings, self.seed, self.calls)
        await bot.player.sit_down()
        return bot

    async def connect(
        self, seat: Seat, format: Format, settings: Settings, running: LaunchedProgram | None = None
    ) -> Connection:
        """A stream on which the bot has answered Hello. The caller closes it."""
        entrant, limit = self.entrant, settings.start_time
        greeting = hello(entrant, seat, [_OPPONENTS], format, settings)
        try:
            if running:
                connection = await greet(entrant, running, greeting, limit)
            else:
                connection = await start(self.launcher, entrant, greeting, limit, DIAL_TIME)
        except StartError as error:
            what = str(error).removeprefix(entrant.name).lstrip()
            raise CaseAborted(Finding("hello" if error.has_listened else "start", what)) from None
        if self.ready is None:
            self.ready = connection.ready
        return connection

    async def clear_tables(self) -> None:
        """Leaves the process ready for the next case."""
        if self.bot and self.bot.is_alive:
            await self.bot.clear_tables()

    async def drop_unfinished(self) -> None:
        """Stops the process if a broken case has left it in the middle of a deal."""
        if (bot := self.bot) and (not bot.is_alive or bot.is_unfinished):
            self.bot = None
            await bot.connection.abort()

    async def close(self) -> None:
        if bot := self.bot:
            self.bot = None
            await bot.connection.close()
