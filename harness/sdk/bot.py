"""The class that a bot extends."""

from collections.abc import Awaitable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

from harness.rules import Call, Card, Format, Seat
from harness.rules.meanings import Meaning
from harness.sdk.turn import Turn, Update


@dataclass(frozen=True, slots=True)
class Action:
    """A call or a card, with what the bot says about it.

    A call's `explanation` and `meaning` go to the opponents and the log, never to partner. A `note` goes to the log.
    `usage` is what the action cost, in the bot's own units, such as `{"tokens": 812}`. No seat sees it.
    """

    choice: Call | Card
    explanation: str = ""
    note: str = ""
    meaning: Meaning | None = None
    usage: Mapping[str, float] | None = None


class Subscription(Enum):
    """Which events `Bot.update` is called for."""

    NONE = 0
    DEAL_END = 1
    EVERY_ACTION = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class Seating:
    """The bot's seat and the settings of its match. `move_time` is in seconds, and None without a clock."""

    seat: Seat = Seat.NORTH
    format: Format = Format.TEAMS
    move_time: float | None = None
    team: str = ""
    opponents: str = ""
    opponents_system: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    bidding_only: bool = False


Answer = Call | Card | Action


class Bot:
    """The base class of a bot. Write `call` and `play`, plain or `async`; or `act`, to take a batch of turns at once.

    One instance sits in one seat for one match, and plays many deals at once. Every turn carries all that
    the seat may know; a bot that remembers more keeps it by `turn.deal_id`, or sets `max_tables = 1`.
    """

    version: str = ""
    max_tables: int = 1024
    # How many turns share a request and its clock. None: 1, or 8 for an async bot, or 64 for one with `act`.
    parallel_turns: int | None = None
    # None: DEAL_END for a bot that has `update`, and otherwise NONE.
    subscription: Subscription | None = None
    # Set before `start` is called.
    seating: Seating = Seating()

    def start(self) -> Awaitable[None] | None:
        """Called once, before the first turn: the place to read `self.seating.options`."""
        return None

    def call(self, turn: Turn) -> Call | Action | Awaitable[Call | Action]:
        raise NotImplementedError(f"{type(self).__name__} has no method call(self, turn)")

    def play(self, turn: Turn) -> Card | Action | Awaitable[Card | Action]:
        raise NotImplementedError(f"{type(self).__name__} has no method play(self, turn)")

    def act(self, turns: Sequence[Turn]) -> Sequence[Answer] | Awaitable[Sequence[Answer]]:
        """One answer for each turn, in order. A bot that has this method is not asked to `call` or `play`."""
        raise NotImplementedError(f"{type(self).__name__} has no method act(self, turns)")

    def update(self, update: Update) -> Awaitable[None] | None:
        """Called for each event that `subscription` asks for, and for the bot's own faults."""
        return None
