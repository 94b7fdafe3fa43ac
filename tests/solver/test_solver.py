"""The solver, against a plain search and against endplay's own interface in another process."""

import json
import subprocess
import sys
from importlib.util import find_spec
from random import Random

import pytest

from harness.rules import (
    Card,
    Contract,
    Deal,
    Format,
    Hand,
    IllegalCard,
    Play,
    Seat,
    Strain,
    Suit,
    Trick,
    Vulnerability,
)
from harness.rules.dealing import Dealing, cycle_dealer, cycle_vulnerability
from harness.solver import Par, dds, double_dummy_cards, double_dummy_tricks, par, trick_table, tricks_after_each_card
from tests.support import ROOT

needs_endplay = pytest.mark.skipif(find_spec("endplay") is None, reason="needs endplay")

ENDPLAY = """
import json, sys
from endplay import Card, Deal, Denom, Player, Vul, analyse_play, calc_dd_table, par
answers = []
for text, board, strain, cards in json.load(sys.stdin):
    deal = Deal(text)
    table = calc_dd_table(deal)
    deal.trump, deal.first = Denom.find(strain), Player.east
    answers.append([
        [table[Denom.find(strain), Player.find(seat)] for strain in ("C", "D", "H", "S", "NT") for seat in "NESW"],
        par(table, Vul.from_board(board), Player.from_board(board)).score,
        list(analyse_play(deal, map(Card, cards))),
    ])
print(json.dumps(answers))
"""


def random_play(number, cards):
    deal = Dealing(Format.TEAMS, "solver", 1).shuffle(number, 1)
    play, random = Play(deal, Contract(1, Strain(number % 5), Seat.NORTH)), Random(number)
    for _ in range(cards):
        play.add(random.choice(play.legal_cards))
    return deal, play


def search(deal, play):
    """Declarer's final tricks, by trying everything."""
    if play.is_over:
        return play.declarer_tricks
    best = max if play.turn.side is play.contract.declarer.side else min
    return best(search(deal, Play(deal, play.contract, (*play.cards, card))) for card in play.legal_cards)


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, **options).stdout


@pytest.mark.parametrize("number", range(1, 25))
def test_card_values_agree_with_a_plain_search(number):
    deal, play = random_play(number, 40 + number % 12)
    expected = {}
    for card in play.legal_cards:
        total = search(deal, Play(deal, play.contract, (*play.cards, card)))
        declaring = play.turn in (Seat.NORTH, Seat.SOUTH)
        expected[card] = total - play.declarer_tricks if declaring else 13 - total - play.defender_tricks
    assert double_dummy_cards({seat: play.hand(seat) for seat in Seat}, play.trick) == expected


@pytest.mark.parametrize("boards", [range(1, 3), pytest.param(range(3, 17), marks=pytest.mark.slow)])
@needs_endplay
def test_tables_par_and_traces_agree_with_endplay(boards):
    plays = {number: random_play(number, 52) for number in boards}
    asked = [(str(deal), n, str(play.contract.strain), list(map(str, play.cards))) for n, (deal, play) in plays.items()]
    for number, theirs in zip(boards, json.loads(python(ENDPLAY, input=json.dumps(asked))), strict=True):
        deal, play = plays[number]
        table, trace = trick_table(deal), tricks_after_each_card(deal, play.contract, play.cards)
        assert [table[strain, seat] for strain in Strain for seat in Seat] == theirs[0]
        assert par(table, cycle_dealer(number), cycle_vulnerability(number)).score_ns == theirs[1]
        assert trace[:49] == theirs[2]
        assert trace[48:] == [play.declarer_tricks] * 5
        assert trace[0] == double_dummy_tricks(deal, play.contract.strain, Seat.NORTH)


@pytest.mark.parametrize("cards", [0, 1, 4, 7, 49])
def test_an_unfinished_play_has_the_start_of_the_whole_trace(cards):
    deal, play = random_play(3, 52)
    whole = tricks_after_each_card(deal, play.contract, play.cards)
    assert tricks_after_each_card(deal, play.contract, play.cards[:cards]) == whole[: cards + 1]


def test_an_illegal_card_is_refused():
    deal, play = random_play(1, 0)
    with pytest.raises(IllegalCard):
        tricks_after_each_card(deal, play.contract, list(deal.north)[:1])


def table_of(**tricks):
    """Six tricks for everyone, but for the strains named: North-South's, with the rest for East-West."""
    return {
        (strain, seat): (13 - tricks[str(strain)] if seat.index % 2 else tricks[str(strain)])
        if str(strain) in tricks
        else 6
        for strain in Strain
        for seat in Seat
    }


def test_par_passes_out_when_nothing_makes():
    assert par(table_of(), Seat.NORTH, Vulnerability.NONE) == Par(0)


@pytest.mark.parametrize(
    ("vulnerability", "score", "contract"),
    [(Vulnerability.NORTH_SOUTH, 300, "4SX"), (Vulnerability.EAST_WEST, 420, "4H")],
)
def test_par_sacrifices_only_when_it_pays(vulnerability, score, contract):
    result = par(table_of(H=10, S=5), Seat.NORTH, vulnerability)
    assert (result.score_ns, str(result.contract)) == (score, contract)


def test_par_goes_to_the_dealer_when_both_sides_make_one_notrump():
    table = table_of() | {(Strain.NOTRUMP, seat): 7 for seat in Seat}
    assert [par(table, dealer, Vulnerability.BOTH).score_ns for dealer in Seat] == [90, -90, 90, -90]


@pytest.mark.parametrize(
    ("hands", "cards", "message"),
    [
        ("A... K... Q...", "", "West's is missing"),
        ("A... K... Q... JT...", "", "West should have 1 cards left, not 2"),
        ("A... K... Q... Q...", "", "two places"),
        ("... ... ... ...", "", "has 0 cards"),
        ("A... K... Q... J...", "H2 H3 H4 H5", "finished"),
        ("A... K... Q2... J3...", "S4 H5", "East played ♥5, but holds spades"),
    ],
)
def test_an_impossible_position_is_refused(hands, cards, message):
    trick = Trick(Seat.NORTH, tuple(map(Card.parse, cards.split())), Suit.CLUBS)
    with pytest.raises(ValueError, match=message):
        double_dummy_cards(dict(zip(Seat, map(Hand.parse, hands.split()), strict=False)), trick)


def test_a_solid_suit_takes_every_trick():
    deal = Deal.parse("N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432")
    assert [double_dummy_tricks(deal, strain, Seat.NORTH) for strain in Strain] == [0, 13, 0, 13, 0]


def test_the_sdk_loads_the_solver_when_asked_and_never_endplay():
    code = """
import sys, harness.sdk
print("harness.solver" in sys.modules)
harness.sdk.require_solver()
print("harness.solver" in sys.modules, "endplay" in sys.modules)
"""
    assert python(code).split() == ["False", "True", "False"]


def test_a_missing_solver_says_what_to_install():
    code = """
import sys
sys.modules.update(endplay=None, pyspiel=None)
from harness.solver import SolverMissing, require_solver
try:
    require_solver()
except SolverMissing as error:
    print(error)
"""
    assert "pip install endplay" in python(code)


@needs_endplay
@pytest.mark.slow
def test_the_solver_in_openspiel_which_python_3_14_uses_answers_as_endplays_does():
    code = """
import sys
from harness.rules import Seat
from harness.solver import dds
from tests.solver.test_solver import random_play
%s
for number in range(10):
    deal, play = random_play(number, 13 + number)
    hands = [play.hand(seat) for seat in Seat]
    print(dds.solve(hands, play.trick, every_card=True), dds.solve(hands, play.trick, every_card=False))
print(dds.table(tuple(deal)), dds.trace(tuple(deal), Seat.EAST, play.contract.trump, play.cards))
print(dds._library()._name)
"""
    *theirs, file = python(code % "sys.modules['endplay'], sys.version_info = None, (3, 14)", cwd=ROOT).splitlines()
    *usual, usual_file = python(code % "", cwd=ROOT).splitlines()
    assert theirs == usual and "pyspiel" in file and "endplay" in usual_file


@needs_endplay
def test_on_macos_the_library_has_its_name_in_the_mac_wheels(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert dds._library_file().endswith("/endplay/_dds/libdds.dylib")
