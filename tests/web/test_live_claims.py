"""Claims, against a judge that lists every layout and tries every card."""

import random
from itertools import combinations

import pytest

from harness.referee import view
from harness.referee.table import Table
from harness.rules import Call, Deal, Hand, Seat, Trick, Vulnerability
from harness.rules.cards import DECK
from harness.rules.dealing import Board
from harness.sdk import Turn
from harness.solver import SolverMissing, double_dummy_cards
from harness.web.live import claims
from harness.web.live.claims import Claim, SearchTooLong


def legal(hand, trick):
    return [card for card in hand if card.suit is trick.suit_led] or list(hand)


def layouts(turn):
    faced = {turn.seat: frozenset(turn.hand), turn.contract.dummy: frozenset(turn.dummy)}
    one, other = (seat for seat in Seat if seat not in faced)
    unseen = set(DECK).difference(turn.played, *faced.values())
    plays = [(seat, card, trick.suit_led) for trick in (*turn.tricks, turn.trick) for seat, card in trick]
    for held in combinations(unseen, 13 - sum(seat is one for seat, _, _ in plays)):
        hands = faced | {one: frozenset(held), other: frozenset(unseen) - set(held)}
        if not any(card.suit is not led and any(c.suit is led for c in hands[seat]) for seat, card, led in plays):
            yield hands


def holds(turn, possible, trick):
    """Whether one way of playing wins the rest on all those layouts."""
    if len(trick) == 4:
        return trick.winner.side is turn.seat.side and holds(turn, possible, Trick(trick.winner, (), trick.trump))
    seat = trick.leader.after(len(trick))
    if not possible[0][seat]:
        return True

    def after(card):
        left = [hands | {seat: hands[seat] - {card}} for hands in possible if card in legal(hands[seat], trick)]
        return holds(turn, left, Trick(trick.leader, (*trick.cards, card), trick.trump))

    is_ours = seat is turn.seat or seat is turn.contract.dummy is turn.seat.partner
    cards = {card for hands in possible for card in legal(hands[seat], trick)}
    return (any if is_ours else all)(map(after, sorted(cards)))


def ending(seed, cards_left):
    """Random play, with North-South given more than their share of the high cards."""
    chance = random.Random(seed)
    pack = sorted(DECK, key=lambda card: card.rank + chance.gauss(0, 5))
    low, high = chance.sample(pack[:26], 26), chance.sample(pack[26:], 26)
    deal = Deal(*map(Hand, (high[:13], low[:13], high[13:], low[13:])))
    table = Table(Board(1, chance.choice(list(Seat)), Vulnerability.NONE, deal), 1, (0,) * 4)
    for call in (chance.choice(["1NT", "1S", "1C"]), "Pass", "Pass", "Pass"):
        table.call(Call.parse(call))
    while len(table.play.cards) < 52 - cards_left:
        table.make(chance.choice(table.play.legal_cards))
    return table, chance


def no_solver(*_):
    raise SolverMissing


@pytest.mark.parametrize(
    ("seeds", "most"), [(range(150), 12), pytest.param(range(150, 250), 16, marks=pytest.mark.slow)]
)
def test_verdicts_are_the_judges_and_an_accepted_claim_takes_the_rest(seeds, most, monkeypatch):
    kinds = set()
    for seed in seeds:
        table, chance = ending(seed, most - seed % 5)
        turn = view.as_turn(table)
        due = holds(turn, list(layouts(turn)), turn.trick)
        kinds.add((due, turn.seat is turn.contract.declarer))
        with monkeypatch.context() as patch:
            patch.setattr(claims, "double_dummy_cards", no_solver)
            assert bool(Claim(turn).card(turn)) == due, seed
        claim = Claim(turn)
        assert bool(claim.card(turn)) == due, seed
        while due and not table.is_over:
            is_ours = table.chooser is turn.seat
            table.make(claim.card(view.as_turn(table)) if is_ours else chance.choice(table.play.legal_cards))
        assert all(trick.winner.side is turn.seat.side for trick in table.play.tricks[len(turn.tricks) :])
    assert len(kinds) == 4


def test_a_two_way_finesse_is_refused_though_it_makes_double_dummy_on_every_layout():
    played = "H2 H3 H4 HA HK H5 H6 H7 HQ H8 H9 HT DA D2 D3 D4 DK D5 D6 D7 DQ D8 D9 DT CA C2 C3 C4 CK C5 C6 C7"
    played += " CQ C8 C9 CT CJ HJ S2 DJ"
    turn = Turn.parse("AJ3.AKQ.AKQ.AKQJ", "7NT Pass Pass Pass", dummy="KT92.963.963.963", played=played)
    possible = list(layouts(turn))
    assert len(possible) == 20
    for hands in possible:
        assert max(double_dummy_cards({seat: Hand(hand) for seat, hand in hands.items()}, turn.trick).values()) == 3
    assert Claim(turn).card(turn) is None


def test_thirteen_tricks_can_be_claimed_at_the_first_unless_that_is_too_long_to_check(monkeypatch):
    turn = Turn.parse("AKQJT9.A32.32.K2", "7S Pass Pass Pass", dummy="432.K4.AKQ.A6543", played="S5")
    assert Claim(turn).card(turn) in turn.legal_cards
    monkeypatch.setattr(claims, "MOST_POSITIONS", 100)
    with pytest.raises(SearchTooLong):
        Claim(turn).card(turn)
