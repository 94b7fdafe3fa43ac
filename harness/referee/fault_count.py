"""Finds, while a slice is still in play, the unit beyond which nothing can count."""

from collections import Counter


class FaultCount:
    """Shared by the rooms of a slice. Once a forfeit is certain, `last_unit` is the latest that it can come."""

    def __init__(self, limit: int | None, before: tuple[int, int]) -> None:
        self.limit = limit
        self.last_unit: int | None = None
        # Faults that cost a wait or a restart.
        self.breakdowns = 0
        self._before = before
        self._by_unit: tuple[Counter[int], Counter[int]] = (Counter(), Counter())
        self._totals = list(before)

    def add(self, team: int, unit: int, count: int = 1, fatal: bool = False) -> None:
        self._by_unit[team][unit] += count
        self._totals[team] += count
        if fatal:
            self._end_by(unit)
        if self.limit is not None and self._totals[team] > self.limit:
            total = self._before[team]
            for each, faults in sorted(self._by_unit[team].items()):
                total += faults
                if total > self.limit:
                    return self._end_by(each)

    def _end_by(self, unit: int) -> None:
        self.last_unit = unit if self.last_unit is None else min(self.last_unit, unit)
