"""Hints, and the meanings of calls, in the system of the house robot that a person sits opposite."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from harness.rules import Call, Seat
from harness.runs.lines import HUMAN
from harness.sdk import Action, Turn, View
from harness.web.live.french import explanation_in_both, in_both
from harness.web.live.scenes import Json
from reference_bots import Beginner, Intermediate, Master, lookup
from reference_bots.master.lookup import master as master_lookup


@dataclass(frozen=True, slots=True)
class System:
    """A bidding system. `meaning` is as in `reference_bots.lookup`, and `adviser` gives the hints for calls."""

    adviser: Callable[[], Beginner | Intermediate | Master]
    meaning: Callable[[View, int, Call], Action | None]


HOUSE = System(Intermediate, lookup.intermediate)
# By a robot's spec. A robot with a system of its own needs a line here, and its words in french_phrases.py.
SYSTEMS = {
    "beginner": System(Beginner, lookup.beginner),
    "intermediate": HOUSE,
    "expert": HOUSE,
    "master": System(Master, master_lookup),
}


@dataclass(frozen=True, slots=True)
class Systems:
    """Who plays what at one table. A person plays partner's system, and anybody unknown is read by the house's."""

    specs: Mapping[Seat, str]

    def _of(self, seat: Seat) -> System | None:
        return SYSTEMS.get(self.specs[seat.partner if self.specs[seat] == HUMAN else seat])

    def hint(self, turn: Turn) -> Json:
        robot = (self._of(turn.seat) or HOUSE).adviser() if turn.legal_calls else Intermediate()
        answer = robot.call(turn) if turn.legal_calls else robot.play(turn)
        action = answer if isinstance(answer, Action) else Action(answer)
        why = action.note or action.explanation
        return {"robot": type(robot).__name__.lower(), "choice": str(action.choice), "why": why and in_both(why)}

    def meaning(self, view: View, place: int, call: Call) -> Json:
        """What a call means in its maker's system.

        `text` is None for a call that is not in the system, and `isAssumed` says that the system is a guess.
        """
        seat = view.auction.dealer.after(place)
        system = self._of(seat)
        action = Action(call) if self.specs[seat] == "random" else (system or HOUSE).meaning(view, place, call)
        text = action and action.explanation and explanation_in_both(action.explanation, action.meaning)
        return {"text": text, "isAssumed": system is None}

    def of_calls_made(self, view: View) -> list[Json]:
        return [self.meaning(view, place, call) for place, call in enumerate(view.auction.calls)]

    def of_legal_calls(self, turn: Turn) -> Json:
        return {str(call): self.meaning(turn, turn.action_number, call) for call in turn.legal_calls}
