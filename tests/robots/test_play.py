"""The intermediate's technique."""

import pytest

from harness.sdk import Turn
from reference_bots.intermediate import Intermediate

NOTRUMP, SPADES = "1NT P 3NT P P P", "1S P 4S P P P"


@pytest.mark.parametrize(
    ("auction", "hand", "dummy", "played", "card", "why"),
    [
        (NOTRUMP, "K8632.J42.Q4.973", "", "", "S3", "Fourth best"),
        (NOTRUMP, "862.QJT42.K4.973", "", "", "HQ", "sequence"),
        (SPADES, "862.J7642.4.Q973", "", "", "D4", "singleton"),
        ("1S P 2S 3D 4S P P P", "862.J764.84.Q973", "", "", "D8", "partner's suit"),
        (NOTRUMP, "K84.J42.Q43.9732", "752.AK3.KJ2.J654", "S3 S2", "SK", "Third hand high"),
        (NOTRUMP, "J863.Q42.Q43.K73", "752.AK3.KJ2.AJ65", "S3 S2 SQ SA C2", "C3", "Second hand low"),
        (SPADES, "AKQJ2.A32.K32.32", "T987.K54.A54.654", "HQ H4 H6 HA", "S2", "Draws trumps"),
        (SPADES, "AKQJ2.A432.432.A", "T98.5.A8765.5432", "HQ H5 H6 HA", "H2", "ruff"),
        (SPADES, "AKQJ2.A432.432.A", "T98.5.A8765.5432", "HQ H5 H6 HA H2 H7", "S8", "Ruffs"),
        (NOTRUMP, "AK2.AK32.432.K32", "543.54.AQ65.A654", "SQ S3 S6 SK", "D2", "finesse"),
        (NOTRUMP, "AK2.AK32.432.K32", "543.54.AQ65.A654", "SQ S3 S6 SK D2 D7", "DQ", "Finesses"),
        (NOTRUMP, "AK2.A32.KQJT2.32", "543.K54.543.AK54", "SQ S3 S6 SK", "DK", "Drives out"),
        (NOTRUMP, "A32.AK2.KQJT2.32", "54.Q543.543.AK54", "SK S4 S6", "S2", "Holds up"),
    ],
)
def test_technique(auction, hand, dummy, played, card, why):
    action = Intermediate().play(Turn.parse(hand, auction, dummy=dummy, played=played))
    assert str(action.choice) == card
    assert why in action.note
