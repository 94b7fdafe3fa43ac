"""Parses an explanation such as `15-17 HCP, balanced` or `5+ !S; 11-21 HCP` into a `Meaning`.

`audit` holds a bot to what is read here, so wording that is not a clear promise is read as no promise.
"""

import re
from functools import lru_cache

from harness.rules.meanings import LIMITS, SUIT_NAMES, Meaning, Range, with_ranges, without_impossible


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


# `5`, `15-17`, `5+`, Bridge Base's `3-` for three at most, or BEN's `4=` for exactly four.
_COUNT = r"(?<![\d/=-])(?<!\d\.)(\d\d?)(?:\s*(?:--?|–|to)\s*(\d\d?)|\s*(\+|-(?!card)|or more)|=(?=!))?"
_POINTS = _pattern(_COUNT + r"\s*(?:hcp|points|pts|pc\b|high)")
# With no unit, only a figure that is too large for a suit's length is taken for points.
_BARE_POINTS = _pattern(
    r"(?<![\w+./-])(?=\d?\d\s*(?:--?|–|to)\s*\d\d|\d\d\+)(?![\d\s+-]*(?:club|diamond|heart|spade|!|cards|trick))"
    + _COUNT
    + r"(?![\d-])"
)
_LENGTH = _pattern(
    _COUNT + r"[\s-]*(?:cards?\s*(?:in\s*)?)?(club|diamond|heart|spade|![cdhs]|(?<=[\s+-])[♣♦♥♠]|(?<=[\s+])[cdhs]\b)"
)
_BALANCED = _pattern(r"(?<![\w-])(?<!not )(?<!semi )(?<!nearly )balanced")
_ARTIFICIAL = _pattern(r"(?<!not )(?<!non-)artificial|any shape|relay")
_FORCING = _pattern(r"(?<!not )(?<!non[- ])(?<!semi[- ])\bforcing")

_LIMIT_BEFORE = _pattern(
    r"(?:(?P<at_most>\b(?:not? more than|at most|up to|max\.?)|<=|≤)"
    r"|(?P<at_least>\b(?:not? (?:fewer|less) than|at least)|>=|≥)"
    r"|(?P<under>\b(?:(?:fewer|less) than|under|below)|<)"
    r"|\bmore than|(?<![-=])>)\s*(?P<count>\d\d?)(?![\d+]|-\d)"
)
_LIMIT_AFTER = _pattern(r"(?<![\d-])(\d\d?)(\s*[^\W\d]*) or (?:(more)|fewer|less)\b")
_EITHER_COUNT = _pattern(r"(?<![\d-])(\d\d?) or (\d\d?)(?![\d+-])")
_NOT_PROMISES = _pattern(
    # The points of both hands, or points that count distribution too.
    r"\d[\d\s+-]{0,9}(?:(?:hcp|points|pts) (?:between|together|combined)|(?:total|support|dummy|playing|tp\b|hl))"
    # A denial, a possibility or a question, to the end of its clause.
    r"|\b(?:not?|denies|without)\s+(?:an?\s+)?\d[^,;:.]*"
    r"|\b(?:can|could|may|maybe|might|usually|often|rarely|if|asks?|asking)\b[^,;:.()]*"
    # The bid that partner is to make.
    r"|\b(?:transfer|puppet|relay|forcing) to \d\s*\S+"
)
_SECTIONS = _pattern(r"[;:]| -- ")
# Another kind of hand altogether, as in `6-10 HCP, 6 hearts, or strong`.
_OTHER_HAND = _pattern(r"\bor\b[^,]*(?:\d|strong|weak|any|gf)")
_OTHER_SHAPE = _pattern(r"[^,;]*\bor\b[^,;]*")


@lru_cache(maxsize=4096)
def read_meaning(text: str) -> Meaning:
    """What the words promise. The result is false, as a truth value, where they promise nothing that is understood."""
    figures = _NOT_PROMISES.sub("", _limits_as_figures(text))
    promises = "; ".join(section for section in _SECTIONS.split(figures) if not _OTHER_HAND.search(section))
    ranges = _lengths(_OTHER_SHAPE.sub("", promises))
    if found := _POINTS.search(promises) or _BARE_POINTS.search(promises):
        ranges["points"] = _range(found, LIMITS["points"])
    flags = Meaning(artificial=bool(_ARTIFICIAL.search(text)), forcing=bool(_FORCING.search(text)))
    return without_impossible(with_ranges(flags, ranges))[0]


def _limits_as_figures(text: str) -> str:
    """Turns `under 12 points` into `0-11 points`, `5 spades or more` into `5+ spades`, and `4 or 5` into `4-5`."""

    def as_figures(found: re.Match[str]) -> str:
        count = int(found["count"])
        if found["at_most"] or found["under"]:
            return f" 0-{max(0, count - bool(found['under']))}"
        return f" {count if found['at_least'] else count + 1}+"

    text = _LIMIT_AFTER.sub(lambda found: found.expand(r"\1+\2" if found[3] else r"0-\1\2"), text)
    return _EITHER_COUNT.sub(r"\1-\2", _LIMIT_BEFORE.sub(as_figures, text))


def _lengths(text: str) -> dict[str, Range]:
    longest = 5 if _BALANCED.search(text) else 13
    lengths = dict.fromkeys(SUIT_NAMES, (2, 5)) if longest == 5 else {}
    for found in _LENGTH.finditer(text):
        suit = found[4]
        # In French, `6-10 H` is points.
        if len(suit) > 1 or int(found[2] or found[1]) <= 8:
            name = SUIT_NAMES["shdc♠♥♦♣".index(suit.lstrip("!")[0].casefold()) % 4]
            lengths[name] = _range(found, longest)
    return lengths


def _range(found: re.Match[str], limit: int) -> Range:
    """The range of a match that begins with `_COUNT`."""
    first, second, sign = int(found[1]), found[2], found[3]
    if sign == "-":
        return 0, first
    return first, max(first, limit) if sign else int(second or first)
