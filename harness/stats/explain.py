"""`explain`: how the bots' card play compares, where each match's margin came from, and each bot's costliest boards."""

from collections import Counter
from collections.abc import Callable, Sequence

from harness.common.errors import InputError, nearest
from harness.rules.formats import MARGIN_NOUN, UNIT_NOUN
from harness.runs.lines import AWAY, HOME
from harness.runs.state import State
from harness.runs.tally import Tally
from harness.stats.breakdown import Json, MarginBreakdown
from harness.stats.costliest import CostliestUnits
from harness.stats.parts import PLAY_PARTS
from harness.stats.solutions import Solutions
from harness.stats.units import solved_units


def explain(state: State, bot: str | None, on_progress: Callable[[int, int], None]) -> Json:
    """What `explain --json` prints. With `bot`, only that entrant's matches, and their sum."""
    run = state.run
    if bot is not None and bot not in state.bots:
        raise InputError(f"--bot {bot}: the run has no bot of that name. {nearest(str(bot), state.bots)}")
    tallies = [tally for tally in state.counting if tally.units and (bot is None or bot in tally.pairing.players)]
    if state.comparison and not any(next(tally.shown_units(), None) for tally in tallies):
        raise InputError(f"No board of {state.log.folder} differs, so there is nothing to explain.")
    if not tallies:
        raise InputError(f"{state.log.folder} has no finished {UNIT_NOUN[run.format]} to explain.")
    solutions = Solutions(state)
    solutions.solve(state.deals(tallies), on_progress, with_tables=False)

    # An entrant's own copy of a log has only that entrant's notes and faults, so only its boards can be replayed.
    costliest = {name: CostliestUnits(name) for name in state.bots if bot in (None, name) and run.reader in ("", name)}
    own = MarginBreakdown(run.format, (bot, _opponents(bot, tallies))) if bot else None
    matches = []
    for tally in tallies:
        pairing, names = tally.pairing, team_names(tally)
        account = MarginBreakdown(run.format, names)
        given_away = {name: Counter(dict.fromkeys(PLAY_PARTS, 0)) for name in pairing.players}
        for unit in solved_units(state, solutions, tally):
            account.add(unit, HOME)
            if own:
                own.add(unit, pairing.players.index(bot) % 2)
            for name in given_away.keys() & costliest.keys():
                costliest[name].add(unit)
            for each in unit.deals:
                for slip in each.slips:
                    given_away[pairing.card_player(each.deal, slip.seat)][each.part_of(slip)] += slip.tricks
        matches.append(
            {"match": pairing.number, "home": names[HOME], "away": names[AWAY]}
            | account.to_json()
            | {"tricks_given_away": {name: dict(tricks) for name, tricks in given_away.items()}}
        )

    found: Json = {"matches": matches}
    if bot and own:
        found["bot"] = {"name": bot, "opponents": _opponents(bot, tallies)} | own.to_json()
    found["costliest"] = {name: costs for name, units in costliest.items() if (costs := units.to_json(state))}
    return found | {"unit": UNIT_NOUN[run.format], "scale": MARGIN_NOUN[run.format]}


def team_names(tally: Tally) -> list[str]:
    """Home's and away's. At a table of `play`, partners may be different bots."""
    return [" & ".join(dict.fromkeys(tally.pairing.players[team::2])) for team in (HOME, AWAY)]


def _opponents(bot: str, tallies: Sequence[Tally]) -> str:
    names = {team_names(tally)[1 - tally.pairing.players.index(bot) % 2] for tally in tallies}
    return names.pop() if len(names) == 1 else "its opponents"
