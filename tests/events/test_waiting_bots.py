"""Bots must not take the machine from those that play."""

import asyncio

import psutil

from harness.bots.connection import hello
from harness.bots.launcher import Launcher
from harness.bots.pool import KeepAlivePolicy, Pool
from harness.bots.process_tree import descendants
from harness.bots.specs import parse_bot
from harness.common import machine
from harness.config.options import Settings
from harness.rules import Format, Seat
from tests.support import wait_for


def test_a_bot_that_waits_on_a_clock_is_paused_and_then_plays_again(tmp_path):
    bot = parse_bot("random")
    greeting = hello(bot, Seat.NORTH, [bot], Format.TEAMS, Settings())

    def is_paused(connection):
        pids = descendants(connection.launched.process.pid)
        return {psutil.Process(pid).status() for pid in pids} == {psutil.STATUS_STOPPED}

    async def main():
        async with Launcher() as launcher:
            pool, processes = Pool(launcher), set()
            for cards in (1, 2):
                connection = await pool.take(bot, greeting, cards, 60, False, tmp_path / "output")
                processes.add(connection.launched.process)
                assert not is_paused(connection)
                pool.keep(connection)
                await pool.make_room([], 0, KeepAlivePolicy(["random"], is_paused=True))
                wait_for(lambda connection=connection: is_paused(connection))
            await pool.dismiss()
            [process] = processes
            assert await process.ended == 0

    asyncio.run(main())


def test_large_bots_get_room_to_grow(monkeypatch):
    monkeypatch.setattr(machine, "cores", lambda: 8)
    monkeypatch.setattr(machine, "free_memory", lambda: 16 << 30)
    assert machine.fitting_jobs(3 << 30) == 1 < machine.fitting_jobs(400 << 20)
