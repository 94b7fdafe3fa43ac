"""What a seat may see. All that a seat receives about a deal comes from `view`.

Messages are joined from bytes, which is several times quicker than filling in the generated classes; the tests
hold the result to the library's own parsing. A byte in hex is a field's tag: its number in bot.proto, times 8, plus
its wire type.
"""

from functools import cache

from harness.protocol import bot_pb2 as pb
from harness.protocol import codes, wire
from harness.referee.table import Table
from harness.rules import Call, Seat
from harness.rules.hands import pile_of


@cache
def _heading(tag: int, size: int) -> bytes:
    return wire.ONE_BYTE[tag] + wire.varint(size)


# What comes before a list of each length, and after a view for each count of tricks.
_HAND, _DUMMY, _PLAYED, _PLAYED_BY = ([bytes([tag, size]) for size in range(53)] for tag in (0x32, 0x52, 0x5A, 0x62))
_TRICKS = [[bytes([0x68, won, 0x70, lost]) for lost in range(14)] for won in range(14)]
_ACTING = [bytes([0x10, seat.index + 1]) for seat in Seat]
_LEGAL_CARDS = [bytes([0x22, size]) for size in range(14)]


def view(table: Table, seat: Seat) -> bytes:
    """An encoded `View`."""
    start = table.view_starts[seat.index] or _start(table, seat)
    play = table.packed
    if play is None or not (played := play.played):
        hand = pile_of(table.board.deal[seat])
        calls = b"" if table.contract else _heading(0x3A, len(table.auction_codes)) + table.auction_codes
        return b"".join((start, _HAND[13], hand, calls))
    hand, dummy, count = play.hands[seat.index], play.hands[table.dummy], len(played)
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


def _start(table: Table, seat: Seat) -> bytes:
    """The part of a view that seldom changes."""
    board = table.board
    start = b"\x08%b\x10%b\x18%c\x20%c\x28%c\x85\x01%b" % (
        wire.varint(table.deal_id),
        wire.varint(board.number),
        seat.index + 1,
        board.dealer.index + 1,
        codes.VULNERABILITY_CODE[board.vulnerability],
        table.seeds[seat.index].to_bytes(4, "little"),
    )
    for place, text in table.explanations.items():
        if (board.dealer.index + place - seat.index) % 2:  # An opponent's call.
            start += wire.field(
                pb.View.EXPLANATIONS_FIELD_NUMBER, b"\x08" + wire.varint(place) + wire.field(2, text.encode())
            )
    if contract := table.contract:
        start += b"\x4a\x08\x08%c\x10%c\x18%c\x20%c%b" % (
            contract.level,
            codes.STRAIN_CODE[contract.strain],
            codes.DOUBLING_CODE[contract.doubling],
            contract.declarer.index + 1,
            wire.field(pb.View.AUCTION_FIELD_NUMBER, table.auction_codes),
        )
    if table.rubber:
        start += wire.field(pb.View.RUBBER_FIELD_NUMBER, codes.rubber_message(table.rubber).SerializeToString())
    table.view_starts[seat.index] = start
    return start


def turn(table: Table) -> bytes:
    """An encoded `Turn` for the table's chooser."""
    seen, play = view(table, table.chooser), table.packed
    if play is None:
        rest = _ACTING[table.chooser.index] + _legal_calls(table.auction.legal_calls)
        return b"".join((_heading(0x0A, len(seen)), seen, rest))
    return b"".join((_heading(0x0A, len(seen)), seen, _ACTING[play.turn], _LEGAL_CARDS[len(play.legal)], play.legal))


@cache
def _legal_calls(calls: tuple[Call, ...]) -> bytes:
    return bytes([0x1A, len(calls), *(call.index + 1 for call in calls)])


def update(table: Table, seat: Seat, score_ns: int | None = None, fault: str = "") -> bytes:
    """An encoded `Update`."""
    outcome = None if score_ns is None else pb.Outcome(score_north_south=score_ns)
    news = pb.Update(outcome=outcome, fault=fault).SerializeToString() if outcome is not None or fault else b""
    return wire.field(pb.Update.VIEW_FIELD_NUMBER, view(table, seat)) + news


def request(kind: int, items: list[bytes]) -> bytes:
    """An encoded `PlayRequest` of turns or updates; `kind` is that field's number."""
    return wire.field(kind, b"".join([_heading(0x0A, len(item)) + item for item in items]))


def latest_fault(table: Table, seat: Seat) -> str:
    """What a seat is told of its own fault on the table's latest action, if it made one."""
    for fault in table.faults:
        if fault.seat is seat and fault.action == table.action_number - 1:
            # No seat sees the text of an error.
            return (
                "error: reported an error" if fault.kind == "error" else f"{fault.rule or fault.kind}: {fault.detail}"
            )
    return ""
