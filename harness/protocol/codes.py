"""The protocol's numbers and messages as the rules' types, and back."""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

from harness.protocol import bot_pb2 as pb
from harness.rules import Contract, Doubling, Format, Rubber, RubberSide, Seat, Strain, Vulnerability
from harness.rules.calls import CALLS
from harness.rules.cards import DECK
from harness.rules.meanings import LIMITS, Meaning, with_ranges

T = TypeVar("T")

CARD = dict(enumerate(DECK, 1))
CALL = dict(enumerate(CALLS, 1))
SEAT = dict(enumerate(Seat, 1))
STRAIN = dict(enumerate(Strain, 1))
DOUBLING = dict(enumerate(Doubling, 1))
VULNERABILITY = dict(enumerate(Vulnerability, 1))
FORMAT = dict(enumerate(Format, 1))
_LARGEST_NUMBER = 2**32 - 1


def _codes(values: Mapping[int, T]) -> dict[T, Any]:
    # Any, because the generated stubs want their own enum types where the runtime takes numbers.
    return {value: code for code, value in values.items()}


CARD_CODE = _codes(CARD)
CALL_CODE = _codes(CALL)
SEAT_CODE = _codes(SEAT)
STRAIN_CODE = _codes(STRAIN)
DOUBLING_CODE = _codes(DOUBLING)
VULNERABILITY_CODE = _codes(VULNERABILITY)
FORMAT_CODE = _codes(FORMAT)


def contract_message(contract: Contract) -> pb.Contract:
    return pb.Contract(
        level=contract.level,
        strain=STRAIN_CODE[contract.strain],
        doubling=DOUBLING_CODE[contract.doubling],
        declarer=SEAT_CODE[contract.declarer],
    )


def read_contract(message: pb.Contract) -> Contract:
    return _contract(message.level, message.strain, message.declarer, message.doubling)


@cache
def _contract(level: int, strain: int, declarer: int, doubling: int) -> Contract:
    return Contract(level, STRAIN[strain], SEAT[declarer], DOUBLING[doubling])


def rubber_message(rubber: Rubber) -> pb.Rubber:
    north_south, east_west = (
        pb.RubberSide(games=side.games, part_score=side.part_score, total=side.total)
        for side in (rubber.north_south, rubber.east_west)
    )
    return pb.Rubber(north_south=north_south, east_west=east_west)


def read_rubber(message: pb.Rubber) -> Rubber:
    sides = (message.north_south, message.east_west)
    return Rubber(*(RubberSide(side.games, side.part_score, side.total) for side in sides))


def meaning_message(meaning: Meaning) -> pb.Meaning:
    """The message, with impossible ranges too: it is the referee that drops them, and warns."""
    message = pb.Meaning(artificial=bool(meaning.artificial), forcing=bool(meaning.forcing))
    for name, (least, most) in meaning.ranges.items():
        # The protocol has no negative numbers, so a range below zero is sent as another that is impossible.
        least, most = (1, 0) if most < 0 else (min(max(count, 0), _LARGEST_NUMBER) for count in (least, most))
        getattr(message, name).CopyFrom(pb.Range(least=least, most=most))
    return message


def read_meaning_message(message: pb.Meaning) -> Meaning:
    given = {name: getattr(message, name) for name in LIMITS if message.HasField(name)}
    ranges = {name: (each.least, each.most) for name, each in given.items()}
    return with_ranges(Meaning(artificial=message.artificial, forcing=message.forcing), ranges)
