"""Checks that a log's matches are a whole event: those of its first line, its rounds and its rulings."""

from collections import Counter
from collections.abc import Iterator

from harness.common.errors import InputError
from harness.runs.lines import ROUND_ROBIN, Round, Ruling, Run
from harness.runs.rulings import effects
from harness.runs.schedules import swiss_start
from harness.runs.stages import pairing_errors
from harness.runs.state import State
from harness.verify.comparison import heading_problems


def schedule_problems(run: Run) -> Iterator[str]:
    names = [bot.name for bot in run.bots]
    if len(set(names)) < len(names):
        yield "two bots have the same name"
    if not run.matches:
        yield "the run has no matches"
    # A round's number chooses its deals.
    rounds = sorted({match.round for match in run.matches})
    if rounds != list(range(1, len(rounds) + 1)):
        yield "the rounds are not numbered 1, 2, 3 and so on"
    if run.is_one_table and len(run.matches) == 1:
        return
    for match in run.matches:
        if match.players[:2] != match.players[2:] or match.home == match.away or len(match.rooms) < 2:
            yield f"match {match.number} is not one of two bots in two rooms"
        if match.declares:
            yield f"in match {match.number} a seat declares for its partner, as only a person at one table may"
    if run.compared:
        yield from heading_problems(run)
        return
    if run.settings.swiss:
        if run.matches != swiss_start(names):
            yield "the first round of a Swiss is in order of entry"
        return
    meetings = Counter(frozenset(match.players) for match in run.matches)
    everyone = set(meet_everyone(run))
    if len(set(meetings.values())) > 1 or any(pair.isdisjoint(everyone) for pair in meetings):
        yield "matches are missing: these are neither a round-robin nor a gauntlet"


def line_problems(state: State, line: Round | Ruling) -> Iterator[tuple[str, str]]:
    """What is wrong with a round or a ruling. `state` is the run as it stood before the line."""
    if isinstance(line, Round):
        yield from (("pairing", message) for message in pairing_errors(state, line))
        return
    if line.stage and line.stage != state.stage:
        yield "ruling", f"the ruling is said to be made in the {line.stage}, but the {state.stage} was open"
    try:
        due = effects(state, line.kind, line.name, line.amount, line.stage or ROUND_ROBIN)
        if (line.voids, line.forfeits, line.matches) != due:
            yield "ruling", "these are not the matches that the ruling voids, forfeits and adds"
    except InputError as error:
        yield "ruling", f"the ruling could not be made: {error}"
    if line.matches and (line.same_deals, bool(line.seed)) != (state.run.shares_deals, not state.run.shares_deals):
        yield "ruling", "its matches need a seed of their own, unless every match plays the same deals"


def line_remarks(state: State, line: Round | Ruling) -> Iterator[tuple[str, str]]:
    """What a reader should know of a line that is no problem. `state` is the run as it stood before the line."""
    if isinstance(line, Ruling) and not line.stage and state.stage != ROUND_ROBIN:
        yield "early-ruling", "this ruling was made by an earlier release, in which rulings also changed earlier rounds"


def meet_everyone(run: Run) -> list[str]:
    """The bots that play every other one: all of them, but for a gauntlet."""
    opponents = Counter(name for pair in {frozenset(match.players) for match in run.matches} for name in pair)
    return [bot.name for bot in run.bots if opponents[bot.name] == len(run.bots) - 1]
