"""How a run tells its caller what is happening."""

from typing import Any

from harness.config.options import Options
from harness.runs.lines import DealRecord
from harness.runs.state import State
from harness.runs.tally import Tally


class Watcher:
    """Callbacks for a run's progress. Each does nothing by default."""

    def say(self, message: str) -> None:
        pass

    def warn(self, message: str) -> None:
        self.say(f"Warning: {message}")

    def planned(self, options: Options) -> None:
        """Called once all the options are known, an event file's too."""

    def run_began(self, state: State) -> None:
        """Called once the log is open, so that the run can be resumed. The state is kept up to date."""

    def deals_ended(self, tally: Tally, deals: list[DealRecord]) -> None:
        pass

    def match_ended(self, tally: Tally) -> None:
        pass

    def progressed(self, what: str, done: int, total: int) -> None:
        """Called with the progress of work other than play, such as solving."""

    def close(self) -> None:
        pass


def combine_watchers(*watchers: Watcher) -> Watcher:
    """A watcher that passes each call on to all of those."""

    class All(Watcher):
        def __getattribute__(self, name: str) -> Any:
            if name.startswith("_"):
                return super().__getattribute__(name)
            return lambda *arguments: [getattr(watcher, name)(*arguments) for watcher in watchers]

    return All()
