"""A side's double-dummy tricks, estimated a thousand times faster than a solve.

The weights are a least-squares fit to solved deals: `scripts/fit-estimate` prints them.
"""

from collections import Counter
from collections.abc import Mapping

from harness.rules import Card, Hand, Rank, Seat, Suit

IN_NOTRUMP = {
    "aces": 1.375,
    "base": -0.025,
    "jacks": 0.367,
    "kings": 0.942,
    "open suits": -0.089,
    "queens": 0.617,
    "singletons and voids": -0.054,
    "tens": 0.201,
    "their long cards": -0.116,
    "top losers": -0.22,
    "top winners": 0.127,
    "winners": 0.013,
    "winners over nine": -0.007,
    "winners, if a suit is open": 0.013,
}
IN_A_SUIT = {
    "aces": 1.369,
    "base": 1.275,
    "jacks": 0.191,
    "kings": 0.836,
    "long trumps": 0.27,
    "losers": -0.15,
    "queens": 0.441,
    "ruffs": 0.14,
    "short trumps": 0.082,
    "shortness with the long trumps": 0.193,
    "tens": 0.069,
    "their singletons and voids": -0.311,
    "their trumps": -0.371,
    "top losers": -0.158,
    "top winners": -0.048,
    "trump aces": 2.013,
    "trump jacks": 0.507,
    "trump kings": 1.421,
    "trump losers": 0.157,
    "trump queens": 0.937,
    "trump tens": 0.244,
    "trump top winners": -0.12,
    "trump winners": 0.113,
    "trumps short of eight": -0.637,
    "wasted honours": -0.105,
    "winners": 0.029,
    "winners over ten": -0.035,
}
# The standard deviation of the estimate's error.
ERROR = 0.85
_HONOURS = {Rank.ACE: "aces", Rank.KING: "kings", Rank.QUEEN: "queens", Rank.JACK: "jacks", Rank.TEN: "tens"}


def estimate(hands: Mapping[Seat, Hand], declarer: Seat, trump: Suit | None) -> float:
    weights = IN_NOTRUMP if trump is None else IN_A_SUIT
    return sum(weights[name] * count for name, count in features(hands, declarer, trump).items())


def features(hands: Mapping[Seat, Hand], declarer: Seat, trump: Suit | None) -> Mapping[str, int]:
    long, short = hands[declarer], hands[declarer.partner]
    if trump is not None and len(long[trump]) < len(short[trump]):
        long, short = short, long
    left, right = hands[declarer.left], hands[declarer.right]
    counts = Counter({"base": 1})
    winners = losers = 0
    for suit in Suit:
        ours, theirs = sorted(long[suit] + short[suit], key=_rank), sorted(left[suit] + right[suit], key=_rank)
        few, many = sorted((len(long[suit]), len(short[suit])))
        their_many = max(len(left[suit]), len(right[suit]))
        kind = "trump " if suit is trump else ""
        for card in ours:
            if card.rank >= Rank.TEN:
                counts[kind + _HONOURS[card.rank]] += 1
        won, lost, tops, their_tops = _play_out(ours[::-1][:many], theirs[::-1][:their_many])
        counts[kind + "winners"] += won
        counts[kind + "top winners"] += tops
        winners += won
        if trump is None:
            counts["top losers"] += their_tops
            counts["their long cards"] += max(0, their_many - many)
            counts["open suits"] += their_many * (not won)
            counts["singletons and voids"] += few < 2
        elif suit is trump:
            counts["long trumps"], counts["short trumps"], counts["their trumps"] = many, few, their_many
            counts["trumps short of eight"] = max(0, 8 - many - few)
            counts["trump losers"] = lost
            losers += lost
        else:
            ruffable = few if short[trump] else len(long[suit])
            counts["top losers"] += min(their_tops, ruffable)
            losers += min(lost, ruffable)
            counts["ruffs"] += min(max(0, min(3, len(long[suit])) - len(short[suit])), max(0, len(short[trump]) - 1))
            counts["shortness with the long trumps"] += max(0, 3 - len(long[suit]))
            counts["their singletons and voids"] += min(len(left[suit]), len(right[suit])) < 2
            counts["wasted honours"] += (few < 2) * sum(Rank.JACK <= card.rank <= Rank.KING for card in ours)
    if trump is None:
        counts["winners over nine"] = max(0, winners - 9)
        counts["winners, if a suit is open"] = winners * bool(counts["open suits"])
    else:
        counts["losers"] = losers
        counts["winners over ten"] = max(0, winners - 10)
    return counts


def _rank(card: Card) -> int:
    return card.index


def _play_out(ours: list[Card], theirs: list[Card]) -> tuple[int, int, int, int]:
    """Leads our cards from the top: the tricks won and lost, and each side's winners off the top."""
    tops = sum(not theirs or card.index > theirs[0].index for card in ours)
    their_tops = sum(not ours or card.index > ours[0].index for card in theirs)
    tops, their_tops = (
        len(ours) if tops >= len(theirs) else tops,
        len(theirs) if their_tops >= len(ours) else their_tops,
    )
    lost = 0
    for card in ours:
        if theirs and theirs[0].index > card.index:
            lost += 1
            del theirs[0]
        else:
            del theirs[-1:]
    return len(ours) - lost, lost, tops, their_tops
