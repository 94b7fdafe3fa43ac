"""Builds and starts bots, and makes sure that none of their processes outlives the launcher."""

import asyncio
import errno
import os
import secrets
import shlex
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from harness.bots.confinement import builds
from harness.bots.confinement.advice import trust_advice
from harness.bots.confinement.builder import PreparedSandbox, SandboxBuilder, shown_paths
from harness.bots.confinement.policy import Refusal
from harness.bots.confinement.runnable import Runnable
from harness.bots.forks import ForkServer, can_run_in_fork
from harness.bots.ports import place_for_sockets, reserve_port
from harness.bots.process import CLOSING_TIME, Process, StartFailure
from harness.bots.reaper import remove_folder
from harness.bots.supervisor import CONFINING, StartRequest
from harness.common.errors import StartError, UserError
from harness.protocol import ADDRESS_VARIABLE, REPORT_FILES_VARIABLE, WATCH_STDIN_VARIABLE

BUILD_TIME = 900.0
_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.EAGAIN, errno.ENOMEM)


class OutOfResources(UserError):
    """Raised when the machine runs out of a resource. That is no bot's fault, so the run stops instead."""


@dataclass(frozen=True, slots=True)
class LaunchedProgram:
    """A bot's process, or its build's. `address` is where the referee reaches a bot."""

    name: str
    program: Runnable
    process: Process
    words: tuple[str, ...]
    address: str = ""

    def error(self, failed: str, why: str, advice: str = "") -> StartError:
        """As in `error("did not start", "it exited with status 1")`. Raises `OutOfResources` if that is the cause."""
        program, output = self.program, self.process.output.last_lines(40)
        if failure := self.process.start_failure:
            why = self._why_it_never_ran(failure)
        lines = [
            f"{self.name} {failed}: {why}.",
            f"  command: {shlex.join(self.words)}",
            f"  folder:  {program.folder}",
        ]
        if program.confinement:
            seen = [*map(str, shown_paths(program, program.confinement)), *program.grants.get("read", ())]
            lines.append(
                f"  sandbox: it can read only {', '.join(seen)}{' and ' if seen else ''}its language's runtime"
            )
        if output or not failure:
            lines += ["  last output:", *(f"    {line}" for line in output.split("\n"))] if output else ["  no output"]
        has_manifest = program.own_paths == (program.folder,)
        if program.confinement and self.address and has_manifest and os.strerror(errno.EROFS) in output:
            advice = "For a private copy of its folder to write in, put writable = true in its bot.toml."
        lines += advice.splitlines()
        return StartError("\n".join([*lines, *([trust_advice(self.name)] if program.confinement else [])]))

    def _why_it_never_ran(self, failure: StartFailure) -> str:
        if failure.errno in _SHORTAGES:
            raise _shortage(failure.reason)
        if not self.program.folder.is_dir():
            return "its folder is gone"
        if failure.step == CONFINING:
            return f"its sandbox could not be made ({failure.reason})"
        if failure.errno == errno.ENOENT and "/" not in self.words[0]:
            return f"'{self.words[0]}' is not installed, or is not on the PATH"
        return f"cannot run '{self.words[0]}' ({failure.reason})"


class Launcher:
    """Builds and starts bots. Use it with `async with`; leaving kills whatever it started."""

    def __init__(self) -> None:
        self._running: set[Process] = set()
        self._killed_late: set[str] = set()
        self._sandboxes = SandboxBuilder()

    async def __aenter__(self) -> Self:
        try:
            # The temporary folder, which is removed with the launcher, however the referee ends.
            self.folder = Path(tempfile.mkdtemp(prefix="bridge-", dir=place_for_sockets()))
            self._server = ForkServer(str(self.folder))
        except OSError as error:
            raise StartError(f"Cannot make a temporary folder for the bots' sockets: {error}") from None
        return self

    async def __aexit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if error is None:
                await self.wait_for_closing()
        finally:
            for process in list(self._running):
                process.abandon()
            self._server.close()
            remove_folder(str(self.folder))

    async def wait_for_closing(self) -> None:
        """Waits for the bots that have been asked to stop, which takes at most `CLOSING_TIME`."""
        await asyncio.gather(*(process.wait() for process in self._running if process.is_closing))

    async def build(self, name: str, program: Runnable) -> None:
        """Runs the bot's build, if it has one. Raises `StartError`."""
        if not program.build:
            return
        sandbox = self._sandbox(name, program, for_build=True)
        dot_names, words = {*program.folder.glob(".*")}, _filled(program.build, program.python, "")
        process = self._start(name, program, words, {}, self._new_place(), sandbox)
        process.close_input()
        is_in_time = await process.wait(BUILD_TIME)
        await process.kill()
        self._sandboxes.forget()
        if sandbox:
            builds.remember_made(program.folder, (path.name for path in {*program.folder.glob(".*")} - dot_names))
        if not is_in_time or process.ended.result() != 0:
            why = f"the command {process.describe_end()}" if is_in_time else f"it took {BUILD_TIME / 60:g} minutes"
            is_offline = sandbox and not sandbox.spec.network
            advice = "This build can download packages only with --online-builds." if is_offline else ""
            raise LaunchedProgram(name, program, process, words).error("did not build", why, advice)

    def launch(self, name: str, program: Runnable) -> LaunchedProgram:
        """Starts one process of the bot, without waiting for it to listen. Raises `StartError`."""
        sandbox = self._sandbox(name, program, for_build=False)
        place = self._new_place()
        reserved = reserve_port() if program.transport == "tcp" else None
        port = reserved.getsockname()[1] if reserved else None
        path = sandbox.spec.backend.socket_path(os.path.realpath(place)) if sandbox else f"{place}/bot"
        address = f"127.0.0.1:{port}" if port else f"unix:{path}"
        env = {ADDRESS_VARIABLE: address, WATCH_STDIN_VARIABLE: "1"}
        env |= {} if program.house else {REPORT_FILES_VARIABLE: "1"}
        words = _filled(program.words, program.python, address)
        process = self._start(name, program, words, env, place, sandbox, port)
        if reserved:
            process.ended.add_done_callback(lambda _: reserved.close())
        return LaunchedProgram(name, program, process, words, f"unix:{place}/bot" if sandbox else address)

    def _sandbox(self, name: str, program: Runnable, for_build: bool) -> PreparedSandbox | None:
        if program.confinement is None:
            return None
        try:
            return (self._sandboxes.for_build if for_build else self._sandboxes.for_seat)(program, program.confinement)
        except Refusal as refusal:
            raise refusal.for_bot(name) from None

    def _new_place(self) -> Path:
        """A folder for one process alone: its socket, and its temporary files. No other bot can guess its name."""
        place = self.folder / secrets.token_hex(6)
        try:
            place.mkdir()
            (place / "tmp").mkdir()
        except OSError as error:
            raise OutOfResources(f"Cannot make {place} for a bot's socket: {error.strerror}.") from None
        return place

    def _start(
        self,
        name: str,
        program: Runnable,
        words: tuple[str, ...],
        variables: dict[str, str],
        place: Path,
        sandbox: PreparedSandbox | None,
        port: int | None = None,
    ) -> Process:
        """The one way in which a bot's code comes to run. With no `sandbox`, it has the user's rights."""
        real_place = os.path.realpath(place)
        if sandbox:
            scratch = sandbox.spec.backend.scratch_folder(real_place)
            env = {"HOME": scratch, "TMPDIR": scratch, **sandbox.env, **variables}
        else:
            env = {**os.environ, "TMPDIR": str(place / "tmp"), **program.env, **variables}
        request = StartRequest(
            words=words,
            folder=str(program.folder),
            env=env,
            place=real_place,
            name=name,
            sandbox=sandbox.spec if sandbox else None,
            # A bot's own variables may be for the interpreter's start.
            in_this_python=not program.env and can_run_in_fork(words, env),
            inherited=program.inherited,
            relayed_port=port,
        )

        def forget(process: Process) -> None:
            self._running.discard(process)
            remove_folder(str(place))
            if process.was_killed_late and name not in self._killed_late:
                self._killed_late.add(name)
                late = f"it had not exited {CLOSING_TIME:g} s after its last match, so what it was saving may be lost"
                print(f"Warning: {name} was killed: {late}.", file=sys.stderr)

        try:
            process = Process(self._server.start(request), place / "bot", forget)
        except OSError as error:
            remove_folder(str(place))
            raise _shortage(str(error.strerror)) from None
        if sandbox and sandbox.spec.copy and (copy := sandbox.spec.backend.copy_folder(real_place)):
            process.output.copied_folder = copy, str(program.folder)
        self._running.add(process)
        return process


def _shortage(reason: str) -> OutOfResources:
    return OutOfResources(f"Cannot start more bots: {reason}. Try fewer --jobs.")


def _filled(words: tuple[str, ...], python: str, address: str) -> tuple[str, ...]:
    return tuple(word.replace("{python}", python).replace("{address}", address) for word in words)
