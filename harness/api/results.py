"""What the API's calls give back."""

from __future__ import annotations

import contextlib
import io
import json
from collections.abc import Callable, Iterator
from typing import IO, TYPE_CHECKING, Any

import msgspec

from harness.common.errors import InputError
from harness.rules import Auction, Call, Card, Rubber
from harness.runs.lines import DealRecord
from harness.runs.state import State

if TYPE_CHECKING:
    from harness.sdk import Turn


class Record(dict[str, Any]):
    """An object of a command's --json, whose keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"There is no '{name}' here, only {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


def record(value: object) -> Any:
    return json.loads(json.dumps(value), object_hook=Record)


class PlayedDeal:
    """It has the keys of its line in the log, with `deal`, `auction` and `contract` in the rules' types."""

    def __init__(self, state: State, line: DealRecord, rubber: Rubber | None) -> None:
        self._replayed = state, line, rubber
        vars(self).update(record(msgspec.to_builtins(line)))
        self.deal, self.contract = line.board.deal, line.contract
        with _damaged(line):
            self.auction = Auction(line.dealer, line.auction)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def turns(self) -> Iterator[tuple[Turn, Call | Card]]:
        """Each turn that a bot was sent, and the call or card that was then made."""
        from harness.referee.replay import Replay

        return Replay(*self._replayed).turns()

    def __repr__(self) -> str:
        result = f"{self.contract} by {self.declarer}, {self.tricks} tricks" if self.contract else "passed out"
        return f"<Board {self.board} of match {self.match}, {self.room} room: {result}, NS {self.score_ns:+}>"


@contextlib.contextmanager
def _damaged(line: DealRecord) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"Board {line.number} of match {line.match} is damaged: {error}. Try `verify`.") from None


class Run:
    """A run as its log stood when it was opened. The keys of its --json are attributes: `standings`, `matches`."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._result: Record | None = None
        self.folder = state.log.absolute.parent
        self.is_finished = state.is_over

    def to_json(self) -> Record:
        from harness.stats.matches import result_json

        self._result = self._result or record(result_json(self._state))
        return self._result

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.to_json(), name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.to_json()]

    def deals(self) -> Iterator[PlayedDeal]:
        """Those that count, match by match and as on a score card, read from the log one at a time."""
        from harness.referee.replay import with_rubbers

        return (PlayedDeal(self._state, *each) for each in with_rubbers(self._state.run, self._state.deals()))

    def rows(self) -> list[dict[str, object]]:
        """The rows of the CSV export, as plain values."""
        from harness.formats.write_csv import rows

        return list(rows(self._state, self._state.counting))

    def show(self, file: IO[str] | None = None) -> None:
        """Prints the result as the command does."""
        from harness.terminal import console
        from harness.terminal.results import show_results

        show_results(self._state, console(file=file))

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        self.show(text := io.StringIO())
        return text.getvalue().rstrip()

    def _repr_html_(self) -> str:
        from harness.terminal.results import results_html

        # Or a notebook would read a name with dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{results_html(self._state)}</div>'


class Told(Record):
    """What a command's --json gives. As text it is what the command prints otherwise."""

    exit_status = 0

    def __init__(self, found: object, text: Callable[[], str]) -> None:
        super().__init__(record(found))
        self._text = text

    def __repr__(self) -> str:
        return self._text()
