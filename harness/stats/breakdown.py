"""Breaks down one side's margin by where it was won and lost, and compares the two sides' card play."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from harness.rules import Format
from harness.runs.lines import AWAY, HOME
from harness.stats.parts import KINDS, PARTS, PLAY_PARTS, SolvedDeal, first_call, same_cards
from harness.stats.statistics import Estimate, Sample
from harness.stats.units import SolvedUnit

Json = dict[str, Any]
# A large difference between two bots, in the tricks that they give away on one deal.
_LARGE_SWING_IN_TRICKS = {"lead": 1, "declarer": 2, "defence": 2}


class _ByBoard:
    """Values for an interval, in which a board that is played again counts once, at its mean value."""

    def __init__(self) -> None:
        self.total = 0
        self._values: defaultdict[str, list[int]] = defaultdict(list)

    def __len__(self) -> int:
        return len(self._values)

    def add(self, board: str, value: int) -> None:
        self.total += value
        self._values[board].append(value)

    def estimate(self, sample: Sample) -> Estimate:
        sample.extend(map(fmean, self._values.values()))
        return sample.estimate()


class _PlayComparison:
    """The tricks that each side gave away in one part of the play. Pairs are our side's and the other's.

    Some contracts offer more chances to go wrong than others, so the two sides' rates depend on their bidding too.
    Only deals on which both played the same strain from the same seat decide which is the better card player.
    """

    def __init__(self, part: str) -> None:
        self._part = part
        self._contracts, self._tricks = [0, 0], [0, 0]
        self._savings = _ByBoard()

    def add(self, unit: SolvedUnit, team: int) -> None:
        for deal in filter(_was_played, unit.deals):
            side = int(deal.team_for(self._part) != team)
            self._contracts[side] += 1
            self._tricks[side] += deal.tricks_given_away(self._part)
        for rooms in same_cards(unit.deals):
            if all(map(_was_played, rooms)) and _is_like_for_like(*rooms):
                ours, theirs = sorted(rooms, key=lambda deal: deal.team_for(self._part) != team)
                saved = theirs.tricks_given_away(self._part) - ours.tricks_given_away(self._part)
                self._savings.add(ours.deal.deal, saved)

    def to_json(self, names: Sequence[str]) -> Json:
        sign = self._savings.estimate(Sample(large_swing=_LARGE_SWING_IN_TRICKS[self._part])).sign
        return {
            "home": {"contracts": self._contracts[0], "tricks": self._tricks[0]},
            "away": {"contracts": self._contracts[1], "tricks": self._tricks[1]},
            "compared": len(self._savings),
            "better": {1: names[HOME], -1: names[AWAY]}.get(sign),
        }


def _was_played(deal: SolvedDeal) -> bool:
    return bool(deal.deal.cards)


def _is_like_for_like(one: SolvedDeal, other: SolvedDeal) -> bool:
    first, second = one.deal.contract, other.deal.contract
    assert first is not None and second is not None
    return first.strain is second.strain and first.declarer is second.declarer


class MarginBreakdown:
    """Totals of solved units from one side's point of view. `names` are that side's and its opponent's."""

    def __init__(self, format: Format, names: Sequence[str]) -> None:
        self._format, self._names = format, names
        self._units = self._margin = 0
        self._parts: defaultdict[str, _ByBoard] = defaultdict(_ByBoard)
        self._play = {part: _PlayComparison(part) for part in PLAY_PARTS}
        # For each kind of mistake and each first call: how many units had each swing in the bidding.
        self._by_kind: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self._by_call: defaultdict[str, Counter[int]] = defaultdict(Counter)

    def add(self, unit: SolvedUnit, team: int) -> None:
        """Adds a unit in which this breakdown's side was `team`."""
        sign = 1 if team == HOME else -1
        self._units += 1
        self._margin += unit.margin(team)
        for part, margin in unit.parts.items():
            self._parts[part].add(unit.board, sign * margin)
        for comparison in self._play.values():
            comparison.add(unit, team)
        if unit.mistake:
            self._by_kind[unit.mistake.kind][sign * unit.parts["bidding"]] += 1
        if unit.parts and not unit.tally.run.settings.play_only:
            self._by_call[first_call(unit.deals, team)][sign * unit.parts["bidding"]] += 1

    def to_json(self) -> Json:
        play = {part: comparison.to_json(self._names) for part, comparison in self._play.items()}
        found: Json = {"units": self._units, "margin": self._margin, "play": play}
        if not self._parts:
            return found
        by_call = {call: _swings(margins) for call, margins in self._by_call.items()}
        return found | {
            "parts": {part: self._figures(self._parts[part]) for part in PARTS},
            "bidding_by_kind": {kind: _swings(self._by_kind[kind]) for kind in KINDS},
            "bidding_by_first_call": dict(sorted(by_call.items(), key=lambda item: item[1]["total"])),
        }

    def _figures(self, margins: _ByBoard) -> Json:
        found = margins.estimate(Sample(self._format))
        return {"total": margins.total, "mean": found.mean, "interval": found.interval}


def _swings(margins: Counter[int]) -> Json:
    won = sum(margin * times for margin, times in margins.items() if margin > 0)
    lost = sum(-margin * times for margin, times in margins.items() if margin < 0)
    return {"total": won - lost, "won": won, "lost": lost, "units": margins.total()}
