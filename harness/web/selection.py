"""Chooses the units that the page itself holds, so that it opens at once and is of use when sent alone."""

import heapq
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, compress, islice, zip_longest

from harness.runs.state import State
from harness.runs.tally import Tally

# A match's number, and a unit's within it.
UnitKey = tuple[int, int]
MOST_DEALS = 2000
# A limit on the size of the log's lines too, since bots can write long notes.
MOST_BYTES = 6_000_000
# How many units the page holds of a run that does not fit whole.
SELECTED_UNITS = 300


def select(state: State, asked: Collection[UnitKey], faulty: Iterable[UnitKey]) -> dict[UnitKey, list[bytes]]:
    """The units that were asked for, and as many others as fit, with their deals' lines."""
    shown = {tally.pairing.number: tally.shown_count for tally in state.counting}
    may_fit = sum(tally.shown_count * len(tally.pairing.rooms) for tally in state.counting) <= MOST_DEALS
    capacity = sum(shown.values()) if may_fit else max(SELECTED_UNITS, len(shown))
    per_match = capacity if may_fit else capacity // len(shown) + 1
    swings = _interleaved(_biggest_swings(tally, per_match) for tally in state.counting)
    firsts = _interleaved(
        [(t.pairing.number, unit) for unit in islice(t.shown_units(), per_match)] for t in state.counting
    )
    # The same iterator three times: three swings for each of the others.
    ranked = dict.fromkeys(_interleaved([swings, swings, swings, firsts, dict.fromkeys(faulty)]))

    chosen: dict[UnitKey, list[bytes]] = {}
    deals = size = 0
    for key in dict.fromkeys(chain(asked, islice(ranked, capacity))):
        found = list(state.log.lines_at(state.tallies[key[0] - 1].places(key[1])))
        more_deals, more_size = deals + len(found), size + sum(map(len, found))
        if key in asked or not chosen or (more_deals <= MOST_DEALS and more_size <= MOST_BYTES):
            chosen[key], deals, size = found, more_deals, more_size
    return dict(sorted(chosen.items()))


def _biggest_swings(tally: Tally, count: int) -> Iterator[UnitKey]:
    """A match's biggest swings, to each side in turn so that the winner's worst boards are among them."""
    margins = tally.margins
    picks = heapq.nlargest, heapq.nsmallest
    ends = (pick(count, compress(range(tally.units), margins), key=margins.__getitem__) for pick in picks)
    return _interleaved([(tally.pairing.number, place + 1) for place in end] for end in ends)


def _interleaved(queues: Iterable[Iterable[UnitKey]]) -> Iterator[UnitKey]:
    return filter(None, chain.from_iterable(zip_longest(*queues)))
