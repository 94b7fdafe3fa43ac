"""Keeps idle bots running until their next match, to avoid restarting them."""

import asyncio
import contextlib
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.bots.connection import Connection, greet, start
from harness.bots.entrant import Entrant
from harness.bots.launcher import Launcher
from harness.bots.version_guard import VersionGuard
from harness.common import machine
from harness.common.errors import StartError
from harness.protocol import bot_pb2 as pb

# Seconds. A bot that takes longer to start is worth keeping even where that has a cost.
SLOW_START = 3.0
# The bytes that a bot is assumed to use if its memory cannot be measured.
_USUAL_MEMORY = 200 << 20


@dataclass(frozen=True, slots=True)
class KeepAlivePolicy:
    """Which bots to keep running between matches, in order of priority. `jobs` is how many share the machine."""

    names: Sequence[str] = ()
    jobs: int = 1
    # Whether they are paused while they wait, so that they cannot slow a bot that is on a clock.
    is_paused: bool = False


class Pool:
    """The running bots that have no seat at present.

    A process only ever sits in one seat, and never meets the same cards twice. Keeping it spares a start in
    each match of a tournament: `scripts/bench controllers processes-kept` shows the gain.
    """

    def __init__(self, launcher: Launcher) -> None:
        self.launcher = launcher
        self.guard = VersionGuard(launcher.folder)
        # By the bot's name, its seat and a number: a comparison's opponent has the same seat in two matches.
        self._waiting: dict[tuple[str, int, int], Connection] = {}
        # The bots that have failed to take a second stream.
        self._single_use: set[str] = set()
        self._spare_memory = machine.free_memory() // 4

    def keep(self, connection: Connection) -> None:
        self._waiting[connection.entrant.name, connection.hello.seat, id(connection)] = connection

    async def make_room(self, playing: Container[str], cards: int, keep_alive: KeepAlivePolicy) -> None:
        """Ends the last match's streams, and stops the processes that are not kept for a later match."""
        await asyncio.gather(*(self._rest(each) for each in self._waiting.values() if not each.memory))
        places = {name: place for place, name in enumerate(keep_alive.names)}
        leaving, memory, count, most = [], 0, 0, machine.spare_processes(keep_alive.jobs)
        for key, each in sorted(self._waiting.items(), key=lambda item: places.get(_team(item[1]), 0)):
            if _team(each) in playing:
                stays = not each.met or (each.memory and cards not in each.met)
            elif stays := each.memory and _team(each) in places:
                memory, count = memory + each.memory, count + 1
                stays = memory <= self._spare_memory // keep_alive.jobs and count <= most
            if not stays:
                leaving.append(key)
        await asyncio.gather(*(self._waiting.pop(key).close() for key in leaving))
        for each in self._waiting.values():
            if keep_alive.is_paused and each.launched and _team(each) not in playing:
                each.launched.process.pause()

    async def dismiss(self) -> None:
        waiting, self._waiting = self._waiting, {}
        await asyncio.gather(*(connection.close() for connection in waiting.values()))
        await self.launcher.wait_for_closing()

    async def abort(self) -> None:
        waiting, self._waiting = self._waiting, {}
        await asyncio.gather(*(connection.abort() for connection in waiting.values()))

    async def take(
        self, entrant: Entrant, hello: pb.Hello, cards: int, start_time: float, again: bool, output: Path
    ) -> Connection:
        """A bot for a seat. `cards` identifies the set of deals that it will play. Raises `StartError`."""
        connection = None
        if key := next((key for key in self._waiting if key[:2] == (entrant.name, hello.seat)), None):
            old = self._waiting.pop(key)
            if old.launched:
                old.launched.process.resume()
            if cards in old.met:
                await old.close()
            elif not old.met and old.hello == hello and old.link.failure is None:
                connection = old
            else:
                connection = await self._greet_again(old, hello, start_time, output)
        connection = connection or await start(self.launcher, entrant, hello, start_time, guard=self.guard)
        connection.met |= {cards}
        connection.memory = 0  # Whether it is fit to wait is judged anew after each match.
        if connection.launched:
            connection.launched.process.output.send_to(output)
        await connection.take_seat(again)
        return connection

    async def _rest(self, connection: Connection) -> None:
        """Ends the bot's stream, and sets `connection.memory` if its process is worth keeping for another."""
        # One whose stream was cut off may be thinking still, and an adapter may have to start its client again.
        is_sound = not connection.met or (await connection.link.close() and not connection.link.is_adapted)
        is_wanted = (is_sound or connection.seconds > SLOW_START) and connection.entrant.name not in self._single_use
        if is_wanted and connection.launched:
            connection.memory = connection.launched.process.memory() or _USUAL_MEMORY

    async def _greet_again(
        self, old: Connection, hello: pb.Hello, start_time: float, output: Path
    ) -> Connection | None:
        await old.link.close()
        if old.launched and old.met:
            old.launched.process.output.send_to(output)
        # A bot that cannot take a second stream just gets a new process, and soon.
        with contextlib.suppress(StartError):
            connection = await greet(old.entrant, old.launched, hello, min(start_time, 2 + 3 * old.seconds))
            connection.met, connection.seconds = old.met, max(old.seconds, connection.seconds)
            return connection
        self._single_use.add(old.entrant.name)
        return None


def _team(connection: Connection) -> str:
    return connection.entrant.team or connection.entrant.name
