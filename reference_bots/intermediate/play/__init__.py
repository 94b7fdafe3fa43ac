"""Card play by standard technique, without search."""

from reference_bots.intermediate.play import declarer, defence, leads
from reference_bots.intermediate.play.sight import Choice, Sight


def choose_card(sight: Sight) -> Choice:
    if len(sight.legal) == 1:
        return sight.legal[0], ""
    if sight.declaring:
        return declarer.follow(sight) if sight.trick.cards else declarer.lead(sight)
    if sight.trick.cards:
        return defence.follow(sight)
    return defence.lead(sight) if sight.turn.played else leads.opening_lead(sight)
