"""The running score of one match. Its deals may arrive in any order, and it decides when and how the match ends."""

import copy
import math
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

from msgspec import Struct

from harness.config.options import PLAY_OUT
from harness.rules import Format, imps
from harness.rules.dealing import Dealing
from harness.rules.formats import UnitScore
from harness.runs.lines import (
    AWAY,
    CLOSED,
    HOME,
    KNOCKOUT,
    BotRecord,
    DealRecord,
    Fault,
    MatchEnd,
    Pairing,
    Run,
    Thinking,
    team_at,
)
from harness.runs.sequential import SequentialTest

# The least that a forfeit costs for each unit not played.
FORFEIT_COST = {Format.TEAMS: 3, Format.SINGLE: 300, Format.RUBBER: 1000}
_FAULTS_KEPT = 200
# The value of `Tally.cards` where every match of the run plays the same deals.
SHARED_CARDS = 0
# A tied knockout match plays extra units: this many at a time, and this many at most.
_TIE_BREAK, TIE_BREAK_UNITS = 4, 16


class DealSummary(Struct, order=True, gc=False):
    """The facts of a deal that are kept until its unit counts. They sort in the order of a score card."""

    unit: int
    is_closed: bool
    index: int
    place: int
    room: str
    score_ns: int
    faults: Sequence[Fault]
    thinking: Sequence[Thinking]


class OpenUnit(Struct):
    """A unit that does not count yet: its deals so far, and its score in each room that has begun it."""

    deals: list[DealSummary] = []
    scores: dict[str, UnitScore] = {}


class Tally:
    """The score of one match. Units count strictly in order, so the result does not depend on which finished first.

    Every field but `open_units` covers only the units that count. A pair of values is home's and then away's, and
    `margins` has the home bot's margin on each unit.
    """

    def __init__(self, run: Run, pairing: Pairing, ruling: int = 0, seed: str | None = None) -> None:
        """For a match that a ruling added, `ruling` is the ruling's number, from 1, and `seed` is its seed."""
        self.run = run
        self.seed = seed
        # Identifies the match's set of deals: matches with the same value play the same cards.
        self.cards = SHARED_CARDS if run.shares_deals else ruling << 32 | pairing.round
        # How many units are to be played. A tie in a knockout raises it.
        self.length = pairing.count or run.count
        self.is_void = False
        # The entrants' bots as they were when the match was scheduled. A later ruling may replace one.
        self.bots: Mapping[str, BotRecord] = {}
        # Units that were played after those that count here, and whose deals this reader may not see.
        self.withheld_units = 0
        self.pairing = pairing
        self.margins = array("i")
        self.faults = [0, 0]
        # The unit in which each side forfeited.
        self.forfeited_at: list[int | None] = [None, None]
        self.end: MatchEnd | None = None
        self.open_units: dict[int, OpenUnit] = {}
        # For each of `pairing.players`, in that order.
        self.thinking = [Thinking()] * 4
        self.fault_kinds: dict[str, Counter[str]] = {}
        self.first_faults: list[tuple[str, DealSummary, Fault]] = []
        self._rooms_done = 0
        self._ties = 0
        self._places = array("q")
        # For each unit, the index in `_places` of its first deal.
        self._starts = array("I", [0])
        # A comparison has a test of its own.
        self._test = SequentialTest(*run.settings.sprt, run.format) if run.settings.sprt and not run.compared else None

    @property
    def units(self) -> int:
        return len(self.margins)

    @property
    def last_shown(self) -> int:
        """The last unit that counts, or else the one that the match was stopped in."""
        return self.units + (self.units + 1 in self.open_units)

    def is_shown(self, unit: int) -> bool:
        """Whether the unit is `last_shown` or earlier, and has deals in the log. A comparison's tie has none."""
        return 1 <= unit <= self.last_shown and bool(self.places(unit))

    def shown_units(self) -> Iterator[int]:
        return filter(self.is_shown, range(1, self.last_shown + 1))

    @property
    def shown_count(self) -> int:
        return self.last_shown - self._ties

    @property
    def margin(self) -> int:
        return self.end.margin if self.end else sum(self.margins)

    @property
    def forfeited(self) -> tuple[bool, bool]:
        return self.forfeited_at[HOME] is not None, self.forfeited_at[AWAY] is not None

    @property
    def winner(self) -> str | None:
        """Who goes through in a knockout. A forfeiter loses, and a tie goes to the better-placed, who is at home."""
        if self.end is None:
            return None
        home, away = self.forfeited
        return self.pairing.players[home if home != away else self.end.margin < 0]

    def dealing(self, units: Iterable[int] | None = None) -> Dealing:
        return self.run.deals(self.pairing.round, units, self.seed)

    @property
    def absent(self) -> frozenset[str]:
        """The bots that have forfeited. The referee acts in their seats for the rest of the match."""
        return frozenset(self.pairing.players[team] for team in (HOME, AWAY) if self.forfeited[team])

    @property
    def rooms_done(self) -> int:
        """The match's progress: the units that are finished, counted once for each room."""
        most = len(self.pairing.rooms) * self.run.count
        return most if self.end else min(self._rooms_done, most)

    @property
    def plays_out(self) -> bool:
        return self.run.settings.forfeit_rule == PLAY_OUT

    @property
    def is_played_out(self) -> bool:
        """Whether a forfeit has left units for the referee to play."""
        return self.plays_out and any(unit and unit < self.length for unit in self.forfeited_at)

    @property
    def decision(self) -> str | None:
        """What the sequential test has decided: "low", "high" or nothing."""
        return self._test.decision if self._test else None

    @property
    def llr(self) -> float:
        return self._test.llr if self._test else 0.0

    def places(self, unit: int) -> Sequence[int]:
        """The offsets of a unit's deals in the log: the open room's, and then the closed room's."""
        if unit <= self.units:
            return self._places[self._starts[unit - 1] : self._starts[unit]]
        return [deal.place for deal in sorted(self.open_units.get(unit, OpenUnit()).deals)]

    def add(self, deal: DealRecord, place: int) -> None:
        """Takes in a deal whose line is at that offset in the log, and counts the units that are then complete."""
        if self.end is not None or not len(self.margins) < deal.unit <= self.length:
            return
        unit = self.open_units.get(deal.unit) or self.open_units.setdefault(deal.unit, OpenUnit())
        score = unit.scores.get(deal.room) or unit.scores.setdefault(deal.room, UnitScore(self.run.format))
        if score.is_over or deal.room not in self.pairing.rooms:
            return
        score.move_on(deal.contract, deal.tricks)
        self._rooms_done += score.is_over
        summary = deal.unit, deal.room == CLOSED, deal.index, place, deal.room, deal.score_ns
        unit.deals.append(DealSummary(*summary, deal.faults or (), deal.thinking))
        while (first := self.open_units.get(len(self.margins) + 1)) and len(first.scores) == len(self.pairing.rooms):
            if not all(score.is_over for score in first.scores.values()):
                break
            self._count(self.open_units.pop(len(self.margins) + 1))

    def forfeit(self, name: str) -> None:
        """Makes an entrant forfeit from the next unit on, as its withdrawal does."""
        team = self.pairing.players.index(name)
        self.forfeited_at[team] = self.forfeited_at[team] or self.units + 1
        if not self.plays_out:
            self._finish("forfeit", self._forfeit_margin())

    def up_to(self, last_unit: int) -> Self:
        """A copy that has the same result, and no deals after that unit."""
        part = copy.copy(self)
        part.margins = self.margins[:last_unit]
        part.withheld_units += self.units - part.units
        part.open_units = {number: unit for number, unit in self.open_units.items() if number <= last_unit}
        part.first_faults = [each for each in self.first_faults if each[1].unit <= last_unit]
        return part

    def add_thinking(self, room: str, seats: Sequence[Thinking]) -> None:
        """`seats` goes from North clockwise."""
        times = (seats[3], *seats[:3]) if room == CLOSED else seats
        self.thinking = list(map(Thinking.__add__, self.thinking, times))

    def add_tie(self) -> None:
        """Counts the next unit as tied, with no deals."""
        self._ties += 1
        self._count(OpenUnit())

    def stop(self, reason: str) -> None:
        """Ends the match at the units that count, unless it has ended already."""
        if self.end is None:
            self._finish(reason, self.margin)

    def _count(self, unit: OpenUnit) -> None:
        points, number = 0, len(self.margins) + 1
        for deal in sorted(unit.deals):
            self._places.append(deal.place)
            points += -deal.score_ns if deal.is_closed else deal.score_ns
            self.add_thinking(deal.room, deal.thinking)
            for fault in deal.faults:
                self._charge(deal, fault)
        self._starts.append(len(self._places))
        compared = self.run.format is Format.TEAMS and len(unit.scores) > 1
        self.margins.append(imps(points) if compared else points)
        if self._test:
            self._test.add(self.margins[-1])
        if self.forfeited_at != [None, None]:
            if not self.plays_out or number == self.length:
                self._finish("forfeit", self._forfeit_margin())
        elif self._test and self._test.decision:
            self._finish("sprt", self.margin)
        elif number == self.length:
            if self.pairing.stage == KNOCKOUT and not self.margin and self.length < self.longest:
                self.length = min(self.length + _TIE_BREAK, self.longest)
            else:
                self._finish("complete", self.margin)

    @property
    def longest(self) -> int:
        """The most units that the match can have, with a knockout's extra ones."""
        most = (self.pairing.count or self.run.count) + TIE_BREAK_UNITS * (self.pairing.stage == KNOCKOUT)
        return min(most, len(self.run.given) or most)

    def take_end(self, end: MatchEnd) -> None:
        """Accepts the logged result, in a partial copy that lacks the deals or the faults from which it follows."""
        self.end = end
        self.withheld_units = max(0, end.units - self.units)
        self.faults = list(end.faults or self.faults)
        for team in (HOME, AWAY):
            if self.pairing.players[team] in end.forfeits:
                self.forfeited_at[team] = self.forfeited_at[team] or end.units

    def _charge(self, deal: DealSummary, fault: Fault) -> None:
        team, limit = team_at(deal.room, fault.seat), self.run.settings.max_faults
        self.faults[team] += 1
        if fault.fatal or (limit is not None and self.faults[team] > limit):
            self.forfeited_at[team] = self.forfeited_at[team] or deal.unit
        name = self.pairing.seated(deal.room)[fault.seat.index]
        kinds = self.fault_kinds.setdefault(name, Counter())
        kinds[fault.kind] += 1
        if kinds.total() <= self.faults_kept:
            self.first_faults.append((name, deal, fault))

    @property
    def faults_kept(self) -> int:
        """How many faults of each bot are kept in detail, so that one broken bot does not hide the others'."""
        return max(1, _FAULTS_KEPT // len(self.run.bots))

    def _finish(self, reason: str, margin: int) -> None:
        names = tuple(self.pairing.players[team] for team in (HOME, AWAY) if self.forfeited[team])
        self.end = MatchEnd(self.pairing.number, self.units, reason, margin, names)
        self.open_units.clear()

    def _forfeit_margin(self) -> int:
        """The forfeiter loses any lead. Each unit not played costs it its mean loss so far, or `FORFEIT_COST`."""
        if all(self.forfeited):
            return 0
        sign = -1 if self.forfeited[HOME] else 1
        loss = max(0, sign * self.margin)
        unplayed = self.length - self.units
        at_that_rate = math.ceil(loss * unplayed / self.units) if self.units else 0
        return sign * (loss + max(FORFEIT_COST[self.run.format] * unplayed, at_that_rate))
