"""`replay --pdb`: asks a Python bot again, and stops it in the debugger."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial

from harness.bots.entrant import Entrant
from harness.common.errors import InputError
from harness.common.tasks import run_interruptibly
from harness.common.text import say
from harness.config.options import Settings
from harness.events.confining import is_a_strangers
from harness.workbench.findings import Replayed, ReplayFindings, place_of
from harness.workbench.replayer import DebuggerQuit, ReplayBatch, Replayer


def debugged(entrant: Entrant, descriptors: str = "", stops: tuple[int, ...] = ()) -> Entrant:
    """The entrant as it must be to stop at those actions of its first deal. Raises `InputError` if it cannot."""
    for part in filter(is_a_strangers, entrant.parts):
        raise InputError(f"--pdb would give your terminal to a sandboxed bot. If you trust it, add --trust {part.name}")
    places = tuple((1, action) for action in stops)
    if all(part.endpoint.debugged(descriptors, places) is None for part in entrant.parts):
        raise InputError(f"--pdb is for a Python bot that is started here, and {entrant.endpoint.spec} is not one.")
    return entrant.with_endpoints(lambda part: part.endpoint.debugged(descriptors, places) or part.endpoint)


def debug(
    entrant: Entrant, settings: Settings, found: ReplayFindings, sitting_of: Callable[[Replayed], ReplayBatch]
) -> None:
    """Asks again, a deal at a time: up to the first exception, or else at the decisions of most interest.

    `sitting_of` gives a sitting with only the deal of that decision.
    """
    errors = [each for each in found.kept if each.fault and each.fault.kind == "error"]
    stops = found.changed or (found.kept if found.keeps_all else [])
    found.keeps_all = False  # The author sees each position in the debugger.
    if not errors and not stops:
        return say("No decision changed and none raised an exception. To stop at one, add --board N.")
    by_deal: dict[int, list[Replayed]] = {}
    for each in errors[:1] or stops:
        by_deal.setdefault(id(each.source), []).append(each)
    with _terminal() as descriptors, contextlib.suppress(DebuggerQuit):
        for decisions in by_deal.values():
            say(f"At {place_of(decisions[0].source)}. `turn` is the view; c continues, q quits.")
            bot = debugged(entrant, descriptors, () if errors else tuple(each.action for each in decisions))
            replayer = Replayer(bot, settings, partial(_leave_after, decisions[-1].action), is_debugged=True)
            with contextlib.suppress(_Done):
                run_interruptibly(partial(replayer.run, [sitting_of(decisions[0])]))


class _Done(Exception):
    """The deal's last stop has been passed."""


def _leave_after(action: int, decision: Replayed) -> None:
    if decision.action >= action:
        raise _Done


@contextlib.contextmanager
def _terminal() -> Iterator[str]:
    """Descriptors for a bot's process to inherit. Its own input and output are the referee's."""
    sys.stdout.flush()
    copies = os.dup(0), os.dup(1)
    try:
        yield f"{copies[0]} {copies[1]}"
    finally:
        for copy in copies:
            os.close(copy)
