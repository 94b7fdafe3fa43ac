import copy
import pickle

import pytest

from harness.rules import (
    Auction,
    Call,
    Card,
    Contract,
    Deal,
    Hand,
    IllegalCall,
    IllegalCard,
    NotationError,
    Play,
    Rank,
    Seat,
    Strain,
    Suit,
)
from harness.rules.calls import CALLS
from harness.rules.cards import DECK

DEAL = "N:AKQ2.T98..J76543 J543.AKQ.T98.AK2 T98.J76543.AKQ.Q 76.2.J765432.T98"


def test_cards_and_calls_survive_text_and_copying():
    for each in (*DECK, *CALLS):
        parse = type(each).parse
        assert parse(str(each)) is parse(each.symbol) is parse(str(each).lower()) is each
        assert pickle.loads(pickle.dumps(each)) is copy.deepcopy(each) is each
    assert Card.parse("H10") is Card(Suit.HEARTS, Rank.TEN)
    assert Call.parse("1N") is Call(1, Strain.NOTRUMP)
    assert sorted(set(CALLS)) == list(CALLS)


def test_a_deal_reads_from_any_seat():
    hands = DEAL[2:].split()
    assert str(Deal.parse("s:" + " ".join(hands[2:] + hands[:2]))) == DEAL


def test_a_hand_gives_its_suits_points_and_shape():
    hand = Hand.parse("AKQ2.1098.-.J76543")
    assert (hand.high_card_points, hand.shape, hand.is_balanced) == (10, (4, 3, 0, 6), False)
    assert [str(card) for card in hand[Suit.HEARTS]] == ["H8", "H9", "HT"]
    assert [Hand.parse(text).is_balanced for text in ("AKQ32.T98.32.432", "AKQ32.T987.32.32")] == [True, False]


def test_clubs_are_not_mistaken_for_notrump():
    assert Contract.parse("5C", Seat.NORTH).trump
    assert Contract.parse("3NTXX", Seat.NORTH).trump is None


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        (Card.parse, "AS"),
        (Call.parse, "8C"),
        (Hand.parse, "AK.Q.J"),
        (Hand.parse, "AA.K.Q.J"),
        (Hand.parse, "A.K.Q.1"),
        (Deal.parse, DEAL.replace("AKQ2", "AKQ3")),
        (Deal.parse, DEAL[:-1]),
        (Seat.parse, "up"),
        (lambda text: Contract.parse(text, Seat.NORTH), "4HXXX"),
        (lambda text: Contract.parse(text, Seat.NORTH), "Pass"),
    ],
)
def test_unreadable_text_is_quoted_in_the_error(parse, text):
    with pytest.raises(NotationError, match=repr(text)):
        parse(text)


@pytest.mark.parametrize(
    ("calls", "rule", "words"),
    [
        ("1S 1H", "insufficient-bid", "bid 1♥, which does not outrank 1♠"),
        ("X", "illegal-double", "nobody has bid"),
        ("1S P X", "illegal-double", "partner's 1♠"),
        ("1S X P XX", "illegal-redouble", "partner's double"),
        ("P P P P 1C", "auction-over", "after the auction"),
    ],
)
def test_an_illegal_call_names_its_rule(calls, rule, words):
    with pytest.raises(IllegalCall, match=words) as caught:
        Auction.parse(calls)
    assert caught.value.rule == rule


def test_a_call_is_not_taken_for_a_card():
    # East holds the two of clubs, whose index is that of a pass.
    play = Play(Deal.parse(DEAL), Contract.parse("3NT", Seat.NORTH))
    for misuse in (play.add, lambda call: Hand([call])):
        with pytest.raises(TypeError, match="is not a Card"):
            misuse(Call.PASS)


def test_declarer_first_named_the_strain_for_the_winning_side():
    assert Auction.parse("1H 2H P 4H X P P P").contract == Contract.parse("4HX", Seat.EAST)


@pytest.mark.parametrize(
    ("cards", "rule", "message"),
    [
        ("HA C8", "card-not-held", "played ♣8 from dummy, which dummy does not hold"),
        ("HA HT", "card-not-held", "played ♥T from dummy, but that card is in its own hand"),
        ("HA H3 C8", "revoke", "played ♣8, but hearts were led and it holds ♥2"),
        ("HA H3 HA", "card-not-held", "played ♥A, which has already been played"),
    ],
)
def test_an_illegal_card_names_its_rule(cards, rule, message):
    with pytest.raises(IllegalCard) as caught:
        Play(Deal.parse(DEAL), Contract.parse("3NT", Seat.NORTH), map(Card.parse, cards.split()))
    assert (caught.value.rule, str(caught.value)) == (rule, message)
