"""What standard error shows while work is going on."""

import sys
import time
from collections import Counter
from typing import TYPE_CHECKING

from harness.bots.confinement.advice import trust_advice
from harness.common.text import plural, say
from harness.config.options import Options
from harness.events.watcher import Watcher
from harness.rules.formats import MARGIN_NOUN, UNIT_NOUN
from harness.runs.lines import DealRecord
from harness.runs.state import State
from harness.runs.tally import Tally
from harness.terminal import console
from harness.terminal.comparison_progress import ComparisonProgress
from harness.terminal.fault_message import bot_at_fault, fault_message

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

_FAULTS_SHOWN = 5
# Seconds between lines of progress where there is no terminal for a bar.
_LINE_EVERY = 30.0


class Progress(Watcher):
    """Shows a progress bar, faults as they happen, and each match's end.

    `beside_deals` says that a table's deals are being printed too, so that it needs no bar.
    """

    def __init__(self, beside_deals: bool = False) -> None:
        self._beside_deals = beside_deals
        self._faults: Counter[str] = Counter()
        self._kinds: Counter[tuple[str, str]] = Counter()
        self._told_of_trust: set[str] = set()
        self._bar: Bar | None = None
        self._state: State | None = None
        self._comparing: ComparisonProgress | None = None
        # For each match, how many units its rooms have finished between them.
        self._done: dict[int, int] = {}
        self._last_line = time.monotonic()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None

    def say(self, message: str) -> None:
        say(message)

    def show_score(self, stderr: bool) -> None:
        """Prints the score so far of a run that was interrupted."""
        if self._state is not None:
            from harness.terminal.results import show_results

            show_results(self._state, console(stderr))

    def planned(self, options: Options) -> None:
        self._beside_deals &= not options.json

    def run_began(self, state: State) -> None:
        self._state, run = state, state.run
        units = plural(run.count, UNIT_NOUN[run.format])
        size = units if len(state.tallies) == 1 else f"{plural(len(state.counting), 'match')} of {units}"
        if run.compared:
            size = f"up to {units}" if run.settings.sprt else units
            self._comparing = ComparisonProgress(state)
        say(f"{'Bidding' if run.compared else 'Playing'} {size} into {state.log.folder}\nSeed hash: {run.hash}")
        if state.next_stage and not run.compared:
            say("More matches will be paired when these have finished.")
        self._done = {tally.pairing.number: tally.rooms_done for tally in state.counting}
        self._voided = len(state.tallies) - len(state.counting)
        if not state.is_over:
            self._show_progress(state)

    def deals_ended(self, tally: Tally, deals: list[DealRecord]) -> None:
        assert self._state is not None
        for deal in deals:
            self._show_faults(deal, self._state)
        self._done[tally.pairing.number] = tally.rooms_done
        self._show_progress(self._state)

    def match_ended(self, tally: Tally) -> None:
        assert self._state is not None
        run, pairing, matches = tally.run, tally.pairing, len(self._state.tallies)
        for team, unit in enumerate(tally.forfeited_at):
            if unit:
                who = " and ".join(dict.fromkeys(pairing.players[team::2]))
                when = f"{UNIT_NOUN[run.format]} {unit}, with {plural(tally.faults[team], 'fault')}"
                say(f"{who} forfeits match {pairing.number} at {when}.")
        # The total is unknown in advance if later rounds are paired from the results.
        has_stages = run.settings.swiss or run.settings.knockout
        if (matches > 1 or has_stages) and not run.compared:
            margin = f"{tally.margin:+,} {MARGIN_NOUN[run.format]}s"
            total = "" if has_stages else f" of {matches}"
            say(f"Match {pairing.number}{total}: {pairing.home} v {pairing.away}, {margin}")

    def progressed(self, what: str, done: int, total: int) -> None:
        self._show(what, done, total)

    def _show(self, what: str, done: int, total: int, remark: str = "") -> None:
        if not sys.stderr.isatty():
            if time.monotonic() - self._last_line > _LINE_EVERY:
                self._last_line = time.monotonic()
                say(f"{what} {done:,} of {total:,}" + (f": {remark}" if remark else ""))
            return
        if self._bar is None:
            from rich import progress

            times = progress.TimeElapsedColumn(), progress.TimeRemainingColumn()
            self._bar = progress.Progress(
                *(
                    "{task.description}",
                    progress.BarColumn(),
                    progress.MofNCompleteColumn(),
                    *times,
                    "{task.fields[remark]}",
                ),
                console=console(stderr=True),
                transient=True,
                refresh_per_second=4,
                redirect_stdout=False,
                speed_estimate_period=600,
            )
            self._bar.add_task(what, total=total, completed=done, remark=remark)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], description=what, completed=done, total=total, remark=remark)

    def _show_faults(self, deal: DealRecord, state: State) -> None:
        for fault in deal.faults:
            name = deal.players[fault.seat.index]
            kind = name, fault.rule or fault.kind
            self._faults[name] += 1
            self._kinds[kind] += 1
            if self._faults[name] <= _FAULTS_SHOWN or self._kinds[kind] == 1 or fault.fatal:
                say(fault_message(deal, fault, state))
            elif self._faults[name] == _FAULTS_SHOWN + 1:
                say(f"Further faults like these by {name} are logged, but not shown.")
            bot = bot_at_fault(deal, fault, state)
            # Every confined bot has a cap on its memory, and no other has.
            if "memory" in bot.grants and bot.name not in self._told_of_trust:
                self._told_of_trust.add(bot.name)
                # A restart that failed has said so in its own words.
                if (advice := trust_advice(bot.name)) not in fault.detail:
                    say(advice)

    def _show_progress(self, state: State) -> None:
        run, tallies = state.run, state.tallies
        if self._comparing:
            self._show(*self._comparing.update())
        elif not (run.is_one_table and self._beside_deals):
            done = sum(self._done.values()) // len(tallies[0].pairing.rooms)
            self.progressed("Played", done, (len(tallies) - self._voided) * run.count)
