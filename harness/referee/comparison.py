"""The directors of a comparison, which bids every board first and plays out only those that can swing."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import structs

from harness.config.options import Settings
from harness.referee.match import FaultCount, MatchDirector
from harness.referee.table import Move, Table
from harness.rules import Format
from harness.rules.dealing import Dealing
from harness.rules.formats import UnitScore
from harness.runs.lines import DealRecord, Pairing


class AuctionDirector(MatchDirector):
    """Bids those units in one room. The finished tables are kept in `tables`, by unit, and are not scored."""

    def __init__(
        self,
        room: str,
        pairing: Pairing,
        settings: Settings,
        dealing: Dealing,
        units: Iterable[int],
        faults: FaultCount,
    ) -> None:
        # No deal is ever added to the score, so all units can share one.
        scores = dict.fromkeys(units, UnitScore(Format.TEAMS))
        settings = structs.replace(settings, bidding_only=True)
        super().__init__(room, pairing, settings, dealing, scores, faults, lambda _: None, one_deal_each=True)
        self.tables: dict[int, Table] = {}

    async def score(self, table: Table) -> int:
        # Most boards are never solved, so a bot that hears of deals' ends is told no real score.
        return 0

    def finished(self, tables: Sequence[Table]) -> None:
        self.tables.update((table.unit, table) for table in tables)


class CardPlayDirector(MatchDirector):
    """Plays out auctions that were bid elsewhere, and gives `emit` each whole deal. `auctions` is by unit."""

    def __init__(
        self,
        room: str,
        pairing: Pairing,
        settings: Settings,
        dealing: Dealing,
        auctions: Mapping[int, Table],
        faults: FaultCount,
        emit: Callable[[list[DealRecord]], None],
    ) -> None:
        scores = {unit: UnitScore(Format.TEAMS) for unit in auctions}
        super().__init__(room, pairing, settings, dealing, scores, faults, emit)
        self._auctions = auctions

    def _deal(self, unit: int, deal_id: int) -> Table:
        table, bid = super()._deal(unit, deal_id), self._auctions[unit]
        self._given_calls = deque(moves_of(bid))
        table.notes, table.warnings, table.faults, table.times = bid.notes, bid.warnings, bid.faults, bid.times
        table.usage = bid.usage
        return table


def moves_of(table: Table) -> list[Move]:
    """A table's calls, each with all that the opponents were told of it."""
    calls = enumerate(table.auction.calls)
    return [Move(call, table.explanations.get(place, ""), table.meanings.get(place)) for place, call in calls]
