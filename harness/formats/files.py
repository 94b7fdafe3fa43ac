"""Opens a file of deals, whatever its name, format, encoding and line ends."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from unicodedata import normalize

from harness.common.decoding import read_text
from harness.common.errors import InputError
from harness.formats.deal_lines import HAND, read_deal_lines
from harness.formats.game import Game
from harness.formats.lin import read_pairs, split_pairs
from harness.formats.links import LINK, read_links
from harness.formats.machines import DLM, RECORD, read_dlm, read_records
from harness.formats.pbn import read_pbn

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


def read_games(path: Path) -> Iterator[Game]:
    """Every record of the file, one at a time. A record that cannot be read says so in its `problems`."""
    unused = line = 0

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
    """The file's start tells its format."""
    start = next(pieces, "").removeprefix("\ufeff")
    if not start:
        raise InputError(f"{path} has no usable deal: the file is empty.")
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
    if HAND.search(head) and not _LOOSE_PBN_TAG.search(head) and not head.lstrip().startswith("{"):
        return read_deal_lines(_lines(chunks))
    return read_pbn(_lines(chunks))


def _cleaned(pieces: Iterable[str]) -> Iterator[str]:
    """The text with a plain line feed for each line end, and one spelling for each accented letter."""
    held = ""
    for piece in pieces:
        text = held + normalize("NFC", _NOISE.sub("", piece))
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
