"""A deal and a score sheet, drawn for the terminal as players write them."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from harness.common.text import one_line, plural
from harness.rules import Format, Play, Seat, Side, Vulnerability
from harness.rules.cards import SPADES_FIRST
from harness.runs.lines import DealRecord
from harness.runs.score_sheet import Entry, ScoreSheet

_COLUMNS = (Seat.WEST, Seat.NORTH, Seat.EAST, Seat.SOUTH)
_VULNERABLE = dict(zip(Vulnerability, ("nobody", "North-South", "East-West", "both"), strict=True))
_REASONS = {"insult": "making it doubled", "unfinished": "unfinished rubber"}


def show_deal(out: Console, deal: DealRecord, entries: Sequence[Entry], format: Format) -> None:
    """Prints a deal's hands, auction, tricks and score."""
    board = deal.board
    title = f"Rubber {deal.unit}, deal {deal.index}" if format is Format.RUBBER else f"Board {board.number}"
    out.print(f"{title}: {board.dealer} deals, {_VULNERABLE[board.vulnerability]} vulnerable\n", style="bold")
    out.print(_hands(deal), "", _auction(deal))
    for number, (place, text) in enumerate(deal.explanations.items(), 1):
        out.print(_coloured(f" ({number}) {deal.auction[place].symbol}: {one_line(text)}"))
    if deal.play:
        out.print("", _tricks(deal))
    out.print()
    out.print(_coloured(_result(deal)), style="bold")
    for entry in entries:
        line = "" if format is not Format.RUBBER else " below the line" if entry.is_below else " above the line"
        out.print(f"  {entry.side} {entry.points}{line}: {_REASONS.get(entry.reason, entry.reason)}")
    out.print()


def show_rubber(out: Console, sheet: ScoreSheet, number: int) -> None:
    """Prints a finished rubber's score sheet."""
    table = Table("", *map(str, Side), box=box.HORIZONTALS, show_edge=False)
    for column in table.columns[1:]:
        column.justify = "right"

    def section(label: str, entries: Iterable[Entry]) -> None:
        listed = list(entries)
        points = ("\n".join(str(entry.points) for entry in listed if entry.side is side) for side in Side)
        table.add_row(label, *points, end_section=True)

    # Entries above the line are written upward from it.
    section("Above the line", (entry for entry in reversed(sheet.entries) if not entry.is_below))
    below = [entry for entry in sheet.entries if entry.is_below]
    for game in sorted({entry.game for entry in below}):
        section(f"Below the line, game {game}", (entry for entry in below if entry.game == game))
    table.add_row("Total", *(str(sheet.total(side)) for side in Side))
    winner = sheet.score.rubber and sheet.score.rubber.winner
    out.print(f"Rubber {number}: " + (f"{winner} win" if winner else "stopped unfinished"), style="bold")
    out.print(table, "")


def _coloured(text: str, style: str = "") -> Text:
    coloured = Text(text, style=style)
    coloured.highlight_regex("[♥♦]", "red")
    return coloured


def _hands(deal: DealRecord) -> Table:
    def hand(seat: Seat) -> Text:
        cards = deal.board.deal[seat]
        suits = (
            f"{suit.symbol} {' '.join(str(card.rank) for card in cards[suit][::-1]) or '-'}" for suit in SPADES_FIRST
        )
        return _coloured("\n".join([f"{seat}: {one_line(deal.players[seat.index])}", *suits]))

    grid = Table.grid(padding=(0, 2), pad_edge=True)
    grid.add_row("", hand(Seat.NORTH), "")
    grid.add_row(hand(Seat.WEST), "", hand(Seat.EAST))
    grid.add_row("", hand(Seat.SOUTH), "")
    return grid


def _auction(deal: DealRecord) -> Table:
    marks = {place: f" ({number})" for number, place in enumerate(deal.explanations, 1)}
    cells = [Text()] * _COLUMNS.index(deal.board.dealer)
    cells += [_coloured(call.symbol + marks.get(place, "")) for place, call in enumerate(deal.auction)]
    table = Table(*map(str, _COLUMNS), box=box.SIMPLE_HEAD, show_edge=False)
    for start in range(0, len(cells), 4):
        table.add_row(*cells[start : start + 4])
    return table


def _tricks(deal: DealRecord) -> Table:
    assert deal.contract is not None
    table = Table("Trick", "Lead", *map(str, _COLUMNS), "Won by", box=box.SIMPLE_HEAD, show_edge=False)
    for number, trick in enumerate(Play(deal.board.deal, deal.contract, deal.play).tricks, 1):
        cards = {seat: _coloured(card.symbol, "bold" if seat is trick.winner else "") for seat, card in trick}
        table.add_row(f"{number:>5}", str(trick.leader), *(cards[seat] for seat in _COLUMNS), str(trick.winner))
    return table


def _result(deal: DealRecord) -> str:
    if deal.contract is None or deal.tricks is None:
        return "Passed out"
    over = deal.tricks - deal.contract.tricks_needed
    outcome = f"down {-over}" if over < 0 else f"made with {plural(over, 'overtrick')}" if over else "made"
    tricks = plural(deal.tricks, "trick") + ("" if deal.play else " double dummy")
    return f"{deal.contract.symbol} by {deal.contract.declarer}, {tricks}: {outcome}"
