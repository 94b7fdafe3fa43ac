"""What an organiser's ruling voids, and what it makes owed. `amend` writes this, and `verify` holds the log to it."""

import math
from collections import Counter

from harness.common.errors import InputError, nearest
from harness.runs.lines import KNOCKOUT, Pairing
from harness.runs.state import State

MOST_BOTS = 256


def effects(state: State, kind: str, name: str, amount: float | None) -> tuple[tuple[int, ...], tuple[Pairing, ...]]:
    """The numbers of the matches that it voids, and those that it adds. Raises `InputError` if it cannot be made."""
    _refuse(state, kind, name, amount)
    first = len(state.tallies) + 1
    if kind == "enter":
        return (), _newcomers_matches(state, name, first)
    touched = [tally.pairing for tally in state.counting if name in tally.pairing.players and kind != "penalty"]
    again = [Pairing(number, old.round, old.players, stage=old.stage) for number, old in enumerate(touched, first)]
    return tuple(old.number for old in touched), tuple(again) if kind == "replace" else ()


def _refuse(state: State, kind: str, name: str, amount: float | None) -> None:
    settings = state.run.settings
    if state.run.is_one_table or settings.sprt or settings.gate:
        raise InputError("Only a tournament or a plain match can be amended, and not a table, --sprt or --gate.")
    if name in state.withdrawn:
        raise InputError(f"--{kind}: {name} has been withdrawn for good.")
    if kind != "enter" and name not in state.bots:
        raise InputError(f"--{kind}: no entrant is named {name!r:.80}. {nearest(name, state.field)}")
    if kind == "penalty" and not (amount and math.isfinite(amount) and -state.penalties[name] <= amount <= 1e9):
        raise InputError(f"--penalty cannot be {amount}: it is above 0, or below 0 to give back an earlier penalty.")
    if kind == "enter":
        if settings.swiss or any(line.stage == KNOCKOUT for line in state.rounds):
            stage = "Swiss" if settings.swiss else "knockout"
            raise InputError(f"--enter is refused: the {stage} has begun, and a ruling never changes a pairing.")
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
