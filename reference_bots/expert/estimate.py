"""A side's double-dummy tricks, estimated hundreds of times faster than a solve.

The weights are a least-squares fit to solved deals: `scripts/bench fit_estimate` prints them.
"""

from collections import defaultdict
from collections.abc import Mapping

from harness.rules import Hand, Rank, Seat, Suit

IN_NOTRUMP = {
    "aces": 1.537,
    "base": -0.992,
    "jacks": 0.287,
    "kings": 0.924,
    "queens": 0.561,
    "tens": 0.138,
    "their best suit": -0.319,
    "their long cards": 0.02,
    "top losers": -0.017,
    "top winners": 0.147,
    "top winners with no time to cash": -0.356,
    "winners": 0.127,
    "winners with no time to cash": -0.151,
}
IN_A_SUIT = {
    "aces": 1.233,
    "base": 2.168,
    "jacks": 0.201,
    "kings": 0.794,
    "long trumps": 0.267,
    "losers": -0.129,
    "queens": 0.438,
    "ruffs": 0.155,
    "short trumps": 0.006,
    "shortness with the long trumps": 0.186,
    "tens": 0.061,
    "their singletons and voids": -0.338,
    "their trumps": -0.398,
    "top losers": -0.219,
    "trump aces": 1.877,
    "trump jacks": 0.554,
    "trump kings": 1.38,
    "trump queens": 0.949,
    "trump tens": 0.265,
    "trumps short of eight": -0.716,
    "wasted honours": -0.088,
}
# About the standard deviation of the estimate's error, in tricks.
ERROR = 0.9
_SUITS = tuple(Suit)
_HONOURS = {Rank.ACE: "aces", Rank.KING: "kings", Rank.QUEEN: "queens", Rank.JACK: "jacks", Rank.TEN: "tens"}


def estimate(hands: Mapping[Seat, Hand], declarer: Seat, trump: Suit | None) -> float:
    weights = IN_NOTRUMP if trump is None else IN_A_SUIT
    return sum(weights[name] * count for name, count in features(hands, declarer, trump).items())


def features(hands: Mapping[Seat, Hand], declarer: Seat, trump: Suit | None) -> Mapping[str, int]:
    long, short = hands[declarer], hands[declarer.partner]
    if trump is not None and len(long[trump]) < len(short[trump]):
        long, short = short, long
    left, right = hands[declarer.left], hands[declarer.right]
    counts = defaultdict(int, base=1)
    for suit in _SUITS:
        ours = sorted([card.rank for card in long[suit] + short[suit]], reverse=True)
        theirs = sorted([card.rank for card in left[suit] + right[suit]], reverse=True)
        few, many = sorted((len(long[suit]), len(short[suit])))
        their_few, their_many = sorted((len(left[suit]), len(right[suit])))
        for rank in ours:
            if rank in _HONOURS:
                counts["trump " * (suit is trump) + _HONOURS[rank]] += 1
        ours, theirs = ours[:many], theirs[:their_many]
        lost = _losers(ours, theirs)
        if trump is None:
            counts["winners"] += many - lost
            counts["top winners"] += _tops(ours, theirs)
            counts["top losers"] += _tops(theirs, ours)
            counts["their best suit"] = max(counts["their best suit"], their_many - _losers(theirs, ours))
            counts["their long cards"] += max(0, their_many - many)
        elif suit is trump:
            counts["long trumps"], counts["short trumps"], counts["their trumps"] = many, few, their_many
            counts["trumps short of eight"] = max(0, 8 - many - few)
        else:
            unruffed = few if short[trump] else len(long[suit])
            counts["top losers"] += min(_tops(theirs, ours), unruffed)
            counts["losers"] += min(lost, unruffed)
            counts["ruffs"] += max(0, min(min(3, len(long[suit])) - len(short[suit]), len(short[trump]) - 1))
            counts["shortness with the long trumps"] += max(0, 3 - len(long[suit]))
            counts["their singletons and voids"] += their_few < 2
            counts["wasted honours"] += (few < 2) * sum(Rank.JACK <= rank <= Rank.KING for rank in ours)
    if trump is None:
        counts["winners with no time to cash"] = max(0, counts["winners"] + counts["top losers"] - 13)
        counts["top winners with no time to cash"] = max(0, counts["top winners"] + counts["top losers"] - 13)
    return counts


def _tops(ours: list[Rank], theirs: list[Rank]) -> int:
    """The tricks that a suit gives off the top. Each list has as many of a side's best cards as its longer hand."""
    masters = sum(rank > theirs[0] for rank in ours) if theirs else 0
    return len(ours) if masters >= len(theirs) else masters


def _losers(ours: list[Rank], theirs: list[Rank]) -> int:
    """The tricks lost in leading a suit from the top."""
    lost = 0
    for rank in ours[: len(theirs)]:
        lost += theirs[lost] > rank
    return lost
