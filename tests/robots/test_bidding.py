"""The system that the intermediate and the expert share."""

import pytest

from harness.rules import Auction, Call, Format, Rubber, RubberSide, Seat
from harness.rules.dealing import Dealing
from harness.sdk import Turn
from reference_bots.beginner import Beginner
from reference_bots.intermediate import Intermediate
from reference_bots.intermediate.bidding.hands import only
from reference_bots.intermediate.bidding.system import reading_of

CASES = """
AQ432.K32.K32.32 |                               | 1S   | Opening: 11-21 HCP, 5+ spades
AQ43.K432.K32.32 |                               | 1D   | 3+ diamonds
AQ43.K32.K32.A32 |                               | 1NT  | 15-17 HCP, balanced
AQ43.KQ2.KQ2.A32 |                               | 2NT  | 20-21 HCP, balanced
AKQ43.AKQ2.A2.32 |                               | 2C   | artificial and forcing: 22+ HCP
KQJ432.432.32.32 |                               | 2S   | Weak two: 5-10 HCP, 6 spades
KQJ432.432.32.32 | P P P                         | Pass |
2.432.KQJ5432.32 |                               | 3D   | Pre-empt
Q432.K32.K32.Q32 |                               | Pass |
KQ32.A432.Q32.32 | 1NT P                         | 2C   | Stayman
A32.KQ32.AQ2.J32 | 1NT P 2C P                    | 2H   | 4+ hearts
A32.KQ3.AQ32.J32 | 1NT P 2C P                    | 2D   | No four-card major
KQ32.A432.Q32.32 | 1NT P 2C P 2H P               | 4H   | 4 hearts
KQ32.A43.Q432.32 | 1NT P 2C P 2H P               | 3NT  |
AJ32.KQ32.AQ2.32 | 1NT P 2C P 2H P 3NT P         | 4S   |
32.J5432.432.432 | 1NT P                         | 2D   | Transfer to hearts: 5+ hearts
A32.K3.AQ32.K432 | 1NT P 2D P                    | 2H   | Completes
32.J5432.432.432 | 1NT P 2D P 2H P               | Pass |
J5432.32.432.432 | 2NT P                         | 3H   | Transfer to spades
K32.Q32.K432.432 | 1NT P                         | 2NT  | Invitation
AQ3.KJ4.AQJ2.432 | 1NT P 2NT P                   | 3NT  |
AQ3.KJ4.AJ32.432 | 1NT P 2NT P                   | Pass |
K32.Q32.Q432.432 | 1S P                          | 2S   | Raise
K432.A32.K432.32 | 1S P                          | 3S   | Limit raise
K432.A32.AK32.32 | 1S P                          | 2NT  | Game-forcing raise
32.KQ32.Q432.432 | 1C P                          | 1H   | forcing
32.432.5432.5432 | 2C P                          | 2D   | Waiting
AQJ32.K32.432.32 | 1D                            | 1S   | Overcall
AQ32.KJ32.2.K432 | 1D                            | X    | Takeout double
5432.432.432.432 | 1D X P                        | 1S   | Answer to the double
32.KQ32.K432.432 | 1C 1S                         | X    | Negative double: 6+ HCP, 4+ hearts
43.AJ54.Q5.AQ765 | 1C 1S X P                     | 2H   | hearts
AKQ432.AK2.KQ2.2 | 1S P 3S P                     | 4NT  | Blackwood
J765.Q43.A43.A43 | 1S P 3S P 4NT P               | 5H   | Two aces
AKQ432.AK2.KQ2.2 | 1S P 3S P 4NT P 5D P          | 6S   | Slam
AKQ432.KQJ.KQJ.2 | 1S P 3S P 4NT P 5D P          | 5S   | Two aces are missing
J765.QJ3.AJ3.KJ3 | 1S P 3S P 4NT P 5D P 5S P     | Pass |
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines(), ids=lambda case: " ".join(case.split()))
def test_the_system_bids_and_explains(case):
    hand, auction, call, words = map(str.strip, case.split("|"))
    action = Intermediate().call(Turn.parse(hand, auction))
    assert str(action.choice) == call
    assert words in action.explanation
    assert "HCP" in action.note


@pytest.mark.parametrize(
    ("hand", "auction", "part_score", "usual", "call"),
    [
        ("K432.A32.K432.32", "1S P", 40, "3S", "2S"),
        ("KQ2.Q32.K432.J32", "1NT P", 60, "3NT", "Pass"),
        ("AKJ32.AQ2.K32.32", "1S P 2S P", 40, "4S", "Pass"),
    ],
)
def test_a_part_score_lowers_the_game(hand, auction, part_score, usual, call):
    def called(rubber):
        return str(Intermediate().call(Turn.parse(hand, auction, rubber=rubber)).choice)

    ours = RubberSide(part_score=part_score)
    assert (called(Rubber(east_west=ours)), called(Rubber(north_south=ours))) == (usual, call)


def test_every_hand_is_among_those_that_its_calls_show():
    for number in range(1, 151):
        deal, auction = Dealing(Format.TEAMS, "truth", 1).shuffle(number, 1), Auction(Seat.NORTH)
        while not auction.is_over:
            turn = Turn.parse(str(deal[auction.turn]), str(auction))
            call = Intermediate().call(turn).choice
            assert reading_of(turn).after(call).at.right.hands & only(turn.hand), f"{turn.hand}: {auction} {call}"
            auction.add(call)


@pytest.mark.parametrize(
    ("hand", "auction", "call"),
    [
        ("AQ432.K32.K32.32", "", "1S"),
        ("AQ432.K32.Q32.32", "", "Pass"),
        ("K432.Q32.Q432.32", "1S P", "2S"),
        ("K432.AQ2.KQ32.32", "1S P", "4S"),
        ("K32.AQ2.J432.432", "1NT P", "3NT"),
        ("AK32.Q32.432.432", "6H", "X"),
    ],
)
def test_the_beginner_counts_its_points(hand, auction, call):
    answer = Beginner().call(Turn.parse(hand, auction))
    assert answer is Call.PASS if call == "Pass" else (str(answer.choice), bool(answer.explanation)) == (call, True)
