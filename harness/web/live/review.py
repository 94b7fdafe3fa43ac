"""The review of a finished deal, with all four hands in view: par, and the cards that cost a trick."""

from harness.rules import Play, Seat, Strain
from harness.rules.play import tricks_of
from harness.runs.lines import DealRecord
from harness.solver import SolverMissing, double_dummy_cards, trick_table, tricks_after_each_card
from harness.stats.analysis import CardMistake, analyse
from harness.web.live.scenes import Json, trick_json


def review(deal: DealRecord) -> Json:
    """The review as the page takes it. Without the solver it has only the `tricks`."""
    contract, cards = deal.contract, deal.board.deal
    tricks = tricks_of(contract, deal.play)[:-1] if contract else []
    played: Json = {"tricks": [trick_json(trick) for trick in tricks]}
    try:
        table = trick_table(cards)
    except SolverMissing:
        return played
    found = analyse(deal, table, tricks_after_each_card(cards, contract, deal.play) if contract else ())
    par: Json = {"points": found.par.score_ns}
    if (best := found.par.contract) and found.par.tricks is not None:
        par |= {"contract": str(best), "declarer": best.declarer.value, "over": found.par.tricks - best.tricks_needed}
    return played | {
        "par": par,
        "table": {seat.value: {str(strain): table[strain, seat] for strain in Strain} for seat in Seat},
        "slips": [_slip(deal, slip) for slip in found.slips],
    }


def _slip(deal: DealRecord, slip: CardMistake) -> Json:
    assert deal.contract is not None
    play = Play(deal.board.deal, deal.contract, deal.play[: slip.card])
    worth = double_dummy_cards({seat: play.hand(seat) for seat in Seat}, play.trick)
    better = [str(card) for card in reversed(worth) if worth[card] == max(worth.values())]
    return {"place": slip.card, "cost": slip.tricks, "better": better}
