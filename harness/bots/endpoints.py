"""The usual kinds of endpoint: a program that the referee starts, an address, and a missing bot."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from msgspec import UNSET

from harness.bots.confinement.policy import Confinement
from harness.bots.entrant import Endpoint
from harness.bots.environments import Environment, SetupCommand
from harness.bots.fingerprint import fingerprint, listing
from harness.bots.process import EXIT_TIME
from harness.bots.requirements import Requirements
from harness.bots.revisions import Revision
from harness.bots.version import Version, from_folder
from harness.common.errors import StartError
from harness.protocol import DEBUG_VARIABLE

if TYPE_CHECKING:
    from harness.bots.launcher import LaunchedProgram, Launcher
    from harness.bots.link import Link
    from harness.protocol import bot_pb2 as pb

# With a file's name after it, the command of a bot that is one Python file.
SCRIPT_COMMAND = ("{python}", "-P", "-u", "-m", "harness.sdk")


@dataclass(frozen=True, kw_only=True)
class Program(Endpoint):
    """A bot that the referee starts, with one process for each seat.

    `command` runs in `folder`. `files` are the files and folders that the bot consists of.
    """

    command: tuple[str, ...]
    folder: Path
    build: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    transport: str = "unix"
    house: bool = False
    house_version: str = ""
    # Descriptors of ours that its process is given.
    inherited: tuple[int, ...] = ()
    # Seconds to exit once its standard input closes.
    exit_time: float = EXIT_TIME
    # The parts of its folder of which the sandbox gives each seat a copy.
    writable: tuple[str, ...] = ()
    # Its folder's name under the run's entries/, if the run has its own copy of the bot.
    entry: str | None = None
    # For SPEC@REV, where its files come from.
    revision: Revision | None = None
    # The packages that it asks for, which give it an environment of its own.
    requirements: Requirements | None = None
    # The version that plays, once the run has fixed it.
    version: Version | None = None
    # These are set for a confined bot.
    confinement: Confinement | None = None
    grants: Mapping[str, Any] = field(default_factory=dict)

    @property
    def words(self) -> tuple[str, ...]:
        """What is run, which for some kinds is more than the bot's own command."""
        return self.command

    @property
    def own_paths(self) -> tuple[Path, ...]:
        return () if self.house else self.files

    @property
    def reports_imports(self) -> bool:
        """Whether the SDK loads it, and so reports the files that it opens from its very first line."""
        return self.command[:5] == SCRIPT_COMMAND

    @property
    def has_build(self) -> bool:
        return bool(self.build or self.requirements)

    @property
    def environment(self) -> Environment | None:
        if self.requirements is None:
            return None
        requirements = self.requirements.of_an_entry() if self.entry else self.requirements
        return Environment(requirements, wheels_only=bool(self.entry), is_confined=self.confinement is not None)

    @property
    def python(self) -> str:
        """What {python} stands for."""
        return str(environment.python) if (environment := self.environment) else sys.executable

    @property
    def packages(self) -> Mapping[str, str] | None:
        """The versions of the packages in its own environment, if that has been made on this machine."""
        return environment.packages if (environment := self.environment) else None

    @property
    def advice_when_late(self) -> str:
        if self.folder not in self.files:
            return ""
        return "If it is only slow, raise start-time in its bot.toml (at most 600 s). --start-time overrides it."

    async def prepare(self, launcher: Launcher, name: str) -> None:
        if environment := self.environment:
            await self._make(environment, launcher, name)
        build = partial(launcher.build, name, self._as_run())
        await (self.revision.build_once(build) if self.revision and self.build else build())

    def launch(self, launcher: Launcher, name: str) -> LaunchedProgram:
        return launcher.launch(name, self._as_run())

    async def _make(self, environment: Environment, launcher: Launcher, name: str) -> None:
        confinement = self.confinement or Confinement(online_builds=True)
        others = [path for _, path in (*confinement.secrets, *confinement.bots)] + list(confinement.also_hidden)
        hidden = [path.resolve() for path in others if self.folder.resolve() in path.resolve().parents]
        is_online = confinement.online_builds or bool(self.grants.get("network"))
        try:
            await environment.make(self.folder, hidden, is_online, partial(self._run_step, launcher, name))
        except OSError as error:
            raise StartError(f"{name} did not build: its environment cannot be made in the cache: {error}") from None

    async def _run_step(self, launcher: Launcher, name: str, step: SetupCommand) -> None:
        """Runs a step of the making of its environment as a build, which sees nothing of the bot's own folder."""
        build = replace(self, command=(), build=step.words, env=step.env, folder=step.folder, files=(step.folder,))
        await launcher.build(name, replace(build, requirements=None, grants=self._reading(step.reads)))

    def _as_run(self) -> Self:
        """With the programs that its commands mean, and the right to read its environment."""
        program = replace(self, command=self._located(self.command), build=self._located(self.build))
        if environment := self.environment:
            command = ("{python}", *self.command[1:])
            program = replace(program, command=command, grants=self._reading([str(environment.folder)]))
        return program

    def _reading(self, paths: Sequence[str]) -> Mapping[str, Any]:
        return {**self.grants, "read": [*self.grants.get("read", ()), *paths]}

    def _located(self, words: tuple[str, ...]) -> tuple[str, ...]:
        """The command, with ./ before a bare name that means the program in the bot's folder."""
        if not words or "/" in words[0] or not os.path.isfile(beside := self.folder / words[0]):
            return words
        # A cmd: finds its program as a shell does, unless that would find none.
        is_meant = (self.folder in self.files and os.access(beside, os.X_OK)) or not shutil.which(words[0])
        return (f"./{words[0]}", *words[1:]) if is_meant else words

    def link(self, launched: LaunchedProgram | None, hello: pb.Hello, start_time: float) -> Link:
        from harness.bots.link import GrpcLink

        assert launched is not None
        return GrpcLink(launched.address)

    def confined(self, confinement: Confinement, grants: Mapping[str, Any]) -> Self:
        if self.revision:
            secrets, bots = (paths + self._committed(paths) for paths in (confinement.secrets, confinement.bots))
            confinement = replace(confinement, secrets=secrets, bots=bots)
        return replace(self, confinement=confinement, grants=grants)

    def _committed(self, paths: tuple[tuple[str, Path], ...]) -> tuple[tuple[str, Path], ...]:
        """The copies of those paths in a revision's folder. The deals and other bots may have been committed too."""
        copies = ((what, self.revision and self.revision.copy_of(path)) for what, path in paths)
        return tuple((what, copy) for what, copy in copies if copy and self.folder in copy.parents)

    def debugged(self, descriptors: str, stops: Sequence[tuple[int, int]]) -> Self | None:
        if self.needs_whole_deals or not any(re.search(r"python|pypy|\.py$", word) for word in self.command):
            return None
        words = " ".join([descriptors, *(f"{deal}:{action}" for deal, action in stops)])
        return replace(self, env={**self.env, DEBUG_VARIABLE: words}, inherited=(*map(int, descriptors.split()),))

    def facts(self) -> dict[str, Any]:
        if self.house:
            facts = {"house": True, "fingerprint": fingerprint(listing(self.words, self.files), {}), "uses": ()}
            return facts | ({"version": self.house_version} if self.house_version else {})
        version = self.version or Version.of(self)
        uses = sorted(self.folder / name for name in version.used)
        commit = {"revision": self.revision.written, "commit": self.revision.commit} if self.revision else {}
        return {
            "fingerprint": version.fingerprint(self.folder),
            "folder": str(self.folder) if self.spec.startswith("cmd:") else None,
            # A copy may be somewhere else when the run is resumed.
            "uses": tuple(from_folder(self.folder, path) if self.entry or commit else str(path) for path in uses),
            "entry": self.entry,
            "packages": UNSET if version.packages is None else version.packages,
            **commit,
        }


@dataclass(frozen=True, kw_only=True)
class Address(Endpoint):
    """A bot that is already serving at a gRPC address."""

    address: str
    tls: bool = False
    trusted: bool = True

    def link(self, launched: LaunchedProgram | None, hello: pb.Hello, start_time: float) -> Link:
        from harness.bots.link import GrpcLink

        return GrpcLink(self.address, self.tls)


@dataclass(frozen=True, kw_only=True)
class Absent(Endpoint):
    """A placeholder for a bot that is missing or is not needed. It never starts."""

    why: str

    def launch(self, launcher: Launcher, name: str) -> None:
        raise StartError(self.why)
