"""`SPEC@REV`: a bot as git has it at a revision. Its files are kept in the cache, with its build, for the next use."""

import json
import os
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from harness.bots import cache, git
from harness.bots.fingerprint import source_files, stamp_of
from harness.common.errors import InputError

# In a revision's place in the cache: the repository's files, and what is known of them.
_TREE, _NOTES = "tree", "notes.json"


@dataclass(frozen=True, slots=True)
class Revision:
    """A bot at one git commit, with its copy in the cache.

    `original` is the bot's path in the working tree, and `inner` is the same path relative to the repository's root.
    """

    written: str
    commit: str
    original: Path
    inner: Path
    place: Path

    @property
    def top(self) -> Path:
        """The top of the working tree."""
        return Path(*self.original.parts[: len(self.original.parts) - len(self.inner.parts)])

    @property
    def copy(self) -> Path:
        """The bot's file or folder in the cache."""
        return self._tree / self.inner

    @property
    def spec(self) -> str:
        return f"{self.original}@{self.commit}"

    @property
    def label(self) -> str:
        """The revision as it was written, or the start of a commit's hash."""
        return self.commit[:7] if self.commit.startswith(self.written) and len(self.written) > 7 else self.written

    def copy_of(self, path: Path) -> Path | None:
        """Where the cache has a file or folder of the working tree, if the commit has it."""
        real = Path(os.path.realpath(path))
        copy = self._tree / real.relative_to(self.top) if real.is_relative_to(self.top) else None
        return copy if copy and os.path.lexists(copy) else None

    async def build_once(self, build: Callable[[], Awaitable[None]]) -> None:
        async with cache.locked_async(self.place):
            if not _read_notes(self.place).get("is_built"):
                await build()
                self._write_notes(is_built=True)

    @property
    def _tree(self) -> Path:
        # A folder keeps its name, which is a bot's name by default.
        return self.place / _TREE / self.top.name

    def export(self) -> None:
        cache.make_afresh(self.place)
        git.export(self.top, self.commit, self._tree)
        self._write_notes(is_built=False)

    def _write_notes(self, is_built: bool) -> None:
        folder = self.copy if self.copy.is_dir() else self.copy.parent
        times = {str(path): path.stat().st_mtime_ns for path in source_files(folder)}
        (self.place / _NOTES).write_text(json.dumps({"inner": str(self.inner), "is_built": is_built, "times": times}))


def split_revision(spec: str, base: Path) -> tuple[str, str] | None:
    """The path and the revision in `PATH@REV`. Either may hold an @ of its own."""

    def exists(path: str) -> bool:
        return os.path.exists(base / os.path.expanduser(path))

    # An @ in the name of an existing folder on the path is not the separator.
    places = [at.start() for at in re.finditer("@(?=([^/]*))", spec) if not exists(spec[: at.end(1)] + "/")]
    if exists(spec) or not places:
        return None
    place = next((place for place in places if place and exists(spec[:place])), places[0])
    if not spec[:place] or not spec[place + 1 :]:
        raise InputError(f"'{spec}' needs a path before its @ and a revision after it, as in .@HEAD~1 or mybot.py@v1")
    return spec[:place], spec[place + 1 :]


def check_out(path: Path, written: str) -> Revision:
    """Puts the bot's files in the cache, unless they are there. The path need not be in the working tree any more."""
    original = Path(os.path.realpath(path)) if path.is_dir() else Path(os.path.realpath(path.parent), path.name)
    try:
        # A whole hash that is in the cache needs no repository, so a run resumes after a rebase.
        if not (revision := _kept(original, written, written)):
            top, commit = _resolve(original, written)
            revision = Revision(written, commit, original, original.relative_to(top), _place_of(original, commit))
            with cache.locked(revision.place):
                if not _kept(original, written, commit):
                    revision.export()
    except git.GitError as error:
        raise InputError(f"git cannot give {path} at '{written}': {error}") from None
    except OSError as error:
        raise InputError(f"Cannot keep {path}@{written} in the cache: {error}. Set XDG_CACHE_HOME.") from None
    return revision


def _resolve(original: Path, written: str) -> tuple[Path, str]:
    """The top of the working tree, and the commit."""
    try:
        top = git.top_of(next(folder for folder in (original, *original.parents) if folder.is_dir()))
    except git.GitError as error:
        raise InputError(f"There is no bot at {original}@{written}, and git has no revisions of it: {error}") from None
    try:
        commit = git.commit_of(top, written)
    except git.GitError:
        advice = (
            "The clone is shallow: try git fetch --unshallow." if git.is_shallow(top) else "See git log and git tag."
        )
        raise InputError(f"The git repository {top} has no revision '{written}'. {advice}") from None
    if not git.has_path(top, commit, original.relative_to(top)):
        raise InputError(f"{original} is not in git at '{written}'. Commit it, or name a revision that has it.")
    return top, commit


def _place_of(original: Path, commit: str) -> Path:
    return cache.place_for("revisions", f"{original}@{commit}")


def _read_notes(place: Path) -> dict[str, object]:
    try:
        return dict(json.loads((place / _NOTES).read_text()))
    except (OSError, ValueError):
        return {}


def _kept(original: Path, written: str, commit: str) -> Revision | None:
    """The revision in the cache, unless a file of it has been changed there, as by a trusted bot or in an editor."""
    notes = _read_notes(place := _place_of(original, commit))
    if not isinstance(times := notes.get("times"), dict):
        return None
    if any(not (stamp := stamp_of(path)) or stamp.modified_ns != modified for path, modified in times.items()):
        return None
    cache.mark_used(place)
    return Revision(written, commit, original, Path(str(notes["inner"])), place)
