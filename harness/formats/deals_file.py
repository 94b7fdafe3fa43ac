"""The boards of `--deals FILE`."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from harness.common.errors import InputError
from harness.common.text import cut, one_line
from harness.formats.files import read_games
from harness.formats.game import Game
from harness.protocol import LONGEST_EXPLANATION
from harness.rules import Auction, Call, IllegalCall
from harness.rules.dealing import Board, cycle_dealer, cycle_vulnerability


def read_boards(path: Path, warn: Callable[[str], None], with_auctions: bool = False) -> list[Board]:
    """The file's distinct whole deals, from the top. What a record leaves out comes from the board cycle.

    `with_auctions` gives each deal its first whole and legal auction, and leaves out those that have none.
    """
    found: dict[str, Board] = {}
    skipped = 0
    for game in read_games(path):
        trouble = _trouble(game)
        for line, message in trouble:
            warn(one_line(f"{path}, line {line}: {message}"))
        if game.deal is None:
            skipped += game.hands is not None
            continue
        # In any order, because a replay may turn the hands round the table.
        known = found.get(hands := " ".join(sorted(map(str, game.deal))))
        calls = _auction(game) if with_auctions and not (known and known.calls) else ()
        if known is None or calls:
            number = game.board or (known.number if known else len(found) + 1)
            dealer = game.dealer or game.first_caller or cycle_dealer(number)
            found[hands] = Board(number, dealer, game.vulnerability or cycle_vulnerability(number), game.deal, calls)
    boards = [board for board in found.values() if board.calls or not with_auctions]
    if found and not boards:
        raise InputError(f"--play-only needs auctions, and {path} has no whole and legal one.")
    for board in found.values() if with_auctions else ():
        if not board.calls:
            warn(one_line(f"{path}: skipped board {board.number}, which has no whole and legal auction."))
    if not boards:
        why = "none has four hands of 13 different cards" if skipped else NO_RECORDS
        raise InputError(f"{path} has no usable deal: {why}.")
    return boards


def _auction(game: Game) -> tuple[tuple[Call, str], ...]:
    first = game.first_caller
    is_sound = "auction" not in game.irregular and all(problem.rule != "auction" for problem in game.problems)
    with contextlib.suppress(IllegalCall):
        if first and game.dealer in (None, first) and is_sound and Auction(first, game.calls).is_over:
            told = game.explanations
            return tuple((call, cut(told.get(at, ""), LONGEST_EXPLANATION)) for at, call in enumerate(game.calls))
    return ()


NO_RECORDS = (
    'a PBN file gives each as [Deal "N:..."], and a LIN file as md|...|. Handviewer links, a deal on each line, '
    "and BRI, DGE, DUP and DLM files are read too"
)


def _trouble(game: Game) -> list[tuple[int, str]]:
    """What affects the board. A faulty auction or play does not."""
    skipped = f"skipped board {game.board}" if game.board else "skipped a record"
    trouble = []
    if game.hands is not None and game.deal is None and all(problem.rule != "deal" for problem in game.problems):
        trouble.append((game.line_of("deal"), f"{skipped}: the deal is partial: {game.hand_sizes}."))
    for line, rule, message in game.problems:
        if rule == "deal":
            trouble.append((line, f"{skipped}: {message}."))
        elif rule == "syntax":
            trouble.append((line, f"{message}."))
        elif rule in ("dealer", "vulnerability") and game.deal:
            trouble.append((line, f"{message}. The board is played with the usual one for its number."))
    return trouble + [(line, f"{message}.") for line, rule, message in game.remarks if rule == "syntax"]
