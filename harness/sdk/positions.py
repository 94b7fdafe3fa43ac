"""Builds a turn from one seat's knowledge alone, as a bot's unit test writes it."""

from collections.abc import Mapping, Sequence

from harness.common.text import cut
from harness.protocol import LONGEST_EXPLANATION, codes
from harness.protocol import bot_pb2 as pb
from harness.rules import Auction, Card, Hand, Seat, Vulnerability
from harness.rules.meanings import Meaning, without_impossible
from harness.rules.play import tricks_of


def turn_message(
    hand: Hand, auction: Auction, vulnerability: Vulnerability, dummy: Hand, played: Sequence[Card]
) -> pb.Turn:
    turn = pb.Turn()
    view = turn.view
    view.deal_id = view.board = 1
    view.dealer = codes.SEAT_CODE[auction.dealer]
    view.vulnerability = codes.VULNERABILITY_CODE[vulnerability]
    view.auction.extend(codes.CALL_CODE[call] for call in auction.calls)
    if not auction.is_over:
        if played:
            raise ValueError("cards are played only once the auction has ended with three passes")
        view.seat = turn.acting = codes.SEAT_CODE[auction.turn]
        view.hand.extend(codes.CARD_CODE[card] for card in _unplayed(hand, auction.turn, {}))
        turn.legal_calls.extend(codes.CALL_CODE[call] for call in auction.legal_calls)
        return turn

    contract = auction.contract
    if contract is None or len(played) >= 52:
        raise ValueError("the deal is over, so it is nobody's turn")
    *finished, trick = tricks = tricks_of(contract, played)
    owners = {card: seat for each in tricks for seat, card in each}
    if len(owners) < len(played):
        raise ValueError("a card is played twice")
    acting = trick.leader.after(len(trick))
    seat = contract.declarer if acting is contract.dummy else acting
    hand = _unplayed(hand, seat, owners)
    if played and not dummy and list(owners.values()).count(contract.dummy) < 13:
        raise ValueError(f"dummy is on the table after the lead: give {contract.dummy}'s cards as dummy=")
    dummy = _unplayed(dummy, contract.dummy, owners) if played else Hand()
    if shared := set(hand) & set(dummy):
        raise ValueError(f"{min(shared).symbol} is both in the hand and in dummy")

    view.seat, turn.acting = codes.SEAT_CODE[seat], codes.SEAT_CODE[acting]
    view.contract.CopyFrom(codes.contract_message(contract))
    view.hand.extend(codes.CARD_CODE[card] for card in hand)
    view.dummy.extend(codes.CARD_CODE[card] for card in dummy)
    view.played.extend(codes.CARD_CODE[card] for card in owners)
    view.played_by.extend(codes.SEAT_CODE[owner] for owner in owners.values())
    view.declarer_tricks = sum(each.winner in (contract.declarer, contract.dummy) for each in finished)
    view.defender_tricks = len(finished) - view.declarer_tricks
    held = hand if acting is seat else dummy
    following = held[trick.suit_led] if trick.suit_led else ()
    turn.legal_cards.extend(codes.CARD_CODE[card] for card in following or held)
    return turn


def add_explanations(view: pb.View, explanations: Mapping[int, str], meanings: Mapping[int, Meaning]) -> None:
    """Adds the opponents' explanations and meanings to a view, as the referee would send them."""
    if not isinstance(explanations, Mapping) or not all(isinstance(text, str) for text in explanations.values()):
        raise TypeError('explanations are texts by place in the auction, such as {0: "15-17, balanced"}')
    if not isinstance(meanings, Mapping) or not all(isinstance(meaning, Meaning) for meaning in meanings.values()):
        raise TypeError("meanings are by place in the auction, such as {0: Meaning(points=(15, 17))}")
    places = range(len(view.auction))
    for place in (*explanations, *meanings):
        if place not in places:
            raise ValueError(f"there is no call {place!r} to explain: the auction has {len(places)}, counted from 0")
    dealer, side = codes.SEAT[view.dealer], codes.SEAT[view.seat].side
    for place in places:
        meaning = without_impossible(meanings[place])[0] if place in meanings else None
        text = cut(explanations.get(place) or str(meaning or ""), LONGEST_EXPLANATION)
        if text and dealer.after(place).side is not side:
            view.explanations.add(
                call_index=place, text=text, meaning=codes.meaning_message(meaning) if meaning else None
            )


def _unplayed(hand: Hand, seat: Seat, owners: dict[Card, Seat]) -> Hand:
    for card in hand:
        if owners.get(card, seat) is not seat:
            raise ValueError(f"{card.symbol} is in {seat}'s hand, but {owners[card]} played it")
    left = Hand(card for card in hand if card not in owners)
    expected = 13 - list(owners.values()).count(seat)
    if len(left) != expected:
        raise ValueError(f"{seat} should have {expected} cards left, not {len(left)}")
    return left
