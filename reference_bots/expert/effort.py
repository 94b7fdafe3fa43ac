"""How much the expert may do for one turn."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Sample = TypeVar("Sample")
Result = TypeVar("Result")

# A solve cannot be interrupted, so under a clock it runs here while the answer keeps its own time. DDS releases
# the interpreter's lock.
_WORKER = ThreadPoolExecutor(max_workers=1)


class Effort:
    """Made as a turn begins, which starts its clock."""

    def __init__(self, samples: int, move_time: float | None) -> None:
        self.samples = samples
        # The rest of the clock is for the answer's journey, on a machine that may be busy.
        self._deadline = None if move_time is None else time.monotonic() + 0.6 * move_time - 0.03

    def each(self, work: Callable[[Sample], Result], samples: Iterator[Sample], count: int) -> Iterator[Result]:
        """The work's result for that many samples, or for as many as the clock allows."""
        if self._deadline is None:
            yield from map(work, islice(samples, count))
            return
        took = 0.0
        for _ in range(count):
            started = time.monotonic()
            if started + took >= self._deadline:
                return
            future = _WORKER.submit(lambda: work(next(samples)))
            try:
                yield future.result(self._deadline - started)
            except TimeoutError:
                future.cancel()
                return
            took = time.monotonic() - started
