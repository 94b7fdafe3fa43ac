"""Follows the one table of `play`, and shows its deals in order."""

from collections.abc import Iterable

from harness.config.options import Options
from harness.events.watcher import Watcher
from harness.runs.lines import DealRecord
from harness.runs.score_sheet import ScoreSheet
from harness.runs.state import State
from harness.runs.tally import Tally
from harness.terminal import console, diagrams


class TableDisplay(Watcher):
    """Prints each deal of `play` as it ends, unless the result is to be JSON."""

    def __init__(self) -> None:
        self._state: State | None = None
        self.is_json = False

    def planned(self, options: Options) -> None:
        self.is_json = options.json

    def run_began(self, state: State) -> None:
        if state.run.is_one_table and not self.is_json:
            self._state, self._out = state, console()
            self._unit, self._sheet = 1, ScoreSheet(state.run.format)
            self.deals_ended(state.tallies[0], [])

    def deals_ended(self, tally: Tally, deals: Iterable[DealRecord]) -> None:
        # Units are played side by side, so a deal waits in the log until those before it are shown.
        while self._state and (places := tally.places(self._unit)[self._sheet.score.deals :]):
            for deal in self._state.log.deals_at(places):
                entries = self._sheet.add(deal.contract, deal.tricks, deal.vulnerability)
                diagrams.show_deal(self._out, deal, entries, tally.run.format)
            if self._sheet.score.is_over:
                if self._sheet.score.rubber:
                    diagrams.show_rubber(self._out, self._sheet, self._unit)
                self._unit, self._sheet = self._unit + 1, ScoreSheet(tally.run.format)
