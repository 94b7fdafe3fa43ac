"""The result of a match or a tournament: its matches, its cross-table and its standings."""

import html
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from harness.common.text import one_line, plural
from harness.rules import Format, Side
from harness.rules.formats import MARGIN_NOUN, UNIT_NOUN
from harness.runs import stages
from harness.runs.lines import KNOCKOUT, Run
from harness.runs.ruling_text import ruling_in_words
from harness.runs.standings import Standing, standings
from harness.runs.state import State
from harness.runs.usage import amount_text
from harness.stats.matches import MatchResult, match_result, match_results, table_result
from harness.stats.verdict import result_rows
from harness.terminal import console
from harness.terminal.columns import labelled
from harness.terminal.comparison import comparison_paragraphs

# With more matches than this, their results would push the standings off the screen. The report has them all.
_MOST_RESULTS = 15
_CELL_WIDTH = 8


def show_results(state: State, out: Console) -> None:
    for block in result_blocks(state, out.width):
        out.print(block)


def result_blocks(state: State, width: int, is_page: bool = False) -> Iterator[Text | Table]:
    """The paragraphs and tables of a run's result, for a terminal of this width or for a notebook's page."""
    yield from _scores(state, width, is_page)
    for name, usage in sorted(state.usage.items()):
        amounts = ", ".join(f"{key} {amount_text(amount)}" for key, amount in usage.items())
        yield Text(one_line(f"Usage of {name}: {amounts}"))


def _scores(state: State, width: int, is_page: bool) -> Iterator[Text | Table]:
    run = state.run
    if not state.is_over:
        yield Text("The run is unfinished. This is the score so far.\n")
    if run.compared:
        yield from map(Text, comparison_paragraphs(state))
        return
    if run.is_one_table:
        totals = table_result(state)["totals"]
        yield Text("Totals: " + ", ".join(f"{side} {totals[side.value]}" for side in Side), style="bold")
        return
    matches, rows = match_results(state), standings(state)
    under_way = [match_result(tally) for tally in state.counting if tally.units and not tally.end]
    # An entrant's copy has the margins of the others' matches, and not the boards that a verdict needs.
    whole = [match for match in matches if not state.tallies[match.number - 1].withheld_units]
    parts = [_results(run, [*(whole if len(whole) <= _MOST_RESULTS else ()), *under_way])]
    if matches or state.rulings:
        parts += [_cross_tables(run, matches, rows, width), _outcome(state, rows, is_page)]
    elif not under_way:
        yield Text(f"No {UNIT_NOUN[run.format]} has been finished in both rooms yet.")
    # The standings come where the reader looks first: at the bottom of a terminal, and at the top of a page.
    for part in reversed(parts) if is_page else parts:
        yield from part


def _results(run: Run, matches: list[MatchResult]) -> Iterator[Text | Table]:
    for match in matches:
        margin = f"{match.margin:+,} {MARGIN_NOUN[run.format]}s in {plural(match.units, UNIT_NOUN[run.format])}"
        unfinished = "" if match.is_finished else " (unfinished)"
        yield Text(one_line(f"{match.home} v {match.away}: {margin}{unfinished}"), style="bold")
        yield Text("\n".join(labelled(result_rows(match, run))) + "\n")


def _cross_tables(run: Run, matches: list[MatchResult], rows: list[Standing], width: int) -> Iterator[Text | Table]:
    if (run.command == "tournament" or len(rows) > 2) and rows:
        matches = [match for match in matches if match.stage != KNOCKOUT]
        # In blocks of columns, so that a large field is never squeezed.
        columns = max(1, (width - 8 - max(len(row.name) for row in rows)) // (_CELL_WIDTH + 2))
        for first in range(0, len(rows), columns):
            yield _cross_table(run, matches, rows, range(first, min(first + columns, len(rows))))
            yield Text()


def _outcome(state: State, rows: list[Standing], is_page: bool) -> Iterator[Text | Table]:
    blocks: list[Text | Table] = [_standings(state, rows)]
    if rounds := stages.bracket(state):
        blocks += [Text(), _bracket(state, rounds)]
    if champion := stages.winner(state):
        blocks.append(Text(one_line(f"{champion} wins."), style="bold"))
    yield from reversed(blocks) if is_page else blocks
    for ruling in state.rulings:
        yield Text(one_line(f"Ruling of {_readable(ruling.time)}: {ruling_in_words(state, ruling)}"))


def _readable(logged: str) -> str:
    """A logged time, such as "1 March 2026 at 09:30 UTC"."""
    try:
        time = datetime.fromisoformat(logged)
    except ValueError:
        return logged
    return f"{time.day} {time:%B %Y at %H:%M %Z}".strip()


def results_html(state: State) -> str:
    """A run's whole result, for a notebook."""
    return _html(result_blocks(state, width=10_000, is_page=True))


def outcome_html(state: State) -> str:
    """The winner, the bracket, the standings and the rulings, for a site's reader who has no JavaScript."""
    return results_html(state) if state.run.is_one_table else _html(_outcome(state, standings(state), is_page=True))


def _html(blocks: Iterable[Text | Table]) -> str:
    def cells(tag: str, row: Iterable[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in row) + "</tr>"

    parts = []
    for block in blocks:
        if isinstance(block, Table):
            rows = [cells("td", row) for row in zip(*(column.cells for column in block.columns), strict=True)]
            head = cells("th", (column.header for column in block.columns))
            parts.append(f"<table><caption>{html.escape(str(block.title))}</caption>{head}{''.join(rows)}</table>")
        elif block.plain:
            words = html.escape(block.plain)
            parts.append(f"<p><b>{words}</b></p>" if block.style == "bold" else f"<pre>{words.rstrip()}</pre>")
    return "\n".join(parts)


def _bracket(state: State, rounds: list[list[stages.KnockoutPairing]]) -> Table:
    table = _table("Knockout")
    for heading in ("Round", "Match", f"{MARGIN_NOUN[state.run.format]}s", "Winner"):
        table.add_column(heading[0].upper() + heading[1:], overflow="fold")
    for ties in rounds:
        for places, tally, through in ties:
            names = (tally.pairing.home, tally.pairing.away) if tally else [name or "nobody" for name in places]
            margin = "walkover" if tally is None else f"{tally.margin:+,}" if tally.end else ""
            margin += " F" if tally and any(tally.forfeited) else ""
            table.add_row(
                stages.round_name(len(ties)), *(Text(one_line(t)) for t in (" v ".join(names), margin, through or ""))
            )
    return table


def show_ladders(found: Mapping[str, Any]) -> None:
    out = console()
    played = [] if found["bidding_only"] else found["ratings"]
    for kind, ratings in (("Ladder", played), ("Bidding-only ladder", found["bidding_ratings"])):
        groups = max((bot["group"] for bot in ratings), default=0)
        for group in range(1, groups + 1):
            figures = (Column(head, justify="right", no_wrap=True) for head in ("Rating", "95% interval", "Boards"))
            table = Table(Column(justify="right"), Column("Bot", overflow="fold"), *figures, box=box.SIMPLE_HEAD)
            for rank, bot in enumerate((bot for bot in ratings if bot["group"] == group), 1):
                table.add_row(
                    str(rank),
                    one_line(bot["name"]) + (f" ({bot['versions']} versions)" if bot["versions"] > 1 else ""),
                    f"{bot['rating']:+z.2f}",
                    "{:+z.2f} to {:+z.2f}".format(*bot["interval"]) if bot["interval"] else "too few boards",
                    f"{bot['units']:,}",
                )
            title = f"{kind}, group {group} of {groups}" if groups > 1 else kind
            out.print(f"{title}: IMPs a board against the average of these bots", style="bold")
            out.print(table)


def _table(title: str) -> Table:
    return Table(
        title=title,
        title_justify="left",
        title_style="bold",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        min_width=len(title),
    )


def _score(run: Run, score: float) -> str:
    return f"{score:.2f}" if run.format is Format.TEAMS else f"{score:+,.0f}"


def _standings(state: State, rows: list[Standing]) -> Table:
    run = state.run
    teams = run.format is Format.TEAMS
    trusted = {bot.name for bot in state.bots.values() if bot.trusted}
    table = _table("Standings")
    table.add_column("#", justify="right")
    table.add_column("Bot", overflow="fold")
    for heading in (*(("VPs", "IMPs") if teams else ("Points",)), "Matches", "Faults", "Mean time", "Worst time"):
        table.add_column(heading, justify="right", no_wrap=True)
    for place, row in enumerate(rows, 1):
        marks = (
            ["trusted"] * (row.name in trusted) + ["bye"] * row.byes + [f"penalty {row.penalty:,g}"] * bool(row.penalty)
        )
        marks += ["withdrawn"] * row.is_withdrawn
        table.add_row(
            str(place),
            Text(one_line(row.name) + (f" ({', '.join(marks)})" if marks else "")),
            _score(run, row.score),
            *([f"{row.margin:+,}"] if teams else []),
            str(row.matches),
            str(row.faults),
            _duration(row.thinking.total / max(1, row.thinking.actions)),
            _duration(row.thinking.worst),
        )
    return table


def _cross_table(run: Run, matches: list[MatchResult], rows: list[Standing], columns: range) -> Table:
    scores: defaultdict[tuple[str, str], float] = defaultdict(float)
    forfeits = set()
    for match in matches:
        for pair, score in zip(((match.home, match.away), (match.away, match.home)), match.scores, strict=True):
            scores[pair] += score
            if pair[0] in match.forfeits:
                forfeits.add(pair)
    noun = "victory points" if run.format is Format.TEAMS else "points"
    table = _table(f"Cross-table: each row's {noun}" + ("; F is a forfeit" if forfeits else ""))
    table.add_column("#", justify="right")
    table.add_column("Bot", overflow="fold")
    for column in columns:
        table.add_column(str(column + 1), justify="right", no_wrap=True)
    for place, row in enumerate(rows, 1):
        pairs = [(row.name, rows[column].name) for column in columns]
        cells = [
            ("F " if pair in forfeits else "") + _score(run, scores[pair]) if pair in scores else "-" for pair in pairs
        ]
        table.add_row(str(place), Text(one_line(row.name)), *cells)
    return table


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.2f} ms"
