"""Brings what bots print on a worker back to the run's `bots/`."""

import contextlib
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from harness.bots.output import LARGEST_OUTPUT
from harness.rules import Seat
from harness.workers.slices import MatchSetup, output_name


@dataclass(frozen=True, slots=True)
class BotOutput:
    """More text for one file in the run's `bots/`."""

    name: str
    data: bytes


class OutputFolder:
    """The folder that stands in for `bots/` on a worker."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.folder = folder
        self._sent: Counter[str] = Counter()
        self._in_use: dict[int, set[str]] = {}

    def assign(self, job: int, match: MatchSetup) -> MatchSetup:
        """Returns the match with its bots' output sent to this folder, and notes which files the job now uses."""
        self._in_use[job] = {
            output_name(part.name, pairing.number, room, seat)
            for pairing in match.compared or [match.pairing]
            for room in pairing.rooms
            for seat, name in zip(Seat, pairing.seated(room), strict=True)
            for part in match.entrants[name].parts
        }
        return replace(match, outputs=self.folder)

    def new_output(self, tidy: bool = False) -> Iterator[BotOutput]:
        """What has been added to each file. `tidy` then removes those of matches that no job is playing."""
        with contextlib.suppress(OSError):
            for entry in list(os.scandir(self.folder)):
                if entry.name not in self._sent or entry.stat().st_size > self._sent[entry.name]:
                    with open(entry, "rb") as file:
                        file.seek(self._sent[entry.name])
                        data = file.read()
                    self._sent[entry.name] += len(data)
                    yield BotOutput(entry.name, data)
                if tidy and not any(entry.name in names for names in self._in_use.values()):
                    os.remove(entry)
                    del self._sent[entry.name]


def deliver(printed: BotOutput, folder: Path) -> None:
    """Appends a worker's output to the run's file. The size limit holds for all workers together."""
    # A full disk is for the log's writer to report.
    with contextlib.suppress(OSError), (folder / Path(printed.name).name).open("ab") as file:
        file.write(printed.data[: max(0, LARGEST_OUTPUT - file.tell())])
