"""Turns the bytes of a user's file into text."""

import codecs
import math
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO

_BLOCK = 1 << 16
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "latin_1"]
_WIDE_ENCODINGS = ["utf_16", "utf_32", "utf_16_le", "utf_16_be", "latin_1"]
_STRAYS = "bridge-harness-strays"


def _stray_bytes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    # Windows' page is Latin-1 with quotation marks and dashes in place of control codes.
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAYS, _stray_bytes)


def read_text(file: BinaryIO) -> Iterator[str]:
    """The file in pieces. Its encoding is that of the first piece that is not plain ASCII."""
    blocks = iter(partial(_block, file), b"")
    for number, block in enumerate(blocks):
        is_wide = number == 0 and 0 in block[:2]
        if block.isascii() and not is_wide:
            yield block.decode()
        else:
            encoding, errors = _encoding(block, is_wide), "replace"
            if encoding in ("utf_8", "latin_1"):  # A file that was joined or edited may have both.
                encoding, errors = "utf_8", _STRAYS
            yield from codecs.iterdecode(chain([block], blocks), encoding, errors)


def _block(file: BinaryIO) -> bytes:
    """Ends on a whole character, as two ASCII bytes do in each of the encodings."""
    block = file.read(_BLOCK)
    while not block[-2:].isascii() and len(block) < 2 * _BLOCK and (more := file.read(4)):
        block += more
    return block


def _encoding(data: bytes, is_wide: bool) -> str:
    from charset_normalizer import from_bytes

    # The library judges text by how much it is like prose, which cards are not: it takes some Latin-1 for Chinese in
    # UTF-16, and some suit symbols for Latin-1. So it gets a sample to judge only where the byte order is in doubt.
    encodings, sample = (_WIDE_ENCODINGS, 512) if is_wide else (_ENCODINGS, 1)
    return from_bytes(data, 1, sample, math.inf, encodings, preemptive_behaviour=False)[0].encoding
