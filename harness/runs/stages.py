"""The schedules that depend on results: a Swiss's later rounds, and a knockout."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from harness.runs import search
from harness.runs.lines import KNOCKOUT, SEARCH, SWISS, Pairing, Round
from harness.runs.standings import standings
from harness.runs.state import State
from harness.runs.tally import Tally

Pair = tuple[str, str]


def next_round(state: State) -> Round | None:
    """The round that can be paired now, if there is one."""
    if (stage := state.next_stage) is None or state.owed:
        return None
    if stage == SEARCH:
        return search.next_round(state)
    if stage == SWISS:
        return _round_line(state, SWISS, *_pair_swiss(state))
    if earlier := bracket(state):
        places = [tie.winner for tie in earlier[-1]]
    else:
        ranked = list(_ranks(state))
        places = [ranked[seed] if seed < len(ranked) else None for seed in _seeds(state.run.settings.knockout or 2)]
    order = _seeding_order(state) or list(_ranks(state))
    pairs = [(one, other) for one, other in zip(places[::2], places[1::2], strict=True) if one and other]
    return _round_line(state, KNOCKOUT, [(*sorted(pair, key=order.index),) for pair in pairs], None, places)


def _round_line(
    state: State, stage: str, pairs: Sequence[Sequence[str]], bye: str | None, places: Sequence[str | None] = ()
) -> Round:
    first, round = len(state.tallies) + 1, state.last_round + 1
    matches = [Pairing(number, round, (*pair, *pair), stage=stage) for number, pair in enumerate(pairs, first)]
    return Round(stage, round, tuple(matches), bye, tuple(places))


def pairing_errors(state: State, line: Round) -> Iterator[str]:
    """What is wrong with a logged round, given the results before it."""
    if state.run.compared:
        yield from search.objections(state, line)
    elif (due := next_round(state)) is None or due.stage != line.stage:
        yield f"no round of the {line.stage} is due here"
    elif line.stage == KNOCKOUT:
        if line != due:
            yield f"the knockout's round should be {_matches_in_words(due)}"
    else:
        # A best pairing is not unique, so only its cost is compared.
        ranks, met = _ranks(state), _pairs_that_met(state)
        pairs = [(match.home, match.away) for match in line.matches]
        named = sorted([*filter(None, [line.bye]), *(name for pair in pairs for name in pair)])
        if line != _round_line(state, SWISS, pairs, line.bye) or named != (sorted(ranks) if due.matches else []):
            yield "a round of the Swiss seats each entrant once, in the next matches and the next round"
        elif again := [pair for pair in pairs if frozenset(pair) in met]:
            yield f"{' and '.join(again[0])} have met before"
        elif line.bye != due.bye:
            yield f"the bye should go to {due.bye}, the lowest entrant who has had none"
        elif _cost(line, ranks) > _cost(due, ranks):
            yield f"the ranks' squared differences add up to {_cost(line, ranks)}, and could be {_cost(due, ranks)}"


def _matches_in_words(line: Round) -> str:
    return ", ".join(f"{match.home} v {match.away}" for match in line.matches) or "without matches"


def _ranks(state: State) -> dict[str, int]:
    """Each entrant that can still be paired, with its place in the standings from 0."""
    return {row.name: rank for rank, row in enumerate(standings(state)) if not row.is_withdrawn}


def _pairs_that_met(state: State) -> set[frozenset[str]]:
    return {frozenset(tally.pairing.players) for tally in state.tallies}


def _cost(line: Round, ranks: dict[str, int]) -> int:
    """What a Swiss pairing makes as small as it can: the sum of the squared differences in rank."""
    return sum((ranks[match.home] - ranks[match.away]) ** 2 for match in line.matches)


def _pair_swiss(state: State) -> tuple[list[Pair], str | None]:
    """The next Swiss round's pairs, best first, and its bye. There are no pairs if two entrants would meet again."""
    import rustworkx

    names, met = list(_ranks(state)), _pairs_that_met(state)
    byes: list[str | None] = [name for name in reversed(names) if name not in state.byes]
    for bye in byes if len(names) % 2 else [None]:
        graph: rustworkx.PyGraph[str, int] = rustworkx.PyGraph()
        graph.add_nodes_from(names)
        for (rank, one), (lower, other) in combinations(enumerate(names), 2):
            if bye not in (one, other) and frozenset((one, other)) not in met:
                graph.add_edge(rank, lower, len(names) ** 2 - (lower - rank) ** 2)
        matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
        if len(matching) == len(names) // 2 > 0:
            return [(names[rank], names[lower]) for rank, lower in sorted(map(sorted, matching))], bye
    return [], None


class KnockoutPairing(NamedTuple):
    """One pairing of a knockout's bracket, with its match if it has one. A place is None where nobody is left."""

    places: tuple[str | None, str | None]
    tally: Tally | None
    winner: str | None


def bracket(state: State) -> list[list[KnockoutPairing]]:
    """The knockout's rounds so far."""
    played: dict[tuple[int, frozenset[str | None]], Tally] = {
        (tally.pairing.round, frozenset(tally.pairing.players)): tally
        for tally in state.counting
        if tally.pairing.stage == KNOCKOUT
    }

    def tie(line: Round, one: str | None, other: str | None) -> KnockoutPairing:
        gone = {name for name, withdrawal in state.withdrawn.items() if withdrawal.round <= line.round}
        present = [name for name in (one, other) if name and name not in gone]
        tally = played.get((line.round, frozenset((one, other))))
        if len(present) == 2:
            return KnockoutPairing((one, other), tally, tally.winner if tally else None)
        return KnockoutPairing((one, other), tally, present[0] if present else None)

    lines = [line for line in state.rounds if line.stage == KNOCKOUT]
    return [[tie(line, *pair) for pair in zip(line.bracket[::2], line.bracket[1::2], strict=True)] for line in lines]


def winner(state: State) -> str | None:
    """The winner of the knockout, once there is one."""
    rounds = bracket(state)
    return rounds[-1][0].winner if rounds and len(rounds[-1]) == 1 else None


def unpaired_rounds(state: State) -> list[str]:
    """The names of the Swiss and knockout rounds that are still to be paired."""
    settings, names = state.run.settings, []
    if state.next_stage == SWISS:
        names += [f"Swiss round {number + 1}" for number in range(state.last_round, settings.swiss or 0)]
    ties = (settings.knockout or 0) >> (1 + sum(line.stage == KNOCKOUT for line in state.rounds))
    while ties:
        names.append(round_name(ties))
        ties //= 2
    return names


def round_name(ties: int) -> str:
    """The name of a knockout round that has this many matches."""
    return {1: "Final", 2: "Semi-final", 4: "Quarter-final"}.get(ties, f"Round of {2 * ties}")


def _seeds(size: int) -> list[int]:
    """Places in the standings, from 0, down the bracket: first meets last, and meets second only in the final."""
    return [0] if size == 1 else [seed for upper in _seeds(size // 2) for seed in (upper, size - 1 - upper)]


def _seeding_order(state: State) -> list[str]:
    """The knockout's entrants, top seed first."""
    places = next((line.bracket for line in state.rounds if line.stage == KNOCKOUT), None)
    return [name for _, name in sorted(zip(_seeds(len(places)), places, strict=True)) if name] if places else []
