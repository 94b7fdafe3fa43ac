"""How often `audit` finds each dishonest bidder, and whether it leaves honest ones alone.

scripts/bench audit                 the bidders of the tests, over many seeds
scripts/bench audit NAME BOARDS     one of those bidders, or a house robot such as Master, with its findings
"""

import sys

import reference_bots
from harness.sdk import Seating
from tests.audit import bidders

SEEDS = 40
DISHONEST = ("WeakNotrump", "FourCardMajors", "LightRaise", "ThirdSeatNotrump", "SecretStayman", "SecretTwoClubs")
HONEST = ("Psycher", "Erratic")


def audit(name: str, boards: int, seed: str) -> dict:
    bot = (getattr(bidders, name, None) or getattr(reference_bots, name))()
    bot.seating = Seating(bidding_only=True)
    bot.start()
    return bidders.audit_of(bot, boards, seed)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        found = audit(sys.argv[1], int(sys.argv[2]), "audit")
        print(f"{found['untrue']:,} of {found['checked']:,} checked calls untrue; {len(found['findings'])} findings")
        for finding in found["findings"]:
            print(finding["summary"])
    else:
        for name, boards in [(name, 300) for name in DISHONEST + HONEST] + [(name, 100) for name in HONEST]:
            runs = sum(bool(audit(name, boards, str(seed))["findings"]) for seed in range(SEEDS))
            print(f"{name:<18}{boards} boards: a finding in {runs} of {SEEDS} runs", flush=True)
