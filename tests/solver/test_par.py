"""Par, against DDS's DealerParBin. Endplay calls it in another process, for it would reset the solver in this one."""

import json
import subprocess
import sys
from importlib.util import find_spec
from itertools import product
from random import Random

import pytest

from harness.rules import Format, Seat, Strain, Vulnerability
from harness.rules.dealing import Dealing, cycle_dealer, cycle_vulnerability
from harness.solver import par, trick_table

pytestmark = pytest.mark.skipif(find_spec("endplay") is None, reason="needs endplay")

DDS = """
import json, sys
from endplay import Denom, Player, Vul, _dds, par
from endplay.dds.ddtable import DDTable
answers = []
for board, table in json.load(sys.stdin):
    data = _dds.ddTableResults()
    for strain, seat, tricks in table:
        data.resTable[Denom.find(strain)][Player.find(seat)] = tricks
    found = par(DDTable(data), Vul.from_board(board), Player.from_board(board))
    names = [[c.level, c.denom.name[0].upper(), c.declarer.abbr, c.level + 6 + c.result] for c in found if c.level]
    answers.append([found.score, names or [None]])
print(json.dumps(answers))
"""


def invented_table(random):
    """The sides share about thirteen tricks, and now and then it matters who declares."""
    table = {}
    for strain in Strain:
        share = round(random.triangular(0, 13))
        for seat in Seat:
            tricks = 13 - share if seat.index % 2 else share
            table[strain, seat] = min(13, max(0, tricks + random.choice([-2, -1, -1, -1, *[0] * 10, 1])))
    return table


def assert_dds_agrees(boards):
    asked = [(n, [(str(s), seat.value, table[s, seat]) for s, seat in product(Strain, Seat)]) for n, table in boards]
    told = subprocess.run([sys.executable, "-c", DDS], input=json.dumps(asked), capture_output=True, text=True)
    assert told.returncode == 0, told.stderr
    for (number, table), (score, names) in zip(boards, json.loads(told.stdout), strict=True):
        found = par(table, cycle_dealer(number), cycle_vulnerability(number))
        contract = found.contract
        name = contract and [contract.level, str(contract.strain)[0], contract.declarer.value, found.tricks]
        assert found.score_ns == score and name in names, (number, table)


def board_of_m1(number):
    return trick_table(Dealing(Format.TEAMS, "m1", 1).shuffle(number, 1))


@pytest.mark.slow
def test_the_contract_is_one_that_dds_names():
    random = Random("par")
    assert_dds_agrees([(number, invented_table(random)) for number in range(1, 2001)])


def test_a_contract_that_both_sides_make_goes_to_the_first_seat_that_can_make_it():
    table = dict.fromkeys(product(Strain, Seat), 6) | {(Strain.NOTRUMP, seat): 7 for seat in (Seat.EAST, Seat.SOUTH)}
    assert [par(table, dealer, Vulnerability.BOTH).score_ns for dealer in Seat] == [-90, -90, 90, -90]


def test_a_sacrifice_is_not_one_that_the_opponents_would_outbid():
    assert str(par(board_of_m1(1), Seat.NORTH, Vulnerability.NONE).contract) == "5SX"


@pytest.mark.slow
def test_the_boards_of_a_match_have_the_contracts_that_dds_names():
    assert_dds_agrees([(number, board_of_m1(number)) for number in range(1, 17)])
