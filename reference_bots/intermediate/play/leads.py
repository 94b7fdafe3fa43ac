"""Standard leads: the top of a sequence, fourth best from length, high from a doubleton."""

from harness.rules import Rank, Suit
from reference_bots.intermediate.bidding.system import reading_of
from reference_bots.intermediate.play.sight import Choice, Holding, Sight


def standard_lead(holding: Holding, notrump: bool) -> Choice:
    """The card to lead from a suit."""
    cards = holding[::-1]
    ranks = [card.rank for card in cards]
    if len(cards) <= 2:
        return cards[0], "A singleton" if len(cards) == 1 else "The top of a doubleton"
    touching = ranks[0] - ranks[1] == 1 and ranks[0] >= Rank.TEN
    if touching and (not notrump or len(cards) == 3 or ranks[1] - ranks[2] <= 2):
        return cards[0], "The top of a sequence"
    if ranks[0] is Rank.ACE and not notrump:
        return cards[0], "The ace, rather than a low card away from it"
    if ranks[1] - ranks[2] == 1 and ranks[1] >= Rank.TEN and not touching:
        return cards[1], "The top of an inner sequence"
    return (cards[3], "Fourth best") if len(cards) > 3 else (cards[2], "Low from three")


def safety(holding: Holding, notrump: bool) -> float:
    """How little a lead from these cards is likely to give away."""
    top, second, third = ([card.rank for card in reversed(holding)] + [0, 0])[:3]
    if top >= Rank.JACK and top - second == 1:
        return 1.5 + (second - third <= 2) + (top is Rank.ACE and not notrump) * 2 - (notrump and len(holding) == 2) * 2
    if top is Rank.ACE:
        return -1 if notrump else -2 - (second is Rank.QUEEN)
    if top >= Rank.JACK:
        return -1 - (len(holding) <= 2) - 0.5 * (second >= Rank.TEN)
    return 0


def opening_lead(sight: Sight) -> Choice:
    at = reading_of(sight.turn).at
    shown = {sight.turn.auction.turn.after(place): each for place, each in enumerate(at.shown)}
    partner, notrump = shown[sight.seat.partner], sight.trump is None

    def appeal(suit: Suit) -> float:
        holding = sight.hand[suit]
        value = safety(holding, notrump) + (3 if partner.promised(suit) >= 4 else 0)
        if suit is sight.trump:
            return min(value, 0) - 0.7 - (len(holding) == 1)
        theirs = max(shown[sight.seat.left].promised(suit), shown[sight.seat.right].promised(suit))
        value -= 0.6 * max(0, theirs - 2)
        if notrump:
            return value + 1.1 * len(holding) + 0.5 * suit.is_major
        ruffs = sight.trump is not None and bool(sight.hand[sight.trump])
        return value + ruffs * {1: 3, 2: 0.5}.get(len(holding), 0)

    suit = max((suit for suit in Suit if sight.hand[suit]), key=appeal)
    card, why = standard_lead(sight.hand[suit], notrump)
    return card, why + (", in partner's suit" if partner.promised(suit) >= 4 else "")
