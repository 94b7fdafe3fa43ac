"""Rubber bridge."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from harness.rules.contract import Contract
from harness.rules.scoring import GAME, points
from harness.rules.seats import Side, Vulnerability


@dataclass(frozen=True, slots=True)
class RubberSide:
    """One side's score in a rubber. `part_score` is its points below the line in the game in progress."""

    games: int = 0
    part_score: int = 0
    total: int = 0


@dataclass(frozen=True, slots=True)
class Rubber:
    """The score of a rubber between one deal and the next. `rubber[side]` is one side's score."""

    north_south: RubberSide = field(default_factory=RubberSide)
    east_west: RubberSide = field(default_factory=RubberSide)

    @property
    def vulnerability(self) -> Vulnerability:
        if self.north_south.games:
            return Vulnerability.BOTH if self.east_west.games else Vulnerability.NORTH_SOUTH
        return Vulnerability.EAST_WEST if self.east_west.games else Vulnerability.NONE

    @property
    def winner(self) -> Side | None:
        if self.north_south.games == 2:
            return Side.NORTH_SOUTH
        return Side.EAST_WEST if self.east_west.games == 2 else None

    def after(self, contract: Contract, tricks: int) -> Rubber:
        """The rubber once that result is scored, with the bonus if it wins the rubber."""
        if self.winner is not None:
            raise ValueError("the rubber is over")
        parts = points(contract, tricks, self.vulnerability)
        side = contract.declarer.side
        we, they = self[side], self[side.opponents]
        we = RubberSide(we.games, we.part_score + parts.contract, we.total + parts.declarer)
        they = RubberSide(they.games, they.part_score, they.total + parts.undertricks)
        if we.part_score >= GAME:
            bonus = (500 if they.games else 700) if we.games else 0
            we, they = RubberSide(we.games + 1, 0, we.total + bonus), replace(they, part_score=0)
        return Rubber(we, they) if side is Side.NORTH_SOUTH else Rubber(they, we)

    def stopped(self) -> Rubber:
        """The rubber with the bonuses for stopping here, unfinished."""
        if self.winner is not None:
            return self

        def paid(we: RubberSide, they: RubberSide) -> RubberSide:
            game = 300 if we.games and not they.games else 0
            part_score = 100 if we.part_score and not they.part_score else 0
            return replace(we, total=we.total + game + part_score)

        return Rubber(paid(self.north_south, self.east_west), paid(self.east_west, self.north_south))

    def __getitem__(self, side: Side) -> RubberSide:
        return self.north_south if side is Side.NORTH_SOUTH else self.east_west
