"""Reads a list with a deal on each line: as in PBN's Deal tag, or as the programs dealer, DDS and GIB write it."""

import re
from collections.abc import Iterable, Iterator

from harness.formats.game import Game, quoted
from harness.formats.hands import read_deal
from harness.rules import Seat, Vulnerability
from harness.rules.seats import SEATS

_HOLDING = r"[-\dAKQJTX]{0,14}+"
# What no title or generator's statistics have: a hand with dots or with suit letters, or a seat and some holdings.
HAND = re.compile(
    rf"(?<![\w.])(?=[\d.]{{0,16}}[AKQJT]|[\d.]{{16}})(?:{_HOLDING}\.){{3}}|[S♠]\W?{_HOLDING}\W?[H♥]\W?{_HOLDING}\W?[D♦]\W?"
    rf"{_HOLDING}\W?[C♣]|\b[NESW]:{_HOLDING}\.",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?:(?:board|deal)\s*+)?(?:(\d{1,9})(?:[.:)]?[\s,;]++|[.:)](?=[NESW]\b)))?", re.IGNORECASE)
_COMMENT = re.compile(r"[#%;]|//")
# All that may stand before the first hand.
_SEAT = re.compile(r"[\s\"']*+(?:(?:NORTH|EAST|SOUTH|WEST|[A-Z])[:\s]\s*+)?(?:[-?]\s++)*+", re.IGNORECASE)
# What follows four hands, such as the figure that dealer was asked for.
_TAIL = re.compile(r"((?:(?:[NESW][:\s]\s*+)?(?:[^\s,.]*+\.){3}[^\s,\"']*+[\s,\"']*+){4})(.*)", re.IGNORECASE)
_DEALER_AND_VULNERABILITY = re.compile(
    r"(?:(NORTH|EAST|SOUTH|WEST|[NESW])(?![\w-]))?[\s,;/\"']*+(NONE|LOVE|ALL|BOTH|N-?S|E-?W)?", re.IGNORECASE
)
# The dealer, the vulnerability, the trumps and the leader come before the deal.
_DDS = re.compile(r"PBN\s++([0-3])\s++([0-3])\s++\d\s++\d\s++(.*)", re.IGNORECASE)
_DDS_VULNERABILITIES = (Vulnerability.NONE, Vulnerability.BOTH, Vulnerability.NORTH_SOUTH, Vulnerability.EAST_WEST)
# West's hand is first, and the double-dummy results are last.
_GIB = re.compile(r"([^:]++):[\dA-F-]{20}", re.IGNORECASE)


def is_deal_list(start: str) -> bool:
    """Whether some line begins with its deal, unlike the rows of a table that has other columns first."""
    return any(_begins_with_hand(text) for _, text in _deal_lines(start.split("\n")))


def read_deal_lines(lines: Iterable[str]) -> Iterator[Game]:
    for game, text in _deal_lines(lines):
        if not _begins_with_hand(text):
            game.add_problem("syntax", f"{quoted(text)} was not read: only a board number may come before a deal")
        elif found := _TAIL.fullmatch(text):
            _read_tail(game, found[2])
            read_deal(game, found[1].rstrip("\"', \t"))
        else:
            read_deal(game, text)
        yield game


def _read_tail(game: Game, text: str) -> None:
    """Reads a dealer and a vulnerability after the hands."""
    if not text.strip("-.0123456789 "):
        return
    found = _DEALER_AND_VULNERABILITY.fullmatch(text.strip("\"',; \t"))
    if not found:
        return game.add_remark("syntax", f"{quoted(text)} after the hands was not read")
    game.dealer = Seat.parse(found[1]) if found[1] else game.dealer
    game.vulnerability = Vulnerability.parse(found[2]) if found[2] else game.vulnerability


def _deal_lines(lines: Iterable[str]) -> Iterator[tuple[Game, str]]:
    """For each line that has a hand: a record with what the line says before its deal, and the rest of the line."""
    for number, line in enumerate(lines, 1):
        line = line.strip().strip("\"',`")
        if _COMMENT.match(line) or not HAND.search(line):
            continue
        game = Game(number)
        if dds := _DDS.match(line):
            game.dealer, game.vulnerability, line = SEATS[int(dds[1])], _DDS_VULNERABILITIES[int(dds[2])], dds[3]
        elif (label := _NUMBER.match(line)) and label[0]:
            game.board = int(label[1]) if label[1] else None
            line = line[label.end() :]
        line = _COMMENT.split(line, 1)[0].strip().strip("\"'")
        gib = _GIB.fullmatch(line)
        yield game, f"W:{gib[1]}" if gib else line


def _begins_with_hand(text: str) -> bool:
    hand = HAND.search(text)
    return hand is not None and _SEAT.fullmatch(text, 0, hand.start()) is not None
