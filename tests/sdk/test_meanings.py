from random import Random

import pytest

from harness.protocol import codes
from harness.rules import Hand, Suit
from harness.rules.meanings import LIMITS, without_impossible
from harness.sdk import Meaning, Turn, read_meaning

BALANCED = dict.fromkeys(("spades", "hearts", "diamonds", "clubs"), (2, 5))


@pytest.mark.parametrize(
    ("text", "promised"),
    [
        ("Opening: 15-17 HCP, balanced", {"points": (15, 17), **BALANCED}),
        ("15-17", {"points": (15, 17)}),
        ("16+, any shape", {"points": (16, 37), "artificial": True}),
        ("4=!S; 2-3!H", {"spades": (4, 4), "hearts": (2, 3)}),
        ("5+ !S; 11-21 HCP", {"spades": (5, 13), "points": (11, 21)}),
        ("Raise -- 3+ !H; 2- !S; 10-12 total points", {"hearts": (3, 13), "spades": (0, 2)}),
        ("4+ !D; 9- HCP; forcing to 3N", {"diamonds": (4, 13), "points": (0, 9), "forcing": True}),
        ("3+ !C (11-21 hcp)", {"clubs": (3, 13), "points": (11, 21)}),
        ("12+ points, 4+ spades", {"spades": (4, 13), "points": (12, 37)}),
        ("weak two, 6-card spade suit, 5 to 10 pts", {"spades": (6, 6), "points": (5, 10)}),
        ("fewer than 12 points, at least 5 spades", {"spades": (5, 13), "points": (0, 11)}),
        ("no more than 3 spades; > 15 HCP", {"spades": (0, 3), "points": (16, 37)}),
        ("12 points or more, 2 spades or fewer", {"spades": (0, 2), "points": (12, 37)}),
        ("4 or 5 hearts, non-forcing", {"hearts": (4, 5)}),
        ("4+ spades; about 25 points between us", {"spades": (4, 13)}),
        ("6-9 HCP, denies 4 hearts or 4 spades", {"points": (6, 9)}),
        ("15-17 HCP, may have 5 hearts", {"points": (15, 17)}),
        ("15-17 HCP, balanced or semi-balanced", {"points": (15, 17)}),
        ("8+ HCP, 4+ hearts or spades", {"points": (8, 37)}),
        ("One or four key cards: 5+ hearts", {"hearts": (5, 13)}),
        ("Deux faible, 6-10 H", {"points": (6, 10)}),
        ("5+ H", {"hearts": (5, 13)}),
        ("5+ \N{LATIN SMALL LETTER LONG S}pades", {"spades": (5, 13)}),
        ("6-10 HCP, 6 hearts, or 20+ HCP", {}),
        ("asks for 4 spades", {}),
        ("puppet to 3 D", {}),
        ("5-5", {}),
        ("a psyche, 99-1 HCP", {}),
    ],
)
def test_the_usual_wording_is_read_and_anything_unclear_promises_nothing(text, promised):
    assert read_meaning(text) == Meaning(**promised)


def test_a_meaning_survives_being_put_into_words_or_into_the_protocol():
    random = Random(1)
    for _ in range(300):
        ranges = {name: sorted(random.choices(range(limit + 1), k=2)) for name, limit in LIMITS.items()}
        given = {name: each for name, each in ranges.items() if random.random() < 0.5}
        meaning, _ = without_impossible(
            Meaning(**given, artificial=random.random() < 0.5, forcing=random.random() < 0.5)
        )
        assert read_meaning(str(meaning)) == meaning
        assert codes.read_meaning_message(codes.meaning_message(meaning)) == meaning


@pytest.mark.parametrize(
    ("given", "kept", "dropped"),
    [
        ({"points": (17, 15), "spades": (5, 13)}, {"spades": (5, 13)}, "17 to 15 points"),
        ({"hearts": (14, 15)}, {}, "14 to 15 hearts"),
        ({"points": (-1, 40)}, {"points": (0, 37)}, ""),
        ({"points": (6, 9), "spades": (7, 13), "clubs": (7, 13)}, {"points": (6, 9)}, "suit lengths that cannot"),
    ],
)
def test_only_a_range_that_no_hand_fits_is_dropped(given, kept, dropped):
    meaning, why = without_impossible(Meaning(**given))
    assert meaning == Meaning(**kept) and why.startswith(dropped) and bool(why) == bool(dropped)


@pytest.mark.parametrize("points", [15, "15-17", (15,), (15.5, 17)])
def test_a_range_of_the_wrong_type_says_how_to_write_one(points):
    with pytest.raises(TypeError, match=r"such as \(5, 13\)"):
        Meaning(points=points)


def test_a_meaning_tells_which_hands_fit():
    meaning = Meaning(points=(15, 17), spades=[2, 4])
    assert meaning.fits(Hand.parse("AQ32.KJ4.A98.Q76"))
    assert not meaning.fits(Hand.parse("AQ432.KJ.A98.Q76")) and not meaning.fits(Hand.parse("AQ32.KJ4.987.Q76"))
    assert (meaning.length(Suit.SPADES), meaning.length(Suit.CLUBS)) == ((2, 4), (0, 13))


def test_a_turn_has_the_opponents_meanings_whether_given_or_worded():
    strong = Meaning(points=(16, 37), artificial=True)
    turn = Turn.parse(
        "AQ32.KJ4.A98.Q76",
        "1C 1D 1H P 2H P P",
        explanations={0: "Precision", 2: "5+ !H", 4: "to play"},
        meanings={0: strong, 1: Meaning(diamonds=(5, 13)), 6: Meaning(points=(8, 10))},
    )
    assert turn.meanings == {0: strong, 2: Meaning(hearts=(5, 13)), 6: Meaning(points=(8, 10))}
    assert turn.explanations == {0: "Precision", 2: "5+ !H", 4: "to play", 6: "8-10 HCP"}
    assert "North 1C (explained as 'Precision', meaning 16+ HCP, artificial), East 1D, " in str(turn)
    assert "South 1H (explained as '5+ !H'), " in str(turn)
