"""What a seat may know, in the rules' types. Each part is decoded only when it is asked for."""

from __future__ import annotations

import functools
import sys
from random import Random
from typing import TYPE_CHECKING

from harness.protocol import bot_pb2 as pb
from harness.protocol import codes
from harness.rules import Auction, Call, Card, Contract, Hand, Rubber, Seat, Trick, Vulnerability
from harness.rules.hands import hand_of
from harness.rules.meanings import Meaning
from harness.rules.packed import unpack
from harness.rules.play import tricks_of

if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property
else:

    class cached_property(functools.cached_property):
        """Without Python 3.11's lock, which costs more than most of what is decoded here."""

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = instance.__dict__[self.attrname] = self.func(instance)
            return value


_CALL = codes.CALL.__getitem__


@functools.lru_cache(maxsize=4096)
def _meaning_of(encoded: bytes) -> Meaning:
    """The meaning of an encoded `Explanation`."""
    # Most bots never ask, and need not wait for this import.
    from harness.rules.meaning_parser import read_meaning

    explanation = pb.Explanation.FromString(encoded)
    return codes.read_meaning_message(explanation.meaning) or read_meaning(explanation.text)


class View:
    """All that one seat may know about one deal."""

    def __init__(self, view: pb.View) -> None:
        self._view = view

    @property
    def deal_id(self) -> int:
        """Tells apart the deals that this bot has in progress."""
        return self._view.deal_id

    @property
    def board(self) -> int:
        return self._view.board

    @property
    def seat(self) -> Seat:
        return codes.SEAT[self._view.seat]

    @property
    def vulnerability(self) -> Vulnerability:
        return codes.VULNERABILITY[self._view.vulnerability]

    @cached_property
    def hand(self) -> Hand:
        """The seat's own unplayed cards, even when it plays for dummy."""
        return hand_of(bytes(sorted(self._view.hand[:])))

    @cached_property
    def auction(self) -> Auction:
        return Auction(codes.SEAT[self._view.dealer], map(_CALL, self._view.auction[:]))

    @property
    def explanations(self) -> dict[int, str]:
        """What the opponents said of their calls, by place in `auction.calls`."""
        return {explanation.call_index: explanation.text for explanation in self._view.explanations}

    @property
    def meanings(self) -> dict[int, Meaning]:
        """What the opponents' calls promise, by place in `auction.calls`.

        Where an opponent gave only text, this has what could be read from it.
        """
        meanings = {each.call_index: _meaning_of(each.SerializeToString()) for each in self._view.explanations}
        return {place: meaning for place, meaning in meanings.items() if meaning}

    @cached_property
    def contract(self) -> Contract | None:
        """None until the auction has ended in a contract."""
        return codes.read_contract(self._view.contract) if self._view.HasField("contract") else None

    @cached_property
    def dummy(self) -> Hand:
        """Dummy's unplayed cards; empty until the opening lead is made."""
        return hand_of(bytes(sorted(self._view.dummy[:])))

    @cached_property
    def played(self) -> tuple[Card, ...]:
        """Every card played so far, in order."""
        return unpack(self._view.played[:])

    @cached_property
    def _tricks(self) -> list[Trick]:
        if self.contract is None:
            return [Trick(self.seat, (), None)]
        return tricks_of(self.contract, self.played)

    @property
    def tricks(self) -> tuple[Trick, ...]:
        """The finished tricks."""
        return tuple(self._tricks[:-1])

    @property
    def trick(self) -> Trick:
        """The trick in progress, which has no cards before its lead."""
        return self._tricks[-1]

    @property
    def last_trick(self) -> Trick | None:
        return self._tricks[-2] if len(self._tricks) > 1 else None

    @property
    def declarer_tricks(self) -> int:
        return self._view.declarer_tricks

    @property
    def defender_tricks(self) -> int:
        return self._view.defender_tricks

    @property
    def rubber(self) -> Rubber | None:
        """The rubber before this deal; None in the other formats."""
        return codes.read_rubber(self._view.rubber) if self._view.HasField("rubber") else None

    @property
    def action_number(self) -> int:
        """How many calls and cards the deal has had."""
        return len(self._view.auction) + len(self._view.played)

    @property
    def seed(self) -> int:
        """32 bits for random choices, fixed for the deal and seat."""
        return self._view.seed

    @cached_property
    def random(self) -> Random:
        """A generator fixed by the seed and the point in the deal, so that a run can be repeated."""
        return Random(self.action_number << 32 | self.seed)


class Decision(View):
    """A view with the choices that are open in it. `Turn` adds reading and writing it as text."""

    def __init__(self, turn: pb.Turn) -> None:
        self._turn = turn
        self._view = turn.view

    @property
    def acting(self) -> Seat:
        """The hand that acts: the bot's own seat, or dummy's when declarer plays for it."""
        return codes.SEAT[self._turn.acting]

    @property
    def trick(self) -> Trick:
        """The trick in progress, which has no cards before its lead."""
        if (contract := self.contract) is None:
            return super().trick
        # The hand that acts tells who led, so the earlier tricks need not be worked out.
        played = self._view.played
        count = len(played) % 4
        return Trick(self.acting.after(-count), unpack(played[-count:]) if count else (), contract.trump)

    @property
    def time_left(self) -> float | None:
        """The seconds left in the seat's bank for this deal; None where there is no bank."""
        return self._turn.time_left_ms / 1000 if self._turn.HasField("time_left_ms") else None

    @property
    def legal_calls(self) -> tuple[Call, ...]:
        return tuple(map(_CALL, self._turn.legal_calls[:]))

    @property
    def legal_cards(self) -> tuple[Card, ...]:
        return unpack(self._turn.legal_cards[:])
