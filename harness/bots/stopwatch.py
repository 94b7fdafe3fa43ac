"""Times a bot without charging it for the referee's own delays."""

import asyncio
from collections.abc import Callable
from time import monotonic


class Stopwatch:
    """A clock that leaves out the referee's own delays. It calls `expire` once the limit is reached.

    It counts in short ticks. A tick that comes late means that the referee was busy, stopped or starved of processor
    time, and counts no more than a prompt one.
    """

    __slots__ = ("_counted", "_expire", "_is_running", "_last", "_limit", "_tick", "_timer")

    def __init__(self, expire: Callable[[], None]) -> None:
        self._expire = expire
        self._limit: float | None = None
        self._counted = self._last = self._tick = 0.0
        self._is_running = False
        # It outlasts a stop, so that a run of quick answers does not cost a timer each.
        self._timer: asyncio.TimerHandle | None = None

    def start(self, limit: float | None, tick: float) -> None:
        self._limit, self._counted, self._last, self._is_running = limit, 0.0, monotonic(), True
        if self._timer is None or tick != self._tick:
            self._tick = tick
            self._set_timer()

    def stop(self) -> float:
        self._is_running = False
        return self._count()

    def _count(self) -> float:
        now = monotonic()
        self._counted += min(now - self._last, 1.5 * self._tick)
        self._last = now
        return self._counted

    def _set_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(self._tick, self._on_tick)

    def _on_tick(self) -> None:
        self._timer = None
        if not self._is_running:
            return
        counted = self._count()
        if self._limit is not None and counted > self._limit:
            self._expire()
        else:
            self._set_timer()
