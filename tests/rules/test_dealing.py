import hmac
import math
from collections import Counter
from itertools import product

import pytest

from harness.rules import Format, Seat, Vulnerability
from harness.rules.dealing import Board, Dealing, cycle_vulnerability
from harness.rules.formats import UnitScore

DEALS = 10_000


@pytest.fixture(scope="module")
def deals():
    dealing = Dealing(Format.TEAMS, "uniform", 1)
    return [dealing.shuffle(unit, 1) for unit in range(1, DEALS + 1)]


def is_plausible(chi_squared, freedom):
    """Within the central 99.8%, by Wilson and Hilferty's approximation."""
    variance = 2 / (9 * freedom)
    return abs((chi_squared / freedom) ** (1 / 3) - 1 + variance) < 3.09 * math.sqrt(variance)


@pytest.mark.xdist_group("dealing")
def test_each_card_is_as_likely_in_each_hand(deals):
    counts = Counter((seat, card) for deal in deals for seat in Seat for card in deal[seat])
    assert len(counts) == 208
    chi_squared = sum((count - DEALS / 4) ** 2 / (DEALS / 4) for count in counts.values())
    # Each deal fixes both margins of the table, which scales the statistic by 52/51.
    assert is_plausible(chi_squared * 51 / 52, 51 * 3)


@pytest.mark.xdist_group("dealing")
@pytest.mark.parametrize("seat", Seat)
def test_suit_patterns_come_as_often_as_they_should(deals, seat):
    expected = Counter()
    for shape in product(range(14), repeat=4):
        if sum(shape) == 13:
            expected[tuple(sorted(shape))] += DEALS * math.prod(math.comb(13, n) for n in shape) / math.comb(52, 13)
    seen = Counter(tuple(sorted(deal[seat].shape)) for deal in deals)
    common = [pattern for pattern in expected if expected[pattern] >= 10]
    cells = [(seen[pattern], expected[pattern]) for pattern in common]
    cells.append((DEALS - sum(count for count, _ in cells), DEALS - sum(mean for _, mean in cells)))
    assert is_plausible(sum((count - mean) ** 2 / mean for count, mean in cells), len(cells) - 1)


def test_a_pinned_seed_gives_pinned_deals():
    dealing = Dealing(Format.RUBBER, "example", 1)
    assert str(dealing.shuffle(1, 1)) == "N:752.QJ43.4.JT762 J864.T.K98765.A8 T.AK92.QJT2.KQ95 AKQ93.8765.A3.43"
    assert (
        str(Dealing(Format.RUBBER, "é", 2).shuffle(3, 4))
        == "N:T5.QT53.Q763.Q84 QJ2.KJ98.A52.T52 AK987.A762.J.KJ3 643.4.KT984.A976"
    )
    assert dealing.seat_seeds(1, 1) == (2854741383, 3572601439, 2772016162, 3548845459)


def test_the_documented_algorithm_gives_the_same_deal():
    number = int(hmac.new(b"seed", b"deal/2/7/3", "sha512").hexdigest(), 16)
    pack = [suit + rank for suit in "CDHS" for rank in "23456789TJQKA"]
    for i in range(51, 0, -1):
        j, number = number % (i + 1), number // (i + 1)
        pack[i], pack[j] = pack[j], pack[i]
    hands = [set(map(str, hand)) for hand in Dealing(Format.RUBBER, "seed", 2).shuffle(7, 3)]
    assert hands == [set(pack[start : start + 13]) for start in (0, 13, 26, 39)]


def test_the_board_cycle():
    cycle = {"None": (1, 8, 11, 14), "NS": (2, 5, 12, 15), "EW": (3, 6, 9, 16), "All": (4, 7, 10, 13)}
    for text, boards in cycle.items():
        assert {cycle_vulnerability(board + lap) for board in boards for lap in (0, 16, 160)} == {Vulnerability(text)}


@pytest.mark.parametrize("format", [Format.SINGLE, Format.RUBBER])
def test_a_given_board_only_begins_a_unit(format):
    given = Board(17, Seat.WEST, Vulnerability.BOTH, Dealing(format, "other", 1).shuffle(1, 1))
    dealing, score = Dealing(format, "seed", 1, {2: given}), UnitScore(format)
    assert dealing.next_board(2, score) == Board(2, Seat.WEST, Vulnerability.NONE, given.deal)
    score.add(None, None, Vulnerability.NONE)
    assert dealing.next_board(2, score) == Board(2, Seat.NORTH, Vulnerability.NONE, dealing.shuffle(2, 2))
