"""The matches that are known when a run begins: who meets whom, and in which round."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import UNSET

from harness.rules import Seat
from harness.runs.lines import OPEN, SWISS, Pairing


def one_table(players: Sequence[str], stand_ins: Sequence[Seat] = ()) -> tuple[Pairing, ...]:
    """The one table of `play`."""
    return (Pairing(1, 1, tuple(players), (OPEN,), declares=tuple(stand_ins) or UNSET),)


def round_robin(names: Sequence[str], cycles: int = 1, gauntlet: Collection[str] = ()) -> tuple[Pairing, ...]:
    """Each bot meets each other once a cycle; with a gauntlet, only the matches of those bots are played."""
    rounds = [[pair for pair in pairs if not gauntlet or set(pair) & set(gauntlet)] for pairs in _rounds(names)]
    rounds = [pairs for pairs in rounds if pairs]
    pairings: list[Pairing] = []
    for cycle in range(cycles):
        for number, pairs in enumerate(rounds, cycle * len(rounds) + 1):
            for pair in pairs:
                pairings.append(Pairing(len(pairings) + 1, number, (pair[::-1] if cycle % 2 else pair) * 2))
    return tuple(pairings)


def swiss_start(names: Sequence[str]) -> tuple[Pairing, ...]:
    """A Swiss's first round, in order of entry. The later rounds, and a knockout's, are in `stages`."""
    pairs = zip(names[::2], names[1::2], strict=False)
    return tuple(Pairing(number, 1, pair * 2, stage=SWISS) for number, pair in enumerate(pairs, 1))


def _rounds(names: Sequence[str]) -> Iterator[list[tuple[str, str]]]:
    """The circle method: one place stays while the others turn. With an odd number, None is the bye."""
    circle: list[str | None] = [*names, *[None] * (len(names) % 2)]
    for turn in range(len(circle) - 1):
        pairs = [(circle[place], circle[-1 - place]) for place in range(len(circle) // 2)]
        if turn % 2:
            pairs[0] = pairs[0][1], pairs[0][0]
        yield [(home, away) for home, away in pairs if home is not None and away is not None]
        circle.insert(1, circle.pop())
