"""What bots report that their actions cost: amounts by name, in their own units."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from msgspec import Meta

from harness.common.text import cut
from harness.config.options import LONGEST_USAGE_NAME

MOST_NAMES, LARGEST_AMOUNT = 16, 1e15
# The limit on a sum in the log keeps every total finite.
Usage = dict[str, Annotated[float, Meta(ge=0, le=1e24)]]
Amounts = tuple[tuple[str, float], ...]


def reported_amounts(reported: Mapping[str, float]) -> Amounts:
    """What counts of one action's report. A negative amount would give back what others have spent."""
    amounts = sorted((name, amount) for name, amount in reported.items() if 0 <= amount <= LARGEST_AMOUNT)
    return tuple((cut(name, LONGEST_USAGE_NAME), amount) for name, amount in amounts[:MOST_NAMES])


def add_usage(total: Usage, amounts: Iterable[tuple[str, float]]) -> None:
    """Adds the amounts to the total, which takes no more than `MOST_NAMES` names."""
    for name, amount in amounts:
        if name in total or len(total) < MOST_NAMES:
            total[name] = total.get(name, 0) + amount


def reached(limits: Mapping[str, float], spent: Mapping[str, float]) -> str | None:
    """The name of the first limit of a budget that has been reached, if any has."""
    return next((name for name, limit in limits.items() if spent.get(name, 0) >= limit), None)


def amount_text(amount: float) -> str:
    return f"{amount:,.0f}" if amount >= 1000 else f"{amount:.4g}"
