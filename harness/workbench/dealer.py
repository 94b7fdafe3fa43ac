"""`deal`: shuffles until enough deals meet a condition."""

import ast
import hashlib
import inspect
import secrets
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from harness import rules
from harness.common.errors import InputError
from harness.rules import Deal
from harness.rules.dealing import cycle_dealer, cycle_vulnerability
from harness.rules.hands import hand_of

_SEATS = ("north", "east", "south", "west")
_BATCH = 2048
# Deals tried in a row without a success before it gives up: before the first, and after it.
_PATIENCE, _LATER_PATIENCE = 1_000_000, 20_000_000


class Deals(list[Deal]):
    """The deals that met the condition, out of `tried`. The same `seed` makes them again."""

    def __init__(self, seed: str) -> None:
        self.seed, self.tried = seed, 0

    @property
    def share(self) -> float:
        return len(self) / self.tried

    def to_json(self) -> dict[str, Any]:
        return {"seed": self.seed, "tried": self.tried, "deals": [str(deal) for deal in self]}

    def to_pbn(self) -> str:
        return "% PBN 2.1\n" + "".join(
            f'\n[Board "{board}"]\n[Dealer "{cycle_dealer(board).value}"]\n'
            f'[Vulnerable "{cycle_vulnerability(board)}"]\n[Deal "{deal}"]\n'
            for board, deal in enumerate(self, 1)
        )


def deal_where(where: object, wanted: int, seed: str | None, on_progress: Callable[[int, int], None]) -> Deals:
    condition, found, last = _condition(where), Deals(seed or secrets.token_hex(16)), 0
    for batch in _packs(found.seed):
        for start in range(0, len(batch), 52):
            hands = [hand_of(batch[at : at + 13]) for at in (start, start + 13, start + 26, start + 39)]
            found.tried += 1
            try:
                passes = bool(condition(*hands))
            except (Exception, SystemExit) as error:
                raise InputError(f"--where failed on {Deal(*hands)}: {type(error).__name__}: {error}{_HINT}") from error
            if passes:
                found.append(Deal(*hands))
                last = found.tried
                if len(found) == wanted:
                    return found
        if found.tried - last >= (_LATER_PATIENCE if found else _PATIENCE):
            passed = f"{len(found):,} met the condition, but none of the last" if found else "none of"
            raise InputError(
                f"Gave up on --where: {passed} {found.tried - last:,} deals matched. The condition is impossible, "
                "or too rare to find by dealing. Loosen it."
            )
        on_progress(len(found), wanted)
    raise AssertionError


_HINT = (
    "\nEach of north, east, south and west is a Hand, as in: "
    "north.high_card_points >= 15 and len(south[Suit.SPADES]) == 5 and not east.is_balanced"
)


def _condition(where: object) -> Callable[..., object]:
    """The condition, given as an expression or a function, as a function of the four hands."""
    if where is None:
        return lambda *_: True
    if isinstance(where, str):
        try:
            # In brackets it may have several lines, each with a comment.
            text = f"({where}\n)"
            compile(tree := ast.parse(text, mode="eval"), "--where", "eval")
            # A function, so that a generator within it sees the hands too.
            function: Callable[..., object] = eval(f"lambda {', '.join(_SEATS)}: {text}", dict(vars(rules)))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise InputError(f"--where is not a Python expression: {getattr(error, 'msg', error)}.{_HINT}") from None
        # Every deal would pass, or none.
        if isinstance(tree.body, ast.Tuple | ast.Lambda | ast.GeneratorExp):
            raise InputError(f"--where must be one condition, its parts joined by `and` or `or`.{_HINT}")
        return function
    if not callable(where):
        raise InputError(f"where must be an expression or a function, not {where!r:.80}")
    given: Any = where
    parameters = inspect.signature(given).parameters.values()
    names = [each.name for each in parameters if each.default is each.empty and each.kind is not each.VAR_POSITIONAL]
    if names and set(names) <= set(_SEATS):
        return lambda *hands: given(**{name: hands[_SEATS.index(name)] for name in names})
    return (lambda *hands: given(Deal(*hands))) if len(names) == 1 else given


def _packs(seed: str) -> Iterator[bytes]:
    """Shuffled packs, with each hand in order. Sorting by a hash gives the same deals under any numpy."""
    import numpy as np

    for number in count():
        keys = np.frombuffer(hashlib.shake_128(f"{number}/{seed}".encode()).digest(8 * 52 * _BATCH), "<u8")
        packs = keys.reshape(_BATCH, 52).argsort(kind="stable") + 1
        yield np.sort(packs.reshape(_BATCH, 4, 13)).astype(np.uint8).tobytes()
