"""Makes untrusted text from a bot or a file safe to print, to encode, or to use as a file name."""

import contextlib
import re
import sys
from collections.abc import Iterable

# Control codes, line separators, direction overrides, and surrogates (which cannot be encoded).
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    """The text with every terminal control character escaped, including line breaks."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def printable(text: str) -> str:
    """As `one_line`, for text that may have several lines."""
    return "\n".join(one_line(line.removesuffix("\r").expandtabs(4)) for line in text.split("\n"))


def say(message: str) -> None:
    """Prints to standard error. A closed terminal is ignored, so that it does not stop a run."""
    with contextlib.suppress(OSError):
        print(printable(message), file=sys.stderr, flush=True)


def encodable(text: str) -> str:
    """The text with each lone surrogate, which UTF-8 cannot encode, spelt out as an escape."""
    return text.encode(errors="backslashreplace").decode()


def cut(text: str, size: int) -> str:
    """At most `size` bytes of UTF-8, ending on a whole character."""
    return text[:size].encode(errors="replace")[:size].decode(errors="ignore")


def file_name(text: str) -> str:
    """A name that stays inside its folder and needs no quoting."""
    return cut(re.sub(r"^-|[^\w-]", "_", text), 120) or "_"


def file_names(names: Iterable[str]) -> dict[str, str]:
    """A file's stem for each name: the name itself where that is safe, and never the same for two."""
    stems: dict[str, str] = {}
    for name in sorted(names, key=lambda name: file_name(name) != name):
        stem = name if re.fullmatch(r"\w[\w .+-]{0,60}", name) else file_name(name)
        while stem.casefold() in map(str.casefold, stems.values()):
            stem = f"{stem}_"
        stems[name] = stem
    return stems


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith(("ch", "s")) else "s")
