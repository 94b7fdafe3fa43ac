"""What the report shows of `compare` and `tune`, as the plain data that its scripts draw."""

from collections.abc import Mapping

from harness.common.text import one_line
from harness.runs.comparison import Comparison
from harness.runs.lines import ComparedBots
from harness.runs.search import tried_settings
from harness.runs.state import State
from harness.stats.comparison import CallGroup, comparison_result
from harness.stats.comparison_verdict import comparison_rows, comparison_title
from harness.stats.statistics import running_estimates
from harness.stats.tuning import setting_json
from harness.web.report_analysis import Json

_PLOT_POINTS = 200
# How many of the costliest calls, and of the most profitable, the page holds.
_CALLS_EACH_WAY = 100


def comparison_data(state: State, numbers: Mapping[str, int]) -> Json | None:
    """None for any other run. `numbers` has each bot's place in the report's list of bots."""
    if not (compared := state.run.compared):
        return None
    return {
        "new": numbers[compared.new],
        "old": numbers[compared.old],
        "result": state.comparison and _result(state, state.comparison),
        "search": _search(state, compared) if compared.vary else None,
    }


def _result(state: State, comparison: Comparison) -> Json:
    found = comparison_result(state, comparison)
    estimates = running_estimates(comparison.margins, _PLOT_POINTS, sequential=comparison.test is not None)
    return {
        "matches": [tally.pairing.number for tally in comparison.tallies],
        "title": comparison_title(state, found),
        "units": found.match.units,
        "verdict": comparison_rows(state, found),
        "lost": [_group(state, group) for group in found.by_call[:_CALLS_EACH_WAY] if group.margin < 0],
        "won": [_group(state, group) for group in found.by_call[::-1][:_CALLS_EACH_WAY] if group.margin > 0],
        # Each point: the boards so far, the margin on them, and the ends of its interval.
        "running": [
            [units, *(round(units * mean, 2) for mean in (each.mean or 0, *(each.interval or ())))]
            for units, each in estimates
        ],
    }


def _group(state: State, group: CallGroup) -> Json:
    examples = [
        {"unit": unit, "board": state.run.board_number(unit), "margin": margin}
        for margin, unit in group.examples
        if margin
    ]
    return group.difference._asdict() | {"boards": group.boards, "margin": group.margin, "examples": examples}


def _search(state: State, compared: ComparedBots) -> Json:
    """A setting's values are in the order of `options`."""
    tried = [
        setting_json(each) | {"options": [one_line(each.options.get(option.key, "")) for option in compared.vary]}
        for each in tried_settings(state)
    ]
    options = [
        {"key": one_line(each.key), "choices": list(map(one_line, each.choices)), "low": each.low, "high": each.high}
        for each in compared.vary
    ]
    return {"options": options, "tried": tried}
