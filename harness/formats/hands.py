"""Reads four hands on one line: PBN's form, and the ways in which people and dealing programs stray from it."""

import re
from contextlib import suppress
from itertools import combinations, pairwise, product

from harness.formats.game import NO_CARDS, Game, PartialHand, quoted
from harness.rules import Hand, Seat
from harness.rules.cards import SYMBOLS_TO_LETTERS

_LONGEST = 1000
_MOST_DOTS = 5
# As dealer writes them: n HAND e HAND s HAND w HAND.
_LABELLED = re.compile(r"\b([NESW]|NORTH|EAST|SOUTH|WEST)[:\s]\s*+([^\s,]++)[\s,]*+", re.IGNORECASE)
_SUIT = re.compile("[SHDC]", re.IGNORECASE)
_HOLDING = re.compile("([SHDC])([^SHDC]*+)")


def read_deal(game: Game, text: str) -> None:
    text = text[:_LONGEST].translate(SYMBOLS_TO_LETTERS)
    written = _by_seat(text)
    if written is None:
        return game.refuse_deal(f"{quoted(text)} is not a seat, a colon and four hands")
    readings = [[NO_CARDS]] * 4
    for seat, hand in written.items():
        try:
            if "x" in hand.lower():
                read_outline(game, seat, hand)
            else:
                readings[seat.index] = _readings(hand)
        except ValueError as error:
            return game.refuse_deal(f"{seat}'s {quoted(hand)} is not a hand: {str(error).rpartition(': ')[2]}")
    deals = list(product(*readings))
    if len(deals) > 1:  # A card is dealt once, which tells a void from a stray dot.
        deals = [hands for hands in deals if len(set().union(*hands)) == sum(map(len, hands))]
    if len(deals) != 1:
        seat = next(seat for seat in written if len(readings[seat.index]) > 1)
        return game.refuse_deal(f"{seat}'s {quoted(written[seat])} is not a hand: it has a dot too many")
    game.set_hands(deals[0], infer=len(written) == 4 and "x" not in text.lower())


def read_outline(game: Game, seat: Seat, hand: str) -> None:
    """Reads a hand in which an x is a low card. One that makes no sense stays unknown."""
    with suppress(ValueError):
        game.outlines[seat] = PartialHand.parse(_with_dots(hand))


def _with_dots(hand: str) -> str:
    """The hand in PBN's form, if it is written with suit letters."""
    if not _SUIT.match(hand):
        return hand
    holdings = dict.fromkeys("SHDC", "")
    for suit, ranks in _HOLDING.findall(re.sub("[-.:]", "", hand.upper())):
        holdings[suit] += ranks
    return ".".join(holdings.values())


def _by_seat(text: str) -> dict[Seat, str] | None:
    """The text of each hand, or None if the line does not say whose they are."""
    if len(labelled := _LABELLED.findall(text)) > 1 and not _LABELLED.sub("", text).strip():
        named = {Seat.parse(seat): hand for seat, hand in labelled}
        if len(named) == len(labelled):
            return named
    letter, colon, rest = text.partition(":")
    written = [word for word in rest.replace(",", " ").split() if word != "."]
    if len(written) > 4 and written[0][0] in "Ss":  # With spaces between the suits.
        written = re.findall("S[^S]*+", "".join(written).upper())
    elif (
        len(written) < 4 and rest.count(".") + len(written) == 16 and all(word.count(".") % 4 == 3 for word in written)
    ):
        holdings = ".".join(written).split(".")  # With a dot between two hands.
        written = [".".join(holdings[start : start + 4]) for start in range(0, 16, 4)]
    try:
        first = Seat.parse(letter)
    except ValueError:
        return None
    return {first.after(place): hand for place, hand in enumerate(written)} if colon and len(written) <= 4 else None


def _readings(hand: str) -> list[Hand]:
    """The hands that the text may mean. There is only one, unless it has too many dots."""
    if hand in ("-", "?"):
        return [NO_CARDS]
    hand = _with_dots(hand)
    if not 3 < hand.count(".") <= _MOST_DOTS:
        return [Hand.parse(hand)]
    parts = hand.split(".")
    cuts = [(0, *kept, len(parts)) for kept in combinations(range(1, len(parts)), 3)]
    ways = [[parts[start:end] for start, end in pairwise(cut)] for cut in cuts]
    # A dot beside another or at an end is likelier to be the stray one than a dot between two cards.
    likely = [way for way in ways if all(sum(map(bool, holding)) <= 1 for holding in way)]
    readings = set()
    for way in likely or ways:
        with suppress(ValueError):
            readings.add(Hand.parse(".".join(map("".join, way))))
    return list(readings) or [Hand.parse(hand)]
