"""Times a bot without charging it for the referee's own delays."""

import asyncio
from collections.abc import Callable


class Stopwatch:
    """Counts in short ticks. A tick that comes late means that the referee was busy, stopped or starved of
    processor time, and counts no more than a prompt one. `expire` is called once `limit` seconds are counted.
    """

    __slots__ = ("_counted", "_expire", "_last", "_limit", "_loop", "_tick", "_timer")

    def __init__(self, limit: float | None, tick: float, expire: Callable[[], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._limit, self._tick, self._expire = limit, tick, expire
        self._counted = 0.0
        self._last = self._loop.time()
        self._timer = self._loop.call_at(self._last + tick, self._on_tick)

    def stop(self) -> float:
        self._timer.cancel()
        return self._count()

    def _count(self) -> float:
        now = self._loop.time()
        self._counted += min(now - self._last, 1.5 * self._tick)
        self._last = now
        return self._counted

    def _on_tick(self) -> None:
        counted = self._count()
        if self._limit is not None and counted > self._limit:
            self._expire()
        else:
            self._timer = self._loop.call_at(self._last + self._tick, self._on_tick)
