"""What stops a TOML file from being read: the slips of people who type or paste one, and sizes that nobody means."""

import re
from itertools import accumulate

# Python parses a key in time that grows as the square of its parts, and cannot print what is deeper or longer.
_DEEPEST = 16
_MOST_DIGITS = 4300
_QUOTED_OR_COMMENT = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+("?)|'''
    r"""'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+('?)|#[^\n]*+""",
    re.DOTALL,
)
_EXCESSES = {
    rf"(?:\.[\w \t-]*+){{{_DEEPEST}}}": f"a key has more than the limit of {_DEEPEST} parts",
    rf"(?<!\w)(?:0x\w{{3500}}|\w{{{_MOST_DIGITS + 1}}})": f"a number is past the limit of {_MOST_DIGITS:,} digits",
}

BACKSLASH = "A Windows path has backslashes: write / for each \\"
_SLIPS = {
    "[“”„‟‘’‚‛«»″]": 'It has curly quotes, as a word processor makes them: type straight ones (")',
    "[\xa0\u2007\u202f]": "It has a no-break space, as text copied from a web page may: type a plain space",
    "[\u2000-\u200f\u2060\u3000\ufeff]": "It has an invisible character or an odd space: type the line again",
    "^ *```": "It is a Markdown code fence: remove the lines with ```",
}
_BAD_ESCAPE = re.compile(r"(?:Unescaped '\\'|Invalid hex value|Escaped character).*\(at line (\d+)")
_ESCAPES = str.maketrans({"\b": "\\b", "\t": "\\t", "\n": "\\n", "\f": "\\f", "\r": "\\r"})
_PATH = re.compile(r"(?:[A-Za-z]:|\.\.?)\\[\w .()/\\-]++|(?:--[\w-]++=)?[\w./-]++(?:\\[\w./-]++)++")
_ROOT_OR_EXTENSION = re.compile(r"\A(?:[A-Za-z]:|\.\.?)\\|\.[A-Za-z]\w{0,10}\Z")


def excess(text: str) -> tuple[int, str] | None:
    """The line of the first thing that is past a limit, and what it is."""
    bare = _bare(text).replace("_", "")
    for pattern, what in _EXCESSES.items():
        if found := re.search(pattern, bare):
            return bare.count("\n", 0, found.start()) + 1, what
    marks = re.sub(r"[^][{}\n]+", "", bare)
    for place, depth in enumerate(accumulate((mark in "[{") - (mark in "]}") for mark in marks)):
        if depth > _DEEPEST:
            return marks.count("\n", 0, place) + 1, f"lists or tables are nested deeper than the limit of {_DEEPEST}"
    return None


def slip(text: str, error: str) -> tuple[int, str] | None:
    """The line and the cause of the parser's error, if that is a well-known one."""
    if found := _BAD_ESCAPE.search(error):
        return int(found[1]), BACKSLASH
    bare = _bare(text)
    if not (found := re.search("|".join(['"', *_SLIPS]), bare, re.MULTILINE)):
        return None
    place = bare.count("\n", 0, found.start())
    line = text.split("\n")[place]
    # A string is left open by a curly quote or a backslash at its end.
    cause = _cause(found[0]) or (BACKSLASH if re.search(r'\w\\"[ ,\]}]*$', line) else _cause(line))
    return (place + 1, cause) if cause else None


def as_typed(value: str) -> str:
    """The value with the backslashes that TOML took for escapes, as it does in "bin\\new"."""
    return value.translate(_ESCAPES)


def is_garbled_path(value: str, is_likely: bool) -> bool:
    """Whether escapes were made of a Windows path. Unless a path `is_likely`, it takes a drive or an extension."""
    typed = as_typed(value)
    if typed == value or "\\" in value or not _PATH.fullmatch(typed):
        return False
    return is_likely or bool(_ROOT_OR_EXTENSION.search(typed))


def path_slip(path: str) -> str | None:
    """Why a path that leads nowhere may not be the one that was meant."""
    if "\\" in as_typed(path):
        return BACKSLASH
    return _cause(path)


def _cause(text: str) -> str | None:
    return next((cause for pattern, cause in _SLIPS.items() if re.search(pattern, text)), None)


def _bare(text: str) -> str:
    """The text's lines without their comments and strings, but for the quote of one that is left open."""
    return _QUOTED_OR_COMMENT.sub(lambda found: '"' * ("" in found.groups()) + "\n" * found[0].count("\n"), text)
