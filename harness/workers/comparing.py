"""Plays a slice of a comparison: bids all its boards, and solves or plays only those that can swing."""

import asyncio
import time
from collections.abc import Iterator, Sequence

from msgspec import UNSET

from harness.referee.comparison import AuctionDirector, CardPlayDirector, moves_of
from harness.referee.match import FaultCount, deal_record, declarer_tricks
from harness.referee.table import Table
from harness.rules import Format
from harness.rules.formats import UnitScore
from harness.runs.comparison import twin_tables
from harness.runs.lines import BySeat, ChangedCall, DealRecord, Line, Recheck, Thinking, Ties
from harness.runs.log import encode
from harness.runs.usage import Usage, add_usage
from harness.workers.rooms import MatchRoom, play_rooms, start_bots
from harness.workers.slices import Emit, Slice

# Boards that are bid before any of them is scored. More would hold more tables in memory, and delay a sequential test.
_BATCH = 1024
# How many boards are played out together at first, and the time within which that number may grow.
_FEW_BOARDS, _QUICK_SECONDS = 8, 2.0

# One board's finished auctions, in the order of the rooms.
Auctions = Sequence[Table]


class ComparisonSlice:
    """One slice of a comparison. `rooms` is in score-card order."""

    def __init__(self, slice_: Slice, rooms: Sequence[MatchRoom], emit: Emit) -> None:
        self._slice, self._match, self._emit = slice_, slice_.match, emit
        self._bidding_rooms = [each for each in rooms if not each.is_for_cards]
        self._card_rooms = [each for each in rooms if each.is_for_cards]
        limit = slice_.match.settings.max_faults
        self._faults = {pairing.number: FaultCount(limit, (0, 0)) for pairing in slice_.match.compared}
        self._faults[slice_.match.pairing.number] = FaultCount(limit, slice_.faults)

    @property
    def is_forfeited(self) -> bool:
        return any(count.last_unit is not None for count in self._faults.values())

    async def play(self) -> None:
        if self._match.recheck:
            return await self._recheck()
        units = [unit for unit in self._slice.units if unit not in self._slice.complete]
        for start in range(0, len(units), _BATCH):
            ties, others = list[Auctions](), list[Auctions]()
            for board in await self._bid(units[start : start + _BATCH]):
                (ties if self._is_certain_tie(board) else others).append(board)
            if ties:
                self._log([self._ties_line(ties)])
            if others:
                await (self._play_cards(others) if self._card_rooms else self._score_double_dummy(others))
            if self.is_forfeited:
                return

    async def _bid(self, units: Sequence[int]) -> list[Auctions]:
        """The boards that were bid in every room, which after a forfeit is not all."""
        settings, dealing, directors = self._match.settings, self._slice.dealing, []
        for pairing, name, room, _ in self._bidding_rooms:
            directors.append(AuctionDirector(name, pairing, settings, dealing, units, self._faults[pairing.number]))
            room.begin(directors[-1])
        await play_rooms(self._match, self._bidding_rooms)
        finished = (unit for unit in units if all(unit in director.tables for director in directors))
        return [[director.tables[unit] for director in directors] for unit in finished]

    def _is_certain_tie(self, board: Auctions) -> bool:
        """A board with a fault is logged in full even so, for the fault's sake."""
        if any(table.faults for table in board):
            return False
        # A card player may go by what it is told of the calls.
        return all(
            one.auction_codes == other.auction_codes and (not self._card_rooms or moves_of(one) == moves_of(other))
            for one, other in twin_tables(board)
        )

    def _ties_line(self, boards: Sequence[Auctions]) -> Ties:
        thinking = [_thinking(tables) for tables in zip(*boards, strict=True)]
        usage: dict[str, Usage] = {}
        for board in boards:
            for room, table in zip(self._bidding_rooms, board, strict=True):
                for seat, amounts in table.usage.items():
                    add_usage(usage.setdefault(room.pairing.seated(room.name)[seat.index], {}), amounts.items())
        return Ties(self._match.pairing.number, [board[0].unit for board in boards], thinking, usage or UNSET)

    async def _score_double_dummy(self, boards: Sequence[Auctions]) -> None:
        for board in boards:
            self._log([self._solved_deal(room, table) for room, table in zip(self._bidding_rooms, board, strict=True)])
            await asyncio.sleep(0)  # Solves in a row would hold up Ctrl-C.

    def _solved_deal(self, room: MatchRoom, table: Table) -> DealRecord:
        tricks = declarer_tricks(table)
        score_ns = UnitScore(Format.TEAMS).add(table.contract, tricks, table.board.vulnerability)
        return deal_record(table, room.pairing, room.name, tricks, score_ns, index=1)

    async def _play_cards(self, boards: Sequence[Auctions]) -> None:
        """A few at a time unless the card player is quick, so that boards keep reaching the log."""
        await start_bots(self._match, self._card_rooms)
        size = max(_FEW_BOARDS, *(player.parallel_turns for each in self._card_rooms for player in each.room.players))
        while boards:
            began = time.monotonic()
            await self._play_together(boards[:size])
            boards = boards[size:]
            size *= 4 if time.monotonic() - began < _QUICK_SECONDS else 1

    async def _play_together(self, boards: Sequence[Auctions]) -> None:
        settings, dealing = self._match.settings, self._slice.dealing
        for (pairing, name, room, _), tables in zip(self._card_rooms, zip(*boards, strict=True), strict=True):
            auctions, faults = {table.unit: table for table in tables}, self._faults[pairing.number]
            room.begin(CardPlayDirector(name, pairing, settings, dealing, auctions, faults, self._log))
        await play_rooms(self._match, self._card_rooms)

    async def _recheck(self) -> None:
        boards = await self._bid(list(self._match.recheck))
        changes = tuple(change for board in boards for change in self._changed_calls(board))
        self._log([Recheck(self._match.pairing.number, len(boards), changes)])

    def _changed_calls(self, board: Auctions) -> Iterator[ChangedCall]:
        """Only a table's first changed call answers the same turn as before."""
        unit = board[0].unit
        for room, table, logged in zip(self._bidding_rooms, board, self._match.recheck[unit], strict=True):
            calls = enumerate(zip(logged, map(str, table.auction.calls), strict=False))
            changed = [(place, was, now) for place, (was, now) in calls if was != now]
            if changed and not table.faults:
                place, was, now = changed[0]
                name = room.pairing.seated(room.name)[table.board.dealer.after(place).index]
                yield ChangedCall(name, room.pairing.number, room.name, unit, place, was, now)

    def _log(self, lines: Sequence[Line]) -> None:
        self._emit(list(map(encode, lines)))


def _thinking(tables: Sequence[Table]) -> BySeat[Thinking]:
    """Each seat's time over all those tables of one room."""
    seats = ([seconds for table in tables for seconds in table.times.actions[seat]] for seat in range(4))
    return BySeat(*[Thinking(len(times), round(sum(times), 6), round(max(times, default=0), 6)) for times in seats])
