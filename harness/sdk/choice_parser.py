"""Finds the call or card in what a person types or a language model answers.

A wrong choice loses a board, and an error costs only a second question, so what is not clear is refused.
"""

import re
import unicodedata
from collections.abc import Iterator
from enum import IntEnum

from harness.rules import Call, Card, NotationError
from harness.sdk.turn_text import choices, require_legal
from harness.sdk.view import Decision

_NUMBERS = (
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
    "ace",
)
_SHORT = dict(zip(_NUMBERS, "123456789TJQKA", strict=True)) | {"10": "T", "deuce": "2"}
_INITIALS = {"p": Call.PASS, "d": Call.DOUBLE, "r": Call.REDOUBLE}
_TIDY = str.maketrans("♧♢♡♤’‘“”_", "♣♦♥♠''\"\" ", "\ufe0e\ufe0f\r")

_SUIT = r"(?:club|diamond|heart|spade)s?|[cdhs♣♦♥♠]"
_RANK = rf"{'|'.join(_NUMBERS[1:])}|deuce|10|[2-9tjqka]"
_LAST = r"""(?= *(?:[.!"'`*)}<]|$))"""
# Not part of a word, of "partner's", or of a shape such as 5-3-3-2.
_START, _END = r"(?<!\w)(?<!\w')(?<!\d[-.])", r"(?!\w|'\w|-\d)"
_FLAGS = re.IGNORECASE | re.MULTILINE | re.ASCII
_CALL = re.compile(
    rf"""{_START}(?:
      (?P<number>{"|".join(_NUMBERS[:7])}|[1-7]) [- !]{{0,2}} (?P<suit>no[- ]?trumps?|nt?|no(?=[.!]|$)|{_SUIT})
    | (?P<Pass>pass(?:es)?|no[ ]bid(?=[.!]|$))
    | (?P<XX>re-?doubles?|re?dbl|xx)
    | (?P<X>(?:doubles?|dbl|x)(?![- ](?:dummy|stop|fit)))
    ){_END}""",
    _FLAGS | re.VERBOSE,
)
_CARD = re.compile(
    # "As" and "a spade" are English before they are cards.
    rf"{_START}(?!a (?:club|diamond|heart|spade)|(?-i:[Aa][shd]|[Hh]a)(?!{_LAST}))"
    rf"(?:(?P<number>{_RANK})(?: of |[- !]?)(?P<suit>{_SUIT})|(?P<suit2>{_SUIT})[- ]?(?P<number2>{_RANK})){_END}",
    _FLAGS,
)

# Each of these is matched against the words that lead up to a call or card.
_VERB = r"(?:bid|call|open|respond|overcall|rebid|raise to|play|lead|discard|choose|ruff with|win with|go with)"
_ANSWER = re.compile(r"(?:\b(?:answer|choice|decision)(?: is|[*\" ]*[:=>])|\\boxed)\W*(?:the )?\Z", _FLAGS)
_DECLARATION = re.compile(
    rf"(?:\bI(?:'ll| will| shall)?(?: {_VERB})?"
    r"|(?:^\W*|\"|\b(?:my|best|final) )(?:bid|call|card|play|lead|action)(?: is|[*\" ]*:))"
    r"[^\w,.]*(?:the )?\Z",
    _FLAGS,
)
_REJECTION = re.compile(r"(?:\b(?:not|cannot|never|if|too|avoid|than|instead of)\b|n't\b|\bno \Z)", _FLAGS)
_HOLDING = re.compile(r"\b(?:have|has|hold|holds|holding|with|shows?|showing|promises?)\b", _FLAGS)
_CLAUSE = re.compile(r"[.,;:!?\n(—–]| - |\b(?:but|so|therefore|and(?= I\b))\b", _FLAGS)
_ALTERNATIVE = re.compile(r"[^\w.!;\n(]*(?:(?:or|and) (?:maybe |perhaps )?(?:the )?)?[^\w.!;\n(]*", _FLAGS)
_DENIAL = re.compile(r"\W{0,3}(?:is|would|would be)(?: not|n't| too| wrong)\b", _FLAGS)
_BARE = re.compile(rf"{_START}(?<![♣♦♥♠])(?<![♣♦♥♠][- ])(?:[pdr](?= ?[,;(—–])|(?:[pdr]|{_RANK}){_LAST})", _FLAGS)
_NEARBY = 100


class _Weight(IntEnum):
    """How plainly the text puts a choice forward."""

    REJECTED = 0
    MENTIONED = 1
    STRESSED = 2
    DECLARED = 3
    ANSWER = 4


def read(turn: Decision, text: str) -> Call | Card:
    tidy = unicodedata.normalize("NFKC", text).translate(_TIDY)
    # A model's thinking is no answer, finished or not.
    tidy = re.sub(r"[ \t]+", " ", tidy.rpartition("</think>")[2].partition("<think>")[0])
    named = _alone(turn, tidy) or _put_forward(turn, _spelt_out(turn, tidy))
    if len(named) == 1:
        require_legal(turn, named[0])
        return named[0]
    quoted = repr(text if len(text) <= 60 else text[:57] + "...")
    wanted, other, pattern = ("call", "card", _CARD) if turn.legal_calls else ("card", "call", _CALL)
    if named:
        problem = f"is ambiguous: it could mean {' or '.join(map(str, named))}"
    elif pattern.fullmatch(tidy.strip(" .\n")):
        problem = f"is a {other}, but a {wanted} is wanted"
    else:
        problem = f"does not choose a {wanted}"
    raise NotationError(f"{quoted} {problem}. Choose from: {choices(turn)}")


def _alone(turn: Decision, text: str) -> list[Call | Card]:
    """What means something only as the whole answer: a call's initial, or a rank without its suit."""
    word = text.strip(" \n.!\"'`*").lower().removeprefix("the ")
    if turn.legal_calls:
        return [_INITIALS[word]] if word in _INITIALS else []
    return [card for card in turn.legal_cards if str(card.rank) == _SHORT.get(word, word.upper())]


def _spelt_out(turn: Decision, text: str) -> str:
    """The text with `Answer: p` and `I play the ace.` in full."""

    def spell(found: re.Match[str]) -> str:
        before = text[max(0, found.start() - _NEARBY) : found.start()]
        named = _alone(turn, found[0]) if _ANSWER.search(before) or _DECLARATION.search(before) else []
        return " or ".join(map(str, named)) or found[0]

    return _BARE.sub(spell, text)


def _put_forward(turn: Decision, text: str) -> list[Call | Card]:
    mentions = list(_mentions(_CALL if turn.legal_calls else _CARD, text))
    most = max([_Weight.MENTIONED, *(weight for _, weight in mentions)])
    named = list(dict.fromkeys(choice for choice, weight in mentions if weight is most))
    # A bid or card that is already on the table is being talked about.
    past = {*turn.played, *(call for call in turn.auction.calls if call.is_bid)}
    return [choice for choice in named if choice not in past] or named


def _mentions(pattern: re.Pattern[str], text: str) -> Iterator[tuple[Call | Card, _Weight]]:
    end, weight = 0, _Weight.REJECTED
    for found in pattern.finditer(text):
        # In "Answer: 1NT or 2C", the second is as much the answer as the first.
        is_alternative = end and found.start() - end < _NEARBY and _ALTERNATIVE.fullmatch(text, end, found.start())
        weight = max(_weight(found), weight if is_alternative else _Weight.REJECTED)
        end = found.end()
        yield _choice(found), weight


def _weight(found: re.Match[str]) -> _Weight:
    before = found.string[max(0, found.start() - _NEARBY) : found.start()]
    after = found.string[found.end() : found.end() + _NEARBY]
    clause = _CLAUSE.split(before)[-1]
    if _REJECTION.search(clause) or _DENIAL.match(after):
        return _Weight.REJECTED
    if _ANSWER.search(before):
        return _Weight.ANSWER
    # A line of its own, but not a list's item.
    is_alone = re.search(r"^(?! ?[-*•] )[^\w\n]*\Z", before, _FLAGS) and re.match(r"[^\w\n]*$", after, _FLAGS)
    opens = not re.search(r"\w", before) and re.match(r"\** ?[-.,(—–]", after)
    if is_alone or opens or _DECLARATION.search(before):
        return _Weight.DECLARED
    if re.fullmatch(r"\w+ [a-z]{4,}s", found[0], _FLAGS) and _HOLDING.search(re.split(_VERB, clause)[-1]):
        return _Weight.REJECTED  # "I have 5 spades"
    return _Weight.STRESSED if before.endswith("**") and after.startswith("**") else _Weight.MENTIONED


def _choice(found: re.Match[str]) -> Call | Card:
    parts = {name.rstrip("2"): part.lower() for name, part in found.groupdict().items() if part}
    if "suit" not in parts:
        return Call.parse(*parts)
    suit, number = parts["suit"][0], _SHORT.get(parts["number"], parts["number"])
    return Call.parse(number + suit) if found.re is _CALL else Card.parse(suit + number)
