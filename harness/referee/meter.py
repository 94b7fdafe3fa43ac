"""Enforces the run's budget in the rooms of one slice."""

import asyncio
from collections.abc import Callable, Iterable, Mapping

from harness.referee.judge import Action
from harness.runs.usage import Usage, reached


class UsageMeter:
    """Adds up the usage that the bots report, and blocks further requests once a budget limit is reached.

    It gives what was spent to `report` just before the next request, so that the deals which that spending finished
    are in the log first. A room that may not go on waits until the coordinator, having seen the report, cancels it.
    """

    def __init__(
        self, limits: Mapping[str, float], spent: Mapping[str, float], report: Callable[[Usage], None]
    ) -> None:
        self._limits, self._report = limits, report
        # It is summed in the same steps as the coordinator's total, so that rounding cannot make the two disagree.
        self._reported = dict(spent)
        self._unreported: Usage = {}
        self._in_flight = 0
        self._is_stopping = False

    async def begin_request(self) -> None:
        spent = {name: self._reported.get(name, 0) + self._unreported.get(name, 0) for name in self._limits}
        if reached(self._limits, spent) is not None:
            self._is_stopping = True
            # The report stops the run, so it waits for what the requests in flight have cost.
            if not self._in_flight:
                self.flush()
            await asyncio.Event().wait()
        self.flush()
        self._in_flight += 1

    def end_request(self, actions: Iterable[Action]) -> None:
        self._in_flight -= 1
        for action in actions:
            for name, amount in action.usage:
                if name in self._limits:
                    self._unreported[name] = self._unreported.get(name, 0) + amount
        if self._is_stopping and not self._in_flight:
            self.flush()

    def flush(self) -> None:
        if usage := self._unreported:
            self._unreported = {}
            for name, amount in usage.items():
                self._reported[name] = self._reported.get(name, 0) + amount
            self._report(usage)
