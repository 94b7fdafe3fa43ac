"""The three formats of play (teams, single and rubber): what a unit is, how it is scored, and when it ends."""

from enum import Enum

from harness.rules.contract import Contract
from harness.rules.rubber import Rubber
from harness.rules.scoring import duplicate_score
from harness.rules.seats import Side, Vulnerability

# Without these, bots that always pass would never finish.
MOST_REDEALS = 100
MOST_RUBBER_DEALS = 200


class Format(Enum):
    """A format of play, which decides how deals are grouped into units and scored."""

    TEAMS = "teams"
    SINGLE = "single"
    RUBBER = "rubber"

    def __str__(self) -> str:
        return self.value


UNIT_NOUN = {Format.TEAMS: "board", Format.SINGLE: "deal", Format.RUBBER: "rubber"}
MARGIN_NOUN = {Format.TEAMS: "IMP", Format.SINGLE: "point", Format.RUBBER: "point"}


class UnitScore:
    """One unit in one room, scored deal by deal."""

    __slots__ = ("deals", "format", "is_over", "rubber")

    def __init__(self, format: Format) -> None:
        self.format = format
        self.deals = 0
        self.is_over = False
        self.rubber = Rubber() if format is Format.RUBBER else None

    def move_on(self, contract: Contract | None, tricks: int | None) -> None:
        """As `add`, for a caller that has no use for the score."""
        if self.rubber is None and contract is not None:
            self.deals, self.is_over = self.deals + 1, True
        else:
            self.add(contract, tricks, Vulnerability.NONE)

    def add(self, contract: Contract | None, tricks: int | None, vulnerability: Vulnerability) -> int:
        """Scores the next deal, and gives North-South's gain on it less East-West's."""
        self.deals += 1
        if self.rubber is not None:
            before = self.rubber
            if contract is not None and tricks is not None:
                self.rubber = self.rubber.after(contract, tricks)
            if self.rubber.winner is not None or self.deals == MOST_RUBBER_DEALS:
                self.rubber = self.rubber.stopped()
                self.is_over = True
            return _lead(self.rubber) - _lead(before)
        if contract is None or tricks is None:
            self.is_over = self.format is Format.TEAMS or self.deals > MOST_REDEALS
            return 0
        self.is_over = True
        score = duplicate_score(contract, tricks, vulnerability)
        return score if contract.declarer.side is Side.NORTH_SOUTH else -score


def _lead(rubber: Rubber) -> int:
    return rubber.north_south.total - rubber.east_west.total
