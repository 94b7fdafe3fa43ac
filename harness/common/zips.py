"""Reads untrusted zip files in bounded memory, and decodes their members' names."""

import copy
import io
import os
import struct
import zipfile
from collections.abc import Iterator
from unicodedata import normalize

_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_ENCRYPTED_FLAG, _UTF_8_FLAG = 0x1, 0x800
_UNICODE_PATH_FIELD = 0x7075
# For LZMA, zipfile unpacks as many packed bytes as it is asked for, and this many unpack to 30 MB at most.
_LZMA_PIECE, _PIECE = 4096, 1 << 20


class BadZip(Exception):
    """A zip that cannot be read. The message says why, and calls the zip "it"."""


def open_zip(path: str | os.PathLike[str]) -> zipfile.ZipFile:
    """Raises `BadZip`, or `OSError` if there is no file to read."""
    try:
        return zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise BadZip(f"it cannot be unpacked ({error!s:.200})") from None


def member_name(member: zipfile.ZipInfo) -> str:
    """A member's path with / between its parts, and its accents composed, as a program's text has them."""
    name = member.orig_filename
    if not member.flag_bits & _UTF_8_FLAG:
        stored = _unicode_path(member.extra) or name.encode("cp437")
        try:
            name = stored.decode()
        except UnicodeDecodeError:
            # Unmarked names are UTF-8 everywhere but on Windows. This code page has all of Western Europe's letters.
            name = stored.decode("cp850")
    return normalize("NFC", name.replace("\\", "/"))


def _unicode_path(extra: bytes) -> bytes | None:
    """The UTF-8 name that some Windows programs store beside the old one."""
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH_FIELD:
            return extra[9 : 4 + size]
        extra = extra[4 + size :]
    return None


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member's content in pieces, and never more than its stated size. Raises `BadZip`."""
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise BadZip("it is locked with a password")
    if member.compress_type not in _METHODS:
        raise BadZip("it is packed by an unusual method. Zip it again with the usual one, Deflate")
    size, left = _LZMA_PIECE if member.compress_type == zipfile.ZIP_LZMA else _PIECE, member.file_size
    try:
        with _open_member(archive, member) as file:
            while (piece := file.read(size)) and (left := left - len(piece)) >= 0:
                yield piece
    except Exception as error:  # Each compression has errors of its own.
        raise BadZip(f"it cannot be unpacked ({error!s:.200})") from None
    if left:
        raise BadZip(f"it cannot be unpacked ({member_name(member)!r:.100} is not of the size that it states)")


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> io.BufferedIOBase:
    if member.compress_type != zipfile.ZIP_BZIP2:
        return archive.open(member)  # type: ignore[return-value]
    # Some Pythons are built without it.
    import bz2

    # zipfile would unpack gigabytes from one small read. So it gives the packed bytes, and bzip2 checks their sums.
    packed = copy.copy(member)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
    del packed.CRC
    return bz2.BZ2File(archive.open(packed))
