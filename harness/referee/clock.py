"""The time limits on one seat, and the time that the seats have used in one deal. Nothing here reads a real clock."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from harness.config.options import Settings
from harness.rules import Seat
from harness.runs.lines import BySeat, Thinking

# Seconds that an answer may be late, for the journey there and back.
MARGIN = 0.05
# A late bot that answers within this many more seconds, or one more clock, is spared a restart.
_LATE_GRACE = 1.0
# The rule that a seat breaks by spending its bank.
DEAL_TIME = "deal-time"


class DealTimes:
    """The seconds that the four seats have used in one deal. Each list goes from North clockwise."""

    __slots__ = ("actions", "bank_used", "carried", "is_turn_shown")

    def __init__(self) -> None:
        # The time of each action that a seat was asked for.
        self.actions: list[list[float]] = [[], [], [], []]
        # What the turn in progress has used already, as in a request that failed.
        self.carried = 0.0
        # On a clock: whether the bot has seen the turn in progress, in an update or in a request that failed.
        self.is_turn_shown = False
        # Under --deal-time. It is infinite once a seat has lost its bank.
        self.bank_used = [0.0, 0.0, 0.0, 0.0]

    def next_turn(self) -> None:
        self.carried, self.is_turn_shown = 0.0, False

    def thinking(self) -> BySeat[Thinking]:
        # To the microsecond, without `round`, which goes by way of decimal digits.
        return BySeat(
            *[
                Thinking(len(times), int(sum(times) * 1e6 + 0.5) / 1e6, int(max(times or (0,)) * 1e6 + 0.5) / 1e6)
                for times in self.actions
            ]
        )


class Overrun(NamedTuple):
    """A turn that took too long. `detail` completes "The bot ..."."""

    rule: str | None
    detail: str


class Clock:
    """One seat's limits: `move_time` for a request, `deal_time` as a bank for each deal, or else the hang time."""

    def __init__(self, seat: Seat, settings: Settings, is_person: bool = False) -> None:
        self.move_time, self.deal_time = settings.move_time, settings.deal_time
        self.is_timed = settings.is_timed
        # A person's table waits off the clock while they watch the others, and they have no restart to be spared.
        self.update_limit = None if is_person else self.move_time
        self._hang_time = None if is_person else settings.hang_time
        self._grace = MARGIN if is_person else max(self.move_time or 0, _LATE_GRACE)
        self._seat, self._is_person = seat.index, is_person

    def turn_limit(self, deals: Iterable[DealTimes]) -> float | None:
        """The seconds for a request with a turn of each deal. It is late only when the fullest bank is spent."""
        if self.deal_time is None:
            return self.move_time
        return min(self.move_time or math.inf, max(map(self.bank_left, deals)))

    def timeout(self, limit: float | None) -> float | None:
        """How long to wait for the answer to a request with that limit, before the bot is stopped."""
        return self._hang_time if limit is None else limit + self._grace

    def bank_left(self, deal: DealTimes) -> float:
        """What is left of the bank for the turn in progress."""
        assert self.deal_time is not None
        return max(0.0, self.deal_time - deal.bank_used[self._seat] - deal.carried)

    def has_lost_bank(self, deal: DealTimes) -> bool:
        """Whether the seat has lost its bank, so that the referee acts for it to the deal's end."""
        return deal.bank_used[self._seat] == math.inf

    def carry(self, deal: DealTimes, seconds: float) -> None:
        """Counts time toward the turn in progress, which is still to be answered."""
        deal.carried += seconds

    def is_out_of_time(self, deal: DealTimes) -> bool:
        """Whether the turn in progress has used all its time before it is asked, or asked again."""
        if self.move_time is not None and deal.carried >= self.move_time:
            return True
        return self.deal_time is not None and deal.carried > 0 and self.bank_left(deal) == 0

    def charge_restart(self, shown: Sequence[DealTimes], others: Sequence[DealTimes], seconds: float) -> None:
        """Charges a restart in which the bot could think about the deals that it has seen.

        Each turn that it has been `shown` runs on for the whole time. The banks of the `others` share the time, in
        proportion to what they hold. If together they cannot pay, they are all lost.
        """
        for deal in shown:
            self.carry(deal, seconds)
        if self.deal_time is None:
            return
        left = [max(0.0, self.deal_time - deal.bank_used[self._seat]) for deal in others]
        total = sum(left)
        for deal, bank in zip(others, left, strict=True):
            deal.bank_used[self._seat] += seconds * bank / total if seconds < total else math.inf

    def end_turn(self, deal: DealTimes, seconds: float) -> Overrun | None:
        """Records the turn's time, which is these seconds and any that were carried, and judges it."""
        seconds += deal.carried
        deal.next_turn()
        deal.actions[self._seat].append(seconds)
        if self.deal_time is not None:
            deal.bank_used[self._seat] += seconds
            if deal.bank_used[self._seat] > self.deal_time + MARGIN:
                deal.bank_used[self._seat] = math.inf
                spent = f"spent its {self.deal_time:g} s for the deal"
                return Overrun(DEAL_TIME, f"{spent}, so the referee acts for it to the deal's end")
        if self.move_time is not None and seconds > self.move_time + MARGIN:
            return Overrun(None, f"took {seconds:.2f} s in all on a clock of {self.move_time:g} s")
        return None

    def charge_update(self, deal: DealTimes, seconds: float, is_on_turn: bool) -> None:
        """Charges the wait for an update, or a bot could do its thinking as it hears of the action before its turn.

        The bank pays for all of it. Where the seat is now on turn, the update has shown it that turn. The part beyond
        the move time of a late update counts toward the turn, and so reaches the bank when the turn ends.
        A person pays nothing, because their update lasts as long as the page takes to show it.
        """
        if self._is_person:
            return
        deal.is_turn_shown |= is_on_turn
        if is_on_turn and self.move_time is not None and seconds > self.move_time + MARGIN:
            self.carry(deal, seconds - self.move_time)
            seconds = self.move_time
        deal.bank_used[self._seat] += seconds
