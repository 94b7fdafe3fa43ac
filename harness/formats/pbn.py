"""Reads PBN's import format, and the ways in which real programs depart from it."""

import re
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from harness.formats.game import ContractBid, Game, board_number, quoted, seat_seeds
from harness.formats.hands import read_deal
from harness.formats.pbn_sections import read_auction, read_play
from harness.formats.pbn_tags import HIDDEN, GameTags, read_blocks
from harness.rules import Rubber, RubberSide, Seat, Side, Vulnerability
from harness.rules.scoring import GAME
from harness.runs.lines import CLOSED, OPEN

# A longer value is cut, because one that every later game inherits could make a small file slow.
_LONGEST = 1000
_UNKNOWN = ("", "?")
# How many boards back a second room may find its deal.
_REMEMBERED = 256
_TABLE_TAGS = ("auction", "play", "contract", "result", "score")
_OTHER_SCORES = {
    name.lower(): name for name in ("ScoreTable", "TotalScoreTable", "ScoreIMP", "ScoreMP", "ScorePercentage")
}
_SEAT_TAGS = ("north", "east", "south", "west")
_STAGE_TAGS = ("stage", "round")
_SIDE = re.compile(r"(NS|EW)")
_POINTS = re.compile(r"[-+]?\d{1,9}")
_OVER_OR_UNDER = re.compile(r"=|[-+]\d\d?")
_ABOVE_BELOW = re.compile(r"(\d{1,9}) ?/ ?(\d{1,9})")
_HISTORY = re.compile(r"\d{1,9} (\d{1,9}) ?/ ?(\d{1,9}(?: \d{1,9}){0,3})")


def read_pbn(lines: Iterable[str]) -> Iterator[Game]:
    latest: dict[str, str] = {}
    inherited: dict[str, str] = {}
    # The latest record with a deal: of each board, and under None of any.
    dealt: OrderedDict[int | None, Game] = OrderedDict()
    for block in read_blocks(lines):
        values = dict(inherited)
        for name, tag in block.tags.items():
            if name in _READ:
                value = tag.value[:_LONGEST].rstrip()
                if value == "#":
                    value = latest.get(name, "")
                elif value.startswith("##"):
                    value = inherited[name] = value[2:]
                values[name] = value.strip()
        latest.update(values)
        game = _game(block, {name: value for name, value in values.items() if value not in _UNKNOWN}, dealt)
        if game.hands is not None or (game.board and game.board not in dealt):
            kept = _without_actions(game) if len(game.calls) + len(game.cards) > _LONGEST or game.explanations else game
            for board in (game.board, None):
                dealt[board] = kept
                dealt.move_to_end(board)
            if len(dealt) > _REMEMBERED:
                dealt.popitem(last=False)
        yield game


def _game(block: GameTags, values: dict[str, str], dealt: Mapping[int | None, Game]) -> Game:
    tags = block.tags
    game = Game(next(iter(tags.values() or block.unread)).line)
    game.board = board_number(values.get("board", ""))
    game.room = {OPEN: OPEN, CLOSED: CLOSED, "o": OPEN, "c": CLOSED}.get(values.get("room", "").lower())
    game.players = [values.get(name, "") for name in _SEAT_TAGS]
    game.teams = values.get("hometeam", ""), values.get("visitteam", "")
    game.stage = "\n".join([values.get(name, "") for name in _STAGE_TAGS])
    game.scoring = values.get("scoring", "").lower()
    game.seeds = seat_seeds(values["seatseeds"]) if "seatseeds" in values else ()
    for name, (fact, read) in _FACTS.items():
        if value := values.get(name):
            game.lines[fact] = tags[name].line if name in tags else game.line
            if value[0] == "^":
                game.irregular.add(fact)
            if fact == "result" and game.contract and game.contract.call.is_bid and _OVER_OR_UNDER.fullmatch(value):
                value = str(6 + game.contract.call.level + int(value.replace("=", "0")))
            try:
                setattr(game, fact, read(value.removeprefix("^")))
            except ValueError:
                game.add_problem(fact, f"{quoted(value)} is not {_SPELLINGS[fact]}")
    if "deal" in values:
        game.lines["deal"] = tags["deal"].line if "deal" in tags else game.line
        read_deal(game, values["deal"])
    elif (table := dealt.get(game.board)) and _is_another_table(game, block, table):
        game.copy_deal_from(table)
    if "auction" in tags:
        read_auction(game, tags["auction"], block.notes)
    if "play" in tags:
        read_play(game, tags["play"])
    for tag in block.unread:
        if tag.name == HIDDEN:
            game.add_problem("syntax", tag.value, tag.line)
        else:
            game.add_remark("syntax", tag.value, tag.line)
    for name, written in _OTHER_SCORES.items():
        if name in tags and tags[name].value not in _UNKNOWN:
            game.other_scores[written] = tags[name].line
    for tag in block.repeats:
        if tag.section or (tag.name in (*_FACTS, "deal") and tag.value != tags[tag.name].value):
            message = (
                f"this second {tag.name.title()} tag was not checked. An empty line before it would begin a record"
            )
            game.add_remark("unchecked", message, tag.line)
    return game


def _without_actions(game: Game) -> Game:
    """The record without its calls and cards, which could fill the memory."""
    return replace(game, calls=[], call_lines=[], cards=[], card_lines=[], explanations={})


def _is_another_table(game: Game, block: GameTags, table: Game) -> bool:
    """Whether a record without a deal tells how that table's board was played elsewhere."""
    is_unknown = "deal" in block.tags and block.tags["deal"].value.strip() == "?"
    return (
        table.deal is not None
        and not is_unknown
        and any(name in block.tags for name in _TABLE_TAGS)
        and game.dealer in (None, table.dealer)
        and game.vulnerability in (None, table.vulnerability)
    )


def _by_side(text: str, figure: re.Pattern[str]) -> dict[Side | None, re.Match[str]]:
    """Reads `NS 9`, `EW 4`, both, or a bare figure, which is declarer's."""
    bare, *named = (part.strip() for part in _SIDE.split(" ".join(text.upper().split())))
    parts: dict[Side | None, str] = {Side(side): part for side, part in zip(named[::2], named[1::2], strict=True)}
    if bare or not parts:
        parts[None] = bare
    found = {side: match for side, part in parts.items() if (match := figure.fullmatch(part))}
    if len(found) < len(parts) or (bare and named):
        raise ValueError(text)
    return found


def _score(text: str) -> dict[Side | None, int]:
    return {side: int(found[0]) for side, found in _by_side(text, _POINTS).items()}


def _result(text: str) -> dict[Side | None, int]:
    tricks = _score(text)
    if "+" in text or not all(0 <= count <= 13 for count in tricks.values()):
        raise ValueError(text)
    return tricks


def _rubber_score(text: str) -> dict[Side | None, tuple[int, int]]:
    return {side: (int(found[1]), int(found[2])) for side, found in _by_side(text, _ABOVE_BELOW).items()}


def _rubber(text: str) -> Rubber:
    found = _by_side(text, _HISTORY)
    if set(found) != set(Side):
        raise ValueError(text)
    sides = []
    for side in Side:
        below = [int(figure) for figure in found[side][2].split()]
        games = sum(figure >= GAME for figure in below)
        if games > 1:
            raise ValueError(text)
        sides.append(RubberSide(games, below[-1] if below[-1] < GAME else 0, int(found[side][1]) + sum(below)))
    return Rubber(*sides)


def _contract(text: str) -> ContractBid | None:
    # An end position names its trumps alone.
    return None if text.upper() in ("C", "D", "H", "S", "N", "NT", "-") else ContractBid.parse(text)


def _seat(text: str) -> Seat | None:
    return None if text == "-" else Seat.parse(text)


def _vulnerability(text: str) -> Vulnerability:
    return Vulnerability.parse({"0": "None", "NEITHER": "None", "NIL": "None"}.get(text.upper(), text))


_cached = lru_cache(maxsize=512)
_FACTS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "dealer": ("dealer", _cached(_seat)),
    "vulnerable": ("vulnerability", _cached(_vulnerability)),
    "declarer": ("declarer", _cached(_seat)),
    "contract": ("contract", _cached(_contract)),
    "result": ("result", _cached(_result)),
    "score": ("score", _cached(_score)),
    "scorerubber": ("rubber_score", _rubber_score),
    "scorerubberhistory": ("rubber", _rubber),
}
_SPELLINGS = {
    "dealer": "a dealer: write N, E, S or W",
    "vulnerability": "a vulnerability: write None, NS, EW or All",
    "declarer": "a declarer: write N, E, S or W",
    "contract": "a contract: write it as 3NT, 4HX or Pass",
    "result": "a result: write declarer's tricks, 0 to 13",
    "score": "a score: write it as NS 420 or EW -50",
    "rubber_score": "a rubber score: write the points above and below the line, as in NS 30/100",
    "rubber": "a rubber in progress: write it as NS 0 30 / 100 0 EW 0 50 / 60 0",
}
_READ = {*_FACTS, *_SEAT_TAGS, *_STAGE_TAGS, "board", "room", "hometeam", "visitteam", "scoring", "deal", "seatseeds"}
