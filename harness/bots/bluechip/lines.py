"""The protocol's lines: written in the strict forms, and read leniently."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from harness.rules import Call, Card, Hand, Seat, Side, Vulnerability
from harness.rules.cards import SPADES_FIRST

START_OF_BOARD = "Start of board"
END_OF_SESSION = "End of session"
# What opponents are told of a bare alert. Some clients wait for ever on one that is relayed bare.
UNEXPLAINED = "Alerted, with no explanation"

_VULNERABLE = dict(zip(Vulnerability, ("Neither", "N/S", "E/W", "Both"), strict=True))
_VERBS = {Call.PASS: "passes", Call.DOUBLE: "doubles", Call.REDOUBLE: "redoubles"}
_SPELLINGS = str.maketrans(
    dict(zip("♣♦♥♠♧♢♡♤‐‑–—−‘’“”", "CDHSCDHS-----''\"\"", strict=True)) | {"≤": "<=", "≥": ">=", "\ufe0f": ""}
)

_FLAGS = re.IGNORECASE | re.ASCII
_SEAT = "north|east|south|west"
_CONNECTING = re.compile(rf'connecting ?(?:"(.*?)"|(.*?)) ?as ({_SEAT}|anypl)\b(?:.*?version ?(\d{{1,9}}))?', _FLAGS)
_READY = re.compile(r"(?:\w+ )?ready (?:for|to) (teams|start|deal|cards|dummy(?! ?'? ?s? (?:card|bid)\b))\b", _FLAGS)
_READY_FOR = re.compile(rf"(?:\w+ )?ready for ({_SEAT}|dummy) ?'? ?s? (bid|card)\b(?: to trick ?(\d{{1,2}}))?", _FLAGS)
_ACTS = re.compile(rf"({_SEAT}|dummy) ?(passes|doubles|redoubles|bids|plays) ?(.*)", _FLAGS)
_BID = re.compile(r"([1-7]) ?(nt|[cdhsn])(?=alert|info|\b)", _FLAGS)
_CARD = re.compile(r"(?:(10|[2-9tjqka]) ?([cdhs])|([cdhs]) ?(10|[2-9tjqka]))\b", _FLAGS)
_EXPLAINED = re.compile(r"\W*(alert|infos?)\b[ .:!]*(.*)", _FLAGS)


@dataclass(frozen=True, slots=True)
class SeatRequest:
    """A client's first line, which asks for a seat. `seat` is None for ANYPL."""

    team: str
    seat: Seat | None
    version: int


@dataclass(frozen=True, slots=True)
class Ready:
    """A client's "ready for" line, which asks for the next message.

    `seat` is whose bid or card it wants, and None for `dummy's`. `trick` is 0 if it is not given.
    """

    wants: str
    seat: Seat | None = None
    trick: int = 0


@dataclass(frozen=True, slots=True)
class ClientAction:
    """A client's call or card. `seat` is None for `Dummy`, and `choice` is None if it cannot be read."""

    line: str
    seat: Seat | None
    choice: Call | Card | None
    explanation: str = ""


Heard = SeatRequest | Ready | ClientAction | Literal["abort"] | None


def read(line: str) -> Heard:
    """Parses a line from a client. Returns None if the line is not part of the protocol."""
    line = re.sub(r"\s+", " ", line, flags=re.ASCII).strip(" ")
    if found := _ACTS.match(line):
        return _acts(line, _seat(found[1]), found[2].lower(), found[3])
    if found := _READY_FOR.match(line):
        return Ready(found[2].lower(), _seat(found[1]), int(found[3] or 0))
    if found := _READY.match(line):
        return Ready(found[1].lower())
    if found := _CONNECTING.match(line):
        return SeatRequest(found[1] or found[2] or "", _seat(found[3]), int(found[4] or 18))
    return "abort" if line.lower().startswith("abort_connection") else None


def _seat(word: str) -> Seat | None:
    return Seat.__members__.get(word.upper())


def _acts(line: str, seat: Seat | None, verb: str, rest: str) -> ClientAction:
    if verb == "plays":
        card = _CARD.match(rest)
        return ClientAction(line, seat, Card.parse((card[2] or card[3]) + (card[1] or card[4])) if card else None)
    if verb != "bids":
        call = next(call for call, word in _VERBS.items() if word == verb)
    elif bid := _BID.match(rest):
        call, rest = Call.parse(bid[1] + bid[2]), rest[bid.end() :]
    else:
        return ClientAction(line, seat, None)
    said = _EXPLAINED.match(rest)
    return ClientAction(
        line, seat, call, (said[2] or (UNEXPLAINED if said[1].lower() == "alert" else "")) if said else ""
    )


def plain(text: str) -> str:
    """One line of printable ASCII, which is all that the protocol carries."""
    letters = unicodedata.normalize("NFKD", text.translate(_SPELLINGS))
    words = "".join(letter for letter in letters if not unicodedata.combining(letter)).split()
    return re.sub("[^ -~]", "?", " ".join(words))


def team_name(name: str) -> str:
    """A bot's name in letters that are safe between a line's quotes, and in a client's file names."""
    return re.sub(r"^-|[^\w .+-]", "_", plain(name))[:64] or "_"


def seated(seat: Seat, team: str) -> str:
    return f'{seat} ("{team}") seated'


def teams(seat: Seat, team: str, opponents: str) -> str:
    north_south, east_west = (team, opponents) if seat.side is Side.NORTH_SOUTH else (opponents, team)
    return f'Teams : N/S : "{north_south}" E/W : "{east_west}"'


def board(number: int, dealer: Seat, vulnerability: Vulnerability) -> str:
    return f"Board number {number}. Dealer {dealer}. {_VULNERABLE[vulnerability]} vulnerable."


def cards(owner: Seat | Literal["Dummy"], hand: Hand) -> str:
    suits = (f"{suit.letter} {' '.join(str(card.rank) for card in hand[suit][::-1]) or '-'}." for suit in SPADES_FIRST)
    return f"{owner}'s cards : {' '.join(suits)}"


def calls(seat: Seat, call: Call, explanation: str = "") -> str:
    text = plain(explanation)
    return f"{seat} {_VERBS.get(call, f'bids {call}')}" + (f" Alert. {text}" if text else "")


def to_lead(leader: Seat | Literal["Dummy"]) -> str:
    return f"{leader} to lead"


def plays(seat: Seat, card: Card) -> str:
    return f"{seat} plays {card.rank}{card.suit.letter}"


def timing(this_board: Mapping[Side, float], total: Mapping[Side, float]) -> str:
    def times(side: Side) -> str:
        now, ever = math.ceil(this_board[side]), math.ceil(total[side])
        return f"this board  {now // 60:02}:{now % 60:02},  total  {ever // 3600}:{ever // 60 % 60:02}:{ever % 60:02}."

    return f"Timing - N/S : {times(Side.NORTH_SOUTH)}  E/W : {times(Side.EAST_WEST)}"
