"""Explanations and hints in English and French, for the page. The log keeps the bots' own words.

The points and lengths in a French explanation are written from the call's meaning, so any bot's can be shown. Only the
house robots' names for their calls, and their reasons, come from a glossary.
"""

import re
from functools import lru_cache

from harness.rules.meaning_parser import read_meaning
from harness.rules.meanings import LIMITS, SUIT_NAMES, Meaning, Range
from harness.web.live.french_phrases import CALLS, PHRASES, SUITS, SUITS_PLURAL

_WORDS = SUITS | CALLS
_SEPARATORS = {". ": ". ", ", ": ", ", ": ": "\u00a0: ", ".": "."}
_SEPARATOR = r"(\. |, |: |\.?\Z)"
# Points and lengths as the house robots and the referee write them.
_RANGE = rf"(?:\d+(?:-\d+|\+)? (?:HCP|points|{'|'.join(SUIT_NAMES)})|balanced)"
_RANGES = re.compile(rf"({_RANGE}(?:, {_RANGE})*){_SEPARATOR}")


def in_both(text: str) -> dict[str, str | None]:
    """A hint or a system, by language. The French is None unless it is a house robot's."""
    return {"en": text, "fr": french(text)}


def explanation_in_both(text: str, meaning: Meaning | None) -> dict[str, str | None]:
    """A call's explanation, by language. The French is None where nothing of it is understood.

    A `meaning` that the text leaves out is added to it in brackets. Without one, it is read from the text.
    """
    worded, translated = read_meaning(text), french(text)
    meaning = meaning or worded
    if translated and meaning.ranges == worded.ranges:
        return in_both(text)
    return {
        "en": text if meaning == worded else f"{text} ({meaning})",
        "fr": f"{translated or text} ({meaning_in_french(meaning)})" if meaning else None,
    }


def meaning_in_french(meaning: Meaning, is_balanced: bool = False) -> str:
    """Such as `15-17 H, au moins 4 carreaux, forcing`. A balanced hand's two to five cards go without saying."""
    words = [_points(meaning.points)] if meaning.points else []
    words += ["main régulière"] * is_balanced
    for suit, length in meaning.ranges.items():
        if suit != "points" and not (is_balanced and length == (2, 5)):
            words.append(_length(suit, length))
    return ", ".join(words + ["artificiel"] * meaning.artificial + ["forcing"] * meaning.forcing)


def _points(points: Range) -> str:
    least, most = points
    if least == most:
        return f"{least}\u00a0H"
    return f"{least}\u00a0H et plus" if most >= LIMITS["points"] else f"{least}-{most}\u00a0H"


def _length(suit: str, length: Range) -> str:
    least, most = length
    if least == most <= 1:
        return f"{'singleton' if least else 'chicane'} à {SUITS[suit]}"
    if most >= LIMITS[suit] > least:
        words, count = "au moins", least
    else:
        words, count = "" if least == most else f"{least} à" if least else "au plus", most
    return f"{words} {count} {(SUITS_PLURAL if count > 1 else SUITS)[suit]}".lstrip()


def _pattern(phrase: str) -> re.Pattern[str]:
    escaped = re.escape(phrase)
    for name, choices in ("suit", "|".join(SUITS)), ("n", r"\d+"), ("call", "|".join(map(re.escape, CALLS))):
        escaped = escaped.replace(rf"\{{{name}\}}", f"({choices})")
    return re.compile(escaped + (_SEPARATOR if phrase[-1] != " " else "()"))


# The longest first, since some phrases begin with others.
_PATTERNS = [(_pattern(phrase), PHRASES[phrase]) for phrase in sorted(PHRASES, key=len, reverse=True)]


@lru_cache(maxsize=4096)
def french(text: str) -> str | None:
    """None unless the text is all ranges and phrases of the glossary, so that no bot's words are half translated."""
    parts, at = [], 0
    while at < len(text):
        if (phrase := _phrase_at(text, at)) is None:
            return None
        words, found = phrase
        parts += [words, _SEPARATORS.get(found.groups()[-1], "")]
        at = found.end()
    return "".join(parts)


def _phrase_at(text: str, at: int) -> tuple[str, re.Match[str]] | None:
    """The French for what begins there, and its match, whose last group is the separator that follows it."""
    if found := _RANGES.match(text, at):
        return meaning_in_french(read_meaning(found[1]), is_balanced="balanced" in found[1]), found
    for pattern, phrase in _PATTERNS:
        if found := pattern.match(text, at):
            return phrase.format(*(_WORDS.get(each, each) for each in found.groups()[:-1])), found
    return None
