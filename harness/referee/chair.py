"""Carries a seat's requests to its bot, and brings back what came of them."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from harness.bots.connection import Connection
from harness.bots.link import LinkError
from harness.common.errors import StartError
from harness.referee.seat import Broken, Player, Request, Steps

T = TypeVar("T")


class Chair:
    """`start` seats the bot, and is told whether that is a restart. `connection` is the latest, dead or alive."""

    def __init__(self, player: Player, start: Callable[[bool], Awaitable[Connection]]) -> None:
        self.player = player
        self.connection: Connection | None = None
        self._start = start

    async def run(self, steps: Steps[T]) -> T:
        reply: Any = None
        while True:
            try:
                step = steps.send(reply)
            except StopIteration as stop:
                return stop.value  # type: ignore[no-any-return]
            if isinstance(step, Request):
                reply = await self.send(step)
                continue
            try:
                self.connection = await self._start(self.connection is not None)
                reply = self.connection.ready
            except StartError as error:
                reply = str(error)

    async def send(self, request: Request) -> tuple[bytes, float] | Broken:
        assert self.connection is not None
        link = self.connection.link
        was_whole = link.failure is None
        try:
            return await link.ask(*request), link.waited
        except LinkError as error:
            detail = await self.connection.explain(error)
            await self.connection.abort()
            return Broken(error.kind, detail, link.waited if was_whole else None)
