"""Builds every bot and starts it once before any play, so that a broken one is found first."""

import asyncio
from collections import defaultdict

from harness.bots.connection import DIAL_TIME, hello, start
from harness.bots.entrant import Entrant, all_parts
from harness.bots.pool import Pool
from harness.common import machine
from harness.common.errors import StartError
from harness.protocol import bot_pb2 as pb
from harness.rules import Seat
from harness.runs.lines import OPEN, Pairing
from harness.workers.slices import MatchSetup, StartCheck, StartMeasurement, StartResults


def hello_for(event: MatchSetup | StartCheck, pairing: Pairing, room: str, seat: Seat, part: Entrant) -> pb.Hello:
    """The Hello for a bot in that seat of a match."""
    seated = [event.entrants[name] for name in pairing.seated(room)]
    greeting = hello(part, seat, seated[1 - seat.index % 2 :: 2], event.format, event.settings)
    greeting.options.update(pairing.options_for(part.name))
    return greeting


class StartChecker:
    """Carries out one `StartCheck`. The bots of the first match stay in the pool, and the others are closed."""

    def __init__(self, request: StartCheck, pool: Pool) -> None:
        self._request, self._pool = request, pool
        self._first_match = {name: pairing for pairing in reversed(request.pairings) for name in pairing.players}
        # How many bots build or start at once.
        self._places = asyncio.Semaphore(1 + machine.cores() // 2)
        self._build_errors: dict[str, StartError] = {}

    async def run(self) -> StartResults:
        await self._build()
        entrants = self._request.entrants
        results = dict(zip(entrants, await asyncio.gather(*map(self._measure, entrants.values())), strict=True))
        measurements = {name: each for name, each in results.items() if isinstance(each, StartMeasurement)}
        broken = {name: each for name, each in results.items() if isinstance(each, StartError)}
        two_largest = sorted(each.memory for each in measurements.values())[-2:]
        jobs = machine.fitting_jobs(4 * self._request.side_by_side * sum(two_largest))
        return StartResults(measurements, broken, jobs, self._pool.guard.versions())

    async def _build(self) -> None:
        """Builds every bot and then fixes its version."""
        locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        built: set[str] = set()

        async def build(part: Entrant) -> None:
            # A folder that is entered twice is built once.
            async with locks[part.endpoint.spec], self._places:
                try:
                    if part.endpoint.spec not in built:
                        await part.endpoint.prepare(self._pool.launcher, part.name)
                        built.add(part.endpoint.spec)
                except StartError as error:
                    self._build_errors[part.name] = error

        parts = all_parts(self._request.entrants).values()
        await asyncio.gather(*map(build, parts))
        # Not before every build has ended, since one bot's folder may lie within another's.
        await asyncio.gather(*map(self._pool.guard.take_version, parts))

    async def _measure(self, entrant: Entrant) -> StartMeasurement | StartError:
        """Starts each of the bots that the entrant is composed of."""
        # One with no match yet has a bye, or waits for a later stage.
        pairing = self._first_match.get(entrant.name) or Pairing(0, 0, (entrant.name,) * 4)
        seat = Seat.NORTH.after(pairing.players.index(entrant.name))
        try:
            parts = [
                await self._start(part, pairing, seat.partner if part is entrant.roles.get("partner") else seat)
                for part in entrant.parts
            ]
        except StartError as error:
            return error
        return StartMeasurement(
            seconds=max(each.seconds for each in parts),
            memory=sum(each.memory for each in parts),
            parallel_turns=max(each.parallel_turns for each in parts),
        )

    async def _start(self, part: Entrant, pairing: Pairing, seat: Seat) -> StartMeasurement:
        if part.name in self._build_errors:
            raise self._build_errors[part.name]
        request, pool = self._request, self._pool
        greeting = hello_for(request, pairing, OPEN, seat, part)
        start_time = part.own_settings(request.settings).start_time
        dial_time = None if "start_time" in request.settings.given_times else DIAL_TIME
        async with self._places:
            connection = await start(pool.launcher, part, greeting, start_time, dial_time, pool.guard)
            memory = connection.launched.process.memory() if connection.launched else 0
            if pairing is request.pairings[0]:
                pool.keep(connection)
            else:
                await connection.close()
        return StartMeasurement(connection.seconds, memory, max(1, connection.ready.parallel_turns))
