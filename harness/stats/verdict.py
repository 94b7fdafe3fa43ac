"""A match's result in plain words, as labelled lines that the terminal and the report both show."""

import math
from collections.abc import Iterator

from harness.common.text import one_line, plural
from harness.rules import Format
from harness.rules.formats import MARGIN_NOUN, UNIT_NOUN
from harness.runs.lines import Run
from harness.stats.matches import MatchResult, gate_failures
from harness.stats.statistics import Estimate, units_for_significance, unseen_share

Row = tuple[str, str]


def result_rows(match: MatchResult, run: Run) -> list[Row]:
    """Each line's label and text, with figures from the home bot's side. The text holds the bots' names."""
    return [(label, one_line(text)) for label, text in _rows(match, run)]


def _rows(match: MatchResult, run: Run) -> Iterator[Row]:
    if match.forfeits:
        yield "Forfeit", _forfeit(match, run)
    if match.units:
        yield rate_name(run.format), mean_and_interval(match.estimate, run.format)
    if not match.is_finished:
        yield "Verdict", "None yet: the match is unfinished."
    elif run.settings.sprt:
        yield "Sequential test", _sequential(match, run, run.settings.sprt)
    else:
        yield "Verdict", significance(match.estimate, match.units, run.format, match.home, match.away)
    if run.settings.gate and match.is_finished:
        failures = gate_failures(match, run)
        yield "Gate", f"Failed: {'; '.join(failures)}." if failures else "Passed."


def rate_name(format: Format) -> str:
    """The unit of a mean margin as a label, such as "IMPs a board"."""
    rate = _rate(format)
    return rate[0].upper() + rate[1:]


def mean_and_interval(found: Estimate, format: Format) -> str:
    """Such as "+0.11   95% interval +0.04 to +0.18"."""
    places = 2 if format is Format.TEAMS else 0
    if found.interval is None:
        return f"{found.mean or 0:+z,.{places}f}"
    low, high = found.interval
    # Enough places to show two figures of the interval's width.
    places = max(places, 1 - math.floor(math.log10(high - low)))
    return f"{found.mean:+z,.{places}f}   95% interval {low:+z,.{places}f} to {high:+z,.{places}f}"


def significance(found: Estimate, units: int, format: Format, home: str, away: str) -> str:
    """Whether either bot is significantly better, and if not, what it would take to find out."""
    unit = UNIT_NOUN[format]
    if found.interval is None:
        return f"One {unit} is too few to judge." if units else f"No {unit} was played."
    if found.sign:
        return f"{home if found.sign > 0 else away} is significantly better."
    if not found.swings:
        return f"Every {unit} was tied. They may still differ on up to {100 * unseen_share(units):.2g}% of {unit}s."
    needed = units_for_significance(found, units, format)
    if needed is None:
        return "Not significant: the scores are equal."
    more = needed - units
    more = round(more, 2 - len(str(more)))
    verb = "is" if more == 1 else "are"
    return f"Not significant. About {plural(more, f'more {unit}')} {verb} needed if the margin holds."


def sequential_claim(decision: str, bounds: tuple[float, float], format: Format, home: str) -> str:
    """What a sequential test's decision has shown. It rules out the far bound, and does not prove the near one."""
    low, high = map(_bound, bounds)
    claim = f"above {low}" if decision == "high" else f"below {high}"
    return f"{decision.upper()}: {home}'s margin is {claim} {_rate(format)}, with a 5% risk of error."


def _sequential(match: MatchResult, run: Run, bounds: tuple[float, float]) -> str:
    if match.decision is not None:
        return sequential_claim(match.decision, bounds, run.format, match.home)
    undecided = f"Undecided between {_bound(bounds[0])} and {_bound(bounds[1])} {_rate(run.format)}"
    if match.forfeits:
        return f"{undecided} at the forfeit."
    more_deals = ", and give more deals if the file runs out" if run.given else ""
    return f"{undecided} at the limit of {plural(run.count, UNIT_NOUN[run.format])}. Raise --count{more_deals}."


def _forfeit(match: MatchResult, run: Run) -> str:
    names, length = " and ".join(match.forfeits), plural(run.count, UNIT_NOUN[run.format])
    if match.forfeited_at and match.forfeited_at < match.units:
        return (
            f"{names} forfeited after {match.forfeited_at:,} of {length}, and the referee played on in its seats. "
            "A forfeit cancels any lead. The figures below are for what was played."
        )
    return (
        f"{names} forfeited after {match.units:,} of {length}, which sets the match's margin. "
        "The figures below are for what was played."
    )


def _rate(format: Format) -> str:
    return f"{MARGIN_NOUN[format]}s a {UNIT_NOUN[format]}"


def _bound(bound: float) -> str:
    return f"{bound:+g}" if bound else "0"
