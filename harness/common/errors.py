"""Errors that are not the harness's own, and so are shown without a traceback."""

from collections.abc import Iterable


class UserError(Exception):
    """Something that the user can mend. The message says where, and what to do."""


class InputError(UserError):
    """A wrong option or file."""


class StartError(UserError):
    """A bot that does not build or start."""

    has_listened = False


def nearest(word: str, valid: Iterable[str]) -> str:
    """A sentence that suggests the valid word closest to a wrong one, or else lists them all."""
    import difflib
    import unicodedata

    choices = list(valid)
    if close := difflib.get_close_matches(unicodedata.normalize("NFKC", word).lower(), choices, n=1, cutoff=0.5):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(choices)}."
