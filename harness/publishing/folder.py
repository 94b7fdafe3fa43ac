"""Updates the folder that `publish` writes to, replacing and removing only the files that it wrote itself."""

import contextlib
import json
import os
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path, PurePosixPath

from harness.common.atomic_write import replace_file
from harness.common.errors import InputError

PUBLIC, PRIVATE = "public", "private"
# A JSON list of the files that `publish` wrote, as paths from its folder.
_MANIFEST = ".published"
# The first releases left the manifest empty. These are the names that they gave to public files.
_UNLISTED = re.compile(
    r"public/(index\.html|report\.html|log\.jsonl|deals\.(pbn|csv)|match-\d+\.lin|report-deals/[0-9a-f]{16}[\w.-]+)"
)


def update_folder(folder: Path, draft: Path) -> None:
    """Gives `folder` the files of `draft`, and removes those of an earlier publication that the draft lacks."""
    new = _files_in(draft)
    old = _published_files(folder, new)
    if taken := sorted(name for name in new - old if os.path.lexists(folder / name)):
        raise InputError(
            f"{folder / taken[0]} was not written by `publish`, which needs that name. Nothing was changed: move it, "
            "or choose another folder."
        )
    # First, so that the next `publish` knows every file of one that was cut short.
    _write_manifest(folder, old | new)
    (folder / PRIVATE).mkdir(mode=0o700, exist_ok=True)
    # The pages go last, so that a visitor never has one whose files are missing.
    for name in sorted(new, key=lambda name: (name.endswith(".html"), name)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        # A copy, since public/ may be a link to another file system.
        with (draft / name).open("rb") as file:
            replace_file(folder / name, iter(partial(file.read, 1 << 20), b""))
    for name in old - new:
        (folder / name).unlink(missing_ok=True)
        if len(PurePosixPath(name).parts) > 2:
            with contextlib.suppress(OSError):  # It is not empty.
                (folder / name).parent.rmdir()
    _write_manifest(folder, new)


def _files_in(folder: Path) -> set[str]:
    paths = (path for part in (PUBLIC, PRIVATE) for path in (folder / part).rglob("*"))
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file()}


def _published_files(folder: Path, new: set[str]) -> set[str]:
    """The files that an earlier `publish` wrote in the folder."""
    manifest = folder / _MANIFEST
    if not manifest.exists():
        return set()
    if not (content := manifest.read_bytes()):
        return {name for name in _files_in(folder) if name in new or _UNLISTED.fullmatch(name)}
    try:
        paths = [PurePosixPath(name) for name in json.loads(content)]
    except (ValueError, TypeError):
        raise InputError(f"{manifest} is damaged. Choose another folder.") from None
    return {str(path) for path in paths if path.parts[:1] in ((PUBLIC,), (PRIVATE,)) and ".." not in path.parts}


def _write_manifest(folder: Path, names: Iterable[str]) -> None:
    replace_file(folder / _MANIFEST, [json.dumps(sorted(names), indent=0).encode()])
