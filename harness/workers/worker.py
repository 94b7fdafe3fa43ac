"""Plays slices in this process, keeping a match's bots running from one slice to the next."""

import asyncio
import copy
import time
from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from harness.bots.connection import DIAL_TIME, Connection, hello, start
from harness.bots.entrant import Entrant, all_parts
from harness.bots.launcher import Launcher
from harness.bots.link import LinkError
from harness.bots.pool import Pool
from harness.common import machine
from harness.common.errors import StartError
from harness.protocol import bot_pb2 as pb
from harness.referee.match import FaultCount, MatchDirector
from harness.referee.meter import Meter
from harness.referee.player import Player
from harness.referee.room import Room
from harness.rules import Seat
from harness.rules.formats import UnitScore
from harness.runs.lines import OPEN, DealRecord, Pairing, Spent, team_at
from harness.runs.log import encode
from harness.workers.comparing import ComparisonSlice
from harness.workers.rooms import MatchRoom, play_rooms, start_bots
from harness.workers.slices import Emit, Match, Played, Slice, Trial, Tried, TryOut, output_name


def _hello(event: Match | TryOut, pairing: Pairing, room: str, seat: Seat, part: Entrant) -> pb.Hello:
    seated = [event.entrants[name] for name in pairing.seated(room)]
    greeting = hello(part, seat, seated[1 - seat.index % 2 :: 2], event.format, event.settings)
    greeting.options.update(pairing.options_for(part.name))
    return greeting


class LocalWorker:
    def __init__(self, launcher: Launcher) -> None:
        self._pool = Pool(launcher)
        self._rooms: list[MatchRoom] = []
        self._seated: object = None
        # Deals' ids carry on from match to match, since a bot that is kept may remember by them.
        self._last_id = 0

    async def try_out(self, request: TryOut) -> Tried:
        """The first match's bots stay in the pool."""
        launcher, settings = self._pool.launcher, request.settings
        first = {name: pairing for pairing in reversed(request.pairings) for name in pairing.players}
        places = asyncio.Semaphore(1 + machine.cores() // 2)
        dial_time = None if "start_time" in settings.given_times else DIAL_TIME
        guard, unbuilt = self._pool.guard, await self._build(request.entrants, places)

        async def one(entrant: Entrant, pairing: Pairing, seat: Seat) -> Trial | StartError:
            greeting = _hello(request, pairing, OPEN, seat, entrant)
            start_time = entrant.own_settings(settings).start_time
            if entrant.name in unbuilt:
                return unbuilt[entrant.name]
            try:
                async with places:
                    connection = await start(launcher, entrant, greeting, start_time, dial_time, guard)
                    memory = connection.launched.process.memory() if connection.launched else 0
                    self._pool.keep(connection) if pairing is request.pairings[0] else await connection.close()
            except StartError as error:
                return error
            return Trial(connection.seconds, memory, max(1, connection.ready.parallel_turns))

        async def whole(entrant: Entrant, pairing: Pairing) -> Trial | StartError:
            seat, trials = Seat.NORTH.after(pairing.players.index(entrant.name)), []
            for part in entrant.parts:
                found = await one(part, pairing, seat.partner if part is entrant.roles.get("partner") else seat)
                if isinstance(found, StartError):
                    return found
                trials.append(found)
            seconds, turns = max(each.seconds for each in trials), max(each.parallel_turns for each in trials)
            return Trial(seconds, sum(each.memory for each in trials), turns)

        # One with no match yet has a bye, or waits for a later stage.
        first = {name: first.get(name) or Pairing(0, 0, (name,) * 4) for name in request.entrants}
        names = list(first)
        results = await asyncio.gather(*(whole(request.entrants[name], first[name]) for name in names))
        trials = {name: each for name, each in zip(names, results, strict=True) if isinstance(each, Trial)}
        broken = {name: each for name, each in zip(names, results, strict=True) if isinstance(each, StartError)}
        jobs = machine.fitting_jobs(4 * request.side_by_side * sum(sorted(t.memory for t in trials.values())[-2:]))
        return Tried(trials, broken, jobs, guard.versions())

    async def _build(self, entrants: Mapping[str, Entrant], places: asyncio.Semaphore) -> dict[str, StartError]:
        """Builds every bot and then fixes its version. Returns the errors of those that do not build, by name."""
        locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        built: set[str] = set()
        errors: dict[str, StartError] = {}

        async def build(part: Entrant) -> None:
            # A folder that is entered twice is built once.
            async with locks[part.endpoint.spec], places:
                try:
                    if part.endpoint.spec not in built:
                        await part.endpoint.prepare(self._pool.launcher, part.name)
                        built.add(part.endpoint.spec)
                except StartError as error:
                    errors[part.name] = error

        parts = all_parts(entrants).values()
        await asyncio.gather(*map(build, parts))
        # Not before every build has ended, since one bot's folder may lie within another's.
        await asyncio.gather(*map(self._pool.guard.take_version, parts))
        return errors

    async def play(self, piece: Slice, emit: Emit) -> Played:
        meter = Meter(piece.budget, piece.spent, lambda usage: emit([encode(Spent(usage))]))
        try:
            with self._pool.guard.checking(piece.match.entrants.values(), emit) as checked_emit:
                await self._seat(piece.match)
                for each in self._rooms:
                    each.room.meter = meter if piece.budget else None
                checked_emit([])
                return await (self._compare if piece.match.compared else self._play)(piece, checked_emit)
        except BaseException:
            # Streams that were cut off in mid-request are of no more use. The processes go with the next slice
            # or the closing, so that a match that ends early still lets its bots exit by themselves.
            for connection in self._leave_rooms():
                connection.link.fail(LinkError("crash", "had its stream closed"))
            raise
        finally:
            meter.flush()

    async def close(self, at_once: bool) -> None:
        self._leave_rooms()
        await (self._pool.abort() if at_once else self._pool.dismiss())

    def _leave_rooms(self) -> list[Connection]:
        players = [player for each in self._rooms for player in each.room.players]
        connections = [each.connection for each in players if each.connection and not each.connection.is_stopped]
        for connection in connections:
            self._pool.keep(connection)
        self._last_id = max([self._last_id, *(each.room.last_deal_id for each in self._rooms)])
        self._rooms, self._seated = [], None
        return connections

    async def _seat(self, match: Match) -> None:
        if self._seated == (seating := (match.pairing, match.absent, bool(match.recheck))):
            return
        self._leave_rooms()
        await self._pool.make_room(match.entrants, match.cards, match.keeping)
        self._seated = seating
        for pairing in match.compared or [match.pairing]:
            for name in pairing.rooms:
                self._rooms += self._make_rooms(match, pairing, name)
        # A comparison may never need its card players.
        await start_bots(match, [each for each in self._rooms if not each.is_for_cards])

    def _make_rooms(self, match: Match, pairing: Pairing, name: str) -> list[MatchRoom]:
        """One room; or for a comparison with card play, one room for the auctions and another for the cards."""
        seats = [self._seat_players(match, pairing, name, seat) for seat in Seat]
        if not match.compared or match.settings.bidding_only:
            return [MatchRoom(pairing, name, Room(seats, match.settings, self._last_id))]
        for_calls = Room([(bidder, None) for bidder, _ in seats], match.settings, self._last_id)
        for_cards = Room([(None, card_player) for _, card_player in seats], match.settings, self._last_id)
        return [MatchRoom(pairing, name, for_calls), MatchRoom(pairing, name, for_cards, is_for_cards=True)]

    def _seat_players(self, match: Match, pairing: Pairing, room: str, seat: Seat) -> tuple[Player, Player]:
        """The player that is asked for calls and the one that is asked for cards, which are usually the same."""
        entrant, phases = match.entrants[pairing.seated(room)[seat.index]], match.settings.phases
        for_calls, for_cards = entrant.part_for(seat, phases[0]), entrant.part_for(seat, phases[-1])
        bidder = self._player(match, pairing, room, seat, for_calls)
        return bidder, bidder if for_cards is for_calls else self._player(match, pairing, room, seat, for_cards)

    def _player(self, match: Match, pairing: Pairing, room: str, seat: Seat, entrant: Entrant) -> Player:
        greeting, settings = _hello(match, pairing, room, seat, entrant), entrant.own_settings(match.settings)

        output = match.outputs / output_name(entrant.name, pairing.number, room, seat)
        take = partial(self._pool.take, entrant, greeting, match.cards, settings.start_time, output=output)
        is_absent = (entrant.team or entrant.name) in match.absent
        return Player(seat, settings, take, entrant.endpoint.is_person, is_absent)

    async def _play(self, piece: Slice, emit: Emit) -> Played:
        began, match, rooms = time.monotonic(), piece.match, [each.room for each in self._rooms]
        dealt_before = sum(room.last_deal_id for room in rooms)
        faults = FaultCount(match.settings.max_faults, piece.faults)
        for deal in (deal for unit in piece.begun.values() for deal in unit.deals):
            for fault in deal.faults:
                faults.add(team_at(deal.room, fault.seat), deal.unit, bool(fault.fatal))
        is_part = piece.is_probe and all(room.most_tables >= len(piece.units) for room in rooms)

        def emit_deals(deals: list[DealRecord]) -> None:
            emit(list(map(encode, deals)))

        for pairing, name, room, _ in self._rooms:
            begun = {number: unit.scores[name] for number, unit in piece.begun.items() if name in unit.scores}
            scores = {
                unit: copy.copy(begun[unit]) if unit in begun else UnitScore(match.format) for unit in piece.units
            }
            scores = {unit: score for unit, score in scores.items() if not score.is_over}
            room.begin(MatchDirector(name, pairing, match.settings, piece.dealing, scores, faults, emit_deals, is_part))
        await play_rooms(match, self._rooms)
        deals = (sum(room.last_deal_id for room in rooms) - dealt_before) / len(rooms)
        seconds = time.monotonic() - began
        return Played(seconds, faults.last_unit is not None, deals, is_part)

    async def _compare(self, piece: Slice, emit: Emit) -> Played:
        began = time.monotonic()
        comparison = ComparisonSlice(piece, self._rooms, emit)
        await comparison.play()
        return Played(time.monotonic() - began, comparison.is_forfeited)
