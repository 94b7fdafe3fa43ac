"""The schedule of `tune`: which settings of a bot's options to compare with its defaults next, and on how many boards.

A search has up to three parts. Where there are too many settings to try them all, an optimiser explores them.
Successive halving then gives new boards to ever fewer of the best. The winner is tested once, on boards that the search
never saw. All settings of one round play the same boards, so the luck of the cards does not come between them.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from harness.runs.comparison import Comparison
from harness.runs.lines import CONFIRMATION, HOME, SEARCH, ComparedBots, Pairing, Round, VariedOption
from harness.runs.optimiser import Setting, suggest, values_of
from harness.runs.state import State

# The fewest boards that `tune` takes.
LEAST_BOARDS = 100
# The confirmation has at least one board in this many.
_CONFIRMATION_SHARE = 4
# Each round of halving keeps one setting in this many.
_HALVING_FACTOR = 3
# All settings are tried if there are at most this many, and this many of the search's boards for each.
_MOST_LISTED, _BOARDS_A_LISTED_SETTING = 32, 12
# The optimiser's trials: how many for each option, the fewest boards for each, and how many are played side by side.
_TRIALS_AN_OPTION, _BOARDS_A_TRIAL, _BATCH = 16, 50, 4
_FINALISTS = 9


@dataclass(slots=True)
class TriedSetting:
    """One setting, with every comparison that the search has made of it."""

    options: Setting
    comparisons: list[Comparison] = field(default_factory=list)

    @property
    def boards(self) -> int:
        return sum(len(each.margins) for each in self.comparisons)

    @property
    def margin(self) -> int:
        return sum(sum(each.margins) for each in self.comparisons)

    @property
    def faults(self) -> int:
        return sum(each.tallies[0].faults[HOME] for each in self.comparisons)

    @property
    def mean(self) -> float:
        return self.margin / max(1, self.boards)


def tried_settings(state: State) -> list[TriedSetting]:
    """The best first: those that went furthest, then those without faults, then by their mean margin."""
    tried: dict[tuple[tuple[str, str], ...], TriedSetting] = {}
    for comparison in dict.fromkeys(state.comparisons.values()):
        pairing = comparison.tallies[0].pairing
        if pairing.stage == SEARCH and comparison.is_over:
            options = pairing.options or {}
            tried.setdefault(tuple(options.items()), TriedSetting(options)).comparisons.append(comparison)
    return sorted(tried.values(), key=lambda each: (-len(each.comparisons), each.faults > 0, -each.mean))


@dataclass(frozen=True, slots=True)
class BoardAllocation:
    """How a search shares out its boards.

    `trials` is how many settings the optimiser tries, or 0 where all are tried. `halving` has the number of settings
    in each round of successive halving. The boards are for one setting in exploring, and for one round in halving.
    """

    trials: int
    trial_boards: int
    halving: Sequence[int]
    round_boards: int

    @classmethod
    def of(cls, vary: Sequence[VariedOption], count: int) -> "BoardAllocation":
        boards = count - math.ceil(count / _CONFIRMATION_SHARE)
        settings = math.prod(len(values) if (values := values_of(each)) else math.inf for each in vary)
        trials = max(_BATCH, min(_TRIALS_AN_OPTION * (1 + len(vary)), boards // 2 // _BOARDS_A_TRIAL))
        if settings <= max(trials, min(_MOST_LISTED, boards // _BOARDS_A_LISTED_SETTING)):
            halving = _halving(int(settings))
            return cls(0, 0, halving, boards // len(halving))
        halving = _halving(min(_FINALISTS, max(2, trials // _HALVING_FACTOR)))
        return cls(trials, boards // 2 // trials, halving, boards // 2 // len(halving))


def _halving(settings: int) -> list[int]:
    sizes = [settings]
    while sizes[-1] > _HALVING_FACTOR:
        sizes.append(math.ceil(sizes[-1] / _HALVING_FACTOR))
    return sizes


def first_matches(compared: ComparedBots, count: int, seed_hash: str) -> tuple[Pairing, ...]:
    """The matches in the log's first line."""
    budget = BoardAllocation.of(compared.vary, count)
    if budget.trials:
        settings, boards = suggest(compared.vary, [], _BATCH, seed_hash), budget.trial_boards
    else:
        keys, values = [each.key for each in compared.vary], [values_of(each) or () for each in compared.vary]
        settings = [dict(zip(keys, map(str, each), strict=True)) for each in itertools.product(*values)]
        boards = budget.round_boards // len(settings)
    return _matches(compared, settings, SEARCH, first=1, round=1, boards=boards)


def next_round(state: State) -> Round:
    """The round that follows, once all earlier matches have ended."""
    run, tried = state.run, tried_settings(state)
    assert run.compared
    budget, round = BoardAllocation.of(run.compared.vary, run.count), state.last_round
    settings: list[Setting] = []
    if round == 1 and len(tried) < budget.trials:
        # The optimiser's trials are all in the first round, so they have the same boards.
        results = [(each.options, -math.inf if each.faults else each.mean) for each in tried]
        settings = suggest(run.compared.vary, results, min(_BATCH, budget.trials - len(tried)), run.hash)
    rounds_of_halving = round - bool(budget.trials)
    if settings:
        stage, boards = SEARCH, budget.trial_boards
    elif rounds_of_halving < len(budget.halving):
        settings = [each.options for each in tried[: budget.halving[rounds_of_halving]]]
        stage, round, boards = SEARCH, round + 1, budget.round_boards // len(settings)
    else:
        settings = [tried[0].options]
        stage, round, boards = CONFIRMATION, round + 1, run.count - boards_scheduled(state)
    return Round(stage, round, _matches(run.compared, settings, stage, len(state.tallies) + 1, round, boards))


def boards_scheduled(state: State) -> int:
    return sum(each.tallies[0].length for each in dict.fromkeys(state.comparisons.values()))


def _matches(
    compared: ComparedBots, settings: Iterable[Setting], stage: str, first: int, round: int, boards: int
) -> tuple[Pairing, ...]:
    matches: list[Pairing] = []
    for setting, players in itertools.product(settings, compared.lineups):
        options = setting if players[HOME] == compared.new else {}
        matches.append(Pairing(first + len(matches), round, players, stage=stage, count=boards, options=options))
    return tuple(matches)


def objections(state: State, line: Round) -> Iterator[str]:
    """What is wrong with a logged round, given the results before it.

    The search may try whatever it likes, since nothing is claimed of it. The claim rests on the confirmation.
    """
    run = state.run
    assert run.compared
    if state.next_stage is None or state.owed or line.stage not in (SEARCH, CONFIRMATION):
        yield f"no round of the {line.stage} is due here"
    elif any((match.stage, match.round) != (line.stage, line.round) for match in line.matches):
        yield "its matches are of another stage or round"
    elif line.stage == CONFIRMATION:
        best = [each.options for each in tried_settings(state)[:1]]
        boards = run.count - boards_scheduled(state)
        if line.matches != _matches(run.compared, best, CONFIRMATION, len(state.tallies) + 1, line.round, boards):
            yield "the confirmation should test the search's best setting alone, on all the boards that are left"
        if line.round <= state.last_round:
            yield "the confirmation has boards that the search has seen"
