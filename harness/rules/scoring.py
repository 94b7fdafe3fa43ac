"""The points for one deal."""

from dataclasses import dataclass

from harness.rules.calls import Strain
from harness.rules.contract import Contract, Doubling
from harness.rules.seats import Vulnerability

GAME = 100
_FACTOR = {Doubling.UNDOUBLED: 1, Doubling.DOUBLED: 2, Doubling.REDOUBLED: 4}


@dataclass(frozen=True, slots=True)
class Points:
    """A deal's score in its parts, without the bonus for a game, which each format gives its own way."""

    contract: int = 0
    overtricks: int = 0
    insult: int = 0
    slam: int = 0
    # The defenders' points; all the others are declarer's.
    undertricks: int = 0

    @property
    def declarer(self) -> int:
        return self.contract + self.overtricks + self.insult + self.slam


def points(contract: Contract, tricks: int, vulnerability: Vulnerability) -> Points:
    if not 0 <= tricks <= 13:
        raise ValueError(f"declarer takes 0 to 13 tricks, not {tricks}")
    vulnerable = contract.declarer.side in vulnerability
    factor = _FACTOR[contract.doubling]
    over = tricks - contract.tricks_needed
    if over < 0:
        return Points(undertricks=_undertricks(-over, factor, vulnerable))
    trick = 20 if contract.strain <= Strain.DIAMONDS else 30
    first_extra = 10 if contract.strain is Strain.NOTRUMP else 0
    return Points(
        contract=(contract.level * trick + first_extra) * factor,
        overtricks=over * (trick if factor == 1 else factor * (100 if vulnerable else 50)),
        insult=0 if factor == 1 else 25 * factor,
        slam=max(0, contract.level - 5) * (750 if vulnerable else 500),
    )


def _undertricks(down: int, factor: int, vulnerable: bool) -> int:
    if factor == 1:
        return down * (100 if vulnerable else 50)
    doubled = 300 * down - 100 if vulnerable else 200 * down - 100 + 100 * max(0, down - 3)
    return doubled * factor // 2


def game_bonus(contract_points: int, vulnerable: bool) -> int:
    """The bonus for a game or a part-score, outside rubber bridge."""
    if contract_points >= GAME:
        return 500 if vulnerable else 300
    return 50 if contract_points else 0


def duplicate_score(contract: Contract, tricks: int, vulnerability: Vulnerability) -> int:
    """The declaring side's score for taking that many tricks; negative when the contract fails."""
    parts = points(contract, tricks, vulnerability)
    return parts.declarer + game_bonus(parts.contract, contract.declarer.side in vulnerability) - parts.undertricks
