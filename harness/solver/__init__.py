"""Double-dummy solving: the one place that meets DDS. The library is loaded by the first solve."""

from harness.solver.analysis import (
    TrickTable,
    double_dummy_cards,
    double_dummy_tricks,
    trick_table,
    tricks_after_each_card,
)
from harness.solver.dds import SolverMissing, require_solver
from harness.solver.par import Par, par

__all__ = [
    "Par",
    "SolverMissing",
    "TrickTable",
    "double_dummy_cards",
    "double_dummy_tricks",
    "par",
    "require_solver",
    "trick_table",
    "tricks_after_each_card",
]
