"""What a house robot would do in a person's place."""

from harness.sdk import Action, Turn
from harness.web.live.scenes import Json


def hint(turn: Turn, partner: str) -> Json:
    """`partner` is the spec of whoever sits opposite."""
    from reference_bots.beginner import Beginner
    from reference_bots.intermediate import Intermediate

    # A beginner would misread the other's conventions.
    robot = Beginner() if partner == "beginner" and turn.legal_calls else Intermediate()
    answer = robot.call(turn) if turn.legal_calls else robot.play(turn)
    action = answer if isinstance(answer, Action) else Action(answer)
    level = type(robot).__name__.lower()
    return {"robot": level, "choice": str(action.choice), "why": action.note or action.explanation}
