"""The agreements as tables, which grow as positions are met, so that many auctions can look them up at once."""

from typing import NamedTuple

import numpy as np

from harness.rules import Call
from reference_bots.intermediate.bidding.hands import ANY, MOST, ROW, SHAPES, Hands
from reference_bots.master.arrays import Array
from reference_bots.master.beliefs import BINS, COUNTS, LENGTHS
from reference_bots.master.holdings import LENGTH, POINTS
from reference_bots.master.system import competition
from reference_bots.master.system.openings import openings
from reference_bots.master.system.rule import CALLS, Position, Rule, Rules

# The position of every auction that has left the book, and the set of a call that has no agreement.
OUTSIDE = UNLISTED = 0
START = 1

_SHAPES = np.array(SHAPES).T
_ROWS = np.zeros((14, 14, 14), int)
_ROWS[tuple(_SHAPES[:3])] = [ROW[shape] for shape in SHAPES]
_HAS_LENGTH = (np.minimum(_SHAPES, LENGTHS - 1)[:, None] == np.arange(LENGTHS)[:, None]).reshape(4 * LENGTHS, -1)
_BYTES = len(SHAPES) * (MOST + 1) // 8


class Agreements(NamedTuple):
    """By call: whether there is an agreement, and whether the hand keeps to it."""

    listed: Array
    kept: Array


class Entries(NamedTuple):
    """What the book says of calls. `following` is the next position, and `possible` the bins that a belief keeps."""

    following: Array
    listed: Array
    possible: Array
    force: Array
    artificial: Array


def _rules(at: Position) -> Rules:
    since, partners = at.since, at.made[-2] if len(at.made) > 1 else None
    if not since:
        yield from openings(at)
    elif (
        partners and partners.then and (since[-1] is Call.PASS or (since[-1] is Call.DOUBLE and _is_ignored(partners)))
    ):
        yield from partners.then(at)
    elif len(since) in (1, 3) and (len(since) == 1 or since[1] is Call.PASS):
        yield from competition.come_in(at)
    elif len(since) == 2 and since[0].level == 1:
        opened = since[0].suit
        yield from competition.respond_over(at, opened) if opened else competition.over_an_overcall_of_notrump(at)
    elif partners and partners.name == "Overcall" and (overcall := since[-2].suit):
        yield from competition.advance(at, overcall)
    elif len(since) == 4 and since[1] is Call.PASS and since[2].level == 1 and since[3] is not Call.PASS:
        major = since[2].suit
        if major and major.is_major and at.cheapest(major) == 2 and since[3].suit is not major:
            yield from competition.support_double(at, major)


def _is_ignored(partners: Rule) -> bool:
    """Whether a double of this call changes nothing."""
    return partners.name.startswith(("Stayman", "Transfer", "Strong and artificial"))


class Book:
    def __init__(self) -> None:
        self._positions: list[Position] = [Position()]
        self._agreed: list[dict[Call, Rule]] = [{}]
        # By position and call: the next position, the set of hands, how forcing it is, and whether it is artificial.
        self._table = np.zeros((64, 4, len(CALLS)), np.int32)
        self._sets: dict[Hands, int] = {}
        self._members = np.full((64, _BYTES), 255, np.uint8)
        self._possible = np.ones((64, BINS), bool)
        self._add(Position())

    def __len__(self) -> int:
        return len(self._positions)

    def rule(self, position: int, call: Call) -> Rule:
        return self._agreed[position].get(call, Rule(call, ""))

    def agreements(self, positions: Array, hands: Array) -> Agreements:
        sets = self._table[positions, 1].T
        bits = _ROWS[tuple(LENGTH[hands[:3]])] + POINTS[hands].sum(0)
        kept = self._members.ravel().take(sets * _BYTES + (bits >> 3)) & (1 << (bits & 7)).astype(np.uint8)
        return Agreements(sets != UNLISTED, kept != 0)

    def entries(self, positions: Array, calls: Array) -> Entries:
        new = self._table[positions, 0, calls] < 0
        for position, index in dict.fromkeys(zip(positions[new].tolist(), calls[new].tolist(), strict=True)):
            following = self.after(position, self.rule(position, CALLS[index]))
            self._table[position, 0, index] = following
        reached, sets, force, artificial = self._table[positions, :, calls].T
        return Entries(reached, sets != UNLISTED, self._possible[sets].T, force, artificial > 0)

    def after(self, position: int, rule: Rule) -> int:
        """The position after a call that was made under this rule."""
        at = Position((*self._positions[position].made, rule))
        is_inside = position != OUTSIDE and (len(at.since) <= 4 or any(rule.name for rule in at.made[-2:]))
        return self._add(at) if is_inside else OUTSIDE

    def _add(self, at: Position) -> int:
        position = len(self._positions)
        agreed: dict[Call, Rule] = {}
        for rule in _rules(at):
            if rule.call is not None:
                agreed.setdefault(rule.call, rule)
        self._positions.append(at)
        # A set takes 3 kB, and the table has it.
        self._agreed.append({call: rule._replace(hands=0) for call, rule in agreed.items() if rule.name})
        self._table = _with_room(self._table, position)
        row = self._table[position]
        row[:] = 0
        row[0] = -1
        for call, rule in agreed.items():
            row[1:, call.index] = self._set(rule.hands), rule.force, rule.shows is not None
        return position

    def _set(self, hands: Hands) -> int:
        if (number := self._sets.get(hands)) is None:
            number = self._sets[hands] = len(self._sets) + 1
            self._members, self._possible = _with_room(self._members, number), _with_room(self._possible, number)
            self._members[number] = np.frombuffer((hands & ANY).to_bytes(_BYTES, "little"), np.uint8)
            grid = np.unpackbits(self._members[number], bitorder="little").reshape(len(SHAPES), -1)
            points = np.asarray(grid.any(0))
            bins = [*points[: COUNTS - 1], points[COUNTS - 1 :].any(), *_HAS_LENGTH[:, grid.any(1)].any(1)]
            self._possible[number] = bins if hands else True
        return number


def _with_room(table: Array, row: int) -> Array:
    return table if row < len(table) else np.concatenate([table, table])
