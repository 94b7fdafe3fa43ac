"""Layouts of the unseen cards that fit the auction and the play.

A layout is reached by swapping cards between the hidden hands, preferring swaps that lower their misfit (the
Metropolis method). Only a suit that a player has shown out of is ruled out: calls and cards can mislead.
"""

import math
from collections.abc import Iterator
from random import Random

from harness.rules import Card, Hand, Seat, Suit
from harness.sdk import Turn
from reference_bots.expert.inference import Evidence
from reference_bots.intermediate.play.sight import PACK

Layout = dict[Seat, Hand]
_FIRST_SWAPS, _SWAPS_BETWEEN = 600, 150


def layouts(turn: Turn, random: Random) -> Iterator[Layout]:
    """Every seat's unplayed cards, over and over."""
    seen = {turn.seat: turn.hand}
    if turn.contract is not None and turn.played:
        seen[turn.contract.dummy] = turn.dummy
    hidden = [Evidence(turn, seat) for seat in Seat if seat not in seen]
    known = {*turn.hand, *turn.dummy, *turn.played}
    unseen = [card for card in PACK if card not in known]
    random.shuffle(unseen)

    # Anyone shows out only once dummy is down, so one defender's void places the suit with the other hand.
    voids: set[Suit] = set().union(*(evidence.voids for evidence in hidden))
    placed = [[card for card in unseen if card.suit in voids - evidence.voids] for evidence in hidden]
    loose = [card for card in unseen if card.suit not in voids]
    owners = [at for at, evidence in enumerate(hidden) for _ in range(13 - len(evidence.played) - len(placed[at]))]

    def cards_of(at: int) -> list[Card]:
        return placed[at] + [card for card, owner in zip(loose, owners, strict=True) if owner == at]

    codes = [sum(map(evidence.codes.__getitem__, cards_of(at) + evidence.played)) for at, evidence in enumerate(hidden)]
    misfits = [evidence.misfit(each) for evidence, each in zip(hidden, codes, strict=True)]
    swaps, draw, count = _FIRST_SWAPS, random.random, len(loose)
    while True:
        for _ in range(swaps if count else 0):
            here, there = int(draw() * count), int(draw() * count)
            one, other = owners[here], owners[there]
            if one == other:
                continue
            giver, taker, given, taken = hidden[one], hidden[other], loose[here], loose[there]
            new_codes = (
                codes[one] - giver.codes[given] + giver.codes[taken],
                codes[other] - taker.codes[taken] + taker.codes[given],
            )
            new_misfits = giver.misfit(new_codes[0]), taker.misfit(new_codes[1])
            worse = new_misfits[0] + new_misfits[1] - misfits[one] - misfits[other]
            worse += giver.doubts[taken] - giver.doubts[given] + taker.doubts[given] - taker.doubts[taken]
            if worse <= 0 or draw() < math.exp(-worse):
                owners[here], owners[there] = other, one
                codes[one], codes[other] = new_codes
                misfits[one], misfits[other] = new_misfits
        yield seen | {evidence.seat: Hand(cards_of(at)) for at, evidence in enumerate(hidden)}
        swaps = _SWAPS_BETWEEN
