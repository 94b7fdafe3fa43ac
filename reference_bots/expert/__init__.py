"""The intermediate's system, with simulation for its close calls and all its cards."""

from harness.rules import Card
from harness.sdk import Action, Bot, Turn, require_solver
from reference_bots.expert import bidding, play
from reference_bots.expert.effort import Effort
from reference_bots.intermediate import explained

MOST_SAMPLES = 200


class Expert(Bot):
    # A request of many opening leads must not look like a hang.
    max_tables = 16
    samples = 16

    def start(self) -> None:
        for key, value in self.seating.options.items():
            if key != "samples" and type(self) is not Expert:
                continue
            if key != "samples":
                raise ValueError(f"expert has no option {key!r}: its only option is samples")
            if not (value.isdecimal() and len(value) < 9 and 1 <= int(value) <= MOST_SAMPLES):
                raise ValueError(f"expert's samples must be a whole number from 1 to {MOST_SAMPLES}, not {value!r}")
            self.samples = int(value)
        self.max_tables = max(1, min(16, 256 // self.samples))
        if not self.seating.bidding_only:
            require_solver()

    def call(self, turn: Turn) -> Action:
        return explained(turn, *bidding.choose(turn, self._effort(turn, 0.05)))

    def play(self, turn: Turn) -> Card | Action:
        if len(legal := turn.legal_cards) == 1:
            return legal[0]
        return play.choose(
            turn, self._effort(turn, 0.15 if turn.contract and turn.contract.declarer is turn.seat else 0.3)
        )

    def _effort(self, turn: Turn, share: float) -> Effort:
        """The effort for this turn: `share` of the time bank, less a reserve for the later turns' round trips."""
        limits = [self.seating.move_time, None if turn.time_left is None else share * (turn.time_left - 0.5)]
        return Effort(self.samples, min((limit for limit in limits if limit is not None), default=None))
