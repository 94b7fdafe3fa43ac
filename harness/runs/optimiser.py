"""Suggests settings of a bot's options to try, by Optuna's tree-structured Parzen estimator."""

import math
from collections.abc import Sequence
from typing import Any

from harness.runs.lines import VariedOption

# Each varied option's value, as the text that the bot is sent.
Setting = dict[str, str]
# How many settings are drawn at random before the results guide the choice.
_RANDOM_TRIALS = 8
# How often the optimiser is asked, for each new setting that is wanted. It may repeat old ones.
_ATTEMPTS = 8


def values_of(option: VariedOption) -> Sequence[str | int] | None:
    """All the values of an option, or None for a range of fractions."""
    if isinstance(option.low, int) and isinstance(option.high, int):
        return range(option.low, option.high + 1)
    return option.choices or None


def suggest(
    vary: Sequence[VariedOption], results: Sequence[tuple[Setting, float]], count: int, seed: str
) -> list[Setting]:
    """Up to `count` settings that are not among the results, where higher is better. `seed` is hexadecimal.

    It keeps no state: the same arguments give the same settings, so a resumed search goes on as it would have.
    """
    import optuna

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        space = {option.key: _distribution(option) for option in vary}
        sampler = optuna.samplers.TPESampler(n_startup_trials=_RANDOM_TRIALS, seed=int(seed[:7], 16) + len(results))
        study = optuna.create_study(direction="maximize", sampler=sampler)
        for setting, value in results:
            values = {option.key: _from_text(option, setting[option.key]) for option in vary}
            study.add_trial(optuna.trial.create_trial(params=values, distributions=space, value=value))
        seen, found = [setting for setting, _ in results], list[Setting]()
        for _ in range(_ATTEMPTS * count):
            values = study.ask(space).params
            setting = {option.key: _as_text(option, values[option.key]) for option in vary}
            if setting not in seen + found:
                found.append(setting)
            if len(found) == count:
                break
        return found
    finally:
        optuna.logging.set_verbosity(verbosity)


def _distribution(option: VariedOption) -> Any:
    from optuna import distributions

    if option.low is None or option.high is None:
        return distributions.CategoricalDistribution(option.choices)
    if isinstance(option.low, int) and isinstance(option.high, int):
        return distributions.IntDistribution(option.low, option.high)
    return distributions.FloatDistribution(option.low, option.high)


def _from_text(option: VariedOption, text: str) -> str | int | float:
    return text if option.choices else int(text) if values_of(option) else float(text)


def _as_text(option: VariedOption, value: Any) -> str:
    if option.low is None or option.high is None or values_of(option):
        return str(value)
    # A hundredth of the range is finer than a search can resolve, and keeps the number short.
    places = -math.floor(math.log10((option.high - option.low) / 100))
    return str(min(max(round(float(value), places) + 0.0, option.low), option.high))
