"""The auction that both rooms start from under --play-only."""

from collections.abc import Iterator

from harness.referee import view
from harness.referee.table import Table
from harness.rules import Call
from harness.rules.dealing import Board, Dealing


def given_calls(dealing: Dealing, unit: int, board: Board) -> Iterator[tuple[Call, str]]:
    """The calls of a board's auction with their explanations: the file's, or else those of four `intermediate`s."""
    if board.calls:
        yield from board.calls
        return
    from reference_bots import Intermediate

    robot, table = Intermediate(), Table(board, 1, dealing.seat_seeds(unit, 1), plays_cards=False)
    while not table.is_over:
        action = robot.call(view.as_turn(table))
        assert isinstance(action.choice, Call)
        table.call(action.choice, action.explanation)
        yield action.choice, action.explanation
