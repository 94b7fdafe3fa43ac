"""Which deals of an unfinished run may be shown to others: none that a match has yet to play."""

import copy
import heapq
from collections import defaultdict

from harness.runs.state import State
from harness.runs.tally import SHARED_CARDS, Tally


def shareable(state: State, match: int | None = None) -> tuple[State, int]:
    """The run without the deals that another match has yet to play, and the number of deals that were left out.

    The results of finished matches are kept, since they give no card away. With `match`, only that match's
    deals are counted.
    """
    if state.is_over or state.run.compared:
        return state, 0
    unfinished: defaultdict[int, list[Tally]] = defaultdict(list)
    for tally in state.owed:
        unfinished[tally.cards].append(tally)
    # Two, because the slowest match does not hold back its own deals.
    slowest = {cards: heapq.nsmallest(2, group, key=lambda tally: tally.units) for cards, group in unfinished.items()}
    are_dealt_again = state.run.shares_deals and state.next_stage is not None

    shown, left_out = copy.copy(state), 0
    shown.tallies = list(state.tallies)
    for tally in state.counting:
        others = [other.units for other in slowest.get(tally.cards, ()) if other is not tally]
        if others or are_dealt_again:
            last = 0 if are_dealt_again else others[0]
            units = [*range(last + 1, tally.units + 1), *(unit for unit in tally.open_units if unit > last)]
            if match in (None, tally.pairing.number):
                left_out += sum(len(tally.places(unit)) for unit in units)
            shown.tallies[tally.pairing.number - 1] = tally.up_to(last)
    return shown, left_out


def publishable(state: State) -> list[Tally]:
    """The matches whose deals `publish` shows: those that have ended, and share no deal with one still to play."""
    owed = {tally.cards for tally in state.owed} | ({SHARED_CARDS} if state.next_stage else set())
    return [tally for tally in state.tallies if tally.cards not in owed]
