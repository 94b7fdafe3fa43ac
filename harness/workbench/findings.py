"""What `replay` found: how many decisions of each kind the bot was asked, and those that it made differently."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar

from harness.referee.replay import Decision
from harness.rules import Call, Card, Format, Seat
from harness.runs.lines import DealRecord
from harness.verify.positions import Positions

KINDS = ("openings", "calls without competition", "competitive calls", "opening leads", "declarer play", "defence")
# The part of the game that each kind belongs to, by its key in --json.
PARTS = dict(zip(KINDS, ("calls", "calls", "calls", "lead", "declarer", "defence"), strict=True))


@dataclass(frozen=True, slots=True, eq=False)
class FileDeal:
    """A record of a file, with the fields of a `DealRecord` that say where it is. `unit` is its place in the file."""

    unit: int
    line: int
    number: int
    room: str
    positions: Positions
    is_whole_deal_known: bool
    format: Format
    # The seats that have a decision to be asked.
    seats: frozenset[Seat]

    match: ClassVar[int] = 1
    index: ClassVar[int] = 1
    notes: ClassVar[Mapping[int, str]] = {}


Deal = DealRecord | FileDeal
Replayed = Decision[Deal]


@dataclass(slots=True)
class Agreement:
    """The real choices in one part of the game. The tricks given away are summed over the `solved` ones."""

    decisions: int = 0
    same: int = 0
    solved: int = 0
    tricks: int = 0
    recorded_tricks: int = 0


@dataclass
class ReplayFindings:
    """The result of a replay. `kept` has the decisions that changed or failed or, for a chosen board, all of them."""

    name: str
    keeps_all: bool
    is_gate: bool
    asked: Counter[str] = field(default_factory=Counter)
    kept: list[Replayed] = field(default_factory=list)

    def add(self, decision: Replayed) -> None:
        self.asked[kind_of(decision)] += 1
        if self.keeps_all or decision.fault or decision.now is not decision.was:
            self.kept.append(decision)

    def sort(self) -> None:
        def order(decision: Replayed) -> tuple[int, ...]:
            deal = decision.source
            return deal.match, deal.unit, deal.room != "open", deal.index, decision.action

        self.kept.sort(key=order)

    @property
    def changed(self) -> list[Replayed]:
        return [each for each in self.kept if each.now is not each.was]

    @property
    def faults(self) -> list[Replayed]:
        return [each for each in self.kept if each.fault]

    @property
    def has_passed(self) -> bool:
        return not self.changed and not self.faults

    def to_json(self) -> dict[str, Any]:
        return {
            "decisions": self.asked.total(),
            "changed": [self._where(each) | {"was": str(each.was), "now": str(each.now)} for each in self.changed],
            "faults": [
                self._where(each) | {"kind": each.fault.kind, "detail": each.fault.detail}
                for each in self.kept
                if each.fault
            ],
        } | ({"passed": self.has_passed} if self.is_gate else {})

    def _where(self, decision: Replayed) -> dict[str, Any]:
        deal = decision.source
        where = {"match": deal.match, "room": deal.room, "unit": deal.unit, "index": deal.index, "board": deal.number}
        where |= {"line": deal.line} if isinstance(deal, FileDeal) else {}
        return where | {"seat": decision.seat.value, "action": decision.action}


@dataclass
class FileFindings(ReplayFindings):
    """The result of replaying a file. `skipped` counts the records that gave no decision.

    `costs` has, by a record's `unit` and an action, the tricks that the bot's card and the record's gave away.
    """

    records: int = 0
    skipped: int = 0
    parts: dict[str, Agreement] = field(default_factory=lambda: {part: Agreement() for part in PARTS.values()})
    costs: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)

    def cost_of(self, decision: Replayed) -> tuple[int, int] | None:
        return self.costs.get((decision.source.unit, decision.action))

    def to_json(self) -> dict[str, Any]:
        found: dict[str, Any] = super().to_json() | {"records": self.records, "skipped": self.skipped}
        for change, decision in zip(found["changed"], self.changed, strict=True):
            change["tricks"], change["recorded_tricks"] = self.cost_of(decision) or (None, None)
        for part, agreement in self.parts.items():
            keys = ("decisions", "same") if part == "calls" else ("decisions", "same", "tricks", "recorded_tricks")
            found[part] = {key: count for key, count in asdict(agreement).items() if key in keys}
        return found


def place_of(deal: Deal) -> str:
    """Where a deal is in its run or file, in words."""
    if isinstance(deal, FileDeal):
        return f"board {deal.number}, line {deal.line}"
    redeal = f", deal {deal.index}" if deal.index > 1 else ""
    return f"board {deal.number}{redeal}, match {deal.match}, {deal.room} room"


def actions_before(decision: Replayed) -> tuple[tuple[Call, ...], tuple[Card, ...]]:
    """The calls and the cards that had been made when the bot was asked."""
    choices = [move.choice for move in decision.recording.moves[: decision.action]]
    calls = tuple(choice for choice in choices if isinstance(choice, Call))
    return calls, tuple(choice for choice in choices if isinstance(choice, Card))


def kind_of(decision: Replayed) -> str:
    dealer, (calls, cards) = decision.recording.board.dealer, actions_before(decision)
    bidders = [dealer.after(place).side for place, call in enumerate(calls) if call is not Call.PASS]
    if isinstance(decision.was, Call):
        return KINDS[0 if not bidders else 2 if decision.seat.side.opponents in bidders else 1]
    last_bid = max(place for place, call in enumerate(calls) if call.is_bid)
    return KINDS[3 if not cards else 4 if decision.seat.side is dealer.after(last_bid).side else 5]
