"""Where each deal comes from: the run's seed, or the organiser's boards.

docs/reference/log.md specifies the algorithm.
"""

import hashlib
import hmac
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from harness.rules.calls import Call
from harness.rules.formats import Format, UnitScore
from harness.rules.hands import Deal, hand_of
from harness.rules.seats import Seat, Vulnerability

ALGORITHM = "hmac-sha512-fisher-yates-1"
_VULNERABILITIES = tuple(Vulnerability)
# Enough deals that the second room finds those of the first.
_REMEMBERED = 8192


@dataclass(frozen=True, slots=True)
class Board:
    """A deal with its board number, dealer and vulnerability."""

    number: int
    dealer: Seat
    vulnerability: Vulnerability
    deal: Deal
    # An auction that is not bid but given, with each call's explanation.
    calls: tuple[tuple[Call, str], ...] = ()


def cycle_dealer(board: int) -> Seat:
    return Seat.NORTH.after(board - 1)


def cycle_vulnerability(board: int) -> Vulnerability:
    return _VULNERABILITIES[(board - 1 + (board - 1) // 4) % 4]


def seed_hash(seed: str) -> str:
    """What an organiser publishes before a run, to show afterwards that the seed was not changed."""
    return hashlib.sha256(seed.encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class Dealing:
    """The deals of one round. `given` holds the boards that begin units, by unit."""

    format: Format
    seed: str = field(repr=False)
    round: int
    given: Mapping[int, Board] = field(default_factory=dict)

    def next_board(self, unit: int, score: UnitScore) -> Board:
        """The next deal of a unit that has come as far as `score`."""
        given = self.given.get(unit)
        if self.format is Format.TEAMS:
            return given or Board(unit, cycle_dealer(unit), cycle_vulnerability(unit), self.shuffle(unit, 1))
        dealer = (given.dealer if given else cycle_dealer(unit)).after(score.deals)
        vulnerability = score.rubber.vulnerability if score.rubber else Vulnerability.NONE
        deal = given.deal if given and not score.deals else self.shuffle(unit, score.deals + 1)
        return Board(unit, dealer, vulnerability, deal)

    def shuffle(self, unit: int, index: int) -> Deal:
        return _shuffle(self.seed, self.round, unit, index)

    def seat_seeds(self, unit: int, index: int) -> tuple[int, ...]:
        """The seeds for the bots' own random choices, North's first."""
        return _seat_seeds(self.seed, self.round, unit, index)


@lru_cache(_REMEMBERED)
def _shuffle(seed: str, round: int, unit: int, index: int) -> Deal:
    # 512 bits against the 226 of 52 factorial, so the bias is below 2 ** -286.
    number = int.from_bytes(_digest(seed, f"deal/{round}/{unit}/{index}"))
    pack = list(range(1, 53))
    for last in range(51, 0, -1):
        number, drawn = divmod(number, last + 1)
        pack[last], pack[drawn] = pack[drawn], pack[last]
    return Deal(*[hand_of(bytes(sorted(pack[start : start + 13]))) for start in (0, 13, 26, 39)])


@lru_cache(_REMEMBERED)
def _seat_seeds(seed: str, round: int, unit: int, index: int) -> tuple[int, ...]:
    return struct.unpack_from(">4I", _digest(seed, f"seats/{round}/{unit}/{index}"))


def _digest(seed: str, place: str) -> bytes:
    return hmac.digest(seed.encode(), place.encode(), "sha512")
