"""One bot in one seat: starts it, sends it one request at a time, and reads its responses."""

import contextlib
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

from google.protobuf.message import DecodeError

from harness.bots.connection import Connection
from harness.bots.link import LinkError
from harness.common.errors import StartError
from harness.config.options import Settings
from harness.protocol import bot_pb2 as pb
from harness.referee import judge, view
from harness.referee.batching import LARGEST_BATCH, BatchSizer
from harness.referee.clock import MARGIN, Clock
from harness.referee.table import Table
from harness.rules import Seat

TURNS, UPDATES = pb.PlayRequest.TURNS_FIELD_NUMBER, pb.PlayRequest.UPDATES_FIELD_NUMBER


class Answers(NamedTuple):
    """The response to a request of turns: one action for each, and the seconds that they took together."""

    actions: list[judge.Action]
    seconds: float


class Acknowledgement(NamedTuple):
    """The response to a request of updates: the error that the bot reported, if any, and the seconds that it took."""

    error: str
    seconds: float


@dataclass(frozen=True, slots=True)
class Failure:
    """A request that failed as a whole.

    `kind` is the kind of fault, `rule` is the protocol's rule that was broken, and `detail` completes "The bot ...".
    Unless the request `was_sent`, the stream had broken before it.
    """

    kind: str
    rule: str
    detail: str
    seconds: float
    was_sent: bool = True


class Player:
    """The referee's end of the stream to one bot in one seat. It reads tables, and never changes one.

    `start` starts the bot, and is told whether that is a restart. `connection` is the latest, dead or alive.
    `start_error` says why the bot no longer starts; it is then not asked again.
    """

    def __init__(
        self,
        seat: Seat,
        settings: Settings,
        start: Callable[[bool], Awaitable[Connection]],
        is_person: bool = False,
        has_forfeited: bool = False,
    ) -> None:
        self.seat = seat
        self.clock = Clock(seat, settings, is_person)
        self.turn_batches = BatchSizer(is_fixed=settings.is_timed)
        self.update_batches = BatchSizer(is_fixed=self.clock.update_limit is not None or bool(settings.deal_time))
        self.connection: Connection | None = None
        self.is_seated = False
        self.is_dismissed = has_forfeited
        self.start_error: str | None = None
        # What the bot's Ready asked for.
        self.max_tables = LARGEST_BATCH if has_forfeited else 1
        self.parallel_turns = 1
        self.hears_deal_ends = self.hears_actions = False
        # The keys of its options that the bot says it has not looked at.
        self.unread_options: set[str] = set()
        # The encoded updates that are still to be sent, each with its table.
        self.updates: deque[tuple[Table, bytes]] = deque()
        # The seconds that the bot has been waited for in all its requests.
        self.waited = 0.0
        self._start = start
        self._stopping_seconds = 0.0

    async def sit_down(self) -> bool:
        """Starts the bot, unless it is running or known not to start. Returns whether it is seated."""
        if self.is_seated or self.is_dismissed or self.start_error is not None:
            return self.is_seated
        try:
            self.connection = await self._start(self.connection is not None)
        except StartError as error:
            self.start_error = str(error)
            return False
        ready = self.connection.ready
        self.is_seated = True
        self.max_tables = max(1, ready.max_tables)
        self.parallel_turns = min(max(1, ready.parallel_turns), LARGEST_BATCH)
        self.hears_actions = ready.subscription == pb.SUBSCRIPTION_EVERY_ACTION
        self.hears_deal_ends = self.hears_actions or ready.subscription == pb.SUBSCRIPTION_DEAL_END
        self.unread_options = {key for key in ready.unread_options if key in self.connection.hello.options}
        self.turn_batches.reset(self.parallel_turns)
        self.update_batches.reset(self.parallel_turns)
        return True

    @property
    def remembers_restart(self) -> bool:
        """Whether what the bot has seen can outlast its process: in a file, over the network, or at its address."""
        if self.connection is None:
            return False
        launched, grants = self.connection.launched, self.connection.entrant.grants
        return launched is None or launched.program.confinement is None or bool(grants.get("network"))

    async def restart(self) -> float:
        """As `sit_down`. Returns the seconds for which the bot could think, from its failure until it was ready."""
        began, remembers = monotonic(), self.remembers_restart
        await self.sit_down()
        return self._stopping_seconds + monotonic() - began if remembers else 0.0

    def dismiss(self) -> None:
        """The bot is asked no more."""
        self.is_seated, self.is_dismissed = False, True

    def queue_update(self, table: Table, score_ns: int | None = None) -> None:
        """Queues news of the table's latest action, or of its start, if the bot subscribes to that."""
        if self.hears_deal_ends:
            fault = view.latest_fault(table, self.seat)
            if self.hears_actions or fault or score_ns is not None:
                self.updates.append((table, view.update(table, self.seat, score_ns, fault)))

    def encode_turns(self, tables: list[Table]) -> list[bytes]:
        if self.clock.deal_time is None:
            return list(map(view.turn, tables))
        return [view.timed_turn(table, self.clock.bank_left(table.times)) for table in tables]

    async def ask(self, turns: list[bytes], limit: float | None) -> Answers | Failure:
        """Sends encoded turns in one request."""
        reply = await self.send(view.request(TURNS, turns), limit)
        if isinstance(reply, Failure):
            return reply
        response, seconds = reply
        self.turn_batches.answered(len(turns), seconds)
        try:
            return Answers(judge.read_actions(response, len(turns)), seconds)
        except judge.MalformedResponse as wrong:
            return Failure("malformed", "one-action-a-turn", str(wrong), seconds)

    async def tell(self, updates: list[bytes]) -> Acknowledgement | Failure:
        """Sends encoded updates in one request."""
        reply = await self.send(view.request(UPDATES, updates), self.clock.update_limit)
        if isinstance(reply, Failure):
            return reply
        response, seconds = reply
        self.update_batches.answered(len(updates), seconds)
        try:
            return Acknowledgement(judge.read_acknowledgement(response), seconds)
        except judge.MalformedResponse as wrong:
            return Failure("malformed", "empty-response", str(wrong), seconds)

    async def send(self, request: bytes, limit: float | None) -> tuple[bytes, float] | Failure:
        """Returns the response and the seconds that it took. If the stream breaks, the bot is stopped."""
        assert self.connection is not None
        link = self.connection.link
        was_sent = link.failure is None
        try:
            # A request on a clock is timed more finely.
            response = await link.ask(request, self.clock.timeout(limit), 0.1 if limit is None else 0.02)
        except LinkError as error:
            failed_at = monotonic()
            self.waited += link.waited
            detail = await self.connection.explain(error)
            await self.connection.abort()
            self.is_seated, self._stopping_seconds = False, monotonic() - failed_at
            rule = {"timeout": "hang", "malformed": "one-response"}.get(error.kind, error.kind)
            if error.kind == "timeout" and limit is not None:
                rule, detail = "clock", f"did not answer on a clock of {limit:g} s"
            return Failure(error.kind, rule, detail, link.waited, was_sent)
        self.waited += link.waited
        if self.unread_options:
            with contextlib.suppress(DecodeError):  # The caller judges a malformed response.
                self.unread_options.difference_update(pb.PlayResponse.FromString(response).actions.options_read)
        if limit is not None and link.waited > limit + MARGIN:
            return Failure("timeout", "clock", f"took {link.waited:.2f} s on a clock of {limit:g} s", link.waited)
        return response, link.waited

    def share(self, seconds: float, turns: int) -> float:
        """One turn's part of a request's time. Turns that are worked on side by side each have the whole."""
        return seconds * min(self.parallel_turns, turns) / turns
