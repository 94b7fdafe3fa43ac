"""A run's sandbox policy for a bot, as plain data that means the same on every machine."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from harness.bots.sandbox.spec import Backend
from harness.common.errors import StartError

# Each path has the words that a message uses for it, such as "the deals".
NamedPaths = tuple[tuple[str, Path], ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Confinement:
    """The sandbox policy for one bot.

    `secrets` are the paths that would reveal the deals. `bots` are the files and folders of every entrant.
    """

    secrets: NamedPaths = ()
    bots: NamedPaths = ()
    # Hidden where they lie in a bot's folder, and never a reason to refuse it.
    also_hidden: tuple[Path, ...] = ()
    # As under --sandbox: a .py file is alone, and a folder that holds something to hide is refused.
    strict: bool = False
    online_builds: bool = False
    # None on a cluster, where each worker finds its own.
    backend: Backend | None = None


class Refusal(Exception):
    """Raised when a bot cannot be confined. The message says why, and what to do."""

    def for_bot(self, name: str) -> StartError:
        return StartError(f"{name} is refused by the sandbox: {self}. Or, if you trust it: --trust {shlex.quote(name)}")
