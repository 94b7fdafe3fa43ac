"""The result of `compare` or `tune`, as plain aligned text."""

from collections.abc import Iterator, Mapping, Sequence

from harness.common.text import one_line, plural
from harness.rules import Call
from harness.runs.comparison import Comparison
from harness.runs.search import tried_settings
from harness.runs.state import State
from harness.stats.comparison import CallGroup, comparison_result
from harness.stats.comparison_verdict import comparison_rows, comparison_title
from harness.terminal.columns import columns, labelled

# How many of the costliest calls, and of the most profitable, are shown. The report and --json have them all.
_CALLS_EACH_WAY = 5
_SETTINGS_SHOWN = 10


def comparison_paragraphs(state: State) -> list[str]:
    """Each but the last ends in a blank line."""
    assert state.run.compared
    blocks = list(_search(state)) if state.run.compared.vary else []
    if state.comparison:
        blocks += _comparison(state, state.comparison)
    *earlier, last = ("\n".join(map(one_line, block)) for block in blocks)
    return [*(f"{paragraph}\n" for paragraph in earlier), last]


def spelt_setting(options: Mapping[str, str]) -> str:
    return " ".join(f"{key}={value}" for key, value in options.items())


def _search(state: State) -> Iterator[list[str]]:
    tried = tried_settings(state)
    rows = [
        [one_line(spelt_setting(each.options)), f"{each.boards:,}", f"{each.mean:+z.2f}", f"{each.faults:,}"]
        for each in tried[:_SETTINGS_SHOWN]
    ]
    boards = plural(sum(each.boards for each in tried), "board")
    yield [
        f"The search tried {plural(len(tried), 'setting')} on {boards}. The top scores are partly luck.",
        *columns(["setting", "boards", "IMPs a board", "faults"], rows),
    ]
    if state.comparison:
        best = spelt_setting(state.comparison.tallies[0].pairing.options or {})
        yield [f"Best setting: {best}", "It was tested once against the defaults, on new boards:"]
    else:
        yield ["The search is unfinished."]


def _comparison(state: State, comparison: Comparison) -> Iterator[list[str]]:
    found = comparison_result(state, comparison)
    title = f"{comparison_title(state, found)}: {found.match.margin:+,} IMPs"
    yield [title, *labelled(comparison_rows(state, found))]
    if found.by_call:
        yield columns(["Calls before the first difference", "new", "old", "boards", "IMPs"], _call_rows(found.by_call))


def _call_rows(groups: Sequence[CallGroup]) -> list[list[str]]:
    if len(groups) <= 2 * _CALLS_EACH_WAY + 1:
        return list(map(_call_row, groups))
    others = groups[_CALLS_EACH_WAY:-_CALLS_EACH_WAY]
    boards, margin = sum(group.boards for group in others), sum(group.margin for group in others)
    return [
        *map(_call_row, groups[:_CALLS_EACH_WAY]),
        [f"({len(others):,} others)", "", "", f"{boards:,}", f"{margin:+,}"],
        *map(_call_row, groups[-_CALLS_EACH_WAY:]),
    ]


def _call_row(group: CallGroup) -> list[str]:
    auction, new, old = group.difference
    *earlier, new, old = (Call.parse(call).symbol for call in (*auction, new, old))
    return [" ".join(earlier) or "(none)", new, old, f"{group.boards:,}", f"{group.margin:+,}"]
