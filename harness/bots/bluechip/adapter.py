"""Answers one stream of the referee's requests with one client's calls and cards.

A client remembers the deal, and cannot be told that an action was replaced. So after any fault the adapter gives
the default actions for the rest of that deal, which cost no further fault, and seats a fresh client for the next.
"""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Sequence

from harness.bots.bluechip import control, lines, messages
from harness.bots.bluechip.line_socket import ClientLost, decoded, trace
from harness.bots.bluechip.listener import Listener
from harness.bots.bluechip.session import ProtocolError, Session
from harness.bots.bluechip.switches import Switches
from harness.protocol import bot_pb2 as pb
from harness.protocol import codes
from harness.rules import Call, Card, Side
from harness.sdk import Turn, Update

_DEFAULT_NOTE = "A default action: after its fault, the Blue Chip client cannot follow this deal."


class Adapter:
    """Translates between one stream of the referee's and one Blue Chip client."""

    def __init__(self, command: Sequence[str], switches: Switches, only_bids: bool = False) -> None:
        self._only_bids = only_bids
        self._command, self._switches = command, switches
        self._listener: Listener | None = None
        self._session: Session | None = None
        self._clock = math.inf
        # The id of the deal that the client is in, and the number of its actions so far.
        self._place: tuple[int, int] | None = None
        self._chosen: Call | Card | None = None
        self._this_board: dict[Side, float] = defaultdict(float)
        self._total: dict[Side, float] = defaultdict(float)
        self._last_action = 0.0
        self._just_timed = False
        self._closing = threading.Lock()

    def answer(self, data: bytes) -> bytes:
        request = pb.PlayRequest.FromString(data)
        # Half the clock may go on waiting for the client to ask for its lines.
        deadline = time.monotonic() + self._clock / 2
        try:
            match request.WhichOneof("kind"):
                case "hello":
                    return pb.PlayResponse(ready=self._greet(request.hello)).SerializeToString()
                case "turns":
                    return _actions([self._act(Turn(turn), deadline) for turn in request.turns.turns])
                case "updates":
                    return self._hear_all([Update(update) for update in request.updates.updates], deadline)
        except ClientLost as lost:
            what = self._listener.explain(lost) if self._listener else str(lost)
            if self._just_timed:
                what += " after the Timing line. If it cannot read that line, add timing = false to its bot.toml"
            return control.CLIENT_LOST + what.encode(errors="replace")
        return b""

    def close(self) -> None:
        with self._closing:
            if self._listener is not None:
                self._listener.close()
                self._dismiss(is_between_deals=self._place is None)
                self._listener.wait_for_cleanup()

    def _greet(self, hello: pb.Hello) -> pb.Ready:
        # The first Hello may be a try-out, for which nobody should have to start a client by hand.
        needs_client = self._listener is not None or bool(self._command)
        self._clock = hello.move_time_ms / 1000 or math.inf
        if self._listener is None:
            self._listener = Listener(
                self._command, self._switches, codes.SEAT[hello.seat], hello.team, hello.opponents
            )
        if needs_client and self._session is None:
            self._session = self._listener.admit()
        return pb.Ready(
            name="Blue Chip client" if self._command else self._listener.address,
            max_tables=1,
            parallel_turns=1,
            subscription=pb.SUBSCRIPTION_EVERY_ACTION,
        )

    def _hear_all(self, updates: list[Update], deadline: float) -> bytes:
        errors = []
        for update in updates:
            if update.action_number == 0 and self._place is not None:
                self._give_up("The deal was abandoned.")
            if update.action_number == 0 and self._session is None:
                # The link sends the request again; its earlier updates are then of a deal that the client is not in.
                return control.NEEDS_CLIENT
            try:
                self._hear(update, deadline)
            except ProtocolError as error:
                self._give_up(str(error))
                errors.append(pb.Action(error=str(error)))
        return _actions(errors[:1]) if errors else b""

    def _hear(self, update: Update, deadline: float) -> None:
        session, number = self._session, update.action_number
        if session is None or (number and self._place is None):
            # After a restart in the middle of a deal, the fresh client waits for the next.
            return
        if number == 0:
            session.begin_deal()
            self._this_board.clear()
        elif self._is_replaced(update):
            return self._give_up("The referee has acted in its place.")
        else:
            side, seconds = messages.latest(update)[0].side, time.monotonic() - self._last_action
            self._this_board[side] += seconds
            self._total[side] += seconds
        self._place, self._chosen, self._last_action = (update.deal_id, number), None, time.monotonic()
        session.dummy = update.contract.dummy if update.contract else None
        is_over = update.score_north_south is not None or (self._only_bids and update.contract is not None)
        is_asked_next = not is_over and messages.is_asked_next(update)
        session.queue(messages.messages_for(update, self._switches.alerts, is_asked_next))
        # The line that sets it thinking is kept for its turn, so that it thinks on its own clock.
        session.flush(deadline, keep=is_asked_next)
        self._just_timed = False
        if is_asked_next and update.contract and not update.trick:
            time.sleep(max(0.0, min(self._switches.lead_pause, deadline - time.monotonic())))
        if is_over:
            self._end_deal(session, update, deadline)

    def _is_replaced(self, update: Update) -> bool:
        hand, choice = messages.latest(update)
        differs = messages.chooser(update, hand) is update.seat and choice is not self._chosen
        return differs or bool(update.fault) or self._place != (update.deal_id, update.action_number - 1)

    def _end_deal(self, session: Session, update: Update, deadline: float) -> None:
        if update.contract and not update.played and not self._switches.skips_play:
            return self._give_up("No cards are played.")
        self._place = None
        if self._switches.timing:
            session.queue([messages.Message(lines.timing(self._this_board, self._total))])
            session.flush(deadline)
            self._just_timed = True

    def _act(self, turn: Turn, deadline: float) -> pb.Action:
        if self._session is None or self._place != (turn.deal_id, turn.action_number):
            return _action((turn.legal_calls or turn.legal_cards)[0], note=_DEFAULT_NOTE)
        try:
            self._session.flush(deadline)
            action = self._session.choice(turn)
        except ProtocolError as error:
            self._give_up(str(error))
            return pb.Action(error=str(error))
        assert action.choice is not None
        self._chosen = action.choice
        return _action(action.choice, decoded(action.explanation))

    def _give_up(self, why: str) -> None:
        trace(f"{why} The client cannot follow this deal, and starts afresh for the next.")
        self._dismiss(is_between_deals=False)

    def _dismiss(self, is_between_deals: bool) -> None:
        session, self._session, self._place, self._just_timed = self._session, None, None, False
        assert self._listener is not None
        if not is_between_deals:
            # First, or its output would end in its complaint about a line that it did not expect.
            self._listener.stop_client()
        if session is not None:
            session.end()
        self._listener.stop_client(control.LEAVING_TIME if session else 0)


def _action(choice: Call | Card, explanation: str = "", note: str = "") -> pb.Action:
    if isinstance(choice, Call):
        return pb.Action(call=codes.CALL_CODE[choice], explanation=explanation, note=note)
    return pb.Action(card=codes.CARD_CODE[choice], note=note)


def _actions(actions: list[pb.Action]) -> bytes:
    return pb.PlayResponse(actions=pb.Actions(actions=actions)).SerializeToString()
