"""Turns the bytes of a user's file into text."""

import codecs
import io
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO

_BLOCK = 1 << 16
# How much of a file's start decides its encoding. The rest is streamed.
_SAMPLE = 8 << 20
# Cards are not prose, so statistics cannot tell one 8-bit code page from another. PBN's own is Latin-1.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# chardet names no encoding for text with control codes, as dealing machines write it.
_CODECS = {None: "cp1252", "ascii": "utf-8"}


def read_text(file: BinaryIO) -> Iterator[str]:
    """The file's text, in pieces."""
    import chardet

    sample = file.read(_SAMPLE)
    encoding = chardet.detect(sample, max_bytes=_SAMPLE, include_encodings=_ENCODINGS)["encoding"]
    blocks = (iter(partial(part.read, _BLOCK), b"") for part in (io.BytesIO(sample), file))
    return codecs.iterdecode(chain.from_iterable(blocks), _CODECS.get(encoding) or str(encoding), "replace")
