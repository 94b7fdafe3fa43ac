"""Parses `--vary`, which names the bot's options that `tune` is to search."""

import contextlib
from collections.abc import Iterable, Mapping
from numbers import Integral, Real

from harness.common.errors import InputError
from harness.config.fields import as_texts

_FORMS = "Write KEY=LOW..HIGH or KEY=A,B,C"
_LARGEST = 10**15

# A range's two ends, or a list of choices.
Values = tuple[int, int] | tuple[float, float] | list[str]


def read_vary(given: object) -> dict[str, Values]:
    """Takes the texts of --vary, or a mapping from each key to such a text, a (low, high) pair or a list of choices."""
    pairs: list[tuple[object, object]]
    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        texts = given if isinstance(given, Iterable) and not isinstance(given, str) else [given] if given else []
        pairs = [_split(text) for text in texts]
    if not pairs:
        raise InputError(f"tune needs an option to search: give --vary. {_FORMS}.")
    found: dict[str, Values] = {}
    for key, values in pairs:
        if not isinstance(key, str) or not (key := key.strip()):
            raise InputError(f"--vary needs an option's name. {_FORMS}.")
        if key in found:
            raise InputError(f"--vary {key:.80} is given twice.")
        try:
            found[key] = _values(values)
        except ValueError as error:
            raise InputError(f"--vary {key:.80}={values!s:.80}: {error}.") from None
    return found


def _split(text: object) -> tuple[str, str]:
    key, equals, values = str(text).partition("=")
    if not equals:
        raise InputError(f"--vary {key:.80}: it has no values. {_FORMS}.")
    return key, values


def _values(given: object) -> Values:
    if isinstance(given, str):
        if "," not in given and ".." in given:
            if "..." in given:
                raise ValueError("a range has two dots between its ends, as in 1..5 or 0..0.5")
            return _range(*map(_number, given.split("..", 1)))
        return _choices([each.strip() for each in given.split(",")])
    if isinstance(given, tuple) and len(given) == 2 and all(_is_number(each) for each in given):
        return _range(*(int(each) if isinstance(each, Integral) else float(each) for each in given))
    if isinstance(given, range) and given.step == 1:
        return _range(given.start, given.stop - 1)
    if isinstance(given, Iterable):
        return _choices([as_texts({"": each})[""] for each in given])
    raise ValueError("give a (low, high) pair or a list of choices")


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _number(text: str) -> float:
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(text)
    raise ValueError(f"{text!r:.40} is not a number. {_FORMS}")


def _range(low: float, high: float) -> Values:
    if not all(abs(end) <= _LARGEST for end in (low, high)):
        raise ValueError(f"a range's ends must be numbers within {_LARGEST:.0e} of zero")
    if low > high:
        raise ValueError(f"the range is backwards. Write {high}..{low}")
    if low == high:
        raise ValueError("the range has only one value. To fix an option, use --option")
    return (low, high) if isinstance(low, int) and isinstance(high, int) else (float(low), float(high))


def _choices(texts: list[str]) -> Values:
    if "" in texts or len(set(texts)) < 2:
        raise ValueError(f"it needs two or more different values, none of them empty. {_FORMS}")
    return list(dict.fromkeys(texts))
