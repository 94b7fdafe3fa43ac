"""Reads links to Bridge Base's Handviewer, and saved pages of its My Hands.

A link holds either LIN, or a parameter for each part of a deal. Both become LIN's pairs, for the LIN reader.
"""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple
from urllib.parse import unquote

from harness.formats.game import Game, quoted
from harness.formats.lin import LIN_SEATS, Pair, read_pairs, split_pairs
from harness.rules.cards import SYMBOLS_TO_LETTERS

# Where a link's parameters begin. One that follows a LIN key on its line is only a part of someone's chat.
_QUERY = r"handviewer\.html\?|(?:^|[?&])(?=lin=|(?:\w++=[^&\s|]{0,200}+&){0,9}?[nesw]=[shdc][\dakqjtxshdc]{4})"
_KEY = re.compile(r"(?<!\w)[a-z]{2}\|", re.IGNORECASE)
LINK = re.compile(
    rf"^(?:(?!{_KEY.pattern}).)*?(?:{_QUERY}|md%7C|handviewer\.html%3F|hv_popuplin\()", re.IGNORECASE | re.MULTILINE
)
_START = re.compile(_QUERY, re.IGNORECASE)
_WRAPPED = re.compile(r"handviewer\.html%3F[^&\s]*+", re.IGNORECASE)
_NEXT = re.compile(r"(?=handviewer\.html\?)", re.IGNORECASE)
_LIN = re.compile(r"(?:^|&|&amp;)lin=", re.IGNORECASE)
# A record of My Hands: the names as they are, and the rest percent-encoded.
_MY_HAND = re.compile(r"""hv_popuplin\(['"](pn\|[^|]{0,500}+\|)?((?:[^'"]|['"](?!\s*+\)))*+)""")

# A plus may be a space, but not in a result such as 4SN+1.
_SPACE = re.compile(r"(?<![NESWXx])\+|\+(?!\d)")
# Nor in a length such as 5+, unless the text was encoded in a way that would have encoded that plus too.
_SPACE_BUT_NOT_LENGTH = re.compile(rf"(?<!\d)(?:{_SPACE.pattern})")
_WHOLLY_ENCODED = re.compile("%7C|%2B", re.IGNORECASE)

_EXPLANATION, _COMMENT = r"\((?:[^()]|\([^()]*+\))*+\)", r"\{[^{}]*+\}"
_PLAIN = r"""[^\s"<>#)\]&]|&(?!\w++=)|\s(?=[^&]{0,100}&\w++=)"""
_MARKUP = r"""<[^<>]*+>|"[^"<>&]*+"|[^"<>&\n]|&(?!\w++=)"""
# A title and an introduction may hold markup. Any other value ends where the page or the sentence around it goes on.
_PARAMETER = re.compile(
    rf"[&\s]*+(?:[ti]=(?:{_COMMENT}|{_MARKUP})*+|(\w++)=((?:{_EXPLANATION}|{_COMMENT}|{_PLAIN})*+)|\w++(?=&))",
    re.IGNORECASE,
)
_MORE_PARAMETERS = re.compile(r"[^?]*?&[neswdvbapc]=", re.IGNORECASE)
# The next line of a link that a mail program has broken.
_CONTINUATION = re.compile(r"[^\s?&]*+&(?:amp;)?\w\w?=", re.IGNORECASE)
_BIDDING = re.compile(rf"({_EXPLANATION})|{_COMMENT}|([^({{]++|.)")
_CARD = re.compile(rf"{_COMMENT}|([^\s,-](?:10|.)?)")
_CONTRACT = re.compile(r"-([1-7](?:NT?|[CDHS]))(X{0,2})([NESW])(X{0,2})")


class _Link(NamedTuple):
    """Where a link begins (its line, and its place among that line's links), and what it holds."""

    line: int
    place: int
    kind: Literal["lin", "parameters", "my hand"]


def read_links(lines: Iterable[str]) -> Iterator[Game]:
    return read_pairs(_pairs(lines))


def _pairs(lines: Iterable[str]) -> Iterator[Pair]:
    for link, parts in groupby(_parts(lines), lambda part: part[0]):
        yield link.line, "link", ""
        texts = (text for _, text in parts)
        if link.kind == "parameters":
            yield from ((link.line, key, value) for key, value in _from_parameters("".join(texts)))
        else:
            yield from split_pairs(map(_decoded, texts) if link.kind == "lin" else texts, link.line)


def _parts(lines: Iterable[str]) -> Iterator[tuple[_Link, str]]:
    """The text, each part with the link that it belongs to. A link may go on over several lines."""
    link = _Link(1, -1, "lin")
    awaited_bracket = previous = ""
    for number, line in enumerate(lines, 1):
        if "hv_popuplin(" in line and (hands := _MY_HAND.findall(html.unescape(line))):
            for place, (names, rest) in enumerate(hands):
                link = _Link(number, place, "my hand")
                yield link, names.replace("\\'", "'") + _decoded(rest)
            continue
        # A mail filter or a search engine wraps a link in one of its own.
        line = _WRAPPED.sub(lambda found: unquote(found[0]), line)
        begins_link = _START.search(_KEY.split(line, 1)[0])
        is_broken = previous.endswith("&") or line.startswith("&") or (_CONTINUATION.match(line) and not begins_link)
        previous = line.rstrip()
        if link.kind == "parameters" and (awaited_bracket or is_broken) and not _NEXT.search(line):
            yield link, f"\n{line}" if awaited_bracket else line.rstrip()
            awaited_bracket = _awaited_bracket(line, awaited_bracket)
            continue
        if not begins_link:
            link = link if link.kind == "lin" else _Link(number, -1, "lin")
            yield link, line + "\n"
            continue
        for place, part in enumerate(_NEXT.split(line)):
            if found := _START.search(part):
                query = part[found.end() :]
                lin = _LIN.search(query)
                link = _Link(number, place, "lin" if lin else "parameters")
                awaited_bracket = _awaited_bracket(query)
                yield link, query[lin.end() :] + "\n" if lin else query.rstrip()


def _awaited_bracket(text: str, awaited: str = "") -> str:
    """The bracket that would close the comment or explanation that is still open at the end of the text, if any."""
    for bracket in re.findall("[{}()]", text):
        if bracket == awaited:
            awaited = ""
        elif not awaited:
            awaited = {"{": "}", "(": ")"}.get(bracket, "")
    return awaited


def _decoded(text: str) -> str:
    """LIN from a link. Where it has spaces of another kind, every plus is a plus."""
    return unquote(text if " " in text or "%20" in text else _with_spaces(text))


def _with_spaces(text: str) -> str:
    return (_SPACE if _WHOLLY_ENCODED.search(text) else _SPACE_BUT_NOT_LENGTH).sub(" ", text)


def _parameters(query: str) -> tuple[dict[str, str], str]:
    """The parameters by name, still encoded, and the text that follows the link."""
    query = query.replace("&amp;", "&")
    given: dict[str, str] = {}
    end = 0
    while (not end or query.startswith("&", end)) and (found := _PARAMETER.match(query, end)):
        if found[1]:
            given.setdefault(found[1].lower(), found[2].rstrip(".,;'&"))
        end = found.end()
    return given, query[end:]


def _from_parameters(query: str) -> Iterator[tuple[str, str]]:
    """The same record as LIN's pairs."""
    encoded, rest = _parameters(query)
    unclosed = [value for name, value in encoded.items() if name in ("a", "p") and _awaited_bracket(value)]
    if unclosed or _MORE_PARAMETERS.match(rest):
        why = "a bracket is left open in" if unclosed else "it is cut off before"
        yield "unread", f"this link was not read: {why} {quoted(unclosed[0] if unclosed else rest)}"
        return
    # In an explanation between plain brackets, a plus is a plus.
    encoded["a"] = re.sub(_EXPLANATION, lambda found: found[0].replace("+", "%2B"), encoded.get("a", ""))
    given = {name: unquote(_with_spaces(value)).strip() for name, value in encoded.items()}
    auction = given["a"].translate(SYMBOLS_TO_LETTERS)
    hands = [re.sub("[.,:]", "", given.get(seat.value.lower(), "")) for seat in LIN_SEATS]
    if not any(hands) and not auction:
        if any(value for name, value in given.items() if name != "bbo"):  # Or it is only a page's script.
            yield "unread", "this link holds no deal. If it opens one, save that as LIN"
        return
    # The viewer has North call first where the link names no dealer.
    dealer = given.get("d") or ("N" if auction[:1].strip("-") else "")
    digits = {seat.value: str(digit) for digit, seat in enumerate(LIN_SEATS, 1)}
    yield "pn", ",".join(given.get(f"{seat.value.lower()}n", "").replace(",", ";") for seat in LIN_SEATS)
    yield "md", digits.get(dealer[:1].upper(), "0") + ",".join(hands).translate(SYMBOLS_TO_LETTERS)
    if dealer and dealer[0].upper() not in digits:
        yield "dealer", f"{quoted(dealer)} is not a dealer: write n, e, s or w"
    yield from ((key, given[name]) for name, key in (("v", "sv"), ("b", "bn")) if name in given)
    if found := _CONTRACT.fullmatch(auction.upper()):
        yield "contract", found[1] + found[3] + (found[2] or found[4])
    elif not auction.startswith("-"):  # After a dash comes a contract, or who leads to an ending.
        for explanation, calls in _BIDDING.findall(auction):
            # A question mark asks the reader for the next call.
            yield ("an", " ".join(explanation[1:-1].split())) if explanation else ("mb", calls.replace("?", ""))
    yield from (("pc", card) for card in _CARD.findall(given.get("p", "").translate(SYMBOLS_TO_LETTERS)) if card)
    yield "mc", given.get("c", "")
