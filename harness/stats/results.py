"""Any run's result, as --json has it."""

from typing import Any

from harness.runs.state import State
from harness.stats.comparison import comparison_json
from harness.stats.matches import event_json
from harness.stats.tuning import tuning_json


def result_json(state: State) -> dict[str, Any]:
    return _scores_json(state) | ({"usage": state.usage} if state.usage else {})


def _scores_json(state: State) -> dict[str, Any]:
    if state.run.compared and state.run.compared.vary:
        return tuning_json(state)
    return comparison_json(state, state.comparison) if state.comparison else event_json(state)
