"""The master's system, its reading of the table, its signals and its clock."""

import hashlib
import re
import threading
import time
from dataclasses import replace

import numpy as np
import pytest

from harness import api
from harness.bots.specs import parse_spec
from harness.rules import Call, Card, Rubber, RubberSide, Seat, Suit
from harness.sdk import Meaning, Seating, Turn, read_meaning
from reference_bots import Intermediate, Master
from reference_bots.master import networks, play, reading, sampling
from reference_bots.master.explaining import explain
from reference_bots.master.holdings import hand_of


def seated(move_time=None, **options):
    robot = Master()
    robot.seating = Seating(move_time=move_time, options=options)
    robot.start()
    return robot


def declaring(seed=0):
    """North is on lead in 3NT after three tricks, and West has shown out of spades."""
    played = "SQ S3 S6 SK SA S7 S4 H6 HA H7 H4 H8"
    return Turn.parse("AK2.AK32.432.K32", "1NT P 3NT P P P", dummy="543.54.AQ65.A654", played=played, seed=seed)


def sampled(turn, seat, count=200):
    """That seat's hands as they were dealt. North deals."""
    history = reading.Reader(networks.trained()).read(turn, turn.seat.side)
    dealt = sampling.layouts(turn, history, np.random.default_rng(0), count)
    return [hand_of(hand) for hand in dealt[seat.index].T]


@pytest.mark.parametrize(
    ("hand", "auction", "call", "words"),
    [
        ("AQ32.K32.KJ2.K32", "", "1NT", "Opening: 14-17 HCP"),
        ("KJ8432.Q2.973.54", "1NT P", "2H", "Transfer to spades"),
        ("9.T8654.T7432.T9", "1S P", "Pass", "0-6 HCP"),
        ("3.A92.K84.AQJ742", "1S P", "2C", "Two over one, forcing to game"),
        ("AQ32.K32.KJ2.K32", "1NT P 2C P", "2S", "Answer to Stayman"),
        ("AQ32.3.KJ32.AJ32", "1H", "X", "Takeout double"),
        ("AQ432.K32.A32.32", "1S P 3S P 4S P 4NT P", "5S", "Two or five key cards, with the queen"),
        ("KJ432.KQ2.K32.Q2", "1S P 2NT P 4S P 4NT P", "5C", "One or four key cards"),
    ],
)
def test_it_bids_its_system(hand, auction, call, words):
    action = Master().call(Turn.parse(hand, auction))
    assert str(action.choice) == call and action.explanation.startswith(words)


def test_a_part_score_lowers_its_sights():
    hand, auction = "K32.Q32.AJ32.J32", "1NT P"
    sixty = Rubber(RubberSide(0, 60), RubberSide(0, 0))
    assert str(Master().call(Turn.parse(hand, auction)).choice) == "3NT"
    assert str(Master().call(Turn.parse(hand, auction, rubber=sixty)).choice) == "Pass"


@pytest.mark.parametrize(
    ("hand", "auction", "name"),
    [("AQ32.AK2.AKJ.KQ2", "P", "Strong and artificial"), ("AQ3.K432.KJ2.K32", "1NT P 2H P", "Completes the transfer")],
)
def test_what_an_opponent_says_of_a_pass_leaves_its_system_standing(hand, auction, name):
    turn = Turn.parse(hand, auction, explanations={len(auction.split()) - 1: "17+ HCP"})
    assert Master().call(turn).explanation.startswith(name)


def explained(hand, auction, call, rubber=None):
    turn, call = Turn.parse(hand, auction, rubber=rubber), Call.parse(call)
    return explain(reading.Reader(networks.trained()).read(turn, turn.seat.side)[-1], call, turn.hand)


def name_of(*position):
    return explained(*position).explanation.split(":")[0]


def test_a_raise_names_its_suit():
    action = explained("K432.J32.Q32.432", "P 2H X P 3C P 3D", "3H")
    assert re.fullmatch(r"Support for hearts: .* HCP, .*\d hearts.*", action.explanation)
    assert action.meaning.hearts[0] >= 1 and not action.meaning.artificial


def test_its_meaning_is_what_its_words_say_and_marks_a_convention():
    action = explained("KJ8432.Q2.973.54", "1NT P", "2H")
    assert action.meaning == replace(read_meaning(action.explanation), artificial=True)
    assert action.meaning.forcing and action.meaning.spades == (5, 13)


def test_a_bid_that_a_part_score_makes_game_is_not_called_forcing():
    seventy = Rubber(RubberSide(0, 70), RubberSide(0, 0))
    assert name_of("K32.AQ32.432.432", "1C P", "1H") == "New suit, forcing"
    assert name_of("K32.AQ32.432.432", "1C P", "1H", seventy) == "New suit"
    assert name_of("K32.AQ432.32.432", "1NT P", "2D", seventy) == "Transfer to hearts, forcing"


def test_a_call_is_not_named_for_what_the_hand_lacks():
    assert name_of("Q6.AJ876.8.AKQT4", "1H 2S P P", "3C") == "Natural"
    assert name_of("Q64.AKJ876.KQ.A4", "1H 2S P P", "3C") != "Natural"
    assert name_of("Q64.AKJ876.KQ.A4", "1H P 3H P", "4C") == "Control bid"
    assert name_of("AQ4.AKJ876.KQ.54", "1H P 3H P", "4C") == "May be short"


def test_under_a_clock_it_deals_no_more_layouts_than_it_has_time_for(monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 0.0)
    note = seated(move_time=0.25, samples="200").call(Turn.parse("765.J765.J75.QT6", "P 1H X")).note
    assert int(re.search(r"over (\d+) layouts", note)[1]) <= 125


def test_an_opponent_is_read_by_its_meaning_or_else_its_explanation():
    def points(said, meanings=None):
        turn = Turn.parse("K32.Q32.K432.432", "1NT", explanations=said, meanings=meanings)
        return np.mean([hand.high_card_points for hand in sampled(turn, Seat.NORTH)])

    assert 15 < points({}) < 17
    assert 11.5 < points({0: "12-14 HCP, balanced"}) < 14
    assert 9.5 < points({0: "Mini"}, {0: Meaning(points=(10, 12))}) < 12.5


def test_layouts_fit_what_partner_did_not_bid():
    partners = sampled(Turn.parse("K32.Q32.K432.432", "1NT P 2C P 2D P", dealer=Seat.NORTH), Seat.NORTH)
    assert sum(len(hand[Suit.SPADES]) < 4 and len(hand[Suit.HEARTS]) < 4 for hand in partners) > 190


def test_layouts_fit_the_play():
    turn = declaring()
    for east, west in zip(sampled(turn, Seat.EAST, 30), sampled(turn, Seat.WEST, 30), strict=True):
        assert len({*east, *west, *turn.hand, *turn.dummy, *turn.played}) == 52
        assert len(east) == len(west) == 13
        assert list(west[Suit.SPADES]) == [Card.parse("S6")]


def test_it_signals_and_partner_reads_it():
    auction, dummy = "1S P 4S P P P", "KJ54.J54.AQ6.654"

    def third_hand(hearts):
        return str(seated().play(Turn.parse(f"32.{hearts}.8732.J987", auction, dummy=dummy, played="HA H4")).choice)

    assert (third_hand("Q32"), third_hand("932")) == ("H3", "H2")

    def queens(signal):
        turn = Turn.parse("76.AKT3.T95.QT32", auction, dummy=dummy, played=f"HA H4 {signal} H6")
        return sum(Card.parse("HQ") in hand for hand in sampled(turn, Seat.WEST))

    assert queens("H9") > 2 * queens("H2")


def test_an_answer_depends_on_the_turn_alone():
    master = seated(samples="2")
    first = master.play(declaring())
    assert master.play(declaring(seed=1)).note != first.note
    assert master.play(declaring()) == first == seated(move_time=200, samples="2").play(declaring())


def test_a_solve_that_outlasts_the_clock_is_not_waited_for(monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(play, "double_dummy_cards", lambda *_, **__: released.wait(100))
    try:
        answer = seated(move_time=0.2).play(declaring())
    finally:
        released.set()
    assert answer.choice == Intermediate().play(declaring()).choice and "No time" in answer.note


@pytest.mark.parametrize("option", [{"samples": "0"}, {"samples": "many"}, {"sample": "4"}])
def test_a_bad_option_is_refused(option):
    with pytest.raises(ValueError, match=r"from 1 to 200|no option 'sample'"):
        seated(**option)


def test_a_folder_named_master_is_still_that_folders_bot(tmp_path):
    assert parse_spec("master", tmp_path).name == "master"
    (tmp_path / "master").mkdir()
    (tmp_path / "master" / "bot.toml").write_text('name = "mine"\ncommand = ["sh"]\n')
    assert parse_spec("master", tmp_path).name == "mine"


@pytest.mark.slow
def test_it_outbids_beginner_as_when_released_and_explains_every_call_truthfully(tmp_path):
    """Only calls made without sampling are pinned: a processor's rounding can change which layouts are drawn."""
    settings = {"count": 30, "bidding_only": True, "option": "master.samples=1", "seed": "levels", "out": tmp_path}
    run = api.match("master", "beginner", **settings)
    assert run.to_json()["matches"][0]["better"] == "master"
    assert [row.faults for row in run.standings] == [0, 0]
    calls = []
    for deal in sorted(run.deals(), key=lambda deal: (deal.unit, deal.room)):
        said = {each.action: each.text for each in deal.explanations}
        for turn, call in deal.turns():
            if deal.players[turn.seat.value] == "master":
                promised = read_meaning(said[turn.action_number])
                assert promised.points and promised.fits(turn.hand)
                calls.append(str(call))
    assert hashlib.sha256(" ".join(calls).encode()).hexdigest()[:16] == "4d7212d8a542801c"
