"""Notifies waiting tasks of any change at the table."""

import asyncio
import contextlib
from collections.abc import Callable


class ChangeNotifier:
    """Wakes every task that is waiting whenever a change is announced."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def announce(self) -> None:
        self._event.set()
        self._event = asyncio.Event()

    async def next(self, seconds: float | None = None) -> None:
        """Waits for a change, for at most `seconds`."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._event.wait()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self.next()
