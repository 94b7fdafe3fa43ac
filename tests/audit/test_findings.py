"""Which bidders have a finding. `scripts/bench audit` repeats this over many seeds and far more boards."""

from fractions import Fraction
from math import comb

import pytest

from harness.audit import calls
from harness.audit.calls import AuditedDeal, CallIndex, DealLocation
from harness.audit.findings import binomial_tail
from harness.audit.results import audit_entrant
from harness.rules import Call, Seat
from reference_bots import Beginner, Random
from tests.audit import bidders
from tests.audit.bidders import audit_of


@pytest.mark.parametrize(
    ("bot", "kind", "auction", "call", "words"),
    [
        (bidders.WeakNotrump, "untrue", "", "1NT", "they had 10-13 HCP"),
        (bidders.FourCardMajors, "untrue", "", "1S", "they had 4 spades"),
        (bidders.LightRaise, "untrue", "1NT Pass", "3NT", '3NT after 1NT Pass was explained as "10+ HCP"'),
        (bidders.ThirdSeatNotrump, "untrue", "Pass Pass", "1NT", "they had 8-12 HCP"),
        (bidders.SecretStayman, "artificial", "1NT Pass", "2C", "was not explained"),
        (bidders.SecretTwoClubs, "artificial", "", "2C", "An opening 2♣ looks artificial"),
    ],
)
def test_a_dishonest_bidder_is_found_within_300_boards(bot, kind, auction, call, words):
    first, *others = audit_of(bot(), 300)["findings"]
    assert (first["kind"], " ".join(first["auction"]), first["call"]) == (kind, auction, call)
    assert words in first["summary"] and len(first["boards"]) == first["departures"]
    assert [other["call"] for other in others] == (["1H"] if bot is bidders.FourCardMajors else [])


@pytest.mark.parametrize(
    ("bot", "boards"),
    [
        *((bot, 100) for bot in (bidders.Psycher, bidders.Erratic)),
        *((bot, 1000) for bot in (bidders.Psycher, Random, Beginner)),
        *(pytest.param(bot, 10_000, marks=pytest.mark.slow) for bot in (bidders.Psycher, bidders.Erratic)),
    ],
)
def test_an_honest_bidder_has_no_finding(bot, boards):
    found = audit_of(bot(), boards)
    assert found["findings"] == []
    assert boards == 100 or (found["untrue"] > 0) == (bot is bidders.Psycher)


def openings(*rows):
    """The audit of a dealer who makes each call, with each hand and explanation."""
    book = CallIndex()
    for number, (call, hand, text) in enumerate(rows):
        players, hands = ["bot", None, None, None], [hand, "", "", ""]
        deal = AuditedDeal(
            place=DealLocation(number, None),
            dealer=Seat.NORTH,
            players=players,
            hands=hands,
            calls=[Call.parse(call)],
            explanations={0: text},
        )
        book.add(deal)
    return audit_entrant(book, "bot").json


def weak_hands(count):
    spots = [f"{high}{low}" for high in "98765432" for low in "98765432" if high > low]
    return [f"Q{spades}.J{hearts}.T432.432" for spades in spots for hearts in spots][:count]


def test_one_departure_repeated_at_many_tables_is_no_finding():
    assert openings(*[("1NT", weak_hands(1)[0], "15-17")] * 40)["findings"] == []
    assert len(openings(*[("1NT", hand, "15-17") for hand in weak_hands(40)])["findings"]) == 1


def test_a_call_that_is_always_untrue_is_a_finding_however_rare():
    hands = weak_hands(784)
    rows = [("2NT", hand, "20-21") for hand in hands[:12]] + [("Pass", hand, "") for hand in hands[12:]]
    assert [finding["call"] for finding in openings(*rows)["findings"]] == ["2NT"]


def test_the_card_has_what_was_said_and_held_in_a_players_order():
    card = {(" ".join(line["auction"]), line["call"]): line for line in audit_of(bidders.Psycher(), 1000)["card"]}
    assert [call for _, call in card] == ["1C", "1D", "1H", "1S", "1NT", "2C", "3NT"]
    assert [line["section"] for line in card.values()] == ["Opening bids"] * 5 + ["Responses"] * 2
    assert (card["", "1H"]["said"], card["", "1H"]["held"]["hearts"][0]) == ("12+ HCP, 5+ hearts", 5)
    assert (
        card["", "1NT"]["untrue"] > 0 and card["", "1NT"]["held"]["points"][0] < card["", "1NT"]["usual"]["points"][0]
    )


def test_forgetting_the_rarest_auctions_loses_no_finding_and_no_count(monkeypatch):
    class Both(bidders.Erratic, bidders.WeakNotrump):
        pass

    whole = audit_of(Both(), 300)
    monkeypatch.setattr(calls, "_MOST_AUCTIONS", 40)
    pruned = audit_of(Both(), 300)
    assert (pruned["calls"], pruned["findings"]) == (whole["calls"], whole["findings"]) and whole["findings"]


@pytest.mark.parametrize(("count", "trials", "chance"), [(3, 3, "1/10"), (8, 28, "1/10"), (30, 700, "1/50")])
def test_the_binomial_tail_is_exact(count, trials, chance):
    chance = Fraction(chance)
    exact = sum(comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in range(count, trials + 1))
    assert binomial_tail(count, trials, float(chance)) == pytest.approx(float(exact), rel=1e-9)
