"""Names the formats that are often taken for a file of deals, but that no reader here understands."""

import re

WEB_PAGE = "a web page with no Handviewer link"
# Each with the way that such a file begins.
_BINARY = {
    "a zip, or a Word or Excel file": r"PK\x03\x04",
    "an old Word or Excel file": r"ÐÏ\x11à",
    "a PDF": r"%PDF-",
    "rich text (RTF)": r"\{\\rtf",
    "a compressed archive": r"\x1f[‹\ufffd]|BZh\d1AY|[ý\ufffd]7zXZ|7z¼¯|Rar!\x1a",
    "a picture": r"[‰\ufffd]PNG|ÿØÿ|GIF8[79]a",
    "a database, such as Bridgemate's BWS": r".{4}Standard (?:Jet|ACE) DB|SQLite format 3",
}
# These may hold a link or LIN, which is read. So they are tried only after those.
_TEXT = {
    "JSON": r'\s*+(?:\[\s*+)*+(?:\{\s*+(?:"[^"\n]*+"\s*+:|\}\s*+$)|(?<=\[)"|\[\s*+[-\d])',
    WEB_PAGE: r"(?is)\s*+(?:<!--.*?-->\s*+)?<(?:!doctype html|html|head|body|table|div)\b",
    "XML": r"\s*+<(?:\?xml|[A-Za-z][\w:-]*+[\s>])",
    "RBX": r"(?m)(?:%.*+\s++)*+(?:[A-Z%]\{[^{}]*+\})*?H\{[NESW]:",
}


def binary_format(start: str) -> str | None:
    return _name(_BINARY, start)


def text_format(start: str) -> str | None:
    return _name(_TEXT, start)


def _name(formats: dict[str, str], start: str) -> str | None:
    return next((name for name, pattern in formats.items() if re.match(pattern, start)), None)
