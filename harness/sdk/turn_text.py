"""Describes a turn as text, and explains why a choice is illegal. Calls and cards are spelt as in the log."""

from collections.abc import Iterable, Iterator

from harness.common.text import plural
from harness.rules import (
    Auction,
    Call,
    Card,
    Contract,
    Hand,
    IllegalCall,
    IllegalCard,
    Rubber,
    Seat,
    Side,
    Vulnerability,
)
from harness.rules.cards import SPADES_FIRST
from harness.rules.meaning_parser import read_meaning
from harness.sdk.view import Decision


def describe(turn: Decision) -> str:
    return "\n".join(_lines(turn))


def choices(turn: Decision) -> str:
    return " ".join(map(str, turn.legal_calls or turn.legal_cards))


def require_legal(turn: Decision, choice: Call | Card) -> None:
    """Raises the rule that a choice of the right kind breaks, in words that can be put back to whoever made it."""
    advice = f"Choose from: {choices(turn)}"
    if isinstance(choice, Call):
        try:
            Auction(turn.auction.dealer, (*turn.auction.calls, choice))
        except IllegalCall as error:
            raise IllegalCall(error.rule, f"{turn.seat} {error}. {advice}") from None
    elif choice not in turn.legal_cards:
        hand, holder = (turn.hand, "your hand") if turn.acting is turn.seat else (turn.dummy, "dummy")
        if choice in hand:
            raise IllegalCard("revoke", f"{choice} does not follow suit: {turn.trick.suit_led} were led. {advice}")
        why = "has already been played" if choice in turn.played else f"is not in {holder}, whose turn it is"
        raise IllegalCard("card-not-held", f"{choice} {why}. {advice}")


def _lines(turn: Decision) -> Iterator[str]:
    vulnerable = {Vulnerability.NONE: "neither side", Vulnerability.BOTH: "both sides"}.get(turn.vulnerability)
    vulnerable = vulnerable or str(Side(turn.vulnerability.value))
    yield f"Board {turn.board}. You are {turn.seat}. Dealer: {turn.auction.dealer}. Vulnerable: {vulnerable}."
    if rubber := turn.rubber:
        yield "Rubber: " + "; ".join(_score(rubber, side) for side in Side)
    if turn.time_left is not None:
        yield f"Your time left for this deal: {turn.time_left:.1f} s"
    yield f"Your hand: {_hand(turn.hand)}"
    yield f"Auction: {', '.join(_calls(turn)) or 'no calls yet'}"
    if turn.contract is None:
        yield f"Your call. Choose from: {choices(turn)}"
    else:
        yield from _play(turn, turn.contract)


def _score(rubber: Rubber, side: Side) -> str:
    score = rubber[side]
    return f"{side} {plural(score.games, 'game')}, part-score {score.part_score}, total {score.total}"


def _hand(hand: Hand) -> str:
    return ", ".join(" ".join(map(str, reversed(hand[suit]))) for suit in SPADES_FIRST if hand[suit]) or "no cards"


def _calls(turn: Decision) -> Iterator[str]:
    explanations, meanings = turn.explanations, turn.meanings
    for place, (seat, call) in enumerate(turn.auction):
        if (text := explanations.get(place)) is None:
            yield f"{seat} {call}"
            continue
        meaning = meanings.get(place)
        promise = f", meaning {meaning}" if meaning and meaning != read_meaning(text) else ""
        # Quoted and escaped, so that an opponent's words cannot pass for another call or line.
        yield f"{seat} {call} (explained as {text!r}{promise})"


def _play(turn: Decision, contract: Contract) -> Iterator[str]:
    role = "declare" if turn.seat is contract.declarer else "defend"
    yield f"Contract: {contract} by {contract.declarer}. You {role}."
    if turn.played:
        yield f"Dummy ({contract.dummy}): {_hand(turn.dummy)}"
    for number, trick in enumerate(turn.tricks, 1):
        yield f"Trick {number}: {_cards(trick)}; won by {trick.winner}"
    if turn.tricks:
        yield f"Tricks won: declarer {turn.declarer_tricks}, defenders {turn.defender_tricks}"
    if turn.trick.cards:
        yield f"Trick {len(turn.tricks) + 1} so far: {_cards(turn.trick)}"
    whose = "your hand" if turn.acting is turn.seat else "dummy"
    yield f"Your {'play' if turn.trick.cards else 'lead'}, from {whose} ({turn.acting}). Choose from: {choices(turn)}"


def _cards(trick: Iterable[tuple[Seat, Card]]) -> str:
    return ", ".join(f"{seat} {card}" for seat, card in trick)
