"""What a bot prints. It is saved for people to read, and never taken as an answer."""

import contextlib
import os
import re
from collections.abc import Callable
from pathlib import Path

from harness.protocol import FILE_REPORT_MARK

LARGEST_OUTPUT = 1 << 20
_TAIL = 8192
_FILE_REPORT = re.compile(re.escape(FILE_REPORT_MARK) + rb"([rw])(/[^\0]{1,4000})\0")


class Output:
    """One process's output, saved to a file up to a size limit. Its end is always kept, since that explains a crash.

    The SDK's reports of opened files are taken out, and go to `on_file_opened` with the path and whether it is written.
    """

    def __init__(self) -> None:
        self.on_file_opened: Callable[[str, bool], None] = lambda path, is_written: None
        # Where the bot runs in a copy of its folder that has another path: that path, and the folder's.
        self.copied_folder: tuple[str, str] | None = None
        self._path: Path | None = None
        self._early = b""
        self._tail = b""
        self._is_full = False

    def send_to(self, path: Path) -> None:
        if path != self._path:
            self._path, self._is_full = path, False
            early, self._early = self._early, b""
            self._append(early, LARGEST_OUTPUT - 4 * _TAIL)

    def add(self, data: bytes) -> None:
        if FILE_REPORT_MARK in data:
            for mode, path in _FILE_REPORT.findall(data):
                self.on_file_opened(self._original(os.fsdecode(path)), mode == b"w")
            if not (data := _FILE_REPORT.sub(b"", data)):
                return
        self._tail = (self._tail + data[-_TAIL:])[-_TAIL:]
        if self._path is None:
            self._early += data[: LARGEST_OUTPUT - len(self._early)]
        elif not self._is_full:
            self._append(data, LARGEST_OUTPUT - 4 * _TAIL)

    def close(self) -> None:
        if self._is_full:
            self._append(b"\n[output cut; it ends:]\n" + self._tail, LARGEST_OUTPUT)

    def last_lines(self, count: int = 20) -> str:
        return "\n".join(self._tail.decode(errors="replace").rstrip().split("\n")[-count:])

    def _original(self, path: str) -> str:
        if self.copied_folder and path.startswith(f"{self.copied_folder[0]}/"):
            return path.replace(*self.copied_folder, 1)
        return path

    def _append(self, data: bytes, cap: int) -> None:
        assert self._path is not None
        # A full disk is for the log's writer to report.
        with contextlib.suppress(OSError), self._path.open("ab") as file:
            room = max(0, cap - os.fstat(file.fileno()).st_size)
            self._is_full = len(data) > room
            file.write(data[:room])
