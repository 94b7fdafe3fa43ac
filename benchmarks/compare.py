"""Times `compare` beside the whole match and beside its own limit, in processor time and with no solve cached."""

import argparse
import os
import shutil
import tempfile
import time
from pathlib import Path

from benchmarks.timing import HARNESS, Timed, show, timed

NEW = Path(__file__).with_name("light_notrump.py")
BOARDS = 4000


def harness(*arguments: object) -> Timed:
    for folder in ("run", "cache"):
        shutil.rmtree(folder, ignore_errors=True)
    return timed(HARNESS, *arguments, "--seed", "benchmark", "--out", "run")


def milliseconds_a_board(count: int, *arguments: object) -> float:
    return 1000 * harness(*arguments, "--count", count).processor_seconds / count


def limit(new: type, old: type) -> tuple[float, float]:
    """The milliseconds a board that the last run's auctions and solves take with no referee: only the bots and DDS."""
    # Only now, because a child's peak memory starts from its parent's.
    from harness.referee.table import Table
    from harness.referee.view import as_turn
    from harness.rules.formats import UnitScore
    from harness.runs.state import State
    from harness.sdk import Action
    from harness.solver import double_dummy_tricks

    state, bots, thinking = State.of(Path("run")), (new(), old()), 0.0
    dealing, count = state.run.deals(1), state.run.count
    for room in (0, 1):
        boards = {unit: dealing.next_board(unit, UnitScore(state.run.format)) for unit in range(1, count + 1)}
        tables = [Table(board, unit, dealing.seat_seeds(unit, 1), plays_cards=False) for unit, board in boards.items()]
        while tables := [table for table in tables if not table.is_over]:
            turns = [(bots[(table.chooser.index + room) % 2], as_turn(table)) for table in tables]
            began = time.process_time()
            answers = [bot.call(turn) for bot, turn in turns]
            thinking += time.process_time() - began
            for table, answer in zip(tables, answers, strict=True):
                table.call(answer.choice, answer.explanation) if isinstance(answer, Action) else table.call(answer)

    contracts = [(deal.board.deal, deal.contract) for deal in state.deals() if deal.contract]
    questions = dict.fromkeys((deal, contract.strain, contract.declarer) for deal, contract in contracts)
    began = time.process_time()
    for question in questions:
        double_dummy_tricks(*question)
    return 1000 * thinking / count, 1000 * (time.process_time() - began) / count


def scaling() -> None:
    small, large = (harness("compare", NEW, "beginner", "--count", count) for count in (BOARDS, 10 * BOARDS))
    seconds = small.processor_seconds, large.processor_seconds
    show("ten times the boards", f"{seconds[0]:.1f} s and {seconds[1]:.1f} s: {seconds[1] / seconds[0]:.1f}")
    memory = f"{small.megabytes:.0f} MB and {large.megabytes:.0f} MB: {large.megabytes / small.megabytes:.2f}"
    show("  largest process", memory)


def double_dummy() -> None:
    from benchmarks.light_notrump import LightNotrump
    from reference_bots import Beginner

    whole = milliseconds_a_board(500, "match", NEW, "beginner", "--bidding-only")
    ours = milliseconds_a_board(BOARDS, "compare", NEW, "beginner")
    auctions, solves = limit(LightNotrump, Beginner)
    show("double dummy", f"{ours:.2f} ms a board against the match's {whole:.1f}: 1/{whole / ours:.1f}")
    show("  its limit", f"{auctions:.2f} ms of auctions and {solves:.2f} of solves: {(auctions + solves) / ours:.0%}")


def played() -> None:
    cards = "--cards", f"{NEW.stem}=expert", "--cards", "beginner=expert"
    whole = milliseconds_a_board(60, "match", NEW, "beginner", *cards)
    ours = milliseconds_a_board(1000, "compare", NEW, "beginner", "--cards", "expert")
    show("--cards expert", f"{ours:.0f} ms a board against the match's {whole:,.0f}: 1/{whole / ours:.1f}")


def house_robots() -> None:
    from reference_bots import Intermediate

    ours = milliseconds_a_board(BOARDS, "compare", "intermediate", "intermediate")
    auctions, _ = limit(Intermediate, Intermediate)
    show("two intermediates", f"{ours / 2:.2f} ms an auction, of which the robots need {auctions / 2:.2f}")


def noise() -> None:
    from harness import api
    from tests.bots.classes import Meek
    from tests.compare.bots import Planted

    searches = 40
    runs = (
        api.tune(Planted, {"dice": (1, 3)}, cards=Meek, count=120, seed=f"noise {number}", progress=False)
        for number in range(searches)
    )
    claims = sum(run.confirmed.better == run.confirmed.new for run in runs)
    show("tuning pure noise", f"a gain is claimed in {claims} of {searches} searches")


if __name__ == "__main__":
    cases = {case.__name__: case for case in (scaling, double_dummy, played, house_robots, noise)}
    parser = argparse.ArgumentParser(prog="scripts/bench compare", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"by default all: {', '.join(cases)}")
    chosen = parser.parse_args().cases
    if unknown := [name for name in chosen if name not in cases]:
        parser.error(f"there is no case {unknown[0]}")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache"))
        for name in chosen or cases:
            cases[name]()
