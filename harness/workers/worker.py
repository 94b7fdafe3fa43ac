"""Plays slices in this process, keeping a match's bots running from one slice to the next."""

import copy
import time
from dataclasses import replace
from functools import partial

from harness.bots.connection import Connection
from harness.bots.entrant import Entrant
from harness.bots.launcher import Launcher
from harness.bots.link import LinkError
from harness.bots.pool import Pool
from harness.referee.match import FaultCount, MatchDirector
from harness.referee.meter import UsageMeter
from harness.referee.player import Player
from harness.referee.room import Room
from harness.rules import Seat
from harness.rules.formats import UnitScore
from harness.runs.lines import DealRecord, Pairing, Spent, team_at
from harness.runs.log import encode
from harness.workers.comparing import ComparisonSlice
from harness.workers.rooms import MatchRoom, play_rooms, start_bots
from harness.workers.slices import (
    Emit,
    MatchSetup,
    Slice,
    SliceResult,
    StartCheck,
    StartResults,
    output_name,
)
from harness.workers.starting import StartChecker, hello_for


class LocalWorker:
    """A worker that seats the bots and runs the rooms in this process."""

    def __init__(self, launcher: Launcher) -> None:
        self._pool = Pool(launcher)
        self._rooms: list[MatchRoom] = []
        # What the rooms were seated for. A slice that has the same needs no new bots.
        self._seated: object = None
        # Deals' ids carry on from match to match, since a bot that is kept may remember by them.
        self._last_id = 0

    async def check_starts(self, request: StartCheck) -> StartResults:
        return await StartChecker(request, self._pool).run()

    async def play(self, slice_: Slice, emit: Emit) -> SliceResult:
        meter = UsageMeter(slice_.budget, slice_.spent, lambda usage: emit([encode(Spent(usage))]))
        try:
            with self._pool.guard.checking(slice_.match.entrants.values(), emit) as checked_emit:
                await self._seat(slice_.match)
                for each in self._rooms:
                    each.room.meter = meter if slice_.budget else None
                checked_emit([])
                result = await (self._compare if slice_.match.compared else self._play)(slice_, checked_emit)
                return replace(result, unread_options=self._unread_options())
        except BaseException:
            # Streams that were cut off in mid-request are of no more use. The processes go with the next slice
            # or the closing, so that a match that ends early still lets its bots exit by themselves.
            for connection in self._leave_rooms():
                connection.link.fail(LinkError("crash", "had its stream closed"))
            raise
        finally:
            meter.flush()

    async def close(self, at_once: bool) -> None:
        """Stops the bots. Unless `at_once`, they get time to exit by themselves."""
        self._leave_rooms()
        await (self._pool.abort() if at_once else self._pool.dismiss())

    def _unread_options(self) -> dict[str, frozenset[str]]:
        unread: dict[str, frozenset[str]] = {}
        for player in (player for each in self._rooms for player in each.room.players):
            if player.connection:
                name, keys = player.connection.entrant.name, frozenset(player.unread_options)
                unread[name] = unread.get(name, keys) & keys
        return unread

    def _leave_rooms(self) -> list[Connection]:
        """Hands the seated bots back to the pool, and returns their connections."""
        players = [player for each in self._rooms for player in each.room.players]
        connections = [each.connection for each in players if each.connection and not each.connection.is_stopped]
        for connection in connections:
            self._pool.keep(connection)
        self._last_id = max([self._last_id, *(each.room.last_deal_id for each in self._rooms)])
        self._rooms, self._seated = [], None
        return connections

    async def _seat(self, match: MatchSetup) -> None:
        if self._seated == (seating := (match.pairing, match.absent, bool(match.recheck))):
            return
        self._leave_rooms()
        await self._pool.make_room(match.entrants, match.cards, match.keep_alive)
        self._seated = seating
        for pairing in match.compared or [match.pairing]:
            for name in pairing.rooms:
                self._rooms += self._make_rooms(match, pairing, name)
        # A comparison may never need its card players.
        await start_bots(match, [each for each in self._rooms if not each.is_for_cards])

    def _make_rooms(self, match: MatchSetup, pairing: Pairing, name: str) -> list[MatchRoom]:
        """One room; or for a comparison with card play, one room for the auctions and another for the cards."""
        seats = [self._seat_players(match, pairing, name, seat) for seat in Seat]
        if not match.compared or match.settings.bidding_only:
            return [MatchRoom(pairing, name, Room(seats, match.settings, self._last_id))]
        for_calls = Room([(bidder, None) for bidder, _ in seats], match.settings, self._last_id)
        for_cards = Room([(None, card_player) for _, card_player in seats], match.settings, self._last_id)
        return [MatchRoom(pairing, name, for_calls), MatchRoom(pairing, name, for_cards, is_for_cards=True)]

    def _seat_players(self, match: MatchSetup, pairing: Pairing, room: str, seat: Seat) -> tuple[Player, Player]:
        """The player that is asked for calls and the one that is asked for cards, which are usually the same."""
        entrant, phases = match.entrants[pairing.seated(room)[seat.index]], match.settings.phases
        for_calls, for_cards = entrant.part_for(seat, phases[0]), entrant.part_for(seat, phases[-1])
        bidder = self._player(match, pairing, room, seat, for_calls)
        return bidder, bidder if for_cards is for_calls else self._player(match, pairing, room, seat, for_cards)

    def _player(self, match: MatchSetup, pairing: Pairing, room: str, seat: Seat, entrant: Entrant) -> Player:
        greeting, settings = hello_for(match, pairing, room, seat, entrant), entrant.own_settings(match.settings)

        output = match.outputs / output_name(entrant.name, pairing.number, room, seat)
        take = partial(self._pool.take, entrant, greeting, match.cards, settings.start_time, output=output)
        is_absent = (entrant.team or entrant.name) in match.absent
        return Player(seat, settings, take, entrant.endpoint.is_person, is_absent)

    async def _play(self, slice_: Slice, emit: Emit) -> SliceResult:
        began, match, rooms = time.monotonic(), slice_.match, [each.room for each in self._rooms]
        dealt_before = sum(room.last_deal_id for room in rooms)
        faults = FaultCount(match.settings.max_faults, slice_.faults)
        for deal in (deal for unit in slice_.begun.values() for deal in unit.deals):
            for fault in deal.faults:
                faults.add(team_at(deal.room, fault.seat), deal.unit, bool(fault.fatal))
        is_part = slice_.is_probe and all(room.most_tables >= len(slice_.units) for room in rooms)

        def emit_deals(deals: list[DealRecord]) -> None:
            emit(list(map(encode, deals)))

        for pairing, name, room, _ in self._rooms:
            begun = {number: unit.scores[name] for number, unit in slice_.begun.items() if name in unit.scores}
            scores = {
                unit: copy.copy(begun[unit]) if unit in begun else UnitScore(match.format) for unit in slice_.units
            }
            scores = {unit: score for unit, score in scores.items() if not score.is_over}
            room.begin(
                MatchDirector(name, pairing, match.settings, slice_.dealing, scores, faults, emit_deals, is_part)
            )
        await play_rooms(match, self._rooms)
        deals = (sum(room.last_deal_id for room in rooms) - dealt_before) / len(rooms)
        seconds = time.monotonic() - began
        return SliceResult(seconds, faults.last_unit is not None, deals, is_part)

    async def _compare(self, slice_: Slice, emit: Emit) -> SliceResult:
        began = time.monotonic()
        comparison = ComparisonSlice(slice_, self._rooms, emit)
        await comparison.play()
        return SliceResult(time.monotonic() - began, comparison.is_forfeited)
