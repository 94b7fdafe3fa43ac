"""What a seat may see. All that a seat receives about a deal comes from `view`.

Messages are joined from bytes, which is several times quicker than filling in the generated classes; the tests
hold the result to the library's own parsing. A byte in hex is a field's tag: its number in bot.proto, times 8, plus
its wire type.
"""

from functools import cache, lru_cache

from harness.protocol import bot_pb2 as pb
from harness.protocol import wire
from harness.referee.table import Table
from harness.rules import Call, Seat
from harness.sdk import Turn

# What comes before a list of each length, and after a view for each count of tricks.
_HAND, _DUMMY, _PLAYED, _PLAYED_BY = ([bytes([tag, size]) for size in range(53)] for tag in (0x32, 0x52, 0x5A, 0x62))
_AUCTION = [b"\x3a" + wire.varint(size) for size in range(320)]
_TRICKS = [[bytes([0x68, won, 0x70, lost]) for lost in range(14)] for won in range(14)]
# By the hand that acts, and the number of its choices.
_CALL_DUE = [[bytes([0x10, seat.index + 1, 0x1A, size]) for size in range(38)] for seat in Seat]
_CARD_DUE = [[bytes([0x10, seat.index + 1, 0x22, size]) for size in range(14)] for seat in Seat]


def view(table: Table, seat: Seat) -> bytes:
    """An encoded `View`. A seat that plays its partner's contract has declarer's, once the lead is made."""
    index, hands, play = seat.index, table.hands, table.packed
    if seat is table.stand_in and play and play.played:
        index ^= 2
    header, hand = table.encoded_headers[index], hands[index]
    opponents_explanations = table.encoded_explanations[1 - index % 2]
    if play is None or not (played := play.played):
        auction = table.encoded_contract or _AUCTION[len(table.auction_codes)] + table.auction_codes
        return b"".join((header, opponents_explanations, auction, _HAND[13], hand))
    dummy, count = hands[table.dummy], len(played)
    return b"".join(
        (
            header,
            opponents_explanations,
            table.encoded_contract,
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
