"""Reads the boards that `--deals FILE` plays."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from harness.common.errors import InputError
from harness.common.text import cut, one_line
from harness.formats.files import WHAT_IS_READ, read_games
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
        for line, message in _warnings(game):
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
        raise InputError(f"--play-only needs auctions, and {path} has no complete and legal one.")
    for board in found.values() if with_auctions else ():
        if not board.calls:
            warn(one_line(f"{path}: skipped board {board.number}, which has no complete and legal auction."))
    if not boards:
        why = "none has four hands of 13 different cards" if skipped else WHAT_IS_READ
        raise InputError(f"{path} has no usable deal: {why}.")
    return boards


def _auction(game: Game) -> tuple[tuple[Call, str], ...]:
    """Each call with its explanation, or nothing unless the auction is complete and legal."""
    first = game.first_caller
    is_sound = "auction" not in game.irregular and all(problem.rule != "auction" for problem in game.problems)
    with contextlib.suppress(IllegalCall):
        if first and game.dealer in (None, first) and is_sound and Auction(first, game.calls).is_over:
            texts = game.explanations
            return tuple((call, cut(texts.get(at, ""), LONGEST_EXPLANATION)) for at, call in enumerate(game.calls))
    return ()


def _warnings(game: Game) -> list[tuple[int, str]]:
    """The problems that affect the board, each with its line. A faulty auction or play is not among them."""
    skipped = f"skipped board {game.board}" if game.board else "skipped a record"
    warnings = []
    if game.hands is not None and game.deal is None and all(problem.rule != "deal" for problem in game.problems):
        warnings.append((game.line_of("deal"), f"{skipped}: the deal is partial: {game.hand_sizes}."))
    for line, rule, message in game.problems:
        if rule == "deal":
            warnings.append((line, f"{skipped}: {message}."))
        elif rule == "syntax":
            warnings.append((line, f"{message}."))
        elif rule in ("dealer", "vulnerability") and game.deal:
            warnings.append((line, f"{message}. The board is played with the usual one for its number."))
    return warnings + [(line, f"{message}.") for line, rule, message in game.remarks if rule == "syntax"]
