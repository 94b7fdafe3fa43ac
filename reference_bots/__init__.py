"""The house robots, to play against or to extend. They use only `harness.sdk` and `harness.rules`, as any bot would."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Beginner", "Expert", "Intermediate", "Master", "Random"]
# A run's log has it. Raise it whenever the master's choices change; those of the other robots never do.
MASTER_VERSION = "3"

if TYPE_CHECKING:
    from reference_bots.beginner import Beginner
    from reference_bots.expert import Expert
    from reference_bots.intermediate import Intermediate
    from reference_bots.master import Master
    from reference_bots.random import Random
else:

    def __getattr__(name):
        # A robot need not wait for the others' imports.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{name.lower()}"), name)
