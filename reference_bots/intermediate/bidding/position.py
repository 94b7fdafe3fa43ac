"""An auction as the player on turn understands it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from harness.rules import Auction, Call, Seat, Strain, Suit
from harness.sdk import Meaning
from reference_bots.intermediate.bidding.hands import SUITS, Shown
from reference_bots.intermediate.bidding.rule import FORCING, Asks
from reference_bots.intermediate.lazy import lazy


@cache
def bid(level: int, trump: Suit | None) -> Call | None:
    return Call(level, Strain.NOTRUMP if trump is None else trump) if 1 <= level <= 7 else None


@cache
def _flagged(ranges: Meaning, artificial: bool, forcing: bool) -> Meaning:
    return replace(ranges, artificial=artificial, forcing=forcing)


@dataclass
class Interpretation:
    """A call as the system understands it. `shown` is all that its maker has shown, this call included."""

    call: Call
    name: str
    shown: Shown
    asks: Asks = Asks.NOTHING
    artificial: bool = False

    @lazy
    def explanation(self) -> str:
        return ": ".join(filter(None, (self.name, str(self.shown))))

    @lazy
    def meaning(self) -> Meaning:
        """What `explanation` promises, in the form that programs read."""
        return _flagged(self.shown.meaning, self.artificial, self.asks in FORCING)

    @property
    def is_notrump(self) -> bool:
        return self.call.strain is Strain.NOTRUMP and not self.artificial


class Score(NamedTuple):
    """What one side's bidding depends on besides the cards."""

    vulnerable: bool = False
    part_score: int = 0


class Position:
    """The auction so far, from the side of the player on turn.

    `shown` starts with that player and goes clockwise; `scores` starts with that player's side.
    """

    def __init__(
        self, history: tuple[Interpretation, ...], shown: tuple[Shown, ...], scores: tuple[Score, Score]
    ) -> None:
        self.history, self.shown, self.scores = history, shown, scores
        self.me, self.left, self.partner, self.right = shown
        self.vulnerable, self.part_score = scores[0].vulnerable, scores[0].part_score
        # The dealer is always North here: the system does not depend on the compass.
        self.auction = Auction(Seat.NORTH, [made.call for made in history])
        self.last_bid = self.auction.last_bid
        self.partners_last = history[-2] if len(history) > 1 else None
        self.asked = self.partners_last.asks if self.partners_last else Asks.NOTHING
        self.my_actions, self.partners_actions = self._actions(0, 4), self._actions(2, 4)
        self.our_actions, self.their_actions = self._actions(0, 2), self._actions(1, 2)
        # Whether our side made the last bid.
        self.is_ours = self.last_bid in [made.call for made in self.our_actions]

    def _actions(self, first: int, step: int) -> list[Interpretation]:
        """The calls other than passes of every `step`th player, from the one `first` places after this one."""
        calls = self.history[(len(self.history) + first) % step :: step]
        return [made for made in calls if made.call is not Call.PASS]

    def after(self, made: Interpretation) -> Position:
        return Position((*self.history, made), (*self.shown[1:], made.shown), (self.scores[1], self.scores[0]))

    @lazy
    def we_opened(self) -> bool:
        first = next((place for place, made in enumerate(self.history) if made.call.is_bid), None)
        return first is not None and (len(self.history) - first) % 2 == 0

    @property
    def right_passed(self) -> bool:
        return bool(self.history) and self.history[-1].call is Call.PASS

    @property
    def is_last_chance(self) -> bool:
        """Whether a pass would end the auction."""
        return len(self.history) > 2 and self.right_passed and self.history[-2].call is Call.PASS

    @lazy
    def must_bid(self) -> bool:
        if self.asked not in FORCING:
            return False
        # A double does not let us out of an artificial bid for nothing.
        return self.right_passed or (self.is_ours and self.history[-2].artificial)

    @lazy
    def their_suits(self) -> tuple[Suit, ...]:
        named = {made.call.suit for made in self.their_actions if not made.artificial}
        return tuple(filter(named.union(self.left.long_suits, self.right.long_suits).__contains__, SUITS))

    @lazy
    def unbid_suits(self) -> tuple[Suit, ...]:
        named = {made.call.suit for made in self.our_actions if not made.artificial}
        return tuple(suit for suit in SUITS if suit not in named and suit not in self.their_suits)

    def cheapest(self, trump: Suit | None) -> int:
        """The lowest level at which that strain can be bid; 8 if it cannot."""
        last = self.last_bid
        if last is None or last.strain is None:
            return 1
        return last.level + (last.strain >= (Strain.NOTRUMP if trump is None else trump))

    def game_level(self, trump: Suit | None) -> int:
        """The level that makes game, given our part-score."""
        missing = 100 - self.part_score - (10 if trump is None else 0)
        return max(1, -(-missing // (30 if trump is None or trump.is_major else 20)))

    @property
    def is_game(self) -> bool:
        """Whether we hold the contract, and it is worth a game."""
        return self.is_ours and self.last_bid is not None and self.last_bid.level >= self.game_level(self.last_bid.suit)
