"""A run's state, computed from its log. A live run, `resume`, `verify` and every reader use this same code."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import astuple

from harness.common.errors import InputError
from harness.runs.comparison import Comparison
from harness.runs.lines import (
    KNOCKOUT,
    ROUND_ROBIN,
    SEARCH,
    SWISS,
    BotChanged,
    BotLoaded,
    Budget,
    DealRecord,
    Entry,
    MatchEnd,
    Pairing,
    Recheck,
    Round,
    Ruling,
    Run,
    Spent,
    Ties,
)
from harness.runs.log import DamagedLine, Log
from harness.runs.tally import Tally
from harness.runs.usage import Usage, add_usage


class Withdrawal(NamedTuple):
    """When an entrant was withdrawn: the stage, and the first round that it affects. In a round-robin that is all."""

    stage: str
    round: int


class State:
    """A run's matches, rounds and rulings so far.

    `tallies[n - 1]` is match n, computed from its deals. `ends` has the results that the log itself records.
    """

    def __init__(self, log: Log) -> None:
        self.log = log
        self.run: Run = log.run
        self.tallies: list[Tally] = []
        # Under `compare` and `tune`: the comparison that each match belongs to, by the match's number.
        self.comparisons: dict[int, Comparison] = {}
        # Every entrant, with the bot that it now has.
        self.bots = {bot.name: bot for bot in self.run.bots}
        self._add_matches(self.run.matches)
        self.ends: dict[int, MatchEnd] = {}
        self.changes: list[BotChanged] = []
        # By bot: the files that its present version has loaded beyond its fingerprint, and their hashes.
        self.loaded: dict[str, dict[str, str]] = {}
        # By entrant: what it has reported in all the deals of the log.
        self.usage: dict[str, Usage] = {}
        self.budget: Usage = {}
        # What counts against a budget: all that the bots have reported, in unfinished deals too.
        self.spent: defaultdict[str, float] = defaultdict(float)
        self.rounds: list[Round] = []
        self.rulings: list[Ruling] = []
        self.withdrawn: dict[str, Withdrawal] = {}
        self.penalties: defaultdict[str, float] = defaultdict(float)
        seated = {name for match in self.run.matches for name in match.players}
        self.byes = [name for name in self.bots if name not in seated and self.run.settings.swiss]

    @classmethod
    def of(cls, path: Path) -> "State":
        state = cls(Log(path))
        for _ in state.read():
            pass
        return state

    def read(self) -> Iterator[int]:
        """Reads the log, and yields each line's number, so that a caller can do other work meanwhile."""
        for number, place, entry in self.log.lines():
            if isinstance(entry, DamagedLine):
                raise entry
            if why := self.why_invalid(entry):
                raise DamagedLine(self.log.path, number, why)
            self.add(entry, place)
            yield number

    def why_invalid(self, entry: Entry) -> str | None:
        """Why the line cannot belong to this run, or None if it can."""
        if isinstance(entry, DealRecord | MatchEnd):
            return None if 1 <= entry.match <= len(self.tallies) else f"the run has no match {entry.match}"
        if isinstance(entry, Ties | Recheck):
            return None if entry.match in self.comparisons else f"the run has no comparison in match {entry.match}"
        if isinstance(entry, Budget | Spent):
            return None
        if isinstance(entry, Ruling) and self.run.compared:
            return "a comparison has no rulings"
        if isinstance(entry, BotChanged | BotLoaded):
            is_known = any(part.name == entry.name for bot in self.bots.values() for part in bot.parts)
            return None if is_known else "the run has no such bot"
        names: set[str | None] = {None, *self.field}
        if isinstance(entry, Round):
            is_knockout, size = entry.stage == KNOCKOUT, len(entry.bracket)
            if not names.issuperset((entry.bye, *entry.bracket)) or (is_knockout and (size < 2 or size & (size - 1))):
                return "its bye or its bracket is not of the run's entrants"
        elif (entry.name in (self.bots if entry.kind == "enter" else self.field)) == (entry.kind == "enter"):
            return f"the ruling cannot be about {entry.name!r:.80}"
        elif not all(self._has_match(number, entry.name) for number in (*entry.voids, *entry.forfeits)):
            return f"the ruling names a match that is not one of {entry.name!r:.80}"
        else:
            names = names - {entry.name} if entry.kind == "withdraw" else names | {entry.name}
        try:
            for number, match in enumerate(entry.matches, len(self.tallies) + 1):
                match.check(number, names)
            if self.run.compared:
                self.run.compared.check(entry.matches)
        except ValueError as error:
            return str(error)
        return None

    def _has_match(self, number: int, name: str) -> bool:
        return 1 <= number <= len(self.tallies) and name in self.tallies[number - 1].pairing.players

    def add(self, entry: Entry, place: int = 0) -> None:
        if isinstance(entry, DealRecord):
            if self.comparisons:
                self.comparisons[entry.match].add_deal(entry, place)
            else:
                self.tallies[entry.match - 1].add(entry, place)
            if entry.usage:
                self._add_usage(zip(entry.players, astuple(entry.usage), strict=True))
        elif isinstance(entry, Ties):
            self.comparisons[entry.match].add_ties(entry)
            self._add_usage((entry.usage or {}).items())
        elif isinstance(entry, Budget):
            self.budget = entry.limits
        elif isinstance(entry, Spent):
            for name, amount in entry.usage.items():
                self.spent[name] += amount
        elif isinstance(entry, Recheck):
            self.comparisons[entry.match].recheck = entry
        elif isinstance(entry, MatchEnd):
            self.ends.setdefault(entry.match, entry)
            if self.run.is_partial:
                self.tallies[entry.match - 1].take_end(entry)
        elif isinstance(entry, BotChanged):
            self.changes.append(entry)
            self.loaded.pop(entry.name, None)
        elif isinstance(entry, BotLoaded):
            self.loaded.setdefault(entry.name, {}).update(entry.files)
        elif isinstance(entry, Round):
            self.rounds.append(entry)
            self.byes += filter(None, [entry.bye])
            self._add_matches(entry.matches)
        else:
            self._rule(entry)

    def _add_usage(self, by_entrant: Iterable[tuple[str, Usage]]) -> None:
        for entrant, usage in by_entrant:
            if usage:
                add_usage(self.usage.setdefault(entrant, {}), usage.items())
                # Under a budget, `Spent` lines have these amounts already.
                for name in (usage.keys() & self.usage[entrant].keys()) - self.budget.keys():
                    self.spent[name] += usage[name]

    def _add_matches(self, pairings: Iterable[Pairing], ruling: int = 0, seed: str | None = None) -> None:
        tallies = [Tally(self.run, pairing, ruling, seed) for pairing in pairings]
        for tally in tallies:
            tally.bots = self.bots
            tally.withheld_units = (self.run.under_way or {}).get(tally.pairing.number, 0)
        self.tallies += tallies
        if self.run.compared:
            size = len(self.run.compared.lineups)
            for start in range(0, len(tallies), size):
                comparison = Comparison(tallies[start : start + size])
                self.comparisons |= {tally.pairing.number: comparison for tally in comparison.tallies}

    @property
    def comparison(self) -> Comparison | None:
        """The one that gives the run's result: that of `compare`, or the confirmation of `tune` once it has begun."""
        last = self.tallies[-1].pairing if self.comparisons else None
        return self.comparisons[last.number] if last and last.stage != SEARCH else None

    def played_with(self, tally: Tally) -> Sequence[Tally]:
        """The matches that share slices with this one, itself included. A comparison may have two."""
        return self.comparisons[tally.pairing.number].tallies if self.comparisons else [tally]

    def _rule(self, ruling: Ruling) -> None:
        """Applies the effects that the ruling logged."""
        self.rulings.append(ruling)
        name, stage = ruling.name, ruling.stage or ROUND_ROBIN
        for number in ruling.voids:
            self.tallies[number - 1].is_void = True
        for tally in (self.tallies[number - 1] for number in ruling.forfeits):
            # A partial copy may lack the deals from which the forfeit's margin follows.
            if tally.end is None and not self.run.is_partial:
                tally.forfeit(name)
        if ruling.kind == "penalty":
            self.penalties[name] = round(self.penalties[name] + (ruling.amount or 0), 6)
        elif ruling.kind == "withdraw":
            self.withdrawn[name] = Withdrawal(stage, 0 if stage == ROUND_ROBIN else self.last_round)
        elif ruling.bot:
            # What is known of the old bot's files says nothing of the new one's.
            gone = {part.name for part in self.bots[name].parts} if name in self.bots else set()
            self.changes = [change for change in self.changes if change.name not in gone]
            self.loaded = {bot: files for bot, files in self.loaded.items() if bot not in gone}
            # A new dictionary, because earlier matches keep the old one.
            self.bots = self.bots | {name: ruling.bot}
        self._add_matches(ruling.matches, len(self.rulings), ruling.seed)

    @property
    def field(self) -> list[str]:
        """The entrants who have not been withdrawn."""
        return [name for name in self.bots if name not in self.withdrawn]

    @property
    def counting(self) -> list[Tally]:
        """The matches that no ruling has voided."""
        if self.comparisons:
            # The search of `tune` only chooses a setting, so its finished matches are no part of the result.
            return [
                each for each in self.tallies if each.pairing.stage != SEARCH or each.pairing.number not in self.ends
            ]
        return [each for each in self.tallies if not each.is_void]

    @property
    def stage(self) -> str:
        """The stage that is open. An earlier stage closes when the next is paired."""
        if any(line.stage == KNOCKOUT for line in self.rounds):
            return KNOCKOUT
        return SWISS if self.run.settings.swiss else ROUND_ROBIN

    @property
    def last_round(self) -> int:
        return max([0, *(tally.pairing.round for tally in self.tallies), *(line.round for line in self.rounds)])

    def seat_seeds(self, deal: DealRecord) -> tuple[int, ...]:
        """The seeds that the deal's views gave the bots, from North clockwise."""
        if deal.seeds:
            return tuple(seed or 0 for seed in astuple(deal.seeds))
        return self.tallies[deal.match - 1].dealing(range(0)).seat_seeds(deal.unit, deal.index)

    @property
    def owed(self) -> list[Tally]:
        """The matches that are still to be played, or to be finished. A comparison's first match stands for it."""
        if self._needs_recheck and self.comparison:
            return [self.comparison.tallies[0]]
        return [tally for tally in self.counting if tally.end is None and self.played_with(tally)[0] is tally]

    @property
    def _needs_recheck(self) -> bool:
        comparison = self.comparison
        if comparison is None or not comparison.is_over or comparison.recheck or not comparison.recheck_units:
            return False
        # A bot that has forfeited cannot be asked again, and one whose files have changed may well answer otherwise.
        return bool(self.run.compared and self.run.compared.rechecks) and not comparison.forfeits and not self.changes

    def auctions_to_recheck(self) -> dict[int, list[list[str]]]:
        """The boards that the finished comparison has yet to bid again: by unit, the calls at each table."""
        if not (self._needs_recheck and self.comparison):
            return {}
        tallies = self.comparison.tallies
        return {
            unit: [deal.calls for tally in tallies for deal in self.log.deals_at(tally.places(unit))]
            for unit in self.comparison.recheck_units
        }

    @property
    def next_stage(self) -> str | None:
        """The stage of the next round to be paired, or None if the last round has been paired."""
        if self.run.compared:
            return None if self.comparison else SEARCH
        settings = self.run.settings
        knockout = [line for line in self.rounds if line.stage == KNOCKOUT]
        swiss = [line for line in self.rounds if line.stage == SWISS]
        # A Swiss round with no matches records that no pairing was possible.
        if not knockout and 1 + len(swiss) < (settings.swiss or 0) and all(line.matches for line in swiss):
            return SWISS
        return KNOCKOUT if 2 ** len(knockout) < (settings.knockout or 0) else None

    @property
    def is_over(self) -> bool:
        return not self.owed and self.next_stage is None

    def unlogged_ends(self, tallies: Iterable[Tally]) -> Iterator[Entry]:
        """The `match_end` lines of those matches that have ended, where the log lacks them."""
        for tally in tallies:
            if tally.end is None and tally.pairing.number in self.ends:
                number = tally.pairing.number
                raise InputError(f"{self.log.path}: match {number} has ended, but lacks deals. Try `verify`.")
            if tally.end is not None and tally.pairing.number not in self.ends:
                yield tally.end

    def deals(self, tallies: Iterable[Tally] | None = None, begun: bool = False) -> Iterator[DealRecord]:
        """The deals that count, in the order of a score card. `begun` adds those of the units that do not count yet."""
        return self.log.deals_at(
            place
            for tally in (self.counting if tallies is None else tallies)
            for unit in (*range(1, tally.units + 1), *(sorted(tally.open_units) if begun else ()))
            if (end := self.ends.get(tally.pairing.number)) is None or unit <= end.units
            for place in tally.places(unit)
        )

    def shown_deals(self) -> Iterator[DealRecord]:
        """The deals that count, and those of the unit that each unfinished match was stopped in."""
        units = ((tally, unit) for tally in self.counting for unit in range(1, tally.last_shown + 1))
        return self.log.deals_at(place for tally, unit in units for place in tally.places(unit))
