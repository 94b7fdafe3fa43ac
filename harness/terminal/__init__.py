"""What the terminal shows: results on standard output, the rest on standard error. No text is read as markup."""

import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console


def console(stderr: bool = False, **more: Any) -> "Console":
    """A Rich console that reads no markup, and does not wrap lines in a file or a pipe."""
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 10_000
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width, force_jupyter=False, **more)
