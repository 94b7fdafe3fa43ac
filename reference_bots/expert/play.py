"""Choosing a card: solve each sampled layout double dummy, and take the card that does best over all."""

import math
from collections.abc import Sequence
from functools import partial

from harness.rules import Card
from harness.sdk import Action, Turn, double_dummy_cards
from reference_bots.expert.effort import Effort
from reference_bots.expert.sampling import layouts
from reference_bots.expert.scoring import worth
from reference_bots.intermediate.play import choose_card
from reference_bots.intermediate.play.leads import standard_lead
from reference_bots.intermediate.play.sight import Sight

# With fewer layouts than this, a rule of thumb is the better guide.
_FEWEST = 3


def choose(turn: Turn, effort: Effort) -> Action:
    sight = Sight(turn)
    ready, why = choose_card(sight)
    cards = _choices(sight, ready)
    if len(cards) == 1:
        return Action(ready, note="The cards are equals.")
    values = _values(sight)
    tricks: dict[Card, list[int]] = {card: [] for card in cards}
    # Solves are far cheaper late in the play, so there can be more of them.
    count = effort.samples * (1 if len(sight.hand) > 11 else 2 if len(sight.hand) > 9 else 3)
    for solved in effort.each(partial(double_dummy_cards, trick=sight.trick), layouts(turn, turn.random), count):
        for card in cards:
            tricks[card].append(solved[card])
        if len(tricks[ready]) >= max(8, count // 2) and _is_settled(tricks, values):
            break
    done = len(tricks[ready])
    if done < min(_FEWEST, count):
        return Action(ready, note=f"No time to simulate. {why}.")

    def merit(card: Card) -> tuple[float, bool, int]:
        return round(sum(values[each] for each in tricks[card]), 6), card is ready, -card.rank

    ranked = sorted(cards, key=merit, reverse=True)
    won = turn.declarer_tricks if sight.declaring else turn.defender_tricks
    target = sight.contract.tricks_needed if sight.declaring else 14 - sight.contract.tricks_needed
    chances = {card: sum(won + each >= target for each in tricks[card]) / done for card in cards}
    weighed = ", ".join(f"{card.symbol} {won + sum(tricks[card]) / done:.1f} ({chances[card]:.0%})" for card in ranked)
    goal = "making" if sight.declaring else "beating"
    reason = f"{why}. " if ranked[0] is ready else ""
    return Action(ranked[0], note=f"{reason}Our tricks (and chance of {goal} it) over {done} layouts: {weighed}.")


def _choices(sight: Sight, ready: Card) -> list[Card]:
    """One of each run of equal cards. The opening lead is a standard one, so that partner can read it."""
    if not sight.turn.played:
        suits = dict.fromkeys(card.suit for card in sight.legal)
        return [standard_lead(sight.hand[suit], sight.trump is None)[0] for suit in suits]
    others = (*sight.out, *sight.across, *sight.trick.cards)
    runs: dict[tuple[int, int], Card] = {}
    for card in (ready, *sight.legal):
        runs.setdefault((card.suit, sum(other > card for other in others)), card)
    return list(runs.values())


def _values(sight: Sight) -> list[float]:
    """What each number of further tricks is worth to our side: a trick counts one, and the score tips the scale."""
    turn, left = sight.turn, len(sight.hand)
    values = []
    for ours in range(left + 1):
        declarers = turn.declarer_tricks + (ours if sight.declaring else left - ours)
        score = worth(sight.contract, declarers, turn.vulnerability, turn.rubber)
        values.append(ours + (score if sight.declaring else -score) / 150)
    return values


def _is_settled(tricks: dict[Card, list[int]], values: Sequence[float]) -> bool:
    """Whether every other card is clearly worse than the best so far."""
    scores = [[values[each] for each in results] for results in tricks.values()]
    best = max(scores, key=sum)
    for other in scores:
        gaps = [ours - theirs for ours, theirs in zip(best, other, strict=True)]
        if other is not best and sum(gaps) <= 2 * math.sqrt(sum(gap * gap for gap in gaps)):
            return False
    return True
