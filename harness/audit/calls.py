"""Collects each entrant's calls by auction, with what it said about them and the hands that made them."""

from array import array
from collections import defaultdict
from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Generic, NamedTuple, TypeVar

from harness.rules import Call, Seat, Suit
from harness.rules.meaning_parser import read_meaning
from harness.rules.meanings import Meaning
from harness.rules.seats import SEATS

Item = TypeVar("Item", bound=Hashable)
# A hand's high-card points, then its spades, hearts, diamonds and clubs: the order of a meaning's ranges.
Counts = tuple[int, ...]
# Most long auctions occur once. Past this many for one entrant, those are forgotten, to bound the memory.
_MOST_AUCTIONS = 100_000


class DealLocation(NamedTuple):
    """Where a deal is: in a run, its `match`, `unit` and number in the unit; in a file, its `line`."""

    board: int | None
    room: str | None
    match: int | None = None
    unit: int | None = None
    deal: int | None = None
    line: int | None = None


@dataclass(slots=True, kw_only=True)
class AuditedDeal:
    """What the audit needs of a deal. Seats go from North clockwise, and hands are in PBN's form.

    A player is None for a seat that is not audited, and a hand is empty where it is not known. `imposed` has the
    places of the calls that the referee made for a seat.
    """

    place: DealLocation
    dealer: Seat
    players: Sequence[str | None]
    hands: Sequence[str]
    calls: Sequence[Call]
    explanations: Mapping[int, str]
    meanings: Mapping[int, Meaning] = field(default_factory=dict)
    imposed: Container[int | None] = ()


class Statement(NamedTuple):
    """What was said about a call. `meaning` is the one given, or else the one read from the text."""

    text: str
    meaning: Meaning

    def __str__(self) -> str:
        is_in_text = self.meaning.ranges == read_meaning(self.text).ranges
        return self.text if is_in_text else f"{self.text} ({self.meaning})"


class CallInContext(NamedTuple):
    """A call with everything that the audit knows about it except the hand.

    `passes` is the number of passes before the opening bid.
    `should_be_natural` marks an unexplained bid in a suit that partner has not bid and is not long in.
    """

    call: Call
    passes: int
    statement: Statement | None
    should_be_natural: bool


class Turn(NamedTuple):
    """One call that an entrant made, with its hand. `action` is its place in the whole auction."""

    choice: CallInContext
    counts: Counts
    hand: str
    seat: Seat
    place: DealLocation
    action: int

    @property
    def is_untrue(self) -> bool:
        return self.choice.statement is not None and bool(self.choice.statement.meaning.broken_by(self.counts))


class _Numbering(Generic[Item]):
    """Gives each distinct item a number, so that millions of turns can be kept as arrays of numbers."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self._numbers: dict[Item, int] = {}

    def number(self, item: Item) -> int:
        if (number := self._numbers.setdefault(item, len(self.items))) == len(self.items):
            self.items.append(item)
        return number


@dataclass(slots=True)
class Totals:
    """Counts of an entrant's calls. The `checked` ones had ranges, and the `untrue` ones a hand outside those."""

    calls: int = 0
    explained: int = 0
    checked: int = 0
    untrue: int = 0


class CallIndex:
    """Every entrant's turns, grouped by auction.

    An auction is the calls from the opening bid on, so that all seats count together.
    A hand that makes the same call in the same auction again counts only in the totals: one departure is no pattern,
    however many tables it is repeated at.
    """

    def __init__(self) -> None:
        self.totals: defaultdict[str, Totals] = defaultdict(Totals)
        self._most_auctions = _MOST_AUCTIONS
        self._choices = _Numbering[CallInContext]()
        self._places: list[tuple[DealLocation, str]] = []
        # By entrant and auction. Each turn is two numbers: its choice, and its deal times four plus its seat.
        self._turns: defaultdict[str, dict[tuple[Call, ...], array[int]]] = defaultdict(dict)

    def add(self, deal: AuditedDeal) -> None:
        calls, hands, first_seat = tuple(deal.calls), deal.hands, 4 * len(self._places)
        self._places.append((deal.place, " ".join(hands)))
        opening = next((place for place, call in enumerate(calls) if call is not Call.PASS), len(calls))
        for place, call in enumerate(calls):
            seat = (deal.dealer.index + place) % 4
            if (name := deal.players[seat]) is None or place in deal.imposed:
                continue
            totals, hand, statement = self.totals[name], hands[seat], None
            totals.calls += 1
            if text := deal.explanations.get(place):
                statement = Statement(text, deal.meanings.get(place) or read_meaning(text))
                totals.explained += 1
                if hand and statement.meaning.has_ranges:
                    totals.checked += 1
                    totals.untrue += bool(statement.meaning.broken_by(counts_of(hand)))
            if hand:
                should_be_natural = statement is None and _is_new_suit(calls, place, hands[seat ^ 2])
                choice = self._choices.number(CallInContext(call, min(place, opening), statement, should_be_natural))
                self._keep(name, calls[opening:place], choice, first_seat + seat)

    def _keep(self, name: str, auction: tuple[Call, ...], choice: int, seat: int) -> None:
        auctions = self._turns[name]
        if (turns := auctions.get(auction)) is not None:
            turns.extend((choice, seat))
            return
        auctions[auction] = array("I", (choice, seat))
        if len(auctions) > self._most_auctions:
            self._turns[name] = {auction: turns for auction, turns in auctions.items() if len(turns) > 2}
            self._most_auctions = max(self._most_auctions, 2 * len(self._turns[name]))

    def auctions(self, name: str, least_turns: int) -> Iterator[tuple[tuple[Call, ...], list[Turn]]]:
        """The auctions in which the entrant had at least that many turns, with those turns."""
        for auction, numbers in self._turns[name].items():
            if len(numbers) >= 2 * least_turns:
                distinct: dict[tuple[Call, str], Turn] = {}
                for turn in map(partial(self._turn, len(auction)), numbers[::2], numbers[1::2]):
                    distinct.setdefault((turn.choice.call, turn.hand), turn)
                yield auction, list(distinct.values())

    def _turn(self, calls_since_opening: int, number: int, seat: int) -> Turn:
        place, hands = self._places[seat // 4]
        hand = hands.split(" ")[seat % 4]
        choice = self._choices.items[number]
        return Turn(choice, counts_of(hand), hand, SEATS[seat % 4], place, choice.passes + calls_since_opening)


def _is_new_suit(calls: Sequence[Call], place: int, partners_hand: str) -> bool:
    """Whether the call names a suit of the caller's own: a raise, or the completion of a transfer, may be short."""
    suit = calls[place].suit
    if suit is None or any(call.suit is suit for call in calls[(place + 2) % 4 : place : 4]):
        return False
    return not partners_hand or length_of(counts_of(partners_hand), suit) < 5


def length_of(counts: Counts, suit: Suit) -> int:
    return counts[4 - suit]


@lru_cache(maxsize=16)
def counts_of(hand: str) -> Counts:
    """A hand's points and suit lengths, read directly from PBN's form: several times quicker than through `Hand`."""
    points = 4 * hand.count("A") + 3 * hand.count("K") + 2 * hand.count("Q") + hand.count("J")
    return points, *map(len, hand.split("."))
