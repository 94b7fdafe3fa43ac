"""The standings of a run's first stage: its round-robin or its Swiss."""

from dataclasses import dataclass

from harness.rules import Format, victory_points
from harness.runs.lines import AWAY, HOME, KNOCKOUT, ROUND_ROBIN, SWISS, Thinking
from harness.runs.state import State
from harness.runs.tally import Tally

# The victory points for a bye in a Swiss.
_BYE = 12.0


@dataclass(slots=True)
class Standing:
    """One entrant's row of the standings. `score` includes its byes and its penalty."""

    name: str
    score: float = 0
    margin: int = 0
    matches: int = 0
    faults: int = 0
    thinking: Thinking = Thinking()  # noqa: RUF009 (it is frozen)
    byes: int = 0
    penalty: float = 0
    # Withdrawn during the Swiss: its finished matches stand, and it is listed last.
    is_withdrawn: bool = False


def bye_score(format: Format) -> float:
    """What a bye in a Swiss scores."""
    return _BYE if format is Format.TEAMS else 0


def scores(tally: Tally) -> tuple[float, float]:
    """What home and away take to the standings: victory points for teams, else net points."""
    if tally.run.format is not Format.TEAMS:
        return tally.margin, -tally.margin
    if any(tally.forfeited):
        return 0.0 if tally.forfeited[HOME] else 20.0, 0.0 if tally.forfeited[AWAY] else 20.0
    units = tally.units + tally.withheld_units
    return victory_points(tally.margin, units), victory_points(-tally.margin, units)


def standings(state: State) -> list[Standing]:
    """The entrants, best first, by the finished matches. A withdrawal from the knockout changes nothing here."""
    withdrawn_from = {name: withdrawal.stage for name, withdrawal in state.withdrawn.items()}
    table = {
        name: Standing(
            name,
            byes=state.byes.count(name),
            penalty=state.penalties[name],
            is_withdrawn=withdrawn_from.get(name) == SWISS,
        )
        for name in state.bots
        if withdrawn_from.get(name) != ROUND_ROBIN
    }
    for tally in state.counting:
        if tally.end is None or tally.pairing.stage == KNOCKOUT:
            continue
        for team, sign in ((HOME, 1), (AWAY, -1)):
            row = table[tally.pairing.players[team]]
            row.score = round(row.score + scores(tally)[team], 2)
            row.margin += sign * tally.margin
            row.matches += 1
            row.faults += tally.faults[team]
            row.thinking += tally.thinking[team] + tally.thinking[team + 2]
    for row in table.values():
        if row.byes or row.penalty:
            row.score = round(row.score + row.byes * bye_score(state.run.format) - row.penalty, 2)
    return sorted(table.values(), key=lambda row: (row.is_withdrawn, -row.score, -row.margin, row.faults, row.name))
