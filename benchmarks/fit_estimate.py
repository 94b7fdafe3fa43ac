"""Fits the expert's estimate of tricks to solved deals: `scripts/bench fit_estimate [DEALS]`."""

import sys
from collections.abc import Iterator, Mapping

import numpy

from harness.rules import Deal, Format, Seat, Strain
from harness.rules.dealing import Dealing
from harness.solver import TrickTable, trick_table
from reference_bots.expert.estimate import features


def cases(deal: Deal, table: TrickTable) -> Iterator[tuple[bool, Mapping[str, float], float]]:
    """Each side in each strain that it might play in: whether it is notrump, the features, and the tricks."""
    hands = dict(zip(Seat, deal, strict=True))
    for strain in Strain:
        for seat in (Seat.NORTH, Seat.EAST):
            one, other, trump = deal[seat], deal[seat.partner], strain.suit
            if len(one[trump] + other[trump]) >= 6 if trump else one.high_card_points + other.high_card_points >= 16:
                tricks = (table[strain, seat] + table[strain, seat.partner]) / 2
                yield trump is None, features(hands, seat, trump), tricks


def main(count: int = 1936) -> None:
    deals = [Dealing(Format.TEAMS, "tune", 1).shuffle(number, 1) for number in range(1, count + 1)]
    found = [case for deal in deals for case in cases(deal, trick_table(deal))]
    for name, notrump in (("IN_NOTRUMP", True), ("IN_A_SUIT", False)):
        rows = [(counts, tricks) for kind, counts, tricks in found if kind is notrump]
        names = sorted({key for counts, _ in rows for key in counts})
        inputs = numpy.array([[counts[key] for key in names] for counts, _ in rows], float)
        tricks = numpy.array([tricks for _, tricks in rows])
        weights = numpy.linalg.lstsq(inputs, tricks, rcond=None)[0].round(3)
        print(f"# The error's standard deviation is {numpy.std(inputs @ weights - tricks):.2f} tricks.")
        print(f"{name} = {dict(zip(names, weights.tolist(), strict=True))}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
