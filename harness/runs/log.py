"""The one reader and the one writer of `log.jsonl`, a run's only state."""

import codecs
import contextlib
import fcntl
import json
import os
import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import IO, Any, BinaryIO, Self

import msgspec

from harness.common.errors import InputError, UserError
from harness.runs.lines import NEWEST_VERSION, VERSION, DealRecord, Entry, Line, Run
from harness.runs.upgrade import upgraded, version_offset

LOG_NAME = "log.jsonl"
# In bytes. A first line that lists a million boards fits.
LONGEST_LINE = 128 << 20
# For a log in a zip. A real one shrinks to about a tenth.
_LARGEST_ZIPPED, _MOST_COMPRESSION = 16 << 30, 200
_BEGINNING = b'{"type":"run"'


class _TypeAndVersion(msgspec.Struct):
    type: object = None
    version: int = 1


_ENTRY, _RUN, _TYPE_AND_VERSION = (msgspec.json.Decoder[Any](kind) for kind in (Entry, Run, _TypeAndVersion))
_ENCODER = msgspec.json.Encoder()


class DamagedLine(InputError):
    """A line of a log that cannot be read."""

    def __init__(self, path: Path, number: int, why: str) -> None:
        super().__init__(f"{path}, line {number}: {why}")
        self.why = why


def encode(line: Line) -> bytes:
    """The line as JSON, with its line break."""
    # ASCII throughout, so that no character of a bot's is a line break to some reader. msgspec cannot escape
    # other characters, so a line that has any goes through the slower `json`.
    with contextlib.suppress(UnicodeEncodeError):
        if (data := _ENCODER.encode(line)).isascii():
            return data + b"\n"
    return json.dumps(msgspec.to_builtins(line), separators=(",", ":")).encode() + b"\n"


def decode(data: bytes, decoder: msgspec.json.Decoder[Any] = _ENTRY) -> Any:
    """Parses a line after the first, or returns None for an unknown type. A `ValueError` says what is wrong."""
    try:
        try:
            return decoder.decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            # A path that is not UTF-8 is logged with lone surrogates, which only the slow decoder takes.
            if isinstance(error, msgspec.ValidationError) or b"\\ud" not in data.lower():
                raise
            return msgspec.convert(json.loads(data), decoder.type)
    except msgspec.ValidationError as error:
        why, _, path = str(error).partition(" - at ")
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise ValueError("it is not JSON") from None
    if lacking := re.match("Object missing required field `(.*)`", why):
        if (lacking[1], path) != ("type", ""):
            raise ValueError(f"it lacks '{lacking[1]}'")
    elif path != "`$.type`":
        raise ValueError(f"'{path[3:-1]}' is wrong: {why:.200}" if path else why[:200])
    return None


def _is_json(data: bytes) -> bool:
    with contextlib.suppress(ValueError):
        decode(data, _TYPE_AND_VERSION)
        return True
    return False


def _why_not_a_log(first_line: bytes) -> str:
    if first_line.removeprefix(codecs.BOM_UTF8).strip() in (b"{", b"["):
        return "it is indented JSON, so this is not a run's log, which has one object on each line"
    if b"}\r{" in first_line:
        return "its lines end in carriage returns, and a log's end in line feeds"
    return "it is not JSON, so this is not a run's log"


def _read_line(path: Path, file: BinaryIO, number: int) -> bytes:
    if len(data := file.readline(LONGEST_LINE + 1)) > LONGEST_LINE:
        raise InputError(f"{path}, line {number}: it is longer than the limit of {LONGEST_LINE >> 20} MiB.")
    return data


def is_empty_log(path: Path) -> bool:
    """Whether a log was cut off before its first line was whole, so that it holds nothing."""
    with contextlib.suppress(OSError), path.open("rb") as file:
        first = _read_line(path, file, 1).rstrip(b"\0")
        has_line_end = b"\n" in first or b"\r" in first
        return not has_line_end and _BEGINNING.startswith(first[: len(_BEGINNING)]) and not _is_json(first)
    return False


def _unzip(path: Path) -> IO[bytes]:
    import tempfile

    from harness.common.zips import BadZip, open_zip, read_member

    copy = tempfile.NamedTemporaryFile(prefix="bridge-")  # noqa: SIM115 (it goes with the Log)
    try:
        with open_zip(path) as archive:
            if LOG_NAME not in archive.namelist():
                raise BadZip(f"it has no {LOG_NAME} at its top")
            member = archive.getinfo(LOG_NAME)
            if member.file_size > min(_LARGEST_ZIPPED, _MOST_COMPRESSION * path.stat().st_size + (16 << 20)):
                limit = f"{_LARGEST_ZIPPED >> 30} GiB, or {_MOST_COMPRESSION} times the zip's size"
                raise InputError(f"{path} holds a log of more than the limit of {limit}. Unzip it yourself.")
            copy.writelines(read_member(archive, member))
    except BadZip as error:
        raise InputError(f"{path} is not a run: {error}.") from None
    copy.flush()
    return copy


class Log:
    """A run's log, given as its folder, the file, or an entrant's zip. A line's `place` is its offset in the file."""

    def __init__(self, path: Path) -> None:
        self.path = path / LOG_NAME if os.path.isdir(path) else path
        self.folder = self.path.parent
        # `path` is for messages, since a notebook may change its directory.
        self.absolute = self.path.absolute()
        self.torn_line: int | None = None
        self._unzipped: IO[bytes] | None = None
        try:
            if self.path.suffix.lower() == ".zip":
                self.folder, self._unzipped = self.path, _unzip(self.path)
            with open(self._unzipped.name if self._unzipped else self.absolute, "rb") as file:
                first = _read_line(self.path, file, 1)
        except OSError as error:
            if os.path.isfile(path / "public" / LOG_NAME):
                raise InputError(f"{path} is not a run. For the published run, use {path / 'public'}") from None
            raise InputError(f"{path} is not a run: cannot read {self.path} ({error.strerror})") from None
        if not first.endswith(b"\n") and is_empty_log(self.path):
            raise InputError(
                f"{self.path} is empty, or its first line is cut short: the run stopped before any play, so there is "
                "nothing to open or resume. Run its command again; --out may name the same folder."
            )
        try:
            self.run = self._read_run(first.removeprefix(codecs.BOM_UTF8))
        except ValueError as error:
            raise DamagedLine(self.path, 1, str(error).replace("it is not JSON", _why_not_a_log(first))) from None

    def __iter__(self) -> Iterator[Entry]:
        for _, _, entry in self.lines():
            if isinstance(entry, DamagedLine):
                raise entry
            yield entry

    def lines(self) -> Iterator[tuple[int, int, Entry | DamagedLine]]:
        """Each line after the first, with its number and place. It skips unknown types, and a last line cut short."""
        with self._open() as file:
            end = len(file.readline())
            for number in count(2):
                if not (data := _read_line(self.path, file, number)):
                    return
                place, end = end, end + len(data)
                try:
                    entry = None if data.isspace() else decode(data)
                except ValueError as error:
                    entry = DamagedLine(self.path, number, str(error)) if data.endswith(b"\n") else None
                    self.torn_line = None if entry else number
                if entry is not None:
                    yield number, place, entry

    def deals_at(self, places: Iterable[int]) -> Iterator[DealRecord]:
        return map(decode, self.lines_at(places))

    def lines_at(self, places: Iterable[int]) -> Iterator[bytes]:
        with self._open() as file:
            for place in places:
                file.seek(place)
                yield file.readline()

    def _open(self) -> BinaryIO:
        try:
            return open(self._unzipped.name if self._unzipped else self.absolute, "rb", buffering=1 << 14)
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from None

    def _read_run(self, data: bytes) -> Run:
        heading = decode(data, _TYPE_AND_VERSION)
        if heading.type != "run":
            raise ValueError('a log begins with a line of "type": "run"')
        if heading.version > NEWEST_VERSION:
            raise InputError(
                f"{self.path} has format version {heading.version}, and this bridge-harness reads up to "
                f"{NEWEST_VERSION}. Upgrade bridge-harness to open it."
            )
        return upgraded(decode(data, _RUN))


class LogWriter:
    """The one writer of a log. `size` is the place of the next line.

    It holds a lock that ends with the process. On a file system without locks, it checks before each write that
    nobody else has added to the file.
    """

    def __init__(self, path: Path, flags: int = 0) -> None:
        self.path = path
        try:
            self._file = os.open(path, os.O_RDWR | flags, 0o600)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}") from None
        self._is_locked = True
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(self._file)
            raise InputError(f"Another referee is writing {path}. Let it finish, or stop it first.") from None
        except OSError:
            self._is_locked = False
        self.size = os.fstat(self._file).st_size

    @classmethod
    def create(cls, folder: Path, run: Run) -> Self:
        if len(first := encode(run)) > LONGEST_LINE:
            raise InputError(f"The log's first line would exceed the limit of {LONGEST_LINE >> 20} MiB. Lower --count.")
        writer = cls(folder / LOG_NAME, os.O_CREAT)
        try:
            if not is_empty_log(writer.path):
                raise InputError(f"{folder} already holds a run. Choose another --out.")
            writer._cut(0)
            writer.write(first, sync=True)
        except UserError:
            writer.close()
            raise
        return writer

    @classmethod
    def reopen(cls, path: Path) -> Self:
        """Opens an existing log for appending. A last line that was cut short is removed first."""
        if path.suffix.lower() == ".zip":
            raise InputError(f"{path} is a zip, which can only be read. Unzip it, and name its folder.")
        writer = cls(path)
        size = end = writer.size
        while end and size - end <= LONGEST_LINE:
            start = max(0, end - 65536)
            end = start + os.pread(writer._file, end - start, start).rfind(b"\n") + 1
            if end > start:
                break
        if end < size <= end + LONGEST_LINE:
            # It may be whole but for its line break.
            writer.write(b"\n") if _is_json(os.pread(writer._file, size - end, end)) else writer._cut(end)
        return writer

    def write(self, lines: bytes, sync: bool = False) -> None:
        with self._failing():
            if not self._is_locked and os.fstat(self._file).st_size != self.size:
                raise UserError(f"Another referee is writing {self.path}, so this one has stopped.")
            while lines:
                written = os.pwrite(self._file, lines, self.size)
                lines, self.size = lines[written:], self.size + written
            if sync:
                os.fsync(self._file)

    def raise_version(self) -> None:
        """Marks a version 1 log as current. No other line is ever edited, and a kill cannot tear one digit."""
        with self._failing(), self.path.open("rb") as file:
            if offset := version_offset(file.readline()):
                os.pwrite(self._file, b"%d" % VERSION, offset)
                os.fsync(self._file)

    def close(self) -> None:
        os.close(self._file)

    def _cut(self, size: int) -> None:
        with self._failing():
            os.ftruncate(self._file, size)
        self.size = size

    @contextlib.contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UserError(f"Cannot write {self.path}: {error.strerror}.") from None
