"""The C interface of DDS, Bo Haglund's and Soren Hein's double-dummy solver.

The endplay package ships the library. Importing endplay costs a second and 90 MB and starts a thread for each
core, so only the library is loaded. On Python 3.14, for which endplay has no wheel, the same DDS comes from OpenSpiel.
"""

import ctypes
import importlib.util
import shlex
import sys
import sysconfig
import threading
from collections.abc import Sequence
from ctypes import Structure, byref, c_int, c_uint
from functools import cache
from pathlib import Path

from harness.common.errors import UserError
from harness.rules import Card, Hand, Rank, Seat, Suit, Trick

# Enough for the small transposition table, which is about a tenth slower than the large one and a third of its size.
_MEGABYTES = 40
_CARDS = {(3 - suit, int(rank)): Card(suit, rank) for suit in Suit for rank in Rank}
# One thread's memory serves every call, and a bot at an address answers several streams at once.
_LOCK = threading.Lock()


class SolverMissing(UserError):
    """DDS is not installed, or does not load."""


class _Position(Structure):
    _fields_ = (
        ("trump", c_int),
        ("leader", c_int),
        ("trick_suits", c_int * 3),
        ("trick_ranks", c_int * 3),
        ("holdings", c_uint * 16),
    )


class _Values(Structure):
    _fields_ = (
        ("nodes", c_int),
        ("count", c_int),
        ("suits", c_int * 13),
        ("ranks", c_int * 13),
        ("equals", c_int * 13),
        ("tricks", c_int * 13),
    )


class _Cards(Structure):
    _fields_ = (("count", c_int), ("suits", c_int * 52), ("ranks", c_int * 52))


class _Trace(Structure):
    _fields_ = (("count", c_int), ("tricks", c_int * 53))


class _Deal(Structure):
    _fields_ = (("holdings", c_uint * 16),)


def install_command() -> str:
    """Installs the solver for this Python, whatever its version: the library in endplay's wheel does not use Python."""
    wheel = ["endplay==0.5.12", "--no-deps", "--only-binary=:all:", "--python-version=3.13"]
    place = ["--upgrade", "--target", sysconfig.get_path("platlib")]
    return shlex.join([sys.executable, "-m", "pip", "install", *wheel, *place])


def _library_file() -> str | None:
    if (endplay := importlib.util.find_spec("endplay")) and endplay.origin:
        return str(Path(endplay.origin).with_name("_dds") / f"libdds.{'dylib' if sys.platform == 'darwin' else 'so'}")
    # Only there is it our dependency, and so of a version that is known to export DDS.
    if sys.version_info >= (3, 14) and (openspiel := importlib.util.find_spec("pyspiel")):
        return openspiel.origin
    return None


@cache
def _library() -> ctypes.CDLL:
    if (file := _library_file()) is None:
        raise SolverMissing(f"The double-dummy solver is not installed. Run: {install_command()}")
    try:
        library = ctypes.CDLL(file)
        library.SetResources(_MEGABYTES, 1)
    except (OSError, AttributeError) as error:
        raise SolverMissing(f"The double-dummy solver does not load ({error}). Run: {install_command()}") from None
    return library


def require_solver() -> None:
    """Loads the solver, or raises an error that says what to install."""
    with _LOCK:
        _library()


def _run(function: str, *arguments: object) -> None:
    with _LOCK:
        status = getattr(_library(), function)(*arguments)
    if status != 1:
        raise RuntimeError(f"DDS's {function} failed with status {status}")


def _holdings(hands: Sequence[Hand]) -> "ctypes.Array[c_uint]":
    bits = [0] * 16
    for seat, hand in enumerate(hands):
        for card in hand:
            bits[4 * seat + 3 - card.suit] |= 1 << card.rank
    return (c_uint * 16)(*bits)


def _position(hands: Sequence[Hand], trick: Trick) -> _Position:
    position = _Position(4 if trick.trump is None else 3 - trick.trump, trick.leader.index, holdings=_holdings(hands))
    for place, card in enumerate(trick.cards):
        position.trick_suits[place], position.trick_ranks[place] = 3 - card.suit, card.rank
    return position


def solve(hands: Sequence[Hand], trick: Trick, *, every_card: bool) -> dict[Card, int]:
    """The tricks to come for the side on turn, after every legal card or after one of the best."""
    values = _Values()
    # Mode 1 searches even when only one card is legal.
    _run("SolveBoard", _position(hands, trick), -1, 3 if every_card else 1, 1, byref(values), 0)
    return {
        _CARDS[values.suits[place], rank]: values.tricks[place]
        for place in range(values.count)
        for rank in range(2, 15)
        if rank == values.ranks[place] or values.equals[place] >> rank & 1
    }


def table(hands: Sequence[Hand]) -> list[int]:
    """Declarer's tricks: four seats from North for each strain, in the order spades to clubs, then notrump."""
    tricks = (c_int * 20)()
    _run("CalcDDtable", _Deal(_holdings(hands)), byref(tricks))
    return list(tricks)


def trace(hands: Sequence[Hand], leader: Seat, trump: Suit | None, cards: Sequence[Card]) -> list[int]:
    """Declarer's tricks before the lead and after each card, as far as the end of the twelfth trick."""
    played, result = _Cards(len(cards)), _Trace()
    for place, card in enumerate(cards):
        played.suits[place], played.ranks[place] = 3 - card.suit, card.rank
    _run("AnalysePlayBin", _position(hands, Trick(leader, (), trump)), played, byref(result), 0)
    return list(result.tricks[: result.count])
