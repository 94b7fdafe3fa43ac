"""The results of a run's matches, the verdict of `--gate`, and the run's result as --json has it."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from harness.common.text import plural
from harness.rules import Format, Side
from harness.runs import stages
from harness.runs.lines import AWAY, HOME, ROUND_ROBIN, Run
from harness.runs.score_sheet import ScoreSheet
from harness.runs.standings import Standing, scores, standings
from harness.runs.state import State
from harness.runs.tally import Tally
from harness.runs.usage import Usage
from harness.stats.statistics import Estimate, estimate


@dataclass(frozen=True, slots=True)
class MatchResult:
    """The result of one match, or its score so far. Pairs of values are the home bot's and the away bot's."""

    number: int
    home: str
    away: str
    units: int
    margin: int
    forfeits: tuple[str, ...]
    # What each takes to the standings: victory points for teams, and otherwise net points.
    scores: tuple[float, float]
    estimate: Estimate
    faults: tuple[int, int] = (0, 0)
    # The sequential test's: "low" or "high".
    decision: str | None = None
    # The unit of the first forfeit.
    forfeited_at: int | None = None
    stage: str = ROUND_ROBIN
    is_finished: bool = True

    @property
    def better(self) -> str | None:
        """The bot that is significantly better, if either is."""
        return {1: self.home, -1: self.away}.get(self.estimate.sign)


def match_result(tally: Tally) -> MatchResult:
    pairing, run, end = tally.pairing, tally.run, tally.end
    return MatchResult(
        number=pairing.number,
        home=pairing.home,
        away=pairing.away,
        units=end.units if end else tally.units,
        margin=tally.margin,
        forfeits=end.forfeits if end else (),
        scores=scores(tally) if end else (0, 0),
        estimate=estimate(tally.margins, run.format, sequential=bool(run.settings.sprt)),
        faults=(tally.faults[HOME], tally.faults[AWAY]),
        decision=tally.decision,
        forfeited_at=min(filter(None, tally.forfeited_at), default=None),
        stage=pairing.stage or ROUND_ROBIN,
        is_finished=end is not None,
    )


def match_results(state: State) -> list[MatchResult]:
    """The finished matches that count, in the order of their numbers."""
    return [match_result(tally) for tally in state.counting if tally.end]


def gate_failures(match: MatchResult, run: Run) -> list[str]:
    """Every reason why the home bot fails `--gate`. It passes if there is none."""
    failures = [f"{name} forfeited" for name in match.forfeits]
    if match.faults[HOME]:
        failures.append(f"{match.home} made {plural(match.faults[HOME], 'fault')}")
    if run.settings.sprt and match.decision != "high":
        failures.append("the sequential test did not decide HIGH")
    elif not run.settings.sprt and match.estimate.sign <= 0:
        failures.append(f"{match.home} is not significantly better")
    return failures


def table_result(state: State) -> dict[str, Any]:
    """Each side's totals at the one table of `play`."""
    totals, rubbers = dict.fromkeys(Side, 0), []
    for _, deals in groupby(state.deals(), lambda deal: deal.unit):
        sheet = ScoreSheet(state.run.format)
        for deal in deals:
            sheet.add(deal.contract, deal.tricks, deal.vulnerability)
        totals = {side: total + sheet.total(side) for side, total in totals.items()}
        if rubber := sheet.score.rubber:
            scored = {side.value: sheet.total(side) for side in Side}
            rubbers.append({"winner": rubber.winner and rubber.winner.value, "totals": scored})
    result = {"totals": {side.value: total for side, total in totals.items()}}
    return {**result, "rubbers": rubbers} if state.run.format is Format.RUBBER else result


def event_json(state: State) -> dict[str, Any]:
    """What `--json` prints for a match, a tournament or one table."""
    if state.run.is_one_table:
        return table_result(state)
    settings, matches = state.run.settings, match_results(state)
    result: dict[str, Any] = {
        "standings": [_row(row, state.usage.get(row.name, {})) for row in standings(state)],
        "matches": [_match(state, each) for each in matches],
    }
    if settings.gate:
        failures = gate_failures(matches[0], state.run) if matches else ["the match is unfinished"]
        result |= {"passed": not failures, "gate_failures": failures}
    if settings.knockout:
        result["winner"] = stages.winner(state)
    if state.rulings:
        keys = ("kind", "name", "reason", "time", "amount", "voids", "forfeits", "same_deals")
        result["rulings"] = [
            {key: getattr(each, key) for key in keys} | {"seed_hash": each.hash} for each in state.rulings
        ]
    return result


def _row(row: Standing, usage: Usage) -> dict[str, Any]:
    extra = {key: value for key in ("byes", "penalty") if (value := getattr(row, key))}
    if row.is_withdrawn:
        extra["withdrawn"] = True
    return {"name": row.name, "score": row.score, "faults": row.faults, "usage": usage} | extra


def _match(state: State, match: MatchResult) -> dict[str, Any]:
    settings, tally, found = state.run.settings, state.tallies[match.number - 1], match.estimate
    result: dict[str, Any] = {key: getattr(match, key) for key in ("home", "away", "units", "margin", "forfeits")}
    result |= {"mean": found.mean, "stderr": found.stderr, "interval": found.interval, "better": match.better}
    if settings.sprt:
        result["sprt"] = {
            "low": settings.sprt[0],
            "high": settings.sprt[1],
            "llr": tally.llr,
            "decision": match.decision,
        }
    if settings.swiss or settings.knockout:
        result |= {"stage": match.stage, "round": tally.pairing.round}
    return result
