"""The tables that `scripts/bench simulations` prints. Its one argument is the number of trials."""

import sys

from tests.stats import swings


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def main(trials: int = 10_000) -> None:
    head("swings", "true margin", "units", "intervals that hold it", "width against Student's")
    for kind, mean, units in swings.MATCHES + swings.SPARSE_MATCHES:
        covered, width = swings.coverage(kind, mean, units, 2 * trials)
        row(kind.name, mean, units, f"{covered:.1%}", f"{width:.2f}")

    head("swings", "`--sprt`", "wrong at LOW", "wrong at HIGH", "mean units", "intervals that hold the margin")
    for kind, low, high in swings.SEQUENTIAL_TESTS:
        means = low, high, (low + high) / 2
        high_shares, units, coverages = zip(
            *(swings.sequential_trials(kind, low, high, mean, trials) for mean in means), strict=True
        )
        wrong = f"{high_shares[0]:.1%}", f"{1 - high_shares[1]:.1%}"
        row(kind.name, f"{low},{high}", *wrong, round((units[0] + units[1]) / 2), f"{min(coverages):.1%}")

    head("matches", "intervals that hold the true rating, by bot", "largest bias, IMPs")
    for name, (matches, shared) in swings.LADDERS.items():
        covered, bias = swings.ladder_recovery(swings.STRENGTHS, matches, trials, shared)
        spread = f"{min(covered.values()):.1%} to {max(covered.values()):.1%}"
        row(name, spread, f"{max(map(abs, bias.values())):.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
