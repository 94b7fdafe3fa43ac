"""Keeps a run to one version of each bot, by stopping it before a deal of another version reaches the log."""

import asyncio
import contextlib
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from harness.bots.endpoints import Program
from harness.bots.entrant import Entrant
from harness.bots.fingerprint import FileStamp, digest_of, is_hidden_or_run, stamp_of
from harness.bots.version import FileState, Version, command_files, from_folder, may_be_data
from harness.common import machine
from harness.common.errors import UserError
from harness.runs.lines import BotLoaded
from harness.runs.log import encode

# A check of a large folder is put off, with the deals that wait for it, until this many times its cost has passed.
_PAUSE_FACTOR = 30
_CHEAP_CHECK_SECONDS = 0.0005
# A bot can write what it likes in a report.
_MOST_REPORTED = 50_000
_PLAY_BEGUN = ""
_Emit = Callable[[list[bytes]], None]


class VersionChanged(UserError):
    """A file of a bot's is no longer what it was when the run began."""


class VersionGuard:
    """Watches the files of one worker's bots. `folder` is a temporary one that lasts as long as the run."""

    def __init__(self, folder: Path) -> None:
        self._journal = folder / "written-by-bots"
        self._bots: dict[str, _WatchedBot] = {}

    async def take_version(self, entrant: Entrant) -> None:
        """Fixes the version that is to play. It is due after the builds and before the bot's first start."""
        if isinstance(program := entrant.endpoint, Program) and not program.house:
            version = await asyncio.to_thread(Version.of, program, entrant.options.values())
            self._bots[entrant.name] = _WatchedBot(entrant.name, program, replace(version, journal=self._journal))

    def versions(self) -> dict[str, Version]:
        """By the bot's name, with what each has loaded since `take_version`."""
        return {name: bot.settle() for name, bot in self._bots.items()}

    def before_start(self, entrant: Entrant) -> Callable[[str, bool], None] | None:
        """Raises `VersionChanged` if a new process would be another version. Returns the listener for its reports."""
        if (bot := self._watched(entrant)) is None:
            return None
        bot.check_known(with_all_sources=True)
        return bot.hear

    @contextlib.contextmanager
    def checking(self, entrants: Iterable[Entrant], emit: _Emit) -> Iterator[_Emit]:
        """Gives an `emit` that passes lines on only once those entrants' files have been checked."""
        bots = [bot for entrant in entrants for part in entrant.parts if (bot := self._watched(part))]
        with contextlib.closing(_CheckedEmit(bots, emit)) as checked_emit:
            yield checked_emit if bots else emit
            checked_emit.flush()

    def _watched(self, entrant: Entrant) -> "_WatchedBot | None":
        if entrant.name not in self._bots and isinstance(program := entrant.endpoint, Program) and program.version:
            self._bots[entrant.name] = _WatchedBot(entrant.name, program, program.version)
        return self._bots.get(entrant.name)


class _CheckedEmit:
    """Holds lines back until the bots' files have been checked. Slow checks are spaced out."""

    def __init__(self, bots: list["_WatchedBot"], emit: _Emit) -> None:
        self._bots, self._emit = bots, emit
        self._waiting: list[bytes] = []
        self._due = 0.0
        # Finished deals must reach the log even if a bot then thinks for a long time.
        self._timer: asyncio.TimerHandle | None = None
        # What a timed check raised, for the next caller.
        self._error: Exception | None = None

    def __call__(self, lines: list[bytes]) -> None:
        self._waiting.extend(lines)
        if not lines or (delay := self._due - time.monotonic()) <= 0:
            self._check()
        elif self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(delay, self._check_on_time)

    def flush(self) -> None:
        if self._waiting or self._error:
            self._check()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _check_on_time(self) -> None:
        try:
            self._check()
        except Exception as error:
            self._error = error

    def _check(self) -> None:
        self.close()
        if self._error:
            raise self._error
        began = time.thread_time()
        for bot in self._bots:
            if loaded := bot.check():
                self._emit([encode(BotLoaded(bot.name, {name: digest.hex() for name, digest in loaded.items()}))])
        cost = time.thread_time() - began
        self._due = time.monotonic() + _PAUSE_FACTOR * cost * (cost > _CHEAP_CHECK_SECONDS)
        lines, self._waiting = self._waiting, []
        if lines:
            for bot in self._bots:
                bot.begin_play()
        self._emit(lines)


class _WatchedBot:
    """One bot's files, and what its processes in this worker have reported."""

    def __init__(self, name: str, program: Program, version: Version) -> None:
        self.name = name
        self._program, self._version = program, version
        self._is_confined = program.confinement is not None
        self._known = {path: state for path, state in version.watched.items() if self._may_follow(path)}
        self._opened: set[str] = set()
        # Files that it has opened, or that were watched, but that are no part of it.
        self._ignored: set[str] = set()
        self._has_played = False
        # A program that reports nothing may take the newest file of a kind, as of checkpoints. So for each folder,
        # these are the kinds of file in it and the time at which it was last listed. A trusted bot may add its own.
        self._suffixes: defaultdict[Path, set[str]] = defaultdict(set)
        self._listed_ns: dict[Path, int] = {}
        if self._is_confined and program.folder in program.files and not program.reports_imports:
            for path in (path for path in map(Path, self._known) if program.folder in path.parents):
                self._suffixes[path.parent].add(path.suffix)

    def hear(self, path: str, is_written: bool) -> None:
        if path in self._ignored or len(self._opened) + len(self._ignored) > _MOST_REPORTED:
            return
        if is_written and not self._is_confined:
            self._ignore(path)
            self._note(path)
        else:
            self._opened.add(path)

    def begin_play(self) -> None:
        if not self._has_played and not self._is_confined:
            self._note(_PLAY_BEGUN)
        self._has_played = True

    def settle(self) -> Version:
        """The version with the files that it has loaded so far, and without those that it writes."""
        used, folder = {**self._version.used, **self.check()}, self._program.folder
        used = {name: digest for name, digest in used.items() if str(folder / name) not in self._ignored}
        return replace(self._version, used=used, watched=dict(self._known))

    def check(self) -> dict[str, bytes]:
        """Raises `VersionChanged`. Returns the digests of the files that the bot has loaded for the first time."""
        self.check_known(with_all_sources=not self._program.reports_imports)
        opened, self._opened = self._opened, set()
        loaded = {}
        for path in opened - self._known.keys() - self._ignored:
            state = FileState.of(path) if self._is_part(Path(path)) else None
            if state is None or state.stamp is None:
                continue
            if self._is_new(state.stamp):
                self._stop_unless_its_own(path)
                continue
            self._known[path] = state
            # What a build makes differs from one build to the next, and follows from the sources.
            if not self._program.build:
                loaded[from_folder(self._program.folder, Path(path))] = state.digest
        return loaded

    def check_known(self, with_all_sources: bool) -> None:
        """Python reads a source whole, so the edit of one matters only if a process has read it since."""
        for path, state in list(self._known.items()):
            if (stamp := stamp_of(path)) == state.stamp:
                continue
            if stamp and path.endswith(".py") and not with_all_sources and path not in self._opened:
                continue
            if digest_of(path) == state.digest:
                self._known[path] = state._replace(stamp=stamp)
            else:
                self._stop_unless_its_own(path)
        for folder in self._suffixes:
            for path in self._new_files(folder):
                self._stop_unless_its_own(path)

    def _new_files(self, folder: Path) -> list[str]:
        """The files that have been added to a folder, and are of a kind that it had."""
        try:
            if (changed_ns := folder.stat().st_ctime_ns) == self._listed_ns.get(folder):
                return []
            paths = [path for path in folder.iterdir() if path.suffix in self._suffixes[folder]]
        except OSError:
            return []
        new = [path for path in paths if str(path) not in self._known and str(path) not in self._version.unwatched]
        new = [path for path in new if not is_hidden_or_run(path) and path.is_file() and self._may_follow(str(path))]
        # One that is still empty is looked at again.
        if not new:
            self._listed_ns[folder] = changed_ns
        return [str(path) for path in new if may_be_data(path) and self._is_new(stamp_of(path))]

    def _is_new(self, stamp: FileStamp | None) -> bool:
        return stamp is not None and stamp.changed_ns > self._version.taken_ns

    def _is_part(self, path: Path) -> bool:
        """Whether a file that the bot has opened belongs to it."""
        for top in (self._program.folder, *(file.resolve().parent for file in self._program.files if file.is_file())):
            if path.is_relative_to(top):
                below = [step for step in (path, *path.parents) if top in step.parents]
                return not any(map(is_hidden_or_run, below)) and self._may_follow(str(path))
        return path.suffix == ".py" and self._program.entry is None

    def _may_follow(self, path: str) -> bool:
        """A stranger's link to a file that keeps changing, such as the log, must not stop the run."""
        if self._program.entry is not None:
            return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self._program.folder))
        return not path.startswith(str(machine.solves_folder()))

    def _stop_unless_its_own(self, path: str) -> None:
        if not self._is_confined and self._is_its_output(path):
            self._ignore(path)
            return self._note(path)
        how = "was removed" if not os.path.exists(path) else "was changed" if path in self._known else "is new"
        lines = [
            f"{self.name} is no longer the bot that the run began with: {path} {how}.",
            "The run has stopped, to avoid mixing two versions. To continue with the same version, restore the file.",
            "Otherwise `resume` logs the change, and the new version plays the rest.",
        ]
        if not self._is_confined and self._program.folder in self._program.files:
            lines.append("If the bot writes that file itself, name the file's folder under 'writable' in its bot.toml.")
        raise VersionChanged("\n".join(lines))

    def _is_its_output(self, path: str) -> bool:
        """Whether a bot with the user's rights has changed the file itself."""
        program, file, noted = self._program, Path(path), self._noted()
        if path in noted:
            return True
        if program.reports_imports or file.suffix == ".py" or file in command_files(program):
            return False
        # Other programs report nothing, but one that keeps a log or a state begins to write it at once.
        return _PLAY_BEGUN not in noted or any(file.is_relative_to(program.folder / each) for each in program.writable)

    def _ignore(self, path: str) -> None:
        self._ignored.add(path)
        self._known.pop(path, None)

    def _note(self, entry: str) -> None:
        with contextlib.suppress(OSError), open(str(self._version.journal), "ab") as journal:
            journal.write(os.fsencode(entry) + b"\0")

    def _noted(self) -> list[str]:
        try:
            return os.fsdecode(Path(str(self._version.journal)).read_bytes()).split("\0")[:-1]
        except OSError:
            return []
