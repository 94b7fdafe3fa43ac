import random

import pytest

from harness.config.options import Settings
from harness.rules import Contract, Format, Seat
from harness.rules.formats import UnitScore
from harness.runs.lines import BotRecord, DealRecord, Fault, Pairing, Run
from harness.runs.standings import standings
from harness.runs.state import State
from tests.formats.runs import write_log

GAME = Contract.parse("3NT", Seat.NORTH)


def state(folder, format, units, count=10):
    """`units` holds the home bot's points and both bots' faults. The deals arrive in a random order."""
    pairing = Pairing(1, 1, ("a", "b") * 2)
    run = Run(
        id="",
        harness="",
        started="",
        command="match",
        format=format,
        seed="",
        count=count,
        bots=(BotRecord(name="a", spec="a"), BotRecord(name="b", spec="b")),
        matches=(pairing,),
        settings=Settings(max_faults=2),
    )

    def deal(unit, room, index, score_ns=0, faults=()):
        board = run.deals(1).next_board(unit, UnitScore(format))
        where = {"round": 1, "match": 1, "room": room, "unit": unit, "index": index}
        return DealRecord.of(
            board, pairing.seated(room), (), (), GAME, faults=faults, tricks=9, score_ns=score_ns, **where
        )

    deals = []
    for unit, (points, home, away) in enumerate(units, 1):
        faults = [Fault(seat=seat, kind="error", detail="") for seat in [Seat.NORTH] * home + [Seat.EAST] * away]
        deals += [deal(unit, "open", 1, points + 100, faults), deal(unit, "closed", 1, 100)]
        # A rubber takes a second game.
        deals += [deal(unit, room, 2) for room in pairing.rooms if format is Format.RUBBER]
    random.Random(1).shuffle(deals)
    return State.of(write_log(folder, run, *deals))


@pytest.mark.parametrize(
    ("format", "units", "margin", "forfeits", "scores"),
    [
        # A lead is cancelled, and each unit left costs the least.
        (Format.TEAMS, [(500, 2, 0), (500, 1, 0)], -24, ("a",), {"a": 0, "b": 20}),
        (Format.SINGLE, [(-50, 0, 2), (-50, 0, 1)], 2400, ("b",), {"a": 2400, "b": -2400}),
        (Format.RUBBER, [(-50, 2, 2), (-50, 1, 0)], -8100, ("a",), {"a": -8100, "b": 8100}),
        # A heavy loss goes on at its own rate: 11 IMPs a board.
        (Format.TEAMS, [(-500, 2, 0), (-500, 1, 0)], -110, ("a",), {"a": 0, "b": 20}),
        (Format.TEAMS, [(500, 2, 2), (500, 1, 1)], 0, ("a", "b"), {"a": 0, "b": 0}),
    ],
)
def test_a_forfeit_never_pays(tmp_path, format, units, margin, forfeits, scores):
    board = state(tmp_path, format, [*units, (2000, 0, 9)])
    end = board.tallies[0].end
    assert (end.units, end.reason, end.margin, end.forfeits) == (2, "forfeit", margin, forfeits)
    assert {row.name: row.score for row in standings(board)} == scores


def test_faults_up_to_the_limit_forfeit_nothing(tmp_path):
    end = state(tmp_path, Format.TEAMS, [(420, 2, 2), (-50, 0, 0)], count=2).tallies[0].end
    assert (end.units, end.reason, end.margin) == (2, "complete", 9 - 2)
