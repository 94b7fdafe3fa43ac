"""The case `disclosure`."""

from harness import api
from harness.sdk import Action, Meaning
from tests.audit import bidders
from tests.bots.classes import Meek


def check(bot):
    return api.check(bot, case="disclosure", progress=False)


def test_a_bot_with_a_finding_fails_and_its_hands_are_shown():
    result = check(bidders.WeakNotrump)
    [case] = result.cases
    assert (result.exit_status, case.status, case.rules) == (1, "fail", ["disclosure"])
    assert 'An opening 1NT was explained as "15-17 HCP"' in case.detail and case.detail.count(" HCP   ") == 5


def test_an_honest_bot_passes_with_a_warning_for_an_impossible_range():
    class Careless(bidders.Honest):
        stayman = Action(bidders.TWO_CLUBS, "Stayman", meaning=Meaning(points=(8, 0)))

    result = check(Careless)
    [case] = result.cases
    assert (result.exit_status, case.status, case.rules) == (0, "warn", ["impossible-range"])
    assert "called 2♣, but no hand fits its meaning" in case.detail


def test_it_is_skipped_for_a_bot_that_explains_nothing():
    assert check(Meek).skipped == [{"name": "disclosure", "detail": "it explains none of its calls"}]
