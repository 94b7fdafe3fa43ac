"""The effects of an organiser's ruling. `amend` logs them, and `verify` checks a log against them.

A round of a Swiss or a knockout is closed once the next is paired, and so is a round-robin once its knockout is.
No ruling changes a closed match, the standings that seeded a knockout, or a pairing.
"""

import math
from collections import Counter
from typing import NamedTuple

from harness.common.errors import InputError, nearest
from harness.runs.lines import KNOCKOUT, ROUND_ROBIN, Pairing
from harness.runs.state import State

MOST_BOTS = 256


class Effects(NamedTuple):
    """The numbers of the matches that a ruling voids and forfeits, and the matches that it adds."""

    voids: tuple[int, ...] = ()
    forfeits: tuple[int, ...] = ()
    matches: tuple[Pairing, ...] = ()


def effects(state: State, kind: str, name: str, amount: float | None, stage: str) -> Effects:
    """What the ruling does while `stage` is open. Raises `InputError` if it cannot be made."""
    _refuse(state, kind, name, amount, stage)
    first = len(state.tallies) + 1
    if kind == "penalty":
        return Effects()
    if kind == "enter":
        return Effects(matches=_newcomers_matches(state, name, first))
    open_round = state.last_round
    own = [
        tally
        for tally in state.counting
        if name in tally.pairing.players and (stage == ROUND_ROBIN or tally.pairing.round == open_round)
    ]
    if kind == "replace":
        # A withdrawn opponent cannot play again, so that result stands.
        old = [tally.pairing for tally in own if state.withdrawn.keys().isdisjoint(tally.pairing.players)]
        again = [Pairing(number, each.round, each.players, stage=each.stage) for number, each in enumerate(old, first)]
        return Effects(voids=tuple(each.number for each in old), matches=tuple(again))
    # In a knockout the opponent goes through, so a match that it has lost cannot count.
    voids = [tally for tally in own if stage == ROUND_ROBIN or (stage == KNOCKOUT and tally.winner == name)]
    forfeits = [tally for tally in own if stage != ROUND_ROBIN and tally.end is None]
    return Effects(tuple(each.pairing.number for each in voids), tuple(each.pairing.number for each in forfeits))


def _refuse(state: State, kind: str, name: str, amount: float | None, stage: str) -> None:
    settings = state.run.settings
    if state.run.is_one_table or state.run.compared or settings.sprt or settings.gate:
        raise InputError(
            "Only a tournament or a plain match can be amended, and not a table, a comparison, --sprt or --gate."
        )
    if name in state.withdrawn:
        raise InputError(f"--{kind}: {name} has been withdrawn permanently.")
    if kind != "enter" and name not in state.bots:
        raise InputError(f"--{kind}: no entrant is named {name!r:.80}. {nearest(name, state.field)}")
    if kind == "penalty" and not (amount and math.isfinite(amount) and -state.penalties[name] <= amount <= 1e9):
        raise InputError(f"--penalty cannot be {amount}: it must be above 0, or below 0 to undo an earlier penalty.")
    if kind == "penalty" and stage == KNOCKOUT:
        raise InputError("--penalty is refused: the knockout has begun, and the standings that seeded it are final.")
    if kind == "replace" and stage == KNOCKOUT and name not in state.rounds[-1].bracket:
        raise InputError(f"--replace is refused: {name} is out of the knockout, and its results are final.")
    if kind == "enter":
        if state.stage != ROUND_ROBIN:
            begun = "Swiss" if settings.swiss else "knockout"
            raise InputError(f"--enter is refused: the {begun} has begun, and a ruling never changes a pairing.")
        if any(part.name == name for bot in state.bots.values() for part in bot.parts):
            raise InputError(f"--enter: an entrant is named {name} already. Use --replace, or enter it as NAME=SPEC.")
        if len(state.bots) >= MOST_BOTS:
            raise InputError(f"--enter: a tournament takes at most {MOST_BOTS} bots.")


def _newcomers_matches(state: State, name: str, first: int) -> tuple[Pairing, ...]:
    run = state.run
    rivals = [each for each in state.field if not run.gauntlet or each in run.gauntlet]
    if not rivals:
        raise InputError(f"--enter: nobody is left for {name} to play.")
    cycles = max(Counter(frozenset(match.players) for match in run.matches).values(), default=1)
    # A round for each, so that none of its processes could meet the same cards twice.
    pairs = [
        (name, rival)[:: -1 if (cycle + place) % 2 else 1]
        for cycle in range(cycles)
        for place, rival in enumerate(rivals)
    ]
    return tuple(Pairing(first + at, state.last_round + 1 + at, pair * 2) for at, pair in enumerate(pairs))
