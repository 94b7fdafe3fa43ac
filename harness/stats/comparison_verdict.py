"""A comparison's result in plain words, as labelled lines that the terminal and the report both show."""

from collections.abc import Iterator

from harness.common.text import one_line, plural
from harness.rules import Call, Format
from harness.runs.state import State
from harness.stats.comparison import ComparisonResult
from harness.stats.verdict import Row, mean_and_interval, rate_name, result_rows


def comparison_title(state: State, found: ComparisonResult) -> str:
    """Such as "new v old, 2,000 boards (112 differ)"."""
    assert state.run.compared
    match, against = found.match, state.run.compared.against
    opponent = f", both against {against}" if against else ""
    verb = "differs" if found.differing == 1 else "differ"
    return one_line(
        f"{match.home} v {match.away}{opponent}, {plural(match.units, 'board')} ({found.differing:,} {verb})"
    )


def comparison_rows(state: State, found: ComparisonResult) -> list[Row]:
    """Each line's label and text, with figures from the new version's side. The text holds the bots' names."""
    return [(label, one_line(text)) for label, text in _rows(state, found)]


def _rows(state: State, found: ComparisonResult) -> Iterator[Row]:
    match = found.match
    is_same = match.is_finished and not (found.differing or match.estimate.swings or match.forfeits)
    for label, text in result_rows(match, state.run):
        if label == "Forfeit":
            text = f"{' and '.join(match.forfeits)} forfeited, which ended the comparison early."
        yield label, text
        if label == rate_name(Format.TEAMS) and not is_same:
            yield "If doubled", mean_and_interval(found.doubled, Format.TEAMS)
    if is_same:
        yield "No board differs", _why_no_board_differs(state, found)
    if match.estimate.sign > 0 and found.doubled_margin <= 0:
        yield "Caution", "The gain is lost if failing contracts are doubled. Try --against a bot that doubles."
    if found.faults:
        yield "Faults", ", ".join(f"{name} {count:,}" for name, count in found.faults.items())
    for name in dict.fromkeys(change.name for change in found.changed_calls):
        yield "Inconsistent", _inconsistency(state, found, name)


def _why_no_board_differs(state: State, found: ComparisonResult) -> str:
    if any(each.differing for each in state.comparisons.values()):
        return "No setting did better than the defaults, and this one bids the same as they do. Keep the defaults."
    new, old = state.bots[found.match.home], state.bots[found.match.away]
    options = {**new.options, **state.tallies[found.match.number - 1].pairing.options_for(new.name)}
    has_same_code = new.spec == old.spec or (new.fingerprint is not None and new.fingerprint == old.fingerprint)
    if has_same_code and options == old.options:
        return "Both have the same code and options. Is the change saved, and are these the versions that you meant?"
    if has_same_code:
        return "Only their options differ. Does the bot read them, and are these values its defaults?"
    return (
        "The change may be in the card play, which `match --play-only` measures, or in a rare auction, "
        "for which `deal --where` makes a file for --deals."
    )


def _inconsistency(state: State, found: ComparisonResult, name: str) -> str:
    changes = [change for change in found.changed_calls if change.name == name]
    first, boards = changes[0], len({change.unit for change in changes})
    was, now = Call.parse(first.was).symbol, Call.parse(first.now).symbol
    return (
        f"{name} answered the same turn in two ways, on {boards:,} of {plural(found.rechecked, 'board')} bid again: "
        f"{was} and then {now} on board {state.run.board_number(first.unit)}. That makes ties look like differences. "
        "Take random choices from the view's seed (turn.random in Python), and not from the clock or earlier deals."
    )
