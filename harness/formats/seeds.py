"""The seeds of the seats' random choices, which an export holds so that a bot can repeat its own record."""

from harness.runs.lines import DealRecord
from harness.runs.state import State


def exported_seeds(state: State, deal: DealRecord) -> str:
    """The four seeds as text, North's first. It is empty until the run is over, and for a copy without its seed."""
    return " ".join(map(str, state.seat_seeds(deal))) if state.run.seed and state.is_over else ""
