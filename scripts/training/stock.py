"""Random deals, each solved double dummy in one contract that a table might reach."""

from pathlib import Path

import numpy as np

from harness.rules import Card, Deal, Hand, Rank, Seat, Strain, Suit
from harness.sdk import double_dummy_tricks
from reference_bots.master.arrays import Array
from reference_bots.master.holdings import layouts_of

BATCH = 500
PACK = [Card(suit, rank) for suit in Suit for rank in Rank]
POINTS = np.array([max(0, card.rank - 10) for card in PACK])


def shuffled(random: np.random.Generator, count: int) -> Array:
    """Deals, as whether each seat holds each card."""
    owners = random.permuted(np.tile(np.arange(52, dtype=np.int8) % 4, (count, 1)), axis=1)
    held: Array = owners[:, None, :] == np.arange(4)[:, None]
    return held


def deal_of(cards: Array) -> Deal:
    return Deal(*(Hand(PACK[card] for card in np.flatnonzero(hand)) for hand in cards))


def _contracts(random: np.random.Generator) -> tuple[Array, Array]:
    """Deals with North as declarer, and their strains. Slams and big fits are rare but dear, so they get more."""
    cards = shuffled(random, 100 * BATCH)
    lengths = cards.reshape(-1, 4, 4, 13).sum(3)
    points = (cards[:, 0] | cards[:, 2]) @ POINTS
    fits = lengths[:, 0] + lengths[:, 2]
    suits = np.exp(0.8 * (np.minimum(fits, 11) - 8)) * np.where(lengths[:, 0] >= lengths[:, 2], 1, 0.4)
    notrump = 2 * np.exp(0.2 * np.minimum(points - 24, 0))
    weights = np.column_stack([suits, notrump]) * np.exp(0.13 * (points - 20) + 0.2 * (points - 25).clip(0, 6))[:, None]
    chosen = random.choice(weights.size, BATCH, replace=False, p=weights.ravel() / weights.sum())
    return cards[chosen // 5], chosen % 5


def solve(folder: Path, count: int) -> None:
    """Adds batches to the folder until it has that many deals."""
    for number in range(count // BATCH):
        if not (file := folder / f"solved-{number:04}.npz").exists():
            cards, strains = _contracts(np.random.default_rng([1, number]))
            tricks = [
                double_dummy_tricks(deal_of(deal), Strain(strain), Seat.NORTH)
                for deal, strain in zip(cards, strains, strict=True)
            ]
            np.savez_compressed(file, cards=cards, strains=strains, tricks=tricks)


def solved(folder: Path) -> tuple[Array, Array, Array]:
    """The layouts, strains and tricks."""
    batches = [np.load(file) for file in sorted(folder.glob("solved-*.npz"))]
    cards, strains, tricks = (np.concatenate([each[key] for each in batches]) for key in ("cards", "strains", "tricks"))
    return layouts_of(cards.argmax(1).T, np.arange(52)), strains, tricks
