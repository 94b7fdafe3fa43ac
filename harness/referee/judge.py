"""Reads a bot's responses, and judges whether each action is legal."""

from dataclasses import dataclass
from functools import lru_cache

from google.protobuf.message import DecodeError

from harness.common.text import cut, plural
from harness.protocol import LONGEST_EXPLANATION, LONGEST_NOTE, wire
from harness.protocol import bot_pb2 as pb
from harness.protocol.codes import CALL, CALL_CODE, CARD, CARD_CODE, read_meaning_message
from harness.referee.table import Move, Table
from harness.rules import Call, Card, IllegalAction
from harness.rules.meanings import Meaning, without_impossible
from harness.runs.lines import Fault
from harness.runs.usage import Amounts, reported_amounts

# In bytes: gRPC's usual limit, and room for each action's texts beyond it.
_RESPONSE_SIZE = 4 << 20
_ACTION_SIZE = 2 * LONGEST_NOTE + LONGEST_EXPLANATION
_LONGEST_CACHED = 512


class MalformedResponse(Exception):
    """A response that is wrong as a whole. The message completes "The bot ..."."""


@dataclass(frozen=True, slots=True)
class Action:
    """An `Action` of the protocol, with its texts cut to size. `move` is None unless it names a call or a card."""

    call: int
    card: int
    move: Move | None
    note: str
    error: str
    usage: Amounts

    @classmethod
    def of(cls, action: pb.Action) -> "Action":
        note, error = cut(action.note, LONGEST_NOTE), action.error and cut(action.error, LONGEST_NOTE)
        usage = reported_amounts(action.usage) if action.usage else ()
        return cls(action.call, action.card, _move(action), note, error, usage)


def _move(action: pb.Action) -> Move | None:
    if card := CARD.get(action.card):
        return Move(card)
    if (call := CALL.get(action.call)) is None:
        return None
    explanation = cut(action.explanation, LONGEST_EXPLANATION)
    if not action.HasField("meaning"):
        return Move(call, explanation)
    action.meaning.DiscardUnknownFields()  # They could be of any size.
    meaning, words, warning = _judge_meaning(action.meaning.SerializeToString())
    return Move(call, explanation or words, meaning, warning)


@lru_cache(4096)
def _judge_meaning(encoded: bytes) -> tuple[Meaning | None, str, str]:
    """What is possible of a meaning; that in words; and a warning about the rest, if there is any."""
    meaning, dropped = without_impossible(read_meaning_message(pb.Meaning.FromString(encoded)))
    return meaning or None, str(meaning), dropped and f"no hand fits its meaning, so this was dropped: {dropped}"


def _read_action(action: pb.Action) -> Action:
    encoded = action.SerializeToString()
    return _read_short_action(encoded) if len(encoded) <= _LONGEST_CACHED else Action.of(action)


@lru_cache(4096)
def _read_short_action(encoded: bytes) -> Action:
    """It is cached, because most bots repeat a few explanations and notes."""
    return Action.of(pb.Action.FromString(encoded))


# A call or a card without words takes four bytes of `Actions`, and most responses hold nothing else.
_BARE = {
    memoryview(pb.Actions(actions=[action]).SerializeToString()).cast("I")[0]: Action.of(action)
    for action in (
        *(pb.Action(call=code) for code in CALL_CODE.values()),
        *(pb.Action(card=code) for code in CARD_CODE.values()),
    )
}


def _parse(data: bytes, items: int) -> pb.PlayResponse:
    if len(data) > _RESPONSE_SIZE + items * _ACTION_SIZE:
        raise MalformedResponse(f"sent too large a response, of {len(data):,} bytes")
    try:
        return pb.PlayResponse.FromString(data)
    except DecodeError:
        raise MalformedResponse("sent bytes that are not a PlayResponse, or text that is not UTF-8") from None


def read_actions(data: bytes, turns: int) -> list[Action]:
    """One action for each turn, or `MalformedResponse`."""
    body = data[-4 * turns :]
    if data == wire.field(pb.PlayResponse.ACTIONS_FIELD_NUMBER, body):
        try:
            return list(map(_BARE.__getitem__, memoryview(body).cast("I")))
        except KeyError:
            pass
    response = _parse(data, turns)
    actions = response.actions.actions
    if len(actions) == turns:
        return list(map(_read_action, actions))
    if response.HasField("actions"):
        raise MalformedResponse(f"sent {plural(len(actions), 'action')} for {plural(turns, 'turn')}")
    sent = "Ready" if response.HasField("ready") else "an empty response"
    raise MalformedResponse(f"answered Turns with {sent}, not with Actions")


def read_acknowledgement(data: bytes) -> str:
    """The error that a bot reports about updates, usually none; or `MalformedResponse`."""
    response = _parse(data, 1)
    actions = response.actions.actions
    if len(actions) == 1 and actions[0].error:
        return cut(actions[0].error, LONGEST_NOTE)
    if actions or response.HasField("ready"):
        raise MalformedResponse("answered Updates with something other than an empty response")
    return ""


def check(table: Table, action: Action) -> Move | Fault:
    """The action as a legal move at that table, or else the fault that it is."""
    if action.error:
        return _fault(table, "error", action.error)
    if action.move is None or bool(action.card) != (table.play is not None):
        return _malformed(table, action)
    is_legal = action.card in table.packed.legal if table.packed else action.move.choice in table.auction.legal_calls
    return action.move if is_legal else _illegal(table, action.move.choice)


def _illegal(table: Table, choice: Call | Card) -> Fault:
    try:
        table.make(choice)  # The rules say why they refuse it, and change nothing.
    except IllegalAction as broken:
        return _fault(table, "illegal", str(broken), str(choice), broken.rule)
    raise AssertionError(f"{choice} is legal")


def _fault(table: Table, kind: str, detail: str, attempted: str | None = None, rule: str | None = None) -> Fault:
    return Fault(
        seat=table.chooser, kind=kind, action=table.action_number, attempted=attempted, rule=rule, detail=detail
    )


def _malformed(table: Table, action: Action) -> Fault:
    wanted, spelling = ("call", "CALL_PASS or CALL_1NT") if table.play is None else ("card", "CARD_SA or CARD_HT")
    attempted = CARD.get(action.card) or CALL.get(action.call)
    sent = "card" if action.card else "call"
    if attempted is not None:
        rule, detail = "wrong-kind", f"sent the {sent} {attempted.symbol} when a {wanted} was due"
    elif number := action.card or action.call:
        rule, detail = "unknown-number", f"sent {sent} number {number}, which does not exist"
    else:
        rule, detail = "empty-action", f"sent an empty action; set its field '{wanted}', to a value such as {spelling}"
    return _fault(table, "malformed", detail, str(attempted) if attempted else None, rule)
