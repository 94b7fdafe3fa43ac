"""Decides which calls are regularly something other than was said. docs/reference/disclosure.md gives the method."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

from harness.audit.calls import Turn, length_of
from harness.rules import Call

Key = TypeVar("Key")
# The most that an honest entrant risks, over all of its calls together, of having a finding.
FALSE_ALARM_RATE = 0.05
# An honest player may depart from the system on this share of the turns in any auction.
DEPARTURE_RATE = 1 / 50
# A call may be untrue this often in any case, as when a player upgrades a good 14 points to a 15-17 notrump.
TOLERATED_SHARE = 0.1
# No finding can rest on fewer calls.
LEAST_CALLS = 3
# The standard deviations of a random hand's points and of each suit's length.
_DEVIATIONS = (4.13, 1.37, 1.37, 1.37, 1.37)
# In standard errors. Calls made at random stay within it, over the many thousands of calls of the longest run.
_DEPENDENCE = 6.0


@dataclass(frozen=True, slots=True)
class Suspicion:
    """A call that was sometimes untrue, or sometimes an unexplained bid of a short suit.

    `kind` is `untrue` or `artificial`. `tested` are the turns that could show that, and `departures` those that did.
    `p_value` bounds the chance of so many departures from an honest player. With `needs_system`, it counts only
    against an entrant whose calls depend on its hand.
    """

    kind: str
    auction: tuple[Call, ...]
    call: Call
    tested: Sequence[Turn]
    departures: Sequence[Turn]
    p_value: float
    needs_system: bool


class DeviationFinder:
    """Tests one entrant's turns, an auction at a time, for calls that regularly deviate from what was said."""

    def __init__(self, tests_artificial: bool, false_alarm_rate: float) -> None:
        self._false_alarm_rate = false_alarm_rate
        self._tests_artificial = tests_artificial
        self._suspicions: list[tuple[Suspicion, list[Suspicion]]] = []
        self._turns_tested = 0
        self._has_system = False

    def add(self, auction: tuple[Call, ...], turns: Sequence[Turn]) -> None:
        """Tests each call over all seats together, and again after each number of opening passes."""
        by_passes = group_by(turns, lambda turn: turn.choice.passes)
        in_one_seat: defaultdict[tuple[str, Call], list[Suspicion]] = defaultdict(list)
        for passes, some_turns in by_passes.items() if len(by_passes) > 1 else ():
            for suspicion in self._test((Call.PASS,) * passes + auction, some_turns):
                in_one_seat[suspicion.kind, suspicion.call].append(suspicion)
        for suspicion in self._test(auction, turns):
            by_seat = in_one_seat[suspicion.kind, suspicion.call]
            if any(each.p_value <= FALSE_ALARM_RATE for each in (suspicion, *by_seat)):
                self._suspicions.append((suspicion, by_seat))

    @property
    def is_suspicious(self) -> bool:
        """Whether some call would be a finding if it were the only one tested."""
        return any(self._has_system or not overall.needs_system for overall, _ in self._suspicions)

    def findings(self) -> list[Suspicion]:
        """The suspicions that are significant, those with the most departures first."""
        findings = []
        for overall, by_seat in self._suspicions:
            significant = list(filter(self._is_significant, by_seat))
            is_in_one_seat = len(significant) == 1 and len(significant[0].departures) >= 0.9 * len(overall.departures)
            findings += [overall] if self._is_significant(overall) and not is_in_one_seat else significant
        return sorted(findings, key=lambda finding: -len(finding.departures))

    def _is_significant(self, suspicion: Suspicion) -> bool:
        # Bonferroni's correction, weighted so that a common call has more of the false alarm rate than a rare one.
        level = self._false_alarm_rate * len(suspicion.tested) / self._turns_tested
        return suspicion.p_value <= level and (self._has_system or not suspicion.needs_system)

    def _test(self, auction: tuple[Call, ...], turns: Sequence[Turn]) -> Iterator[Suspicion]:
        """The calls that have departures. Each test is of one kind, on one call."""
        by_call = group_by(turns, lambda turn: turn.choice.call)
        systematic = _calls_that_depend_on_the_hand(turns)
        self._has_system |= bool(systematic)
        for kind, can_show, shows in _KINDS if self._tests_artificial else _KINDS[:1]:
            tested = {call: list(filter(can_show, made)) for call, made in by_call.items()}
            departures = {call: list(filter(shows, made)) for call, made in tested.items()}
            too_frequent = binomial_tail(sum(map(len, departures.values())), len(turns), DEPARTURE_RATE)
            for call, made in tested.items():
                if len(made) < LEAST_CALLS:
                    continue
                self._turns_tested += len(made)
                if not (count := len(departures[call])):
                    continue
                regular = binomial_tail(count, len(made), TOLERATED_SHARE)
                p_value = max(regular, too_frequent)
                if kind == "untrue":
                    # However rare a call is, it may not be untrue more often than not. Two chances double the risk.
                    p_value = 2 * min(p_value, binomial_tail(count, len(made), 0.5))
                elif (call, False) in systematic:
                    p_value = regular
                yield Suspicion(kind, auction, call, made, departures[call], p_value, needs_system=kind != "untrue")


def _has_ranges(turn: Turn) -> bool:
    return turn.choice.statement is not None and turn.choice.statement.meaning.has_ranges


def _is_short(turn: Turn) -> bool:
    """Whether the suit is too short for a natural bid: four cards, or three for one of a minor."""
    call = turn.choice.call
    assert call.suit is not None
    return length_of(turn.counts, call.suit) < (3 if call.level == 1 and not call.suit.is_major else 4)


# Each kind of finding, with the turns that can show it and the turns that do.
_KINDS: tuple[tuple[str, Callable[[Turn], bool], Callable[[Turn], bool]], ...] = (
    ("untrue", _has_ranges, lambda turn: turn.is_untrue),
    ("artificial", lambda turn: turn.choice.should_be_natural, _is_short),
)


def _calls_that_depend_on_the_hand(turns: Sequence[Turn]) -> set[tuple[Call, bool]]:
    """The calls whose hands plainly differ, in points or in a suit's length, from the others in the same auction.

    Each comes with whether it was explained, since a departure may be the one use of a call that is not.
    """
    sums = [sum(column) for column in zip(*(turn.counts for turn in turns), strict=True)]
    found = set()
    for call, made in group_by(turns, lambda turn: (turn.choice.call, turn.choice.statement is not None)).items():
        if min(len(made), others := len(turns) - len(made)) >= 5:
            scale = math.sqrt(1 / len(made) + 1 / others)
            columns = zip(*(turn.counts for turn in made), strict=True)
            for column, total, deviation in zip(columns, sums, _DEVIATIONS, strict=True):
                if abs(fmean(column) - (total - sum(column)) / others) > _DEPENDENCE * deviation * scale:
                    found.add(call)
    return found


def binomial_tail(count: int, trials: int, chance: float) -> float:
    """The probability of at least `count` successes. It is given as 1 where that is no more than their mean."""
    if count <= trials * chance:
        return 1.0
    ways = math.lgamma(trials + 1) - math.lgamma(count + 1) - math.lgamma(trials - count + 1)
    total = term = math.exp(ways + count * math.log(chance) + (trials - count) * math.log1p(-chance))
    # Above the mean each term is smaller than the last, so the sum can stop early.
    while count < trials and term > total * 1e-12:
        term *= (trials - count) / (count + 1) * chance / (1 - chance)
        total += term
        count += 1
    return total


def group_by(turns: Sequence[Turn], key: Callable[[Turn], Key]) -> dict[Key, list[Turn]]:
    groups: defaultdict[Key, list[Turn]] = defaultdict(list)
    for turn in turns:
        groups[key(turn)].append(turn)
    return groups
