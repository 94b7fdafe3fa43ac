"""The director of one room in a slice of a match: deals its units, counts faults and makes the log's records."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence

from msgspec import UNSET

from harness.config.options import Settings
from harness.referee.director import Director
from harness.referee.given_auction import given_calls
from harness.referee.table import Move, Table
from harness.rules import Seat
from harness.rules.dealing import Dealing
from harness.rules.formats import UnitScore
from harness.runs.lines import BySeat, DealRecord, Fault, Pairing, team_at


class FaultCount:
    """The faults of both teams in one slice, shared by its rooms. It finds a forfeit while the slice is in play.

    `before` is each team's faults in earlier slices. Once a forfeit is certain, `last_unit` is the latest unit in
    which it can come.
    """

    def __init__(self, limit: int | None, before: tuple[int, int]) -> None:
        self.limit = limit
        self.last_unit: int | None = None
        self.breakdowns = 0
        self._before = before
        self._by_unit: tuple[Counter[int], Counter[int]] = (Counter(), Counter())

    def add(self, team: int, unit: int, fatal: bool = False) -> None:
        self._by_unit[team][unit] += 1
        if fatal:
            self._end_by(unit)
        total = self._before[team]
        if self.limit is not None and total + self._by_unit[team].total() > self.limit:
            for each, faults in sorted(self._by_unit[team].items()):
                if (total := total + faults) > self.limit:
                    return self._end_by(each)

    def _end_by(self, unit: int) -> None:
        self.last_unit = unit if self.last_unit is None else min(self.last_unit, unit)


class MatchDirector(Director):
    """Plays the units in `scores`, each from where it stands, and gives their finished deals to `emit`.

    With `one_deal_each`, a unit stops after its next deal.
    """

    def __init__(
        self,
        room: str,
        pairing: Pairing,
        settings: Settings,
        dealing: Dealing,
        scores: Mapping[int, UnitScore],
        faults: FaultCount,
        emit: Callable[[list[DealRecord]], None],
        one_deal_each: bool = False,
    ) -> None:
        self._room, self._pairing, self._settings = room, pairing, settings
        self._dealing, self._scores, self._faults = dealing, scores, faults
        self._emit, self._one_deal_each = emit, one_deal_each
        self._units_to_come = deque(scores)
        # The rest of the given auction of the table that is being set up.
        self._given_calls: deque[Move] = deque()
        # Declarer's tricks and North-South's score, for the deals that are scored and not yet finished.
        self._results: dict[Table, tuple[int | None, int]] = {}
        # This room's breakdowns, by team and unit.
        self._breakdowns: Counter[tuple[int, int]] = Counter()
        # Once a forfeit is certain: the tables in the latest step, and the slice's breakdowns before it.
        self._window, self._breakdowns_seen = 1, 0

    def next_table(self, deal_id: int) -> Table | None:
        if not self._units_to_come or (self.last_unit is not None and self._units_to_come[0] > self.last_unit):
            return None
        return self._deal(self._units_to_come.popleft(), deal_id)

    def table_after(self, ended: Table, deal_id: int) -> Table | None:
        if self._one_deal_each or self._scores[ended.unit].is_over:
            return None
        return self._deal(ended.unit, deal_id)

    def preset_move(self, table: Table) -> Move | None:
        return self._given_calls.popleft() if self._given_calls else None

    async def score(self, table: Table) -> int:
        tricks = declarer_tricks(table)
        if not table.play:
            await asyncio.sleep(0)  # A thousand solves in a row would hold up Ctrl-C.
        score_ns = self._scores[table.unit].add(table.contract, tricks, table.board.vulnerability)
        self._results[table] = tricks, score_ns
        return score_ns

    def finished(self, tables: Sequence[Table]) -> None:
        self._emit(list(map(self._record, tables)))

    def charge(self, table: Table, fault: Fault, is_breakdown: bool) -> None:
        team = team_at(self._room, fault.seat)
        self._breakdowns[team, table.unit] += is_breakdown
        self._faults.breakdowns += is_breakdown
        self._faults.add(team, table.unit, bool(fault.fatal))

    @property
    def last_unit(self) -> int | None:
        return self._faults.last_unit

    def excuses(self, table: Table, seat: Seat) -> bool:
        # The team has forfeited on this unit's breakdowns alone, and each further one would cost a wait and a restart.
        limit = self._faults.limit
        return limit is not None and self._breakdowns[team_at(self._room, seat), table.unit] > limit

    def most_tables(self, accepted: int) -> int:
        if self.last_unit is None:
            return accepted
        # While bots keep breaking down only the first units go on, since each breakdown is slow and may bring the
        # forfeit nearer.
        is_calm = self._breakdowns_seen == self._faults.breakdowns
        self._breakdowns_seen = self._faults.breakdowns
        self._window = min(2 * self._window, accepted) if is_calm else 1
        return self._window

    def _deal(self, unit: int, deal_id: int) -> Table:
        score, plays_cards = self._scores[unit], not self._settings.bidding_only
        board, seeds = self._dealing.next_board(unit, score), self._dealing.seat_seeds(unit, score.deals + 1)
        if self._settings.play_only:
            self._given_calls = deque(Move(*call) for call in given_calls(self._dealing, unit, board))
        return Table(board, deal_id, seeds, score.rubber, plays_cards, unit, self._pairing.stand_ins)

    def _record(self, table: Table) -> DealRecord:
        tricks, score_ns = self._results.pop(table)
        return deal_record(table, self._pairing, self._room, tricks, score_ns, self._scores[table.unit].deals)


def declarer_tricks(table: Table) -> int | None:
    """The result of a deal that has ended: double dummy if no cards were played, and None if it was passed out."""
    if table.play or not table.contract:
        return table.play.declarer_tricks if table.play else None
    from harness.solver.questions import remembered_tricks

    return remembered_tricks(table.board.deal, table.contract)


def deal_record(table: Table, pairing: Pairing, room: str, tricks: int | None, score_ns: int, index: int) -> DealRecord:
    """The log's line for a deal that has ended. `index` is its place in its unit, from 1."""
    return DealRecord.of(
        table.board,
        pairing.seated(room),
        table.auction.calls,
        table.play.cards if table.play else (),
        table.contract,
        table.explanations,
        table.notes,
        table.faults,
        table.times.thinking(),
        meanings=table.meanings,
        warnings=table.warnings,
        usage=BySeat(*(table.usage.get(seat, {}) for seat in Seat)) if table.usage else UNSET,
        round=pairing.round,
        match=pairing.number,
        room=room,
        unit=table.unit,
        tricks=tricks,
        score_ns=score_ns,
        index=index,
    )
