"""Opens a file of deals, whatever its name, format, encoding and line ends."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from unicodedata import normalize

from harness.common.decoding import read_text
from harness.common.errors import InputError
from harness.formats.deal_lines import HAND, is_deal_list, read_deal_lines
from harness.formats.dealing_machines import DLM, RECORD, read_dlm, read_records
from harness.formats.game import Game
from harness.formats.lin import read_pairs, split_pairs
from harness.formats.links import LINK, read_links
from harness.formats.openspiel import TRAJECTORY, read_trajectories
from harness.formats.pbn import read_pbn
from harness.formats.rbn import RBN, read_rbn
from harness.formats.unsupported import WEB_PAGE, binary_format, text_format

# In characters. The readers hold one record at a time, so this bounds their memory.
LONGEST_RECORD = 1 << 22
_LINE_END = re.compile(r"\r\r\n|\r\n?")
# Byte order marks, which in joined or damaged files may read as Latin-1. Ctrl-Z and NUL pad old files.
# A terminal's colours come along with text that was captured from one.
_NOISE = re.compile("\ufeff|ï»¿|ÿþ|þÿ|\x1a|\x00\x00*|\x1b\\[[0-9;]*+m")
_PBN_TAG = re.compile(r'^[^\S\n]*+\[[^\S\n]*+\w++[^\S\n]*+"', re.MULTILINE)
_LOOSE_PBN_TAG = re.compile(r"\[\s*+(?:deal|board|event|auction)\b\s*+[^\]\s]", re.IGNORECASE)
_LIN_START = re.compile(r"\s*+[a-z]{2}\|", re.IGNORECASE)
_LIN_KEY = re.compile(r"\b(?:md|qx|vg|mb)\|", re.IGNORECASE)
WHAT_IS_READ = (
    'a PBN file gives each as [Deal "N:..."], and a LIN file as md|...|. Handviewer links, pages of My Hands, '
    "a deal on each line, OpenSpiel's trajectories, and RBN, BRI, DGE, DUP and DLM files are read too"
)


def read_games(path: Path) -> Iterator[Game]:
    """Every record of the file, one at a time. A record that cannot be read says so in its `problems`."""
    unused = line = 0  # `unused` counts the characters since the last record.

    def limited(pieces: Iterable[str]) -> Iterator[str]:
        nonlocal unused
        for piece in pieces:
            if unused > LONGEST_RECORD:
                where = f"after line {line:,}" if line else "at its start"
                raise InputError(
                    f"{path} has a line, comment or record {where} that is longer than the limit of 4 MiB. "
                    "Check that it is a file of deals."
                )
            unused += len(piece)
            yield piece

    try:
        with path.open("rb") as file:
            for game in _read(path, limited(read_text(file))):
                unused, line = 0, game.line
                yield game
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _read(path: Path, pieces: Iterator[str]) -> Iterator[Game]:
    """Chooses the reader by the start of the file."""
    start = next(pieces, "").removeprefix("\ufeff")
    if not start:
        raise InputError(f"{path} has no usable deal: the file is empty.")
    if name := binary_format(start):
        raise _unsupported(path, name)
    if first := RECORD.match(start):
        return read_records(first, chain([start], pieces))
    chunks = _cleaned(chain([start], pieces))
    head = next(chunks, "")
    chunks = chain([head], chunks)
    is_lin = _LIN_START.match(head)
    if not is_lin and _PBN_TAG.search(head):
        return read_pbn(_lines(chunks))
    if LINK.search(head):
        return read_links(_lines(chunks))
    if is_lin or _LIN_KEY.search(head):
        return read_pairs(split_pairs(chunks))
    if DLM.search(head):
        return read_dlm(_lines(chunks))
    if name := text_format(head):
        return _links_or_refusal(path, name, chunks)
    if RBN.search(head):
        return read_rbn(_lines(chunks))
    if TRAJECTORY.search(head):
        return read_trajectories(_lines(chunks))
    if HAND.search(head) and not _LOOSE_PBN_TAG.search(head) and not head.lstrip().startswith("{"):
        if not is_deal_list(head):
            raise _unsupported(path, "a table, such as CSV, or a list with other text before each deal")
        return read_deal_lines(_lines(chunks))
    return read_pbn(_lines(chunks))


def _links_or_refusal(path: Path, format_name: str, chunks: Iterable[str]) -> Iterator[Game]:
    """A saved page may have its first link far down, after its styles and scripts."""
    games = read_links(_lines(chunks)) if format_name == WEB_PAGE else iter(())
    if (first := next(games, None)) is None:
        raise _unsupported(path, format_name)
    return chain([first], games)


def _unsupported(path: Path, format_name: str) -> InputError:
    return InputError(
        f"{path} is {format_name}, a format that bridge-harness does not read. Save its deals as PBN or LIN, "
        "or as a list with one on each line, such as N:AKQJ.T98.765.432 and three more hands."
    )


def _cleaned(pieces: Iterable[str]) -> Iterator[str]:
    """The text with a plain line feed for each line end, and one spelling for a space and each accented letter."""
    held = ""
    for piece in pieces:
        text = held + normalize("NFC", _NOISE.sub("", piece)).replace("\xa0", " ")
        # A line end may lie across two pieces.
        keep = max(len(text.rstrip("\r")), len(text) - 2)
        held = text[keep:]
        yield _LINE_END.sub("\n", text[:keep])
    yield _LINE_END.sub("\n", held)


def _lines(chunks: Iterable[str]) -> Iterator[str]:
    begun: list[str] = []
    for chunk in chunks:
        *lines, rest = chunk.split("\n")
        if lines:
            lines[0] = "".join([*begun, lines[0]])
            begun.clear()
            yield from lines
        begun.append(rest)
    yield "".join(begun)
