"""The state of one comparison between two versions of a bot, whose log holds only the boards that can swing."""

from array import array
from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import astuple

from harness.runs.lines import DealRecord, Recheck, Ties
from harness.runs.sequential import SequentialTest
from harness.runs.tally import Tally

# How many of the differing boards are bid again, to find a bot that answers one turn in two ways.
_RECHECKED_BOARDS = 64

# A match's number and a room's name.
TableKey = tuple[int, str]
T = TypeVar("T")


def twin_tables(deals: Sequence[T]) -> list[tuple[T, T]]:
    """Pairs the deals of one board that would be identical if the two versions were.

    `deals` is in score-card order: each match's open room and then its closed room. The two rooms of a single match
    are twins. With a common opponent, each room of the new version's match has its twin in the old version's.
    """
    half = len(deals) // 2
    return list(zip(deals[:half], deals[half:], strict=True))


def auctions_differ(deals: Sequence[DealRecord]) -> bool:
    return any(one.calls != other.calls for one, other in twin_tables(deals))


class Comparison:
    """Counts boards in order, in one match of new against old, or in each version's match against a common opponent.

    A board goes to the matches' tallies only once it is complete in every room, so they all end on the same board.
    `margins` has the new version's gain on each board that counts, ties included.
    """

    def __init__(self, tallies: Sequence[Tally]) -> None:
        self.tallies = tallies
        self.margins = array("i")
        self.differing = 0
        self.recheck: Recheck | None = None
        # The first boards whose auctions differ and that have no fault.
        self.recheck_units: list[int] = []
        bounds = tallies[0].run.settings.sprt
        self.test = SequentialTest(*bounds) if bounds else None
        self._tables = [(tally.pairing.number, room) for tally in tallies for room in tally.pairing.rooms]
        # Boards that are in the log but do not count yet: the ties, and the others' deals with their places.
        self._ties: set[int] = set()
        self._deals: dict[int, dict[TableKey, tuple[DealRecord, int]]] = {}

    @property
    def is_over(self) -> bool:
        return self.tallies[0].end is not None

    @property
    def forfeits(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for tally in self.tallies if tally.end for name in tally.end.forfeits))

    def is_complete(self, unit: int) -> bool:
        """Whether the log has all that it needs of this board."""
        return unit <= len(self.margins) or unit in self._ties or len(self._deals.get(unit, ())) == len(self._tables)

    def complete_among(self, units: Iterable[int]) -> frozenset[int]:
        return frozenset(filter(self.is_complete, units))

    def has(self, deal: DealRecord) -> bool:
        """Whether the log has this table already, as it may when a run was killed between the lines of one board."""
        return self.is_complete(deal.unit) or (deal.match, deal.room) in self._deals.get(deal.unit, ())

    def add_deal(self, deal: DealRecord, place: int) -> None:
        if (deal.match, deal.room) in self._tables and not self.has(deal):
            self._deals.setdefault(deal.unit, {})[deal.match, deal.room] = deal, place
            self._count_complete_boards()

    def add_ties(self, ties: Ties) -> None:
        self._ties.update(unit for unit in ties.units if not self.is_complete(unit))
        for (match, room), seats in zip(self._tables, ties.thinking, strict=False):
            self._tally(match).add_thinking(room, astuple(seats))
        self._count_complete_boards()

    def _tally(self, match: int) -> Tally:
        return self.tallies[match - self.tallies[0].pairing.number]

    def _count_complete_boards(self) -> None:
        while not self.is_over and self.is_complete(unit := len(self.margins) + 1):
            deals = self._deals.pop(unit, {})
            if unit in self._ties:
                self._ties.remove(unit)
                for tally in self.tallies:
                    tally.add_tie()
            else:
                self._count_deals(unit, [deals[table] for table in self._tables])
            new, *old = self.tallies
            self.margins.append(new.margins[-1] - sum(tally.margins[-1] for tally in old))
            self._end_if_decided()

    def _count_deals(self, unit: int, placed: Sequence[tuple[DealRecord, int]]) -> None:
        for deal, place in placed:
            self._tally(deal.match).add(deal, place)
        deals = [deal for deal, _ in placed]
        if auctions_differ(deals):
            self.differing += 1
            if len(self.recheck_units) < _RECHECKED_BOARDS and not any(deal.faults for deal in deals):
                self.recheck_units.append(unit)

    def _end_if_decided(self) -> None:
        if self.test:
            self.test.add(self.margins[-1])
        is_forfeited = any(tally.absent for tally in self.tallies)
        if is_forfeited or (self.test and self.test.decision):
            for tally in self.tallies:
                tally.stop("forfeit" if is_forfeited else "sprt")
