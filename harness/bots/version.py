"""One version of a bot: its files as they were at one moment."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Protocol, Self

from harness.bots.fingerprint import FileStamp, digest_of, fingerprint, listing, source_files, stamp_of
from harness.bots.named_files import named_files

# Logs, notes and editors' backups change in a bot's folder without changing the bot.
_NOT_DATA = (".log", ".out", ".md", "~")


class BotFiles(Protocol):
    """The part of a `Program` that says where its files are."""

    @property
    def folder(self) -> Path: ...

    @property
    def files(self) -> tuple[Path, ...]: ...

    @property
    def command(self) -> tuple[str, ...]: ...

    @property
    def words(self) -> tuple[str, ...]: ...

    @property
    def build(self) -> tuple[str, ...]: ...

    @property
    def packages(self) -> Mapping[str, str] | None: ...


class FileState(NamedTuple):
    """A file's stamp and the hash of its contents, at one moment."""

    stamp: FileStamp | None
    digest: bytes

    @classmethod
    def of(cls, path: str | Path) -> Self:
        # In this order, a change in between shows as a change at the next look.
        return cls(stamp_of(path), digest_of(path))


@dataclass(frozen=True, slots=True, kw_only=True)
class Version:
    """What a bot's fingerprint covers, and the files that must stay as they are while it plays."""

    taken_ns: int
    # The `listing` of its command and of its own file or folder.
    own: bytes
    # The digests of the other files that it uses, by their paths from its folder where they are below that.
    used: Mapping[str, bytes]
    # By absolute path. Unlike the fingerprint, it has what a build made.
    watched: Mapping[str, FileState]
    # The files of its folder that are not watched.
    unwatched: frozenset[str]
    # The version of each package in its own environment, if it has one.
    packages: Mapping[str, str] | None
    # Where the run's workers note the files that bots write themselves.
    journal: Path | None = None

    @classmethod
    def of(cls, bot: BotFiles, options: Iterable[str] = ()) -> Self:
        """The bot as it is now, before it has run. Its `options` may name files."""
        taken_ns = time.time_ns()
        own = {path for root in bot.files for path in source_files(root)}
        programs = set(command_files(bot))
        used = set() if bot.build else programs | _named(bot, programs - own, options)
        data = {path for path in own | used if may_be_data(path)}
        watched = {str(path): FileState.of(path) for path in programs | data}
        digests = {
            from_folder(bot.folder, path): watched[str(path)].digest for path in (used - own) & (programs | data)
        }
        return cls(
            taken_ns=taken_ns,
            own=listing(bot.words, bot.files),
            used=digests,
            watched=watched,
            unwatched=frozenset(map(str, own - data)),
            packages=bot.packages,
        )

    def fingerprint(self, folder: Path) -> str:
        return fingerprint(self.own, {folder / name: digest for name, digest in self.used.items()})

    def with_loads_of(self, copy: "Version") -> Self:
        """Adds the files that a copy of the bot, on another machine, has loaded from its folder, and its packages."""
        loaded = {name: digest for name, digest in copy.used.items() if not os.path.isabs(name)}
        return replace(self, used={**self.used, **loaded}, watched={}, packages=copy.packages)


def from_folder(folder: Path, path: Path) -> str:
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)


def command_files(bot: BotFiles) -> Iterator[Path]:
    """The files that the command names, with those of a class path such as `target/classes:target/lib/*`."""
    for word in (word for word in bot.command if "{" not in word):
        path = Path(os.path.abspath(bot.folder / word))
        # A full path is a program that is installed, such as an interpreter.
        if os.path.isfile(path) and (not os.path.isabs(word) or path.suffix == ".py" or path in bot.files):
            yield path
        for part in word.split(":") if bot.build else ():
            if re.match(r"(\./)?target/", part):
                yield from source_files(bot.folder / part.removesuffix("*"))


def _named(bot: BotFiles, scripts: set[Path], options: Iterable[str]) -> set[Path]:
    if bot.folder in bot.files:
        # All that is in its folder counts already, but its command may run a script from elsewhere.
        return {path for script in scripts for path in named_files(script.parent, [script], (), ())}
    return named_files(bot.folder, scripts | {*bot.files}, _modules(bot.command), options)


def _modules(command: Sequence[str]) -> list[str]:
    return [name for flag, name in pairwise(command) if flag == "-m" and not name.startswith("harness.")]


def may_be_data(path: Path) -> bool:
    """Whether the file could affect a bot's play. An empty file is most likely this command's redirected output."""
    stamp = stamp_of(path)
    return path.suffix == ".py" or not (stamp is None or stamp.size == 0 or path.name.endswith(_NOT_DATA))
