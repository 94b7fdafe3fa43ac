"""The one writer of a run's results."""

from collections.abc import Iterable

from harness.runs import stages
from harness.runs.lines import BotLoaded, DealRecord, Entry
from harness.runs.log import LogWriter, decode, encode
from harness.runs.state import State
from harness.runs.tally import Tally
from harness.runs.upgrade import outgrows_version_1


class Recorder:
    """Appends lines to the log and applies the same lines to the state, so that the two never differ."""

    def __init__(self, state: State, writer: LogWriter) -> None:
        self.state = state
        self._writer = writer

    def add(self, entry: Entry, sync: bool = True) -> None:
        if outgrows_version_1(self.state.run, entry):
            self._writer.raise_version()
        self._writer.write(encode(entry), sync)
        self.state.add(entry)

    def add_deals(self, tally: Tally, lines: list[bytes]) -> list[DealRecord]:
        """Logs a worker's lines for that match, and returns the deals among them."""
        comparison = self.state.comparisons.get(tally.pairing.number)
        place, deals, new_lines = self._writer.size, [], []
        for line in lines:
            if isinstance(entry := decode(line), DealRecord):
                if comparison and comparison.has(entry):
                    continue
                deals.append(entry)
            self.state.add(entry, place)
            new_lines.append(line)
            place += len(line)
        self._writer.write(b"".join(new_lines))
        return deals

    def add_loaded(self, line: BotLoaded) -> None:
        """Logs the files that no other worker has reported yet."""
        known = self.state.loaded.get(line.name, {})
        if files := {path: digest for path, digest in line.files.items() if path not in known}:
            self.add(BotLoaded(line.name, files))

    def settle(self, tallies: Iterable[Tally]) -> None:
        """Logs the end of each of these matches that has ended."""
        for entry in self.state.unlogged_ends(tallies):
            self.add(entry)

    def pair(self) -> list[Tally]:
        """Logs the rounds that can be paired now, and returns the matches that they make owed."""
        first = len(self.state.tallies)
        while line := stages.next_round(self.state):
            self.add(line)
        return [tally for tally in self.state.owed if tally.pairing.number > first]
