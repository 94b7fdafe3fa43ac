"""What the coordinator asks of a worker, and the answers. All are plain data, so that they can go to any process."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from harness.bots.endpoints import Program
from harness.bots.entrant import Endpoint, Entrant
from harness.bots.pool import KeepAlivePolicy
from harness.bots.version import Version
from harness.common.errors import StartError
from harness.common.text import file_name
from harness.config.options import Settings
from harness.rules import Format, Seat
from harness.rules.dealing import Dealing
from harness.runs.lines import Pairing
from harness.runs.tally import OpenUnit

# The function through which a worker hands over encoded lines for the log.
Emit = Callable[[list[bytes]], None]


def output_name(bot: str, match: int, room: str, seat: Seat) -> str:
    """The name of the file in `bots/` for what one seat's process prints."""
    # UTF-8 whatever the locale, which may have no way to spell the name.
    return os.fsdecode(f"{file_name(bot)}-{match}-{room}-{seat.value}.log".encode())


@dataclass(frozen=True, slots=True, kw_only=True)
class MatchSetup:
    """What a worker needs to seat one match. Matches with the same `cards` number have deals in common."""

    pairing: Pairing
    format: Format
    settings: Settings
    entrants: Mapping[str, Entrant]
    cards: int
    # Where the bots' output goes.
    outputs: Path
    keep_alive: KeepAlivePolicy = KeepAlivePolicy()  # noqa: RUF009 (it is frozen)
    starts_at_once: int = 8
    # The bots that have forfeited, in whose seats the referee acts.
    absent: frozenset[str] = frozenset()
    # In a comparison: its one or two matches, `pairing` first, which are played side by side.
    compared: tuple[Pairing, ...] = ()
    # To bid some of a comparison's boards again with new processes: by unit, the logged calls of each table.
    recheck: Mapping[int, Sequence[Sequence[str]]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class Slice:
    """Some consecutive units of one match, in all its rooms.

    `begun` is those that the log has in part; `faults` is home's and away's in earlier units, as far as they are known.
    """

    match: MatchSetup
    units: range
    dealing: Dealing
    begun: Mapping[int, OpenUnit] = field(default_factory=dict)
    faults: tuple[int, int] = (0, 0)
    # In a comparison: those of the units that the log has in full.
    complete: frozenset[int] = frozenset()
    # The run's budget, and what has been spent against it so far.
    budget: Mapping[str, float] = field(default_factory=dict)
    spent: Mapping[str, float] = field(default_factory=dict)
    # One deal of each unit is enough, if the bots take them all at once.
    is_probe: bool = False


@dataclass(frozen=True, slots=True)
class SliceResult:
    """How a slice went. Its deals were handed over as they ended.

    `seconds` leaves out the bots' start. With `forfeited`, a forfeit comes within the slice or before it. `deals` is
    the mean number that a room played. With `is_part`, that was one deal of each unit, and the rest is still to play.
    `unread_options` has, for each bot by name, the options that none of its seats has looked at.
    """

    seconds: float
    forfeited: bool
    deals: float = 0
    is_part: bool = False
    unread_options: Mapping[str, frozenset[str]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class StartCheck:
    """A request to build each bot and start it once before any play. `pairings` are the matches to come."""

    entrants: Mapping[str, Entrant]
    pairings: Sequence[Pairing]
    format: Format
    settings: Settings
    # How many matches one job seats at once.
    side_by_side: int = 1


@dataclass(frozen=True, slots=True)
class StartMeasurement:
    """What a bot's first start showed: its seconds to start, its bytes of memory, and its turns side by side."""

    seconds: float = 0.0
    memory: int = 0
    parallel_turns: int = 1


@dataclass(frozen=True, slots=True)
class StartResults:
    """The answer to a `StartCheck`: the bots that start, those that do not, and how many jobs the machine takes."""

    measurements: dict[str, StartMeasurement]
    broken: dict[str, StartError]
    jobs: int = 1
    # By the name of each bot, those that others are composed with included.
    versions: Mapping[str, Version] = field(default_factory=dict)

    def with_versions(self, entrants: Mapping[str, Entrant]) -> dict[str, Entrant]:
        """The entrants, each fixed to the version that was tried."""

        def fixed(part: Entrant) -> Endpoint:
            program = part.endpoint
            return replace(program, version=self.versions.get(part.name)) if isinstance(program, Program) else program

        return {name: entrant.with_endpoints(fixed) for name, entrant in entrants.items()}


class WorkerLost(Exception):
    """A worker ended in mid-slice. The deals that it had handed over stand; the rest are played again."""


class Worker(Protocol):
    """Plays one slice at a time. Each job is one worker."""

    async def play(self, slice_: Slice, emit: Emit) -> SliceResult:
        """Calls `emit` with no deals once the bots are seated, then with deals as they end. Cancelling stops it."""


class WorkerGroup(Protocol):
    """A run's workers: this machine's, or a cluster's."""

    is_one_machine: bool

    async def check_starts(self, request: StartCheck) -> StartResults: ...

    def workers(self, jobs: int | None) -> Sequence[Worker]:
        """At most `jobs` workers. The group closes them, and updates the sequence as they come and go."""
