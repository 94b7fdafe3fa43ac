"""One client, from its seating to the end of its session."""

import contextlib
import time
from collections import deque
from collections.abc import Iterable

from harness.bots.bluechip import lines
from harness.bots.bluechip.line_socket import ClientLost, LineSocket, decoded
from harness.bots.bluechip.lines import ClientAction, Ready
from harness.bots.bluechip.messages import Message
from harness.rules import Seat
from harness.sdk import Turn

# Seconds to wait for a request before its line is sent all the same, since some clients leave one out.
PATIENCE = 3.0
# Longer before the first deal, when a client may be loading and no clock is running.
_PATIENCE_TO_START = 20.0
# A client that has let this many lines go by in silence is not waited for until it speaks.
_MOST_SILENCES = 3


class ProtocolError(Exception):
    """The client has broken the protocol, and is lost for this deal. The message is a sentence."""


class Session:
    """The table manager's side of the dialogue with one seated client."""

    def __init__(self, connection: LineSocket, seat: Seat) -> None:
        self.dummy: Seat | None = None
        self._connection, self._seat = connection, seat
        self._outbox: deque[Message] = deque()
        self._asked: set[Ready] = set()
        self._silences = 0

    def sit_down(self, team: str, opponents: str) -> None:
        """Answers the client's first line, and returns once it is ready to start."""
        self._connection.send(lines.seated(self._seat, team))
        self._wait_for(Ready("teams"), time.monotonic() + PATIENCE)
        self._connection.send(lines.teams(self._seat, team, opponents))
        self._wait_for(Ready("start"), time.monotonic() + _PATIENCE_TO_START)

    def begin_deal(self) -> None:
        self.dummy = None
        self._asked.clear()

    def queue(self, messages: Iterable[Message]) -> None:
        self._outbox += messages

    def flush(self, deadline: float, keep: int = 0) -> None:
        """Sends all but `keep` of the queued lines, each once it is asked for or the wait is over."""
        while len(self._outbox) > keep:
            message = self._outbox.popleft()
            if message.answers is not None:
                patience = PATIENCE if self._silences < _MOST_SILENCES else 0
                self._silences += 1
                self._wait_for(message.answers, min(deadline, time.monotonic() + patience))
            self._connection.send(message.line)

    def choice(self, turn: Turn) -> ClientAction:
        """Waits for the client's call or card, which may be an illegal one. The referee keeps the clock."""
        while not isinstance(heard := self._hear(None), ClientAction):
            if heard is not None and heard.wants == "card" and _is_to_come(heard, turn):
                raise ProtocolError(
                    f"It asked for {heard.seat}'s card to trick {heard.trick}, and had not played its own."
                )
        if heard.choice is None:
            raise ProtocolError(f"It sent {_quoted(heard)}, which names no call or card.")
        if (heard.seat or self.dummy) not in (turn.acting, self._seat):
            raise ProtocolError(f"It sent {_quoted(heard)} when it was {turn.acting}'s turn.")
        return heard

    def end(self) -> None:
        with contextlib.suppress(ClientLost):
            self._connection.send(lines.END_OF_SESSION)
        self._connection.close()

    def _wait_for(self, request: Ready, deadline: float) -> None:
        while request not in self._asked:
            if isinstance(heard := self._hear(deadline), ClientAction):
                raise ProtocolError(f"It sent {_quoted(heard)} out of turn.")
            if time.monotonic() >= deadline:
                break
        self._asked.discard(request)

    def _hear(self, deadline: float | None) -> ClientAction | Ready | None:
        line = self._connection.receive(deadline)
        if line is not None:
            self._silences = 0
        match heard := lines.read(line or ""):
            case "abort":
                raise ClientLost("sent abort_connection")
            case Ready(wants, seat, trick):
                seat = seat or (self.dummy if wants == "card" else None)
                self._asked.add(Ready(wants, seat))
                return Ready(wants, seat, trick)
            case ClientAction():
                return heard
        return None


def _is_to_come(request: Ready, turn: Turn) -> bool:
    """Whether the card asked for can only follow the client's own."""
    trick = len(turn.tricks) + 1
    has_played = any(seat is request.seat for seat, _ in turn.trick)
    return request.trick > trick or (request.trick == trick and not has_played and request.seat is not turn.acting)


def _quoted(heard: ClientAction) -> str:
    return repr(decoded(heard.line)[:200])
