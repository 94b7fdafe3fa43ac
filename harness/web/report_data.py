"""A run as the plain data that the report's scripts draw. Bots are referred to by their place in `bots`."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from msgspec import to_builtins

from harness.common.text import one_line, printable
from harness.rules.formats import MARGIN_NOUN, UNIT_NOUN
from harness.runs import stages
from harness.runs.lines import BotRecord, Fault, Run, Thinking
from harness.runs.ruling_text import what_changed
from harness.runs.standings import bye_score, standings
from harness.runs.state import State
from harness.runs.tally import Tally
from harness.stats.matches import MatchResult, match_results
from harness.stats.statistics import running_estimates
from harness.stats.verdict import result_rows
from harness.web.report_analysis import Json
from harness.web.report_comparison import comparison_data

# For the plots: of one match, and of all together.
_MOST_POINTS, _ALL_POINTS = 200, 20_000


def report_data(state: State) -> Json:
    run = state.run
    numbers = {bot.name: number for number, bot in enumerate(state.bots.values())}
    counting = set(state.counting)
    owners = {part.name: numbers[bot.name] for bot in state.bots.values() for part in bot.parts}
    results = {result.number: result for result in match_results(state)}
    # Unlike the standings, these count the matches that are still going on.
    kinds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    thinking: defaultdict[str, Thinking] = defaultdict(Thinking)
    for tally in state.counting:
        for name, time in zip(tally.pairing.players, tally.thinking, strict=True):
            thinking[name] += time
        for name, counts in tally.fault_kinds.items():
            kinds[name] += counts
    return {
        "run": _run(run, state) | {"reader": numbers.get(run.reader)},
        "comparison": comparison_data(state, numbers),
        "bots": [
            _bot(bot, kinds[bot.name], thinking[bot.name]) | {"withdrawn": bot.name in state.withdrawn}
            for bot in state.bots.values()
        ],
        "changes": [{"bot": owners[each.name], "time": one_line(each.time)} for each in state.changes],
        "rulings": [
            {
                "bot": numbers[each.name],
                "kind": each.kind,
                "time": one_line(each.time),
                "changed": one_line(what_changed(state, each)),
                "reason": printable(each.reason),
                "seedHash": each.hash,
                "voids": each.voids,
                "forfeits": each.forfeits,
                "adds": [match.number for match in each.matches],
            }
            for each in state.rulings
        ],
        "bracket": [
            {"name": stages.round_name(len(ties)), "ties": [_tie(tie, numbers) for tie in ties]}
            for ties in stages.bracket(state)
        ],
        "unpaired": stages.unpaired_rounds(state),
        "byes": _byes(state, numbers),
        "winner": numbers.get(stages.winner(state) or ""),
        "leftOut": [{"name": one_line(each.name), "reason": one_line(each.headline)} for each in run.left_out],
        "standings": [
            {
                "bot": numbers[row.name],
                "score": row.score,
                "margin": row.margin,
                "matches": row.matches,
                "faults": row.faults,
                "byes": row.byes,
                "penalty": row.penalty,
                "withdrawn": row.is_withdrawn,
            }
            for row in standings(state)
        ],
        "matches": [
            _match(tally, results.get(tally.pairing.number), numbers, tally in counting) for tally in state.tallies
        ],
        "faults": _first_faults(state, numbers),
    }


def _first_faults(state: State, numbers: Mapping[str, int]) -> list[Json]:
    """Each bot's first faults, in the order of play. A fault outside any turn comes last in its deal."""
    faults, counts = [], Counter[str]()
    for tally in state.counting:
        ordered = sorted(tally.first_faults, key=lambda each: (each[1], each[2].action is None, each[2].action or 0))
        for name, deal, fault in ordered:
            counts[name] += 1
            if counts[name] <= tally.faults_kept:
                where = {"match": tally.pairing.number, "unit": deal.unit, "room": deal.room, "index": deal.index}
                faults.append(
                    _fault(fault) | where | {"board": state.run.board_number(deal.unit), "bot": numbers[name]}
                )
    return faults


def _run(run: Run, state: State) -> Json:
    # Not the seed: it would give away the deals to come, of this run or of another that shares it.
    return {
        "id": one_line(run.id),
        "harness": one_line(run.harness),
        "title": one_line(run.title),
        "started": one_line(run.started),
        "isGauntlet": bool(run.gauntlet),
        "byeScore": bye_score(run.format),
        "format": run.format.value,
        "count": run.count,
        "unitNoun": UNIT_NOUN[run.format],
        "marginNoun": MARGIN_NOUN[run.format],
        "oneTable": run.is_one_table,
        "finished": state.is_over,
        "seedHash": run.hash,
        "dealsFile": run.deals_file and one_line(run.deals_file),
        "settings": to_builtins(run.settings),
    }


def _byes(state: State, numbers: Mapping[str, int]) -> dict[int, int]:
    """The bot that had a bye, by round. The first round's bye has no line of its own in the log."""
    later = {line.round: numbers[line.bye] for line in state.rounds if line.bye}
    return later | ({1: numbers[state.byes[0]]} if len(state.byes) > len(later) else {})


def _tie(tie: stages.KnockoutPairing, numbers: Mapping[str, int]) -> Json:
    places = [numbers.get(name or "") for name in tie.places]
    return {"places": places, "match": tie.tally and tie.tally.pairing.number, "winner": numbers.get(tie.winner or "")}


def _bot(bot: BotRecord, faults: Mapping[str, int], thinking: Thinking) -> Json:
    return {
        "name": one_line(bot.name),
        "spec": one_line(bot.spec),
        "system": printable(bot.system),
        "options": [one_line(f"{key}={value}") for key, value in bot.options.items()],
        "roles": {role: one_line(part.spec) for role, part in bot.roles.items()},
        "house": bot.house,
        "trusted": bot.trusted,
        "fingerprint": bot.fingerprint,
        "grants": bot.grants,
        "faults": list(faults.items()),
        "thinking": to_builtins(thinking),
    }


def _match(tally: Tally, result: MatchResult | None, numbers: Mapping[str, int], counts: bool) -> Json:
    pairing, run = tally.pairing, tally.run
    points = max(8, min(_MOST_POINTS, _ALL_POINTS // len(run.matches)))
    return {
        "number": pairing.number,
        "round": pairing.round,
        "players": [numbers[name] for name in pairing.players],
        "stage": pairing.stage or None,
        "counts": counts,
        "rooms": pairing.rooms,
        "units": tally.units,
        "withheld": tally.withheld_units,
        "margin": tally.margin,
        "totals": _totals(tally),
        "shown": tally.last_shown * counts,
        "listed": tally.shown_count * counts,
        "standIns": [seat.value for seat in pairing.stand_ins],
        # Each point: the units so far, the margin on them, and the ends of its interval.
        "running": [
            [units, *(round(units * mean, 2) for mean in (found.mean or 0, *(found.interval or ())))]
            for units, found in running_estimates(tally.margins, points, run.format, bool(run.settings.sprt))
        ],
        "result": result
        and {
            "scores": result.scores,
            "forfeits": [numbers[name] for name in result.forfeits],
            "better": numbers.get(result.better or ""),
            "verdict": result_rows(result, run) if len(pairing.rooms) > 1 and not tally.withheld_units else [],
        },
    }


def _totals(tally: Tally) -> list[int] | None:
    """What each side gained on its units, unless a forfeit set the margin or some units are withheld."""
    if tally.withheld_units or any(tally.forfeited) or not tally.units:
        return None
    return [sum(max(0, sign * margin) for margin in tally.margins) for sign in (1, -1)]


def _fault(fault: Fault) -> Json:
    return {key: printable(value) if isinstance(value, str) else value for key, value in to_builtins(fault).items()}
