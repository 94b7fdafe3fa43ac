"""`Director`, the callbacks through which a match, the checker or `replay` controls a room."""

from collections.abc import Sequence

from harness.referee.player import Failure, Player
from harness.referee.table import Move, Table
from harness.rules import Seat
from harness.runs.lines import Fault


class Director:
    """Supplies a room's deals, rules on its faults and takes its results. It reads tables, and never moves one.

    By default there are no deals, the bots choose every action, and nothing follows from a fault.
    """

    # Whether `preset_move` and `review` apply to every action. A match leaves it off, for speed.
    is_scripted = False

    def next_table(self, deal_id: int) -> Table | None:
        """A new deal, or None if there are no more. The room asks whenever it has space for one."""
        return None

    def table_after(self, ended: Table, deal_id: int) -> Table | None:
        """The deal that takes the place of one that has ended, such as the next of a rubber."""
        return None

    def preset_move(self, table: Table) -> Move | None:
        """The action to make now without asking a bot, or None if a bot is to choose.

        Unless the director `is_scripted`, it can preset only a deal's first actions.
        """
        return None

    def review(self, table: Table, move: Move, fault: Fault | None) -> Move:
        """The action to make, given the bot's choice or, after a fault, the referee's. Needs `is_scripted`."""
        return move

    async def score(self, table: Table) -> int:
        """North-South's score on a deal that has just ended."""
        raise NotImplementedError

    def finished(self, tables: Sequence[Table]) -> None:
        """Called when deals have been scored and the bots have been told. No fault is charged to them after this."""

    def request_failed(self, player: Player, failure: Failure, tables: Sequence[Table]) -> None:
        """Called before the room handles a failure. `tables` are those whose turns the request held."""

    def charge(self, table: Table, fault: Fault, is_breakdown: bool) -> None:
        """Called with each fault, before the referee acts for the seat. A breakdown has cost a wait or a restart."""

    @property
    def last_unit(self) -> int | None:
        """Once a forfeit is certain, the last unit that can still count. The room drops the tables of later units."""
        return None

    def excuses(self, table: Table, seat: Seat) -> bool:
        """Whether the referee now acts for the seat without asking. It is consulted only if there is a `last_unit`."""
        return False

    def most_tables(self, accepted: int) -> int:
        """How many tables to play in the next step, given how many the bots accept."""
        return accepted
