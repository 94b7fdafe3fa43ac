"""pons bids, through the small program in src/main.rs, and the house robot `intermediate` plays the cards."""

import subprocess
import threading
from dataclasses import replace
from functools import cache
from pathlib import Path

from harness.rules import Call
from harness.sdk import Action, Meaning, Turn, serve
from reference_bots import Intermediate

PROGRAM = Path(__file__).parent / "target" / "release" / "bidder"
# By whether our side, and then theirs, is vulnerable.
VULNERABILITIES = {(False, False): "none", (True, False): "we", (False, True): "they", (True, True): "both"}
# What each range is when it promises nothing, in the order of the program's answer.
WHOLE_RANGES = {"points": (0, 37), "spades": (0, 13), "hearts": (0, 13), "diamonds": (0, 13), "clubs": (0, 13)}
_lock = threading.Lock()


@cache
def bidder() -> subprocess.Popen[str]:
    """One for the whole process. It ends when its input closes, with this one."""
    return subprocess.Popen([PROGRAM], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def ask(question: str) -> list[str]:
    with _lock:
        print(question, file=bidder().stdin, flush=True)
        if answer := bidder().stdout.readline():
            return answer.rstrip("\n").split("\t")
        bidder.cache_clear()
    raise RuntimeError(f"pons stopped on being asked '{question}'. The bot's output says why.")


class MyBot(Intermediate):
    def start(self) -> None:
        # pons takes a moment to compile its system, which should not be on the clock of the first call.
        self.call(Turn.parse("AQ32.KJ4.A98.Q76"))

    def call(self, turn: Turn) -> Call | Action:
        if len(turn.legal_calls) == 1:
            return turn.legal_calls[0]
        side = turn.seat.side
        vulnerability = VULNERABILITIES[side in turn.vulnerability, side.opponents in turn.vulnerability]
        call, ranges, convention = ask(" ".join(map(str, (vulnerability, turn.hand, *turn.auction.calls))))
        shown = (tuple(map(int, each.split("-"))) for each in ranges.split())
        promised = {name: each for name, each in zip(WHOLE_RANGES, shown, strict=True) if each != WHOLE_RANGES[name]}
        meaning = Meaning(**promised)
        explanation = ": ".join(filter(None, (convention, str(meaning))))
        return Action(Call.parse(call), explanation, meaning=replace(meaning, artificial=bool(convention)))


if __name__ == "__main__":
    serve(MyBot)
