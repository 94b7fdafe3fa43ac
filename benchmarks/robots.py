"""Measures the house robots through the real command. ``scripts/bench robots`` runs it."""

import argparse
import itertools
import json
import math
import resource
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from harness.common.errors import UserError
from harness.formats.deals_file import read_boards
from harness.formats.files import read_games
from harness.formats.game import Game
from harness.rules import Card, Contract, Play, Side, duplicate_score, imps
from harness.rules.dealing import Board
from harness.runs.lines import DealRecord
from harness.runs.log import Log
from harness.solver import par, trick_table, tricks_after_each_card
from harness.stats.statistics import student_percentile

# None of the tuning used this seed.
SEED = "robots-figures-1"
MATCHES: dict[str, tuple[str, str, int, *tuple[str, ...]]] = {
    "beginner": ("beginner", "random", 500),
    "intermediate": ("intermediate", "beginner", 1000),
    "expert": ("expert", "intermediate", 80),
    "bidding": ("expert", "intermediate", 1000, "--bidding-only"),
    "expert-beginner": ("expert", "beginner", 80),
    "master": ("master", "expert", 400),
    "master-bidding": ("master", "expert", 3000, "--bidding-only"),
    "master-play": ("master", "expert", 200, "--play-only"),
    "master-intermediate": ("master", "intermediate", 80),
    "master-beginner": ("master", "beginner", 80),
}
PARTS = (*MATCHES, "formats", "auctions", "camrose-expert", "camrose-master", "record")
table_of = cache(trick_table)
# A board, its players' names by seat, the contract, and the cards in the order of play.
Played = tuple[Board, Sequence[str], Contract | None, Sequence[Card]]


def run(out: Path, *arguments: object) -> tuple[dict[str, Any], float]:
    """Plays an event, and gives its result and the processor time that it took, bots included."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "harness", *map(str, arguments), "--seed", SEED, "--jobs", "1"]
    done = subprocess.run([*command, "--out", out, "--json"], stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    return json.loads(done.stdout), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def mean(values: Sequence[float]) -> str:
    if len(values) < 2:
        return "too few deals"
    half = student_percentile(len(values) - 1) * statistics.stdev(values) / math.sqrt(len(values))
    return f"{statistics.fmean(values):.2f} ± {half:.2f} ({len(values)} deals)"


def faults(result: dict[str, Any]) -> int:
    return sum(entry["faults"] for entry in result["standings"])


def match(out: Path, home: str, away: str, boards: int, *flags: str) -> None:
    result, seconds = run(out, "match", home, away, "--count", boards, *flags)
    found = result["matches"][0]
    interval = "{:+.2f} to {:+.2f}".format(*found["interval"]) if found["interval"] else "no interval"
    print(
        f"{' '.join((home, 'against', away, *flags))}: {found['mean']:+.2f} IMPs a board ({interval}), "
        f"{boards} boards, {faults(result)} faults, {seconds / boards / 2:.3f} s of processor time a deal"
    )


def formats(out: Path) -> None:
    robots = ("random", "beginner", "intermediate", "expert", "master")
    hasty = ("--option", "expert.samples=2", "--option", "master.samples=4")
    for name, count in (("single", 4), ("rubber", 1)):
        result, _ = run(out / name, "tournament", *robots, "--format", name, "--count", count, *hasty)
        print(f"all five robots, {name}: {faults(result)} faults")


def auctions(out: Path, count: int) -> None:
    _, seconds = run(out, "play", "--robots", "master", "--format", "single", "--bidding-only", "--count", count)
    print(f"master in all four seats, bidding only: {seconds / count:.2f} s of processor time a deal")


def judge(deals: Iterable[Played]) -> None:
    """Prints the double-dummy verdict on some deals."""
    declaring, defending, from_par = defaultdict(list), defaultdict(list), []
    for board, players, contract, cards in deals:
        table, score = table_of(board.deal), 0
        if contract is not None:
            score = duplicate_score(contract, table[contract.strain, contract.declarer], board.vulnerability)
            score *= 1 if contract.declarer.side is Side.NORTH_SOUTH else -1
            totals = tricks_after_each_card(board.deal, contract, cards)
            changes = [after - before for before, after in itertools.pairwise(totals)]
            declaring[players[contract.declarer.index]].append(-sum(change for change in changes if change < 0))
            defending[players[contract.declarer.left.index]].append(sum(change for change in changes if change > 0))
        from_par.append(abs(imps(score - par(table, board.dealer, board.vulnerability).score_ns)))
    for role, given in (("as declarer", declaring), ("in defence", defending)):
        for name, tricks in given.items():
            print(f"  {name}, tricks given away {role}: {mean(tricks)}")
    print(f"  IMPs from par: {mean(from_par)}")


def camrose(out: Path, robot: str, path: Path, count: int) -> None:
    _, seconds = run(out, "play", "--robots", robot, "--format", "teams", "--deals", path, "--count", count)
    records = [entry for entry in Log(out / "log.jsonl") if isinstance(entry, DealRecord)]
    total = sum(len(record.faults) for record in records)
    print(f"{robot} in all four seats: {total} faults, {seconds / len(records):.1f} s of processor time a deal")
    judge((record.board, [robot] * 4, record.contract, record.play) for record in records)


def recorded(path: Path, boards: Iterable[Board]) -> Iterator[Played]:
    """The file's own players, on its boards."""
    by_deal = {board.deal: board for board in boards}
    for game in read_games(path):
        if game.deal in by_deal and game.contract is not None:
            contract = game.contract.by(game.declarer)
            yield by_deal[game.deal], game.players, contract, in_order(game, contract) if contract else ()


def in_order(game: Game, contract: Contract) -> Sequence[Card]:
    play = Play(game.deal, contract)
    for start in range(0, len(game.cards), 4):
        for _ in range(4):
            column = (play.turn.index - game.first_column.index) % 4 if game.first_column else len(play.cards) % 4
            if start + column >= len(game.cards) or (card := game.cards[start + column]) is None:
                return play.cards
            play.add(card)
    return play.cards


def main() -> None:
    parser = argparse.ArgumentParser(prog="`scripts/bench robots`", description="Measures the house robots.")
    parser.add_argument("camrose", type=Path, help="the PBN file of BEN against WBridge5 on the 2024 Camrose boards")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to measure")
    parser.add_argument("--boards", type=int, help="this many boards in each part, for a quick look")
    parser.add_argument("--out", type=Path, help="a folder to keep the runs in")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    boards = read_boards(options.camrose, lambda warning: print(warning, file=sys.stderr))[: options.boards]
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.only:
            out = (options.out or Path(scratch)) / part
            if part in MATCHES:
                home, away, count, *flags = MATCHES[part]
                match(out, home, away, options.boards or count, *flags)
            elif part == "formats":
                formats(out)
            elif part == "auctions":
                auctions(out, options.boards or 200)
            elif part.startswith("camrose-"):
                camrose(out, part.removeprefix("camrose-"), options.camrose, len(boards))
            else:
                print("the file's own record:")
                judge(recorded(options.camrose, boards))


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(str(error))
