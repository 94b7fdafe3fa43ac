"""A match's result in words."""

import math

from harness.common.text import one_line, plural
from harness.rules.formats import MARGIN_NOUN, UNIT_NOUN
from harness.runs.lines import Run
from harness.stats.matches import MatchResult, passes_gate
from harness.stats.statistics import units_to_show, unseen_share

# With fewer swings than this among many ties, a rare large one may well be missing from the sample.
_FEW_SWINGS = 10


def verdict(match: MatchResult, run: Run) -> str:
    """Plain sentences on one line. The bots' names are in it, so a page or Rich must treat it as text."""
    sentences = (part(match, run) for part in (_forfeit, _figures, _sequential, _conclusion, _caution, _gate))
    return one_line(" ".join(filter(None, sentences)))


def _rate(run: Run) -> str:
    return f"{MARGIN_NOUN[run.format]}s a {UNIT_NOUN[run.format]}"


def _forfeit(match: MatchResult, run: Run) -> str:
    if not match.forfeits:
        return ""
    if match.forfeited_at and match.forfeited_at < match.units:
        return (
            f"{' and '.join(match.forfeits)} forfeited after {match.forfeited_at:,} of "
            f"{plural(run.count, UNIT_NOUN[run.format])}, and the referee played on in a forfeiter's seats. "
            "A forfeiter's lead is cancelled; the figures that follow are for what was played."
        )
    return (
        f"{' and '.join(match.forfeits)} forfeited after {match.units:,} of {plural(run.count, UNIT_NOUN[run.format])}"
        f", which sets the match's margin; the figures that follow are for what was played."
    )


def _figures(match: MatchResult, run: Run) -> str:
    found, unit = match.estimate, UNIT_NOUN[run.format]
    if found.mean is None:
        return f"No {unit} was played."
    leader, trailer, sign = (match.away, match.home, -1) if found.mean < 0 else (match.home, match.away, 1)
    units = plural(match.units, unit)
    if found.stderr is None or found.interval is None:
        if not found.mean:
            return f"{leader} and {trailer} tied the one {unit}."
        return f"{leader} gained {plural(round(abs(found.mean)), MARGIN_NOUN[run.format])} on {trailer} in {units}."
    if not found.mean and not found.stderr:
        return f"{leader} and {trailer} tied on each of {units}."
    # Two figures of the standard error, and at least hundredths of an IMP.
    places = max(2 if MARGIN_NOUN[run.format] == "IMP" else 0, 1 - math.floor(math.log10(found.stderr or 1)))
    low, high = sorted(sign * end for end in found.interval)
    spread = f"standard error {found.stderr:,.{places}f}, 95% interval {low:+,.{places}f} to {high:+,.{places}f}"
    if not found.mean:
        return f"{leader} and {trailer} are level over {units}: 0 {_rate(run)} ({spread})."
    return f"{leader} gained {abs(found.mean):,.{places}f} {_rate(run)} on {trailer} over {units} ({spread})."


def _sequential(match: MatchResult, run: Run) -> str:
    if run.settings.sprt is None:
        return ""
    low, high = (f"{bound:+g}" if bound else "0" for bound in run.settings.sprt)
    if match.decision is None:
        ended = "the forfeit" if match.forfeits else f"its cap of {plural(run.count, UNIT_NOUN[run.format])}"
        more = ", with more deals in the file if need be," if run.given else ""
        advice = "" if match.forfeits else f" Raise --count{more} to let it go on."
        return f"The sequential test reached {ended} without deciding between {low} and {high} {_rate(run)}.{advice}"
    chosen, refused = (f"{high} or more", f"{low} or less")[:: 1 if match.decision == "high" else -1]
    return (
        f"The sequential test decided {match.decision.upper()}: {match.home}'s margin in {_rate(run)} is {chosen} "
        f"rather than {refused}, with a 5% risk of error."
    )


def _conclusion(match: MatchResult, run: Run) -> str:
    found, unit = match.estimate, UNIT_NOUN[run.format]
    if found.mean is None:
        return ""
    if found.interval is None:
        return f"One {unit} cannot show a difference."
    if not found.mean and not found.stderr:
        share = 100 * unseen_share(match.units)
        return f"No difference is shown, though they may yet differ on up to {share:.2g}% of {unit}s."
    if match.reason == "sprt":
        shown = "no difference" if match.better is None else f"that {match.better} is better"
        return f"The interval shows {shown}, but go by the test: only the test allows for stopping early."
    if match.better is not None:
        return f"The difference is shown: {match.better} is better."
    needed = units_to_show(found, match.units)
    if needed is None:
        return f"No difference is shown, and with no lead there is no telling how many more {unit}s would show one."
    more = needed - match.units
    more = round(more, 2 - len(str(more)))
    return f"The difference is not shown: at this rate, about {plural(more, f'more {unit}')} would show it."


def _caution(match: MatchResult, run: Run) -> str:
    swings = match.estimate.swings
    if not 0 < swings < min(_FEW_SWINGS, match.units / 2):
        return ""
    return f"Only {plural(swings, UNIT_NOUN[run.format])} swung, so take these figures as rough."


def _gate(match: MatchResult, run: Run) -> str:
    return f"{match.home} {'passes' if passes_gate(match, run) else 'fails'} the gate." if run.settings.gate else ""
