"""Reads the boards of Richard's Bridge Notation (RBN), in which a letter and a space begin each line."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from harness.formats.game import Game, board_number
from harness.formats.hands import read_deal
from harness.rules import Seat, Vulnerability

RBN = re.compile(r"^H [NESW][:;]", re.MULTILINE)
_HEADING = re.compile(r"([NESW]?)([ZNEB]?)")
_VULNERABILITIES = {
    "Z": Vulnerability.NONE,
    "N": Vulnerability.NORTH_SOUTH,
    "E": Vulnerability.EAST_WEST,
    "B": Vulnerability.BOTH,
}


def read_rbn(lines: Iterable[str]) -> Iterator[Game]:
    """The number, dealer, vulnerability and hands of each record. Its calls and cards are not read."""
    for _, paragraph in groupby(enumerate(lines, 1), lambda numbered: bool(numbered[1].strip())):
        fields: dict[str, tuple[int, str]] = {}
        for number, line in paragraph:
            letter, _, value = line.partition(" ")
            if letter in ("B", "H") and letter in fields:  # No empty line ended the record.
                yield from _game(fields)
                fields = {}
            fields.setdefault(letter, (number, value.strip().upper()))
        yield from _game(fields)


def _game(fields: dict[str, tuple[int, str]]) -> Iterator[Game]:
    if "H" not in fields:
        return
    line, deal = fields["H"]
    game = Game(line, board=board_number(fields.get("B", (0, ""))[1]))
    auction_line, auction = fields.get("A", (line, ""))
    if heading := _HEADING.match(auction):
        game.dealer = Seat(heading[1]) if heading[1] else None
        game.vulnerability = _VULNERABILITIES.get(heading[2])
    if ":" in auction or "P" in fields:
        game.add_remark("unchecked", "RBN's calls and cards are not read", auction_line)
    # A semicolon in place of a colon hides a hand from the reader of a problem. A hand's last voids may be left out.
    first, *hands = re.split("[:;]", deal)
    hands = [hand + "." * (3 - hand.count(".")) if hand else "-" for hand in hands]
    read_deal(game, f"{first}:{' '.join([*hands, '-', '-', '-'][: max(4, len(hands))])}")
    yield game
