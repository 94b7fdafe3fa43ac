"""Builds and starts bots, and sees that nothing of theirs outlives it."""

import asyncio
import contextlib
import errno
import os
import secrets
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from harness.bots import reaper
from harness.bots.endpoints import Program
from harness.bots.forks import ForkServer
from harness.bots.ports import place_for_sockets, reserve_port
from harness.bots.process import Command, Process, spawn
from harness.bots.sandbox.bubblewrap import Walls, find_bubblewrap
from harness.bots.sandbox.builder import WallBuilder
from harness.bots.sandbox.confined import ConfinedProcess
from harness.bots.sandbox.confinement import Refusal
from harness.common.errors import StartError, UserError
from harness.protocol import ADDRESS_VARIABLE, REPORT_FILES_VARIABLE, WATCH_STDIN_VARIABLE

BUILD_TIME = 900.0
_RELAY = str(Path(__file__).with_name("sandbox") / "relay.py")
_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.EAGAIN, errno.ENOMEM)


class RefereeShortage(UserError):
    """The machine has run out of something. That is no bot's fault, so the run stops instead."""


@dataclass(frozen=True, slots=True)
class Launched:
    program: Program
    process: Process
    command: Command
    address: str

    def error(self, what: str, advice: str = "") -> StartError:
        return _start_error(self.program, what, self.command, self.process, advice)


def _start_error(
    program: Program, what: str, command: Command, process: Process | None = None, advice: str = ""
) -> StartError:
    """`what` is a sentence, such as "mybot did not start: it exited with status 1"."""
    lines = [f"{what}.", f"  command: {command}", f"  folder:  {command.folder}"]
    if program.confinement is not None and not program.house:
        seen = [*map(str, program.own_paths), *program.grants.get("read", ()), "its runtime"]
        lines.append(f"  sandbox: it sees only {', '.join(seen)}; an event file can grant more")
    if process is not None:
        output = process.output.last_lines(40)
        lines += ["  last output:", *(f"    {line}" for line in output.split("\n"))] if output else ["  no output"]
        if program.confinement and program.folder in program.files and os.strerror(errno.EROFS) in output:
            advice = "To write in its folder under --sandbox, it needs writable = true in its bot.toml."
    return StartError("\n".join([*lines, *advice.splitlines()]))


class Launcher:
    """Use it with `async with`; leaving kills whatever it started."""

    def __init__(self) -> None:
        self._prefix = secrets.token_hex(8)
        self._count = 0
        self._running: set[Process] = set()
        self._builder = WallBuilder()
        self._forks = ForkServer(f"{self._prefix}-0.")

    async def __aenter__(self) -> Self:
        try:
            self._folder = Path(tempfile.mkdtemp(prefix="bridge-", dir=place_for_sockets()))
        except OSError as error:
            raise StartError(f"Cannot make a temporary folder for the bots' sockets: {error}") from None
        self._reaper = subprocess.Popen(
            [sys.executable, "-I", "-S", reaper.__file__, self._folder, self._prefix],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await asyncio.gather(*(process.kill() for process in self._running))
        finally:
            self._forks.close()
            self._reaper.communicate()
            reaper.remove_folder(str(self._folder))

    @property
    def folder(self) -> Path:
        """The temporary folder, which is removed with the launcher."""
        return self._folder

    async def build(self, name: str, program: Program) -> None:
        """Runs the bot's build, if it has one. Raises `StartError`."""
        if not program.build:
            return
        walls = self._walls(name, program, for_build=True)
        place = self._new_place()
        command = Command(_filled(program.build, ""), program.folder, _environment(program, walls, place))
        process = self._spawn(program, f"{name} did not build", command, place, walls)
        process.ended.add_done_callback(lambda _: self._builder.forget())
        process.close_input()
        if not await process.wait(BUILD_TIME):
            await process.kill()
            raise _start_error(program, f"{name} did not build within {BUILD_TIME / 60:g} minutes", command, process)
        if process.ended.result() != 0:
            what = f"{name} did not build: the command {process.describe_end()}"
            if walls and not walls.network:
                what += ". A confined build can download packages only with --online-builds"
            raise _start_error(program, what, command, process)

    def launch(self, name: str, program: Program) -> Launched:
        """Starts one process of the bot, without waiting for it to listen. Raises `StartError`."""
        walls = self._walls(name, program, for_build=False)
        place = self._new_place()
        path = f"/{walls.socket_folder}/bot" if walls else f"{place}/bot"
        reserved = reserve_port() if program.transport == "tcp" else None
        port = reserved.getsockname()[1] if reserved else None
        address = f"127.0.0.1:{port}" if port else f"unix:{path}"
        env = {**_environment(program, walls, place), ADDRESS_VARIABLE: address, WATCH_STDIN_VARIABLE: "1"}
        env |= {} if program.house else {REPORT_FILES_VARIABLE: "1"}
        started = command = Command(_filled(program.words, address), program.folder, env)
        if walls and port:
            started = replace(command, words=(sys.executable, "-I", "-S", _RELAY, path, str(port), *command.words))
        process = self._spawn(program, f"{name} did not start", started, place, walls)
        if reserved:
            process.ended.add_done_callback(lambda _: reserved.close())
        return Launched(program, process, command, f"unix:{place}/bot" if walls else address)

    def _walls(self, name: str, program: Program, for_build: bool) -> Walls | None:
        if program.confinement is None:
            return None
        find_bubblewrap()
        try:
            return (self._builder.for_build if for_build else self._builder.for_seat)(program, program.confinement)
        except Refusal as refusal:
            raise StartError(f"{name} is refused by --sandbox: {refusal}.") from None

    def _new_place(self) -> Path:
        """A folder for one process alone: its socket, and its temporary files."""
        self._count += 1
        place = self._folder / str(self._count)
        try:
            place.mkdir()
            (place / "tmp").mkdir()
        except OSError as error:
            raise RefereeShortage(f"Cannot make {place} for a bot's socket: {error.strerror}.") from None
        return place

    def _spawn(self, program: Program, failure: str, command: Command, place: Path, walls: Walls | None) -> Process:
        def forget(process: Process) -> None:
            self._running.discard(process)
            self._tell_reaper(f"-{process.pid}")
            reaper.remove_folder(str(place))

        tag = f"{self._prefix}-{place.name}."
        try:
            if walls is None:
                # A bot's own variables may be for the interpreter's start.
                process = Process(command, tag, forget, program.inherited, spawn if program.env else self._forks.start)
            else:
                walls = replace(walls, env=command.env)
                process = ConfinedProcess(find_bubblewrap(), walls, command.words, place / "bot", tag, forget)
        except OSError as error:
            reaper.remove_folder(str(place))
            if error.errno in _SHORTAGES:
                raise RefereeShortage(f"Cannot start more bots: {error.strerror}. Try fewer --jobs.") from None
            raise _start_error(program, f"{failure}: {_why_not(error, command)}", command) from None
        self._running.add(process)
        self._tell_reaper(f"+{process.pid}")
        return process

    def _tell_reaper(self, line: str) -> None:
        assert self._reaper.stdin is not None
        with contextlib.suppress(OSError, ValueError):
            self._reaper.stdin.write(f"{line}\n".encode())


def _environment(program: Program, walls: Walls | None, place: Path) -> dict[str, str]:
    return dict(walls.env) if walls else {**os.environ, "TMPDIR": str(place / "tmp"), **program.env}


def _filled(words: tuple[str, ...], address: str) -> tuple[str, ...]:
    return tuple(word.replace("{python}", sys.executable).replace("{address}", address) for word in words)


def _why_not(error: OSError, command: Command) -> str:
    program = command.words[0]
    if command.folder is not None and not command.folder.is_dir():
        return "its folder is gone"
    if isinstance(error, FileNotFoundError) and "/" not in program:
        return f"'{program}' is not installed, or is not on the PATH"
    return f"cannot run '{program}' ({error.strerror})"
