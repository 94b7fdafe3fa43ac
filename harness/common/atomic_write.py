"""Writes a file atomically: whole, or not at all."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path


def replace_file(path: Path, pieces: Iterable[bytes]) -> None:
    """Writes the file, over any that is there. A reader finds the old file or the whole of the new one."""
    with draft_of(path, pieces) as draft:
        draft.replace(path)


@contextlib.contextmanager
def draft_of(path: Path, pieces: Iterable[bytes]) -> Iterator[Path]:
    """A temporary file with this content beside `path`, ready to be renamed to it. Otherwise it is removed."""
    draft = path.with_name(f".draft-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            with contextlib.suppress(OSError):
                shutil.copymode(path, draft)
            file.writelines(pieces)
        yield draft
    finally:
        with contextlib.suppress(OSError):
            os.unlink(draft)
