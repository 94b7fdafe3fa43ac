"""How many turns, or how many updates, go into one request."""

from harness.protocol import LARGEST_REQUEST

LARGEST_BATCH = 1024
# Seconds. A batch grows while it is answered more quickly than the first, and shrinks once it takes the second.
_QUICK, _SLOW = 0.5, 1.5


class BatchSizer:
    """The number of items for a bot's next request. It keeps an answer to about a second.

    A message costs some thirty times as much as an action inside one, so a quick bot needs large batches. A slow one
    needs small batches, or it would pass the hang time. Where a bot is timed, the size `is_fixed`.
    `scripts/bench controllers batches-grow` shows the gain.
    """

    def __init__(self, is_fixed: bool) -> None:
        self.size = LARGEST_BATCH
        self._is_fixed = is_fixed
        self._smallest, self._largest = 1, LARGEST_BATCH

    def reset(self, parallel_turns: int) -> None:
        """Begins again, for a new process, from the number that it works on side by side."""
        self.size = self._smallest = parallel_turns

    def answered(self, count: int, seconds: float) -> None:
        if self._is_fixed:
            return
        if seconds > _SLOW:
            self.size = max(self._smallest, int(count / seconds))
        elif seconds < _QUICK and count == self.size:
            # In steps, not by the time taken, so that a quick bot's stream is the same from run to run.
            self.size = min(2 * count, self._largest)

    def limit_to(self, largest: int) -> None:
        """Keeps every later batch to that size, or to what the bot asked for if that is more."""
        self._largest = max(largest, self._smallest)
        self.size = min(self.size, self._largest)


def count_that_fits(items: list[bytes]) -> int:
    """How many of the encoded items, from the first, fit within the protocol's limit on a request's bytes."""
    room = LARGEST_REQUEST - 16
    if sum(map(len, items)) <= room:
        return len(items)
    return next(count for count, item in enumerate(items) if (room := room - len(item)) < 0)
