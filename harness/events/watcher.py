"""How a run tells its caller what is happening."""

from typing import Any

from harness.config.options import Options
from harness.runs.lines import DealRecord
from harness.runs.state import State
from harness.runs.tally import Tally


class Watcher:
    """Hears nothing unless a method is overridden."""

    def say(self, message: str) -> None:
        pass

    def warn(self, message: str) -> None:
        self.say(f"Warning: {message}")

    def planned(self, options: Options) -> None:
        """All the options are known, an event file's too."""

    def run_began(self, state: State) -> None:
        """The log is open, so the run can be resumed from here on. The state is kept up to date."""

    def deals_ended(self, tally: Tally, deals: list[DealRecord]) -> None:
        pass

    def match_ended(self, tally: Tally) -> None:
        pass

    def progressed(self, what: str, done: int, total: int) -> None:
        """Of work other than play."""

    def close(self) -> None:
        pass


def together(*watchers: Watcher) -> Watcher:
    class All(Watcher):
        def __getattribute__(self, name: str) -> Any:
            if name.startswith("_"):
                return super().__getattribute__(name)
            return lambda *arguments: [getattr(watcher, name)(*arguments) for watcher in watchers]

    return All()
