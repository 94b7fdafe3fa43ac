"""What a seat may see. All that a seat receives about a deal comes from `view`.

Messages are joined from bytes, which is several times quicker than filling in the generated classes; the tests
hold the result to the library's own parsing. A byte in hex is a field's tag: its number in bot.proto, times 8, plus
its wire type.
"""

import struct
from functools import cache, lru_cache

from harness.protocol import bot_pb2 as pb
from harness.protocol import codes, wire
from harness.referee.table import Table
from harness.rules import Call, Seat
from harness.rules.meanings import Meaning
from harness.sdk import Turn

# What comes before a list of each length, and after a view for each count of tricks.
_HAND, _DUMMY, _PLAYED, _PLAYED_BY = ([bytes([tag, size]) for size in range(53)] for tag in (0x32, 0x52, 0x5A, 0x62))
_AUCTION = [b"\x3a" + wire.varint(size) for size in range(320)]
_TRICKS = [[bytes([0x68, won, 0x70, lost]) for lost in range(14)] for won in range(14)]
# By the hand that acts, and the number of its choices.
_CALL_DUE = [[bytes([0x10, seat.index + 1, 0x1A, size]) for size in range(38)] for seat in Seat]
_CARD_DUE = [[bytes([0x10, seat.index + 1, 0x22, size]) for size in range(14)] for seat in Seat]
_SEAT_AND_SEED = struct.Struct("<BBBBI").pack


def view(table: Table, seat: Seat) -> bytes:
    """An encoded `View`. A seat that plays its partner's contract has declarer's, once the lead is made."""
    index, hands, play = seat.index, table.hands, table.packed
    if seat is table.stand_in and play and play.played:
        index ^= 2
    start, hand = table.view_starts[index] or _start(table, index), hands[index]
    if play is None or not (played := play.played):
        if table.contract:
            return b"".join((start, _HAND[13], hand))
        return b"".join((start, _HAND[13], hand, _AUCTION[len(table.auction_codes)], table.auction_codes))
    dummy, count = hands[table.dummy], len(played)
    return b"".join(
        (
            start,
            _HAND[len(hand)],
            hand,
            _DUMMY[len(dummy)],
            dummy,
            _PLAYED[count],
            played,
            _PLAYED_BY[count],
            play.played_by,
            _TRICKS[play.declarer_tricks][play.defender_tricks],
        )
    )


def _start(table: Table, seat: int) -> bytes:
    """The part of a view that seldom changes."""
    start = (table.view_common or _common(table)) + _SEAT_AND_SEED(0x18, seat + 1, 0x85, 0x01, table.seeds[seat])
    for place, text in table.explanations.items():
        if (table.board.dealer.index + place - seat) % 2:  # An opponent's call.
            start += _explanation(place, text, table.meanings.get(place))
    table.view_starts[seat] = start
    return start


@lru_cache(4096)
def _explanation(place: int, text: str, meaning: Meaning | None) -> bytes:
    """An encoded `View` that holds one explanation."""
    message = pb.Explanation(call_index=place, text=text, meaning=codes.meaning_message(meaning) if meaning else None)
    return wire.field(pb.View.EXPLANATIONS_FIELD_NUMBER, message.SerializeToString())


def _common(table: Table) -> bytes:
    """What is the same in every seat's start."""
    board = table.board
    common = b"\x08%b\x10%b\x20%c\x28%c" % (
        wire.varint(table.deal_id),
        wire.varint(board.number),
        board.dealer.index + 1,
        codes.VULNERABILITY_CODE[board.vulnerability],
    )
    if contract := table.contract:
        common += b"\x4a\x08\x08%c\x10%c\x18%c\x20%c%b%b" % (
            contract.level,
            codes.STRAIN_CODE[contract.strain],
            codes.DOUBLING_CODE[contract.doubling],
            contract.declarer.index + 1,
            _AUCTION[len(table.auction_codes)],
            table.auction_codes,
        )
    if table.rubber:
        common += wire.field(pb.View.RUBBER_FIELD_NUMBER, codes.rubber_message(table.rubber).SerializeToString())
    table.view_common = common
    return common


def turn(table: Table) -> bytes:
    """An encoded `Turns` that holds the turn of the table's chooser."""
    seen, play = view(table, table.chooser), table.packed
    if play is None:
        legal = _call_codes(table.auction.legal_calls)
        return b"".join((_frame(len(seen), len(legal)), seen, _CALL_DUE[table.chooser.index][len(legal)], legal))
    count = len(legal := play.legal)
    return _card_frames(len(seen))[count] + seen + _CARD_DUE[play.turn][count] + legal


def timed_turn(table: Table, seconds_left: float) -> bytes:
    """As `turn`, with what is left of the seat's bank."""
    message = pb.Turns.FromString(turn(table))
    message.turns[0].time_left_ms = int(1000 * seconds_left)
    return message.SerializeToString()


def as_turn(table: Table) -> Turn:
    return Turn(pb.Turns.FromString(turn(table)).turns[0])


@lru_cache(4096)
def _frame(seen: int, choices: int) -> bytes:
    """What comes before a turn's view of that size."""
    inner = b"\x0a" + wire.varint(seen)
    return b"\x0a" + wire.varint(len(inner) + seen + 4 + choices) + inner


@cache
def _card_frames(seen: int) -> list[bytes]:
    return [_frame(seen, choices) for choices in range(14)]


@cache
def _call_codes(calls: tuple[Call, ...]) -> bytes:
    return bytes([call.index + 1 for call in calls])


def update(table: Table, seat: Seat, score_ns: int | None = None, fault: str = "") -> bytes:
    """An encoded `Updates` that holds one."""
    outcome = None if score_ns is None else pb.Outcome(score_north_south=score_ns)
    news = pb.Update(outcome=outcome, fault=fault).SerializeToString() if outcome is not None or fault else b""
    seen = wire.field(pb.Update.VIEW_FIELD_NUMBER, view(table, seat))
    return wire.field(pb.Updates.UPDATES_FIELD_NUMBER, seen + news)


def request(kind: int, items: list[bytes]) -> bytes:
    """An encoded `PlayRequest` of turns or updates; `kind` is that field's number. Joining messages merges them."""
    return wire.field(kind, b"".join(items))


def latest_fault(table: Table, seat: Seat) -> str:
    """What a seat is told of its own fault on the table's latest action, if it made one."""
    for fault in table.faults:
        if fault.seat is seat and fault.action == table.action_number - 1:
            # No seat sees the text of an error.
            return (
                "error: reported an error" if fault.kind == "error" else f"{fault.rule or fault.kind}: {fault.detail}"
            )
    return ""
