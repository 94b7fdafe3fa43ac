"""The result of `tune`: the settings that its search tried, and the one test of the best."""

from itertools import chain
from typing import Any

from harness.runs.search import TriedSetting, tried_settings
from harness.runs.state import State
from harness.stats.comparison import comparison_json
from harness.stats.statistics import estimate


def tuning_json(state: State) -> dict[str, Any]:
    """What `tune --json` prints. `best` and `confirmed` are None until the search has ended."""
    confirmation = state.comparison
    return {
        "best": confirmation.tallies[0].pairing.options if confirmation else None,
        "tried": list(map(setting_json, tried_settings(state))),
        "confirmed": comparison_json(state, confirmation) if confirmation else None,
    }


def setting_json(setting: TriedSetting) -> dict[str, Any]:
    found = estimate(chain.from_iterable(each.margins for each in setting.comparisons))
    return {
        "options": setting.options,
        "boards": setting.boards,
        "differing": sum(each.differing for each in setting.comparisons),
        "margin": setting.margin,
        "mean": found.mean,
        "interval": found.interval,
        "faults": setting.faults,
    }
