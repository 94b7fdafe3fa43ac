"""Encodes the parts of a `View` that seldom change. A table keeps them, and `view.py` chooses what a seat is sent.

Each part is an encoded `View` with only some fields, since joining messages merges them. A byte in hex is a field's
tag: its number in bot.proto, times 8, plus its wire type.
"""

import struct
from functools import lru_cache

from harness.protocol import bot_pb2 as pb
from harness.protocol import codes, wire
from harness.rules import Contract, Rubber
from harness.rules.dealing import Board
from harness.rules.meanings import Meaning

_SEAT_AND_SEED = struct.Struct("<BBBBI").pack


def seat_headers(board: Board, deal_id: int, seeds: tuple[int, ...], rubber: Rubber | None) -> list[bytes]:
    """For each seat, from North, what it is told before the first call. That leaves out its cards."""
    common = b"\x08%b\x10%b\x20%c\x28%c" % (
        wire.varint(deal_id),
        wire.varint(board.number),
        board.dealer.index + 1,
        codes.VULNERABILITY_CODE[board.vulnerability],
    )
    if rubber:
        common += _rubber(rubber)
    return [common + _SEAT_AND_SEED(0x18, seat, 0x85, 0x01, seed) for seat, seed in enumerate(seeds, 1)]


@lru_cache(1024)
def _rubber(rubber: Rubber) -> bytes:
    return wire.field(pb.View.RUBBER_FIELD_NUMBER, codes.rubber_message(rubber).SerializeToString())


@lru_cache(4096)
def explanation(place: int, text: str, meaning: Meaning | None) -> bytes:
    message = pb.Explanation(call_index=place, text=text).SerializeToString()
    return wire.field(pb.View.EXPLANATIONS_FIELD_NUMBER, message + _meaning(meaning) if meaning else message)


@lru_cache(4096)
def _meaning(meaning: Meaning) -> bytes:
    return pb.Explanation(meaning=codes.meaning_message(meaning)).SerializeToString()


def finished_auction(auction_codes: bytes, contract: Contract) -> bytes:
    """The calls of an auction that has ended in a contract, and that contract."""
    return wire.field(pb.View.AUCTION_FIELD_NUMBER, auction_codes) + b"\x4a\x08\x08%c\x10%c\x18%c\x20%c" % (
        contract.level,
        codes.STRAIN_CODE[contract.strain],
        codes.DOUBLING_CODE[contract.doubling],
        contract.declarer.index + 1,
    )
