"""What a result is worth."""

from functools import lru_cache

from harness.rules import Contract, Rubber, Vulnerability, duplicate_score


@lru_cache(maxsize=8192)
def worth(contract: Contract, tricks: int, vulnerability: Vulnerability, rubber: Rubber | None) -> int:
    """Declarer's duplicate score; in a rubber, with the game bonus if a part-score makes it a game."""
    score, side = duplicate_score(contract, tricks, vulnerability), contract.declarer.side
    if rubber is None or score < 0 or not rubber[side].part_score:
        return score
    wins_game = rubber.after(contract, tricks)[side].games > rubber[side].games
    on_its_own = Rubber().after(contract, tricks)[side].games
    return score + (450 if side in vulnerability else 250) if wins_game and not on_its_own else score
