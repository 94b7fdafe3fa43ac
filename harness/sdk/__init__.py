"""What a Python bot imports. The names here are public, and `openspiel` and `pgx`; the other modules are not."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from harness.rules.meanings import Meaning
from harness.sdk.bot import Action, Bot, Seating, Subscription
from harness.sdk.server import serve
from harness.sdk.turn import Turn, Update
from harness.sdk.view import View

# A bot's file is called __bot__ at the table, so it needs that name as a script too, to read what it pickled there.
sys.modules.setdefault("__bot__", sys.modules.get("__mp_main__") or sys.modules["__main__"])

if TYPE_CHECKING:
    from harness.rules.meaning_parser import read_meaning
    from harness.solver import double_dummy_cards, double_dummy_tricks, require_solver
else:

    def __getattr__(name):
        # Most bots use none of these, and need not wait for the imports.
        if name in ("openspiel", "pgx"):
            return import_module(f"{__name__}.{name}")
        if name == "read_meaning":
            return import_module("harness.rules.meaning_parser").read_meaning
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from harness import solver

        return getattr(solver, name)


__all__ = [
    "Action",
    "Bot",
    "Meaning",
    "Seating",
    "Subscription",
    "Turn",
    "Update",
    "View",
    "double_dummy_cards",
    "double_dummy_tricks",
    "read_meaning",
    "require_solver",
    "serve",
]
