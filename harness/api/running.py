"""What every call that plays does around its run: progress, interrupts, and the report."""

from __future__ import annotations

import contextlib
import shlex
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from harness.api.results.run import Run
from harness.common.errors import UserError
from harness.config.options import Options
from harness.events.watcher import Watcher, combine_watchers
from harness.runs.state import State

if TYPE_CHECKING:
    from harness.web.live.table import LiveTable


class BudgetReached(UserError):
    """The bots have reported all that `budget` allows. `run` is unfinished, and resumes with a larger budget."""

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message)
        self.run = run


class _StateWatcher(Watcher):
    """Keeps the state of a run once it has begun, so that an error can say how to resume it."""

    state: State | None = None

    def run_began(self, state: State) -> None:
        self.state = state


def run_to_end(
    work: Callable[[Watcher], Coroutine[Any, Any, State]],
    options: Options,
    watcher: Watcher,
    people: LiveTable | None = None,
) -> Run:
    """Runs `work`, writes the report, and says how to resume if it is stopped."""
    from harness.common.tasks import run_interruptibly
    from harness.events.budget import OverBudget
    from harness.web.report import write_report

    def how_to_resume(state: State) -> str:
        cluster: Sequence[str] = ("--cluster", options.cluster) if options.cluster else ()
        return f"To continue:\n  {shlex.join(['bridge-harness', 'resume', str(state.log.absolute.parent), *cluster])}"

    watcher.planned(options)
    watchers = combine_watchers(begun := _StateWatcher(), watcher)
    start = partial(work, watchers)
    if people is not None and people.is_wanted:
        from harness.web.live.hosting import host

        start = partial(host, people, options, watchers, work)
    elif options.host is not None or options.port is not None:
        watcher.warn("No seat is human, so --host and --port have no effect.")
    try:
        with contextlib.closing(watcher):
            state = run_interruptibly(start)
    except KeyboardInterrupt:
        watcher.say(f"Stopped. {how_to_resume(begun.state)}" if begun.state else "Stopped before any play.")
        raise
    except OverBudget as stop:
        raised = shlex.quote(f"{stop.name}=AMOUNT")
        raise BudgetReached(f"{stop} {how_to_resume(stop.state)} --budget {raised}", Run(stop.state)) from None
    except UserError as error:
        if begun.state is None:
            raise
        raise UserError(f"{error}\nThe results so far are saved in the log. {how_to_resume(begun.state)}") from None
    try:
        watcher.say(f"The log is in {state.log.folder}, and the report is {write_report(state)}")
    except UserError as error:
        watcher.warn(f"{error} The log is complete, so `bridge-harness report {state.log.folder}` can write it later.")
    return Run(state)
