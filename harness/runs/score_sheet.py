"""A unit's score as players write it down: line by line, and in a rubber above and below the line."""

from dataclasses import dataclass, field

from harness.rules import Contract, Format, Side, Vulnerability
from harness.rules.formats import UnitScore
from harness.rules.scoring import GAME, game_bonus, points


@dataclass(frozen=True, slots=True)
class Entry:
    """One line of a score sheet. `deal` and `game` count from 1 within the unit.

    `reason` is contract, overtricks, insult, slam, undertricks, game, part-score, rubber or unfinished.
    """

    deal: int
    game: int
    side: Side
    reason: str
    points: int

    @property
    def is_below(self) -> bool:
        return self.reason == "contract"


@dataclass(slots=True)
class ScoreSheet:
    """The entries of one unit in one room."""

    format: Format
    entries: list[Entry] = field(default_factory=list)
    score: UnitScore = field(init=False)

    def __post_init__(self) -> None:
        self.score = UnitScore(self.format)

    def total(self, side: Side) -> int:
        return sum(entry.points for entry in self.entries if entry.side is side)

    def add(self, contract: Contract | None, tricks: int | None, vulnerability: Vulnerability) -> list[Entry]:
        """Scores the next deal, and gives its entries."""
        before, first = self.score.rubber, len(self.entries)
        game = 1 + (before.north_south.games + before.east_west.games if before else 0)
        self.score.add(contract, tricks, vulnerability)

        def write(side: Side, reason: str, amount: int) -> None:
            if amount:
                self.entries.append(Entry(self.score.deals, game, side, reason, amount))

        if contract is not None and tricks is not None:
            parts, side = points(contract, tricks, vulnerability), contract.declarer.side
            for reason in ("contract", "overtricks", "insult", "slam"):
                write(side, reason, getattr(parts, reason))
            write(side.opponents, "undertricks", parts.undertricks)
            if before is None:
                bonus = game_bonus(parts.contract, side in vulnerability)
                write(side, "game" if parts.contract >= GAME else "part-score", bonus)
        if self.score.is_over and (after := self.score.rubber):
            for side in Side:
                write(side, "rubber" if after.winner else "unfinished", after[side].total - self.total(side))
        return self.entries[first:]
