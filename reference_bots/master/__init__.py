"""The strongest house robot: two-over-one with judgement learnt by self-play, and simulation on weighted layouts."""

import math
import time
from dataclasses import replace
from functools import cached_property

from harness.rules import Card
from harness.sdk import Action, Bot, Turn, require_solver
from reference_bots import MASTER_VERSION
from reference_bots.expert import MOST_SAMPLES
from reference_bots.expert.effort import Effort
from reference_bots.master import bidding, explaining, networks, play, reading

# Beyond this many positions, a seat starts its book afresh.
_MOST_POSITIONS = 20_000


class Master(Bot):
    version = MASTER_VERSION
    # A request of many opening leads must not look like a hang.
    max_tables = 8
    samples = 16

    def start(self) -> None:
        for key, value in self.seating.options.items():
            if key == "samples":
                if not (value.isdecimal() and len(value) < 9 and 1 <= int(value) <= MOST_SAMPLES):
                    raise ValueError(f"master's samples must be a whole number from 1 to {MOST_SAMPLES}, not {value!r}")
                self.samples = int(value)
            elif type(self) is Master:
                raise ValueError(f"master has no option {key!r}: its only option is samples")
        self.max_tables = max(1, min(8, 128 // self.samples))
        if not self.seating.bidding_only:
            require_solver()
        # The first call would otherwise pay for loading the networks.
        self.call(Turn.parse("AKQ2.432.432.432", "1NT P"))

    @cached_property
    def _reader(self) -> reading.Reader:
        return reading.Reader(networks.trained())

    def call(self, turn: Turn) -> Action:
        limit = self._limit(turn, 0.05)
        deadline = math.inf if limit is None else time.monotonic() + 0.5 * limit
        if len(self._reader.book) > _MOST_POSITIONS:
            del self._reader
        with networks.one_thread():
            history = self._reader.read(turn, turn.seat.side)
            call, why = bidding.choose(turn, history, 6 * self.samples if self.samples >= 4 else 0, deadline)
            action = explaining.explain(history[-1], call, turn.hand)
        return replace(action, note=f"{action.explanation}. Holds {turn.hand.high_card_points} HCP. {why}.")

    def play(self, turn: Turn) -> Card | Action:
        if len(legal := turn.legal_cards) == 1:
            return legal[0]
        effort = Effort(
            self.samples, self._limit(turn, 0.15 if turn.contract and turn.contract.declarer is turn.seat else 0.3)
        )
        with networks.one_thread():
            return play.choose(turn, self._reader.read(turn, turn.seat.side), effort)

    def _limit(self, turn: Turn, share: float) -> float | None:
        """The seconds for this turn: `share` of the time bank, less a reserve for the later turns' round trips."""
        limits = [self.seating.move_time, None if turn.time_left is None else share * (turn.time_left - 0.5)]
        return min((limit for limit in limits if limit is not None), default=None)
