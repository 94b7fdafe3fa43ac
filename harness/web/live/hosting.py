"""A table with people: opens it, hands out its links, and tells it how the run goes."""

import asyncio
import contextlib
import os
import subprocess
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from harness.common.text import say
from harness.config.options import Options
from harness.events.watcher import Watcher, combine_watchers
from harness.runs.lines import DealRecord
from harness.runs.state import State
from harness.runs.tally import Tally
from harness.web.live.server import SeatLinks, serve_pages
from harness.web.live.table import LiveTable


async def host(
    table: LiveTable, options: Options, watcher: Watcher, play: Callable[[Watcher], Awaitable[State]]
) -> State:
    async with serve_pages(table, "127.0.0.1" if options.host is None else options.host, options.port or 0) as links:
        state = await play(combine_watchers(watcher, _TableWatcher(table, links, not options.no_browser)))
        # The run is complete, so Ctrl-C now only cuts the waiting short.
        with contextlib.suppress(asyncio.CancelledError):
            await table.wait_for_result_to_be_seen()
        return state


@dataclass
class _TableWatcher(Watcher):
    """Seats the people when the run begins, prints their links, and passes each finished deal to the table."""

    table: LiveTable
    links: SeatLinks
    browse: bool

    def run_began(self, state: State) -> None:
        if state.is_over:
            return
        self.table.begin(state.run, state.deals(begun=True))
        people = list(self.table.people.values())
        if not self.links.address.is_loopback:
            warning = "The table is open to the network without encryption. Whoever has a link sees that seat's cards."
            say(f"Warning: {warning}")
        if self.table.is_resumed:
            say("The score so far is kept. A deal that was interrupted starts again, with the same cards.")
        if len(people) == 1:
            say("Take your seat in a browser. Ctrl-C stops.")
        else:
            say("Give each player their own link. The deal begins when all have opened theirs. Ctrl-C stops.")
        for each in people:
            say(f"  {each.seat} ({each.name}): {self.links.link(each)}")
        # With several people, there is no telling which of them is at this machine.
        if self.browse and len(people) == 1:
            _open_browser(self.links.link(people[0], from_here=True))

    def deals_ended(self, tally: Tally, deals: list[DealRecord]) -> None:
        for deal in deals:
            self.table.deal_ended(deal, is_last=tally.end is not None)


def _open_browser(link: str) -> None:
    # In a process apart, so that a browser neither writes into the result nor dies of Ctrl-C; and without TERM,
    # which would let a text browser be chosen.
    with contextlib.suppress(OSError):
        subprocess.Popen(
            [sys.executable, "-I", "-m", "webbrowser", "-t", link],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={name: value for name, value in os.environ.items() if name != "TERM"},
            start_new_session=True,
        )
