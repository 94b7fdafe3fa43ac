"""Choosing a card: solve sampled layouts double dummy, and compare the cards in IMPs."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from harness.rules import Card, Hand, Seat
from harness.sdk import Action, Turn, double_dummy_cards
from reference_bots.expert.effort import Effort
from reference_bots.expert.scoring import worth
from reference_bots.intermediate.play import choose_card
from reference_bots.intermediate.play.leads import standard_lead
from reference_bots.intermediate.play.sight import Sight
from reference_bots.master import sampling, signals
from reference_bots.master.arrays import Array
from reference_bots.master.holdings import hand_of, holdings
from reference_bots.master.reading import Step
from reference_bots.master.tricks import IMPS

# With fewer layouts than this, a rule of thumb is the better guide.
_FEWEST = 3
# The most layouts, as a multiple of `samples`, by the cards left in the hand. Late solves are far cheaper.
_LAYOUTS = {13: 1.5, 12: 2, 11: 2.5, 10: 3, 9: 4}
# With dummy unseen, the layouts vary far more.
_LAYOUTS_ON_LEAD = 3


def choose(turn: Turn, history: Sequence[Step], effort: Effort) -> Action:
    sight = Sight(turn)
    ready, why = choose_card(sight)
    cards = _choices(sight, ready)
    if len({_run(sight, card) for card in cards}) == 1:
        return Action(_among(sight, cards, ready), note="The cards are equals.")
    count = round(effort.samples * (_LAYOUTS.get(len(sight.hand), 5) if turn.played else _LAYOUTS_ON_LEAD))
    scores, solved = _scores(sight), []
    for each in effort.each(partial(_solve, sight, {}), _layouts(turn, history, count), count):
        solved.append([each[card] for card in cards])
        if (
            len(solved) >= max(8, count // 3)
            and len(solved) % 2 == 0
            and _is_settled(sight, cards, _merits(np.array(solved), scores))
        ):
            break
    if len(solved) < min(_FEWEST, count):
        return Action(ready, note=f"No time to simulate. {why}.")

    tricks = np.array(solved)
    merits = _merits(tricks, scores).mean(0).round(9)
    card = _among(sight, [card for card, merit in zip(cards, merits, strict=True) if merit == merits.max()], ready)
    won = turn.declarer_tricks if sight.declaring else turn.defender_tricks
    target = sight.contract.tricks_needed if sight.declaring else 14 - sight.contract.tricks_needed
    shown: dict[tuple[int, int], str] = {}
    for place in sorted(range(len(cards)), key=lambda place: (cards[place] is not card, -merits[place])):
        ours = won + tricks[:, place]
        shown.setdefault(
            _run(sight, cards[place]), f"{cards[place].symbol} {ours.mean():.1f} ({(ours >= target).mean():.0%})"
        )
    goal, reason = "making" if sight.declaring else "beating", f"{why}. " if card is ready else ""
    return Action(
        card,
        note=f"{reason}Our tricks (and chance of {goal} it) over {len(solved)} layouts: {', '.join(shown.values())}.",
    )


def _choices(sight: Sight, ready: Card) -> list[Card]:
    """The opening lead is the standard card of its suit, so that partner can read it."""
    if sight.turn.played:
        return list(sight.legal)
    suits = dict.fromkeys(card.suit for card in sight.legal)
    return [standard_lead(sight.hand[suit], sight.trump is None)[0] for suit in suits]


def _run(sight: Sight, card: Card) -> tuple[int, int]:
    """The same for cards that are equals."""
    others = (*sight.out[card.suit], *sight.across[card.suit], *sight.trick.cards)
    return card.suit, sum(other.suit is card.suit and other > card for other in others)


def _layouts(turn: Turn, history: Sequence[Step], count: int) -> Iterator[Array]:
    dealt = sampling.layouts(turn, history, np.random.default_rng(turn.random.getrandbits(64)), count)
    yield from np.moveaxis(dealt & ~holdings(turn.played)[:, None], -1, 0)


def _solve(sight: Sight, known: dict[bytes, dict[Card, int]], layout: Array) -> dict[Card, int]:
    if (key := layout.tobytes()) not in known:
        hands: dict[Seat, Hand] = {sight.turn.auction.dealer.after(place): hand_of(layout[place]) for place in range(4)}
        known[key] = double_dummy_cards(hands, sight.trick)
    return known[key]


def _scores(sight: Sight) -> Array:
    """Our side's score, by the further tricks that it takes."""
    turn, left = sight.turn, len(sight.hand)
    declarers = [turn.declarer_tricks + (ours if sight.declaring else left - ours) for ours in range(left + 1)]
    scores = np.array([worth(sight.contract, min(13, each), turn.vulnerability, turn.rubber) for each in declarers])
    return scores if sight.declaring else -scores


def _merits(tricks: Array, scores: Array) -> Array:
    """By layout and card: the IMPs against the layout's best card.

    A trick has some worth of its own. With few layouts, one that is thrown away warns of a danger in those not drawn.
    """
    best = tricks.max(1, keepdims=True)
    merits: Array = -IMPS[np.minimum((scores[best] - scores[tricks]) // 10, 400)] + (tricks - best)
    return merits


def _is_settled(sight: Sight, cards: list[Card], merits: Array) -> bool:
    """Whether every other card is clearly worse than the best so far, or has never differed from it in many tries."""
    best = merits.sum(0).argmax()
    gaps = merits[:, best, None] - merits
    rivals = np.array([_run(sight, card) != _run(sight, cards[best]) for card in cards])
    alike = ~gaps.any(0) & (len(merits) >= (14 if len(sight.hand) > 10 else 40))
    return bool((~rivals | alike | (gaps.sum(0) > 1.8 * np.sqrt((gaps * gaps).sum(0)))).all())


def _among(sight: Sight, best: list[Card], ready: Card) -> Card:
    """Of cards that did equally well, the one that technique prefers, and then the one that tells partner most."""
    turn, trick = sight.turn, sight.trick
    card = ready if ready in best else min(best, key=lambda card: (card.suit is not ready.suit, card.rank))
    equals = [each for each in best if _run(sight, each) == _run(sight, card)]
    if sight.declaring:
        # The hidden hand gives nothing away by its choice among equals.
        return turn.random.choice(equals) if sight.seat is turn.seat else card
    if not trick.cards:
        return equals[-1] if card.rank >= 10 else card
    if signals.is_signal(trick, card) and not any(
        seat is turn.seat and each.suit is card.suit for before in turn.tricks for seat, each in before
    ):
        spots = [each for each in best if each.suit is card.suit and signals.is_signal(trick, each)]
        return spots[-1] if signals.wants_high(trick, turn.seat, card, holdings(sight.hand)[card.suit]) else spots[0]
    return equals[0]
