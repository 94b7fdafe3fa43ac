"""What the checker finds, and the rules that it names."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from harness.check.positions import Position

RULES = {
    "insufficient-bid": "A bid must be higher than the last bid.",
    "illegal-double": "A double needs an opponent's bid as the last call other than a pass.",
    "illegal-redouble": "A redouble needs an opponent's double as the last call other than a pass.",
    "revoke": "A hand must follow suit if it can.",
    "card-not-held": "A card must come from the hand whose turn it is. On dummy's turn, declarer plays dummy's card.",
    "wrong-kind": "A turn with legal_calls needs a call, and one with legal_cards needs a card.",
    "unknown-number": "A call or card must be one of those in bot.proto.",
    "empty-action": "An action needs a call or a card.",
    "one-action-a-turn": "Turns must be answered with Actions: one for each turn, in the same order.",
    "one-response": "Each request gets exactly one response, which must be a PlayResponse.",
    "empty-response": "Updates, and a kind of request that the bot does not know, get an empty response.",
    "mixed-deals": "Up to max_tables deals run at once. Keep state by deal_id, and answer turns in order.",
    "restart": "A restarted bot gets turns from deals that it has not seen. The view has all that it needs.",
    "error": "A bot must decide every turn and accept every update. An error that it reports is a fault.",
    "crash": "A bot must keep its stream open until the referee closes it.",
    "hang": "A bot must answer within --hang-time.",
    "clock": "A bot must answer within --move-time.",
    "deal-time": "A seat's time for one deal must stay within --deal-time.",
    "entry": "An entry is a folder or a zip with a bot.toml or one .py file at its top, or a .py file.",
    "build": "A bot's build must succeed.",
    "start": "A bot must listen on BRIDGE_BOT_ADDRESS within --start-time.",
    "hello": "A bot must answer Hello with Ready, within --start-time.",
    "second-stream": "A bot must end a stream that the referee has closed, and then accept a new stream.",
    "exit": "Where BRIDGE_BOT_WATCH_STDIN is set, a bot must exit when its standard input closes.",
    "disclosure": "A call's explanation must usually match the hand, and an artificial call must be explained.",
    "impossible-range": "A meaning's range needs a minimum and then a maximum, and some hand must fit it.",
    "same-answer": "A run can be repeated only if answers depend on the view alone. Take random choices from its seed.",
}

Status = Literal["pass", "warn", "fail", "skip"]


@dataclass(frozen=True, slots=True)
class Finding:
    """One breach of a rule. `what` completes a sentence about the bot, and `output` is the last that it printed."""

    rule: str
    what: str
    position: Position | None = None
    output: str = ""

    @property
    def is_warning(self) -> bool:
        return self.rule in ("same-answer", "impossible-range")

    @property
    def is_breakdown(self) -> bool:
        """Whether the bot failed to answer at all, which is too slow to go on provoking."""
        return self.rule in ("crash", "hang", "clock", "start", "hello")


class DoesNotApply(Exception):
    """A case that cannot be put to this bot. The message says why."""


@dataclass(frozen=True, slots=True)
class CaseResult:
    """The result of one case. `remark` is what the case measured, or why it was skipped."""

    name: str
    about: str
    findings: Sequence[Finding] = ()
    remark: str = ""
    skipped: bool = False
    seconds: float = 0.0

    @property
    def status(self) -> Status:
        if self.findings:
            return "warn" if all(finding.is_warning for finding in self.findings) else "fail"
        return "skip" if self.skipped else "pass"
