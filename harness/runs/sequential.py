"""The sequential test of `--sprt`, which docs/reference/statistics.md specifies.

Logs are verified against this rule, so neither it nor its constants may change.
"""

import math
from fractions import Fraction

from harness.rules import Format

# The log of the likelihood ratio that decides: Wald's log 19 for errors of 5% each, rounded up.
_BOUND = 3
LEAST_UNITS = 8
# Keeps the reported ratio within the range of a float.
_LARGEST_LLR = 10**300
# A large swing that has not been seen yet. Without it a string of ties would look like certainty.
_LARGE_SWING = {Format.TEAMS: 20, Format.SINGLE: 1500, Format.RUBBER: 2000}


class SequentialTest:
    """A sequential probability ratio test of a true margin of `low` a unit against `high`, fed in unit order.

    `decision` is None until it becomes "low" or "high", and then stays.
    """

    def __init__(self, low: float, high: float, format: Format = Format.TEAMS) -> None:
        if not (math.isfinite(low) and math.isfinite(high) and low < high):
            raise ValueError(f"a sequential test needs two numbers, the lower first, not {low} and {high}")
        self.decision: str | None = None
        # The bounds as the log spells them, times `_scale`: whole numbers decide alike on every machine.
        lower, upper = Fraction(str(low)), Fraction(str(high))
        self._scale = math.lcm(lower.denominator, upper.denominator)
        self._low, self._high = int(lower * self._scale), int(upper * self._scale)
        # The log of the likelihood ratio, for reporting only: the decision uses whole numbers.
        self.llr = 0.0
        self._units = self._total = self._squares = 0
        self._largest = _LARGE_SWING[format]

    def add(self, margin: int) -> None:
        if self.decision is not None:
            return
        self._units += 1
        self._total += margin
        self._squares += margin * margin
        self._largest = max(self._largest, abs(margin))
        units, total = self._units, self._total
        # The log of the ratio, (high - low) * (total - units * midpoint) / variance, is evidence / doubt.
        evidence = (self._high - self._low) * (2 * total * self._scale - units * (self._low + self._high)) * units**2
        doubt = 2 * self._scale**2 * (units * (self._squares + self._largest**2) - total**2)
        self.llr = max(-_LARGEST_LLR * doubt, min(evidence, _LARGEST_LLR * doubt)) / doubt
        if units >= LEAST_UNITS and abs(evidence) >= _BOUND * doubt:
            self.decision = "high" if evidence > 0 else "low"
