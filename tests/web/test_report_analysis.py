"""Double-dummy analysis: its arithmetic, its cache, and its agreement with endplay's own reading of a deal."""

from itertools import pairwise, product

import pytest

from harness.common.errors import InputError
from harness.rules import Contract, Play, Seat, Strain
from harness.runs.files import ANALYSIS_CACHE
from harness.runs.state import State
from harness.solver import pool, questions
from harness.stats.analysis import Rate, add_to_bots, analyse
from harness.stats.solutions import Solutions
from tests.formats.runs import changed, write_run


def solutions_of(folder):
    return Solutions(State.of(folder))


def quietly(done, total):
    pass


def test_each_loss_is_charged_to_the_bot_that_chose_it(tmp_path):
    deal = write_run(tmp_path, count=1)[0]
    contract = Contract(2, Strain.SPADES, Seat.SOUTH)
    play = Play(deal.board.deal, contract)
    while not play.is_over:
        play.add(play.legal_cards[0])
    deal = changed(deal, contract=contract, play=play.cards, players=("n", "e", "s", "w"))
    table = dict.fromkeys(product(Strain, Seat), 6) | {(Strain.SPADES, Seat.SOUTH): 10}
    # West's lead gives one trick, dummy's card two back, and East's one more.
    found = analyse(deal, table, [10, 11, 9] + [10] * 50)
    assert (found.par.score_ns, found.auction_ns) == (420, 170)

    bots = {}
    add_to_bots(bots, deal, found)
    assert [bots[name].imps_below_par for name in "nesw"] == [Rate(6, 1), Rate(0, 1), Rate(6, 1), Rate(0, 1)]
    assert [bots[name].declaring for name in "nesw"] == [Rate(), Rate(), Rate(2, 1), Rate()]
    assert [bots[name].leading for name in "nesw"] == [Rate(), Rate(), Rate(), Rate(1, 1)]
    assert [bots[name].defending for name in "nesw"] == [Rate(), Rate(1, 1), Rate(), Rate(0, 1)]


def test_solutions_are_kept_and_a_damaged_one_is_solved_again(tmp_path, monkeypatch):
    deals = write_run(tmp_path, count=2)
    progress = []
    solutions_of(tmp_path).solve(deals[2:], lambda *counts: progress.append(counts))
    assert progress[-1] == (5, 5)  # One table serves both rooms.
    assert solutions_of(tmp_path).accuracy()[1:] == (2, 4)
    before = solutions_of(tmp_path).of(deals[3])

    cache = tmp_path / ANALYSIS_CACHE
    cache.write_bytes(cache.read_bytes()[:-9])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
    monkeypatch.setattr(questions, "trick_table", None)
    solutions_of(tmp_path).solve(deals[2:], lambda *counts: progress.append(counts))
    assert progress[-1] == (1, 1)
    assert solutions_of(tmp_path).of(deals[3]) == before
    assert all(solutions_of(tmp_path).values(deal) for deal in deals[2:])


def test_an_illegal_card_is_blamed_on_the_log(tmp_path):
    deal = write_run(tmp_path, count=1)[0]
    with pytest.raises(InputError, match="illegal card on board 1"):
        solutions_of(tmp_path).solve([changed(deal, play=deal.play[:1] * 52)], quietly)


@pytest.mark.slow
def test_workers_agree_with_endplay(tmp_path, monkeypatch):
    dds, types = pytest.importorskip("endplay.dds"), pytest.importorskip("endplay.types")
    monkeypatch.setattr(pool, "_FEW", 2)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
    deals = write_run(tmp_path, count=3, seed="5")
    solutions = solutions_of(tmp_path)
    solutions.solve(State.of(tmp_path).shown_deals(), quietly)
    for deal in (deal for deal in deals[::2] if deal.contract):
        found, theirs = solutions.of(deal), types.Deal(str(deal.board.deal))
        vulnerability = types.Vul.from_board(deal.board.number)
        par = dds.par(dds.calc_dd_table(theirs), vulnerability, types.Player.find(deal.board.dealer.value))
        assert found.par.score_ns == par.score
        theirs.first = types.Player.find(deal.contract.declarer.left.value)
        theirs.trump = types.Denom.find(str(deal.contract.strain))
        totals = dds.analyse_play(theirs, [str(card) for card in deal.play])
        slips = {card: abs(one - other) for card, (one, other) in enumerate(pairwise(totals)) if one != other}
        assert slips and {slip.card: slip.tricks for slip in found.slips} == slips
        won = [0, 0]
        for place, (card, values) in enumerate(zip(deal.play, solutions.values(deal), strict=True)):
            side = theirs.curplayer % 2
            solved = {each.suit.name[0].upper() + each.rank.abbr: more for each, more in dds.solve_board(theirs)}
            assert {str(each): value - won[side] for each, value in values.items()} == solved
            theirs.play(str(card))
            won[theirs.first % 2] += place % 4 == 3
