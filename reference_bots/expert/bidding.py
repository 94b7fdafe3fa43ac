"""Close bidding decisions: bid each candidate out on sampled layouts, by the system, and compare the scores."""

from dataclasses import replace
from functools import partial
from statistics import NormalDist

from harness.rules import Auction, Call, Contract, Doubling, Hand, Seat, Suit, imps
from harness.sdk import Turn
from reference_bots.expert.effort import Effort
from reference_bots.expert.estimate import ERROR, estimate
from reference_bots.expert.sampling import Layout, layouts
from reference_bots.expert.scoring import worth
from reference_bots.intermediate.bidding.hands import only
from reference_bots.intermediate.bidding.position import bid
from reference_bots.intermediate.bidding.rule import Asks
from reference_bots.intermediate.bidding.system import Reading, reading_of

# Partner trusts the system, so leaving it must gain this many IMPs.
_MARGIN = 1.0
_ERRORS = [NormalDist(0, ERROR).inv_cdf((place + 0.5) / 5) for place in range(5)]
_ANSWERS = (Asks.MAJOR, Asks.TRANSFER, Asks.ACES)


def choose(turn: Turn, effort: Effort) -> tuple[Call, str]:
    """The call, and what was weighed if the decision was close."""
    reading = reading_of(turn)
    book = reading.choose(turn.hand)
    gains = dict.fromkeys(_rivals(reading, turn.hand, book), 0.0)
    if not gains:
        return book, ""
    done, rivals = 0, list(gains)
    work = partial(_compare, turn, reading, book, rivals)
    for result in effort.each(work, layouts(turn, turn.random), 4 * effort.samples):
        done += 1
        for call, gain in result.items():
            gains[call] += gain
        if done % 8 == 0:
            # A call that is well behind will not catch up.
            rivals[:] = [call for call in rivals if gains[call] > _MARGIN * done - 3 * done**0.5]
            if not rivals:
                break
    if done < 16 or not rivals:
        return book, ""
    best = max(rivals, key=gains.__getitem__)
    weighed = ", ".join(f"{call.symbol} {gains[call] / done:+.1f}" for call in rivals)
    note = f"IMPs against the system's {book.symbol}, over {done} layouts: {weighed}"
    return best if gains[best] > _MARGIN * done else book, note


def _rivals(reading: Reading, hand: Hand, book: Call) -> list[Call]:
    """The calls of a slightly stronger or weaker hand, and the contracts that might be right.

    Slams are not among those: the estimate of tricks is too hopeful there.
    """
    at = reading.at
    if (
        at.last_bid is None
        or at.asked in _ANSWERS
        or not (at.partners_actions or at.is_last_chance or at.last_bid.level > 1)
    ):
        return []
    like, points = only(hand), hand.high_card_points
    calls: list[Call | None] = [reading.choose(hand, like << 2), reading.choose(hand, like >> min(2, points))]
    if not at.must_bid:
        calls.append(Call.PASS)
    if at.partners_actions:
        together = points + at.partner.hcp[0]
        if together >= 22:
            calls.append(bid(3, None))
        for suit in Suit:
            trumps = len(hand[suit]) + max(1, at.partner.promised(suit))
            if trumps >= 7:
                calls.append(bid(at.cheapest(suit), suit))
                calls.append(
                    bid(at.game_level(suit), suit) if together + trumps >= (26 if suit.is_major else 30) else None
                )
    if at.last_bid.level >= 3 or at.is_last_chance:
        calls.append(Call.DOUBLE)
    legal = at.auction.legal_calls
    rivals = [call for call in dict.fromkeys(calls) if call is not None and call in legal and call is not book]
    return [call for call in rivals if _is_honest(reading.after(call), hand)]


def _is_honest(after: Reading, hand: Hand) -> bool:
    """Whether the hand is near to what the call shows: the opponents are told that, and it is no psychic bid."""
    made = after.at.history[-1]
    return (
        all(len(hand[suit]) >= made.shown.promised(suit) - 1 for suit in Suit)
        and hand.high_card_points >= made.shown.hcp[0] - 3
    )


def _compare(turn: Turn, reading: Reading, book: Call, rivals: list[Call], layout: Layout) -> dict[Call, float]:
    """Each rival's gain in IMPs over the system's call, on one layout."""
    likes = {seat: only(hand) for seat, hand in layout.items()}
    estimates: dict[tuple[Suit | None, bool], float] = {}
    vulnerability, rubber = turn.vulnerability, turn.rubber

    def scores(call: Call) -> list[int]:
        position, seat = reading.after(call), turn.seat.left
        while not position.at.auction.is_over:
            position, seat = position.after(position.choose(layout[seat], likes[seat])), seat.left
        contract = _from_dealer(position.at.auction, turn.auction.dealer)
        if contract is None:
            return [0] * len(_ERRORS)
        ours = contract.declarer.side is turn.seat.side
        if (contract.trump, ours) not in estimates:
            estimates[contract.trump, ours] = estimate(layout, contract.declarer, contract.trump)
        sign, results = 1 if ours else -1, []
        for error in _ERRORS:
            tricks = min(13, max(0, round(estimates[contract.trump, ours] + sign * error)))
            results.append(
                sign * worth(_punished(contract, tricks) if ours else contract, tricks, vulnerability, rubber)
            )
        return results

    par = scores(book)
    return {
        call: sum(imps(ours - theirs) for ours, theirs in zip(scores(call), par, strict=True)) / len(par)
        for call in tuple(rivals)
    }


def _from_dealer(auction: Auction, dealer: Seat) -> Contract | None:
    """The contract of a position's auction, in which North stands for the dealer."""
    contract = auction.contract
    return contract and Contract(
        contract.level, contract.strain, dealer.after(contract.declarer.index), contract.doubling
    )


def _punished(contract: Contract, tricks: int) -> Contract:
    """Good opponents double more often than the system does."""
    down = contract.tricks_needed - tricks
    if contract.doubling is Doubling.UNDOUBLED and down >= (2 if contract.level >= 4 else 3):
        return replace(contract, doubling=Doubling.DOUBLED)
    return contract
