"""The standings of a run's first stage."""

from dataclasses import dataclass

from harness.rules import Format, victory_points
from harness.runs.lines import AWAY, HOME, KNOCKOUT, Thinking
from harness.runs.state import State
from harness.runs.tally import Tally

_BYE = 12.0


@dataclass(slots=True)
class Standing:
    """`score` is after its byes and its penalty."""

    name: str
    score: float = 0
    margin: int = 0
    matches: int = 0
    faults: int = 0
    thinking: Thinking = Thinking()  # noqa: RUF009 (it is frozen)
    byes: int = 0
    penalty: float = 0


def scores(tally: Tally) -> tuple[float, float]:
    """What home and away take to the standings: victory points for teams, else net points."""
    if tally.run.format is not Format.TEAMS:
        return tally.margin, -tally.margin
    if any(tally.forfeited):
        return 0.0 if tally.forfeited[HOME] else 20.0, 0.0 if tally.forfeited[AWAY] else 20.0
    return victory_points(tally.margin, tally.units), victory_points(-tally.margin, tally.units)


def standings(state: State) -> list[Standing]:
    """Best first, over the finished matches, and without those who have withdrawn."""
    table = {name: Standing(name, byes=state.byes.count(name), penalty=state.penalties[name]) for name in state.field}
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
            row.score = round(row.score + row.byes * _BYE * (state.run.format is Format.TEAMS) - row.penalty, 2)
    return sorted(table.values(), key=lambda row: (-row.score, -row.margin, row.faults, row.name))
