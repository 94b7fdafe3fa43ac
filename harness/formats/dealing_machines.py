"""Reads the files of dealing machines: BRI, DGE, and Duplimate's DUP and DLM."""

import re
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import xor

from harness.formats.game import Game, board_number, quoted
from harness.rules import Card, Hand, Rank
from harness.rules.cards import SPADES_FIRST

# From the ace of spades down to the two of clubs.
_DECK = [Card(suit, rank) for suit in SPADES_FIRST for rank in sorted(Rank, reverse=True)]
_NUMBERED = {f"{number:02}": card for number, card in enumerate(_DECK, 1)}
# DOS shows these codes as suits.
_DGE_HAND = re.compile("[\x06♠]([^\x03♥]*+).([^\x04♦]*+).([^\x05♣]*+).(.*)")
_BRI, _DGE, _DUP, _PADDED = 78, 68, 156, 128
_PADDING = " \0\r\n\x1a"
# A DUP record is a BRI one, a DGE one (or spaces, to hide the cards), and the machine's settings.
RECORD = re.compile(
    rf"(?P<dup>[0-9]{{{_BRI}}}(?:[\x06♠].{{{_DGE - 1}}}| {{{_DGE}}}(?=[YN]{{2}}))..(?P<first>...).{{5}})"
    rf"|[0-9]{{{_BRI}}}|(?P<dge>[\x06♠][\x03-\x06♠♥♦♣2-9TJQKA]{{{_DGE - 1}}})"
)
DLM = re.compile(r"^[ \t]*+\[Document\][ \t]*+$", re.IGNORECASE | re.MULTILINE)
_DLM_BOARD = re.compile(r"([a-p]{26})([0-9]{3})?")


def read_records(first: re.Match[str], pieces: Iterable[str]) -> Iterator[Game]:
    """Reads BRI, DGE or DUP, whichever the `first` record is. A record's place in the file stands for its line."""
    following = first.string[first.end() :].lstrip(_PADDING)
    size = len(first.string) - len(following)
    usual = _DUP if first["dup"] else _PADDED
    # Some programs pad a record less than usual, or end it with a line end.
    is_next = not following or re.match("[\x06♠]|[0-9]{8}", following)
    size = size if is_next and size <= usual + len("\r\n") else usual
    start = board_number(first["first"] or "") or 1
    for place, record in enumerate(_records(pieces, size, "\n" in first.string[:size])):
        if not record.strip(_PADDING):
            continue
        game = Game(place + 1, board=start + place)
        try:
            hands = _dge(record) if first["dge"] else _bri(record)
            if first["dup"] and record[_BRI : _BRI + _DGE].strip(_PADDING) and _dge(record[_BRI:])[:3] != hands[:3]:
                raise ValueError("its two lists of the cards differ")
            game.set_hands(hands, infer=True)
        except ValueError as error:
            game.refuse_deal(str(error))
        yield game


def _records(pieces: Iterable[str], size: int, has_lines: bool) -> Iterator[str]:
    held = ""
    for piece in pieces:
        held += piece
        if has_lines:
            *whole, held = held.split("\n")
            yield from (line for line in whole if line.strip(_PADDING))
        else:
            end = len(held) - len(held) % size
            yield from (held[start : start + size] for start in range(0, end, size))
            held = held[end:]
    yield held


def _bri(record: str) -> list[Hand]:
    """North's, East's and South's cards, as two digits each."""
    numbers = [record[start : start + 2] for start in range(0, _BRI, 2)]
    if (wrong := next((number for number in numbers if number not in _NUMBERED), None)) is not None:
        raise ValueError(f"{quoted(wrong)} is not a card from 01 to 52" if wrong else "the record is cut short")
    return [*(Hand(map(_NUMBERED.__getitem__, numbers[start : start + 13])) for start in (0, 13, 26)), Hand()]


def _dge(record: str) -> list[Hand]:
    """Four hands from North's, each with a symbol before each suit."""
    hands = [_DGE_HAND.fullmatch(record[start : start + 17]) for start in range(0, _DGE, 17)]
    if None in hands:
        raise ValueError("the record is not four hands of 13 cards")
    return [Hand.parse(".".join(hand.groups())) for hand in hands if hand]


def read_dlm(lines: Iterable[str]) -> Iterator[Game]:
    """The boards between `From board` and `To board`. The rest of the file's 99 are fillers."""
    fields: dict[str, tuple[int, str]] = {}
    for number, line in enumerate(lines, 1):
        key, _, value = line.lower().partition("=")
        if DLM.match(line) and fields:  # Files were joined.
            yield from _dlm_boards(fields)
            fields = {}
        elif value:
            fields.setdefault(" ".join(key.split()), (number, value.strip()))
    yield from _dlm_boards(fields)


def _dlm_boards(fields: dict[str, tuple[int, str]]) -> Iterator[Game]:
    given = [int(key[6:]) for key in fields if re.fullmatch("board [0-9]{2,3}", key)]
    _, first = fields.get("from board", (0, ""))
    line, last = fields.get("to board", (1, ""))
    for board in range(board_number(first) or 1, min(board_number(last) or max(given, default=0), 999) + 1):
        where, value = fields.get(f"board {board:02}", (line, ""))
        game = Game(where, board=board)
        if not (found := _DLM_BOARD.fullmatch(value)):
            game.refuse_deal(f"{quoted(value)} is not 26 letters from a to p" if value else "the file leaves it out")
        else:
            # Each letter says who holds the next two cards.
            holders = [seat for letter in found[1] for seat in divmod(ord(letter) - ord("a"), 4)]
            hands = [Hand(card for card, at in zip(_DECK, holders, strict=True) if at == seat) for seat in range(4)]
            game.set_hands(hands, infer=False)
            if fields.get("crypto key", (0, "0"))[1].strip("0"):
                game.add_remark(
                    "syntax", f"the file has a Crypto key, so board {board} may not be the one that is dealt"
                )
            elif found[2] and int(found[2]) != reduce(xor, found[1].encode(), board):
                game.add_remark("syntax", f"board {board} does not match its checksum, so it may have been edited")
        yield game
