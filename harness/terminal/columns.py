"""Plain aligned text, which can be pasted into a pull request."""

from collections.abc import Iterable, Sequence

_INDENT, _GAP = "  ", "   "
_LABEL_WIDTH = 13


def labelled(rows: Sequence[tuple[str, str]]) -> list[str]:
    """Indented lines of a label and a text, with the texts aligned."""
    width = max(_LABEL_WIDTH, *(len(label) for label, _ in rows))
    return [f"{_INDENT}{label.ljust(width)}{_GAP}{text}" for label, text in rows]


def columns(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """An indented table, with its first column aligned to the left and the others to the right."""
    cells = [[str(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        _GAP.join([_INDENT + first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
        for first, *rest in cells
    ]
