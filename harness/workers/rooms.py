"""The rooms that a worker has seated for a match."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from harness.common.tasks import all_of
from harness.referee.player import Player
from harness.referee.room import Room
from harness.runs.lines import Pairing
from harness.workers.slices import MatchSetup


class MatchRoom(NamedTuple):
    """A room with its match and its name. In a comparison, the cards are played in rooms of their own."""

    pairing: Pairing
    name: str
    room: Room
    is_for_cards: bool = False


async def start_bots(match: MatchSetup, rooms: Sequence[MatchRoom]) -> None:
    """Starts those that are not running yet."""
    places = asyncio.Semaphore(match.starts_at_once)

    async def sit_down(player: Player) -> None:
        async with places:
            await player.sit_down()

    await all_of([sit_down(player) for each in rooms for player in each.room.players])


async def play_rooms(match: MatchSetup, rooms: Sequence[MatchRoom]) -> None:
    """Plays until no room's director has more deals."""
    if match.settings.is_timed:
        # The rooms take turns, so that the referee is idle whenever a bot is being timed.
        while rooms:
            rooms = [each for each in rooms if await each.room.step()]
    else:
        await all_of([each.room.play() for each in rooms])
