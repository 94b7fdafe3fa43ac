"""Builds the specification of one bot's sandbox, on the machine where the bot runs."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from harness.bots.confinement import builds, runtimes
from harness.bots.confinement.backends import find_backend
from harness.bots.confinement.copies import plan_copy
from harness.bots.confinement.folders import PathsToHide, is_environment, scan
from harness.bots.confinement.grants import default_memory
from harness.bots.confinement.policy import Confinement, Refusal
from harness.bots.confinement.refusals import refuse_leaks
from harness.bots.confinement.runnable import Runnable
from harness.bots.confinement.view import ViewBuilder, links_on, real, within
from harness.bots.forks import start_variables
from harness.bots.ports import place_for_sockets
from harness.bots.sandbox.seccomp import seccomp_filter
from harness.bots.sandbox.spec import Access, SandboxSpec, ancestors
from harness.common import machine

_NAME_SERVICE = ("/etc/hosts", "/etc/resolv.conf", "/etc/nsswitch.conf", "/etc/gai.conf")
_CERTIFICATES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "PIP_CERT")
_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_BUILD_SETTINGS = ("/etc/maven", "/etc/m2.conf")


@dataclass(frozen=True, slots=True)
class PreparedSandbox:
    """A sandbox's specification, and the environment variables of the process in it."""

    spec: SandboxSpec
    env: Mapping[str, str]


class SandboxBuilder:
    """Prepares the sandboxes of seats and builds. It caches its work, since a bot is started many times."""

    def __init__(self) -> None:
        self._seats: dict[tuple[object, ...], PreparedSandbox] = {}
        self._scans: dict[Path, PathsToHide] = {}

    def for_seat(self, program: Runnable, confinement: Confinement) -> PreparedSandbox:
        """Raises `Refusal`."""
        key = program.spec, program.folder, program.words, repr((program.grants, program.env)), confinement
        if key not in self._seats:
            self._seats[key] = self._prepare(program, confinement, for_build=False)
        return self._seats[key]

    def for_build(self, program: Runnable, confinement: Confinement) -> PreparedSandbox:
        """Raises `Refusal`."""
        return self._prepare(program, confinement, for_build=True)

    def forget(self) -> None:
        """Clears the caches. Call it after a build, since that changes the bot's folder."""
        self._seats.clear()
        self._scans.clear()

    def _prepare(self, program: Runnable, confinement: Confinement, for_build: bool) -> PreparedSandbox:
        own, granted = shown_paths(program, confinement), [Path(path) for path in program.grants.get("read", ())]
        _check_own(own, for_build)
        refuse_leaks(own, granted, confinement)
        network = bool(program.grants.get("network")) or (for_build and confinement.online_builds)
        found = _runtimes(program, confinement, for_build)
        python = runtimes.referee_python()
        shared = [*runtimes.system_paths(), *python, *found.paths]
        env = {name: os.environ[name] for name in _THREAD_COUNTS if name in os.environ}
        env |= {"LANG": "C.UTF-8", **start_variables(), "PATH": found.search_path(), **runtimes.python_variables()}
        if network:
            certificates = {name: os.environ[name] for name in _CERTIFICATES if _is_certificates(os.getenv(name, ""))}
            shared += map(Path, (*_NAME_SERVICE, *certificates.values()))
            env |= certificates

        view = ViewBuilder()
        view.list_only([runtimes.packages()[0].parent])
        if not (confinement.strict or program.entry):
            roots, editable = runtimes.editable_packages()
            view.list_only(roots)
            view.hide(run for path in editable for run in self._scan(real(path), confinement).runs)
            shared += [path for path in editable if not within(real(path), map(real, own))]
        hidden = _hidden(own, confinement, shared)
        view.hide(hidden)
        if within(solves := machine.solves_folder(), map(real, (*own, *granted, *shared))):
            with contextlib.suppress(OSError):  # Only what exists can be covered.
                solves.mkdir(mode=0o700, parents=True, exist_ok=True)
        view.show(shared)
        view.show(granted)
        view.add_way_to(program.folder)
        memory = program.grants.get("memory") or default_memory()
        if for_build:
            setup = builds.build_setup(program.folder, network)
            view.show([*_BUILD_SETTINGS, *setup.borrowed])
            view.show([setup.home], Access.WRITE)
            env |= setup.env
            memory = max(memory, machine.total_memory() // 2)
        for path in own:
            self._show_own(view, path, program, confinement, for_build)

        backend = confinement.backend or find_backend()
        spec = SandboxSpec(
            backend=backend,
            view=view.build(),
            folder=os.path.realpath(program.folder),
            filter=seccomp_filter(backend, for_build),
            memory=memory,
            network=network,
            for_build=for_build,
        )
        if program.writable and not for_build:
            never_copied = {os.path.realpath(path) for path in python}
            spec = replace(spec, copy=plan_copy(spec.folder, program.writable, spec.view, never_copied, memory))
        return PreparedSandbox(spec, {**env, **program.env, **_granted_variables(program)})

    def _show_own(
        self, view: ViewBuilder, path: Path, program: Runnable, confinement: Confinement, for_build: bool
    ) -> None:
        access = Access.WRITE if for_build else Access.READ
        if confinement.strict or not path.is_dir():
            return view.show([path], access)
        found = self._scan(folder := real(path), confinement)
        dot_names = [each for each in found.dot_names if not _runs_command(each, program)]
        if for_build:
            # Dot names in subfolders mostly come from build tools. An entry's folder holds none of the user's files.
            needed = {str(folder / name) for name in builds.dot_names_for_build(folder)}
            dot_names = [each for each in dot_names if each not in needed and Path(each).parent == folder]
            dot_names *= not program.entry
        view.hide([*found.runs, *found.special_files, *found.unreadable, *dot_names])
        if str(folder) in found.runs or str(folder) in found.unreadable:
            raise Refusal(f"its folder {path} is a run's, or cannot be listed. Move the bot elsewhere")
        if for_build:
            return view.show([path], access)
        view.add_way_to(path)
        view.show_entries(str(folder), {above for run in found.runs for above in ancestors(run)})

    def _scan(self, folder: Path, confinement: Confinement) -> PathsToHide:
        if folder not in self._scans:
            skipped = {os.path.realpath(path) for _, path in confinement.secrets}
            self._scans[folder] = scan(str(folder), skipped)
        return self._scans[folder]


def shown_paths(program: Runnable, confinement: Confinement) -> list[Path]:
    """The bot's own files and folders. By default those of a .py file include the folder that it is in."""
    own = list(program.own_paths)
    if program.reports_imports and not confinement.strict:
        # Python looks for a linked script's modules beside the real file.
        beside = [folder for path in own if path.is_file() for folder in (real(path).parent, path.parent)]
        own += [folder for folder in dict.fromkeys(beside) if not _is_everybodys(real(folder))]
    return own


def _is_everybodys(folder: Path) -> bool:
    """The user's home and the temporary folders hold much that is not the bot's."""
    general = (os.path.expanduser("~"), tempfile.gettempdir(), "/tmp", "/var/tmp", "/dev/shm")
    return real(general[0]).is_relative_to(folder) or folder in map(real, general)


def _check_own(own: list[Path], for_build: bool) -> None:
    for path in own:
        if not os.path.exists(path):
            raise Refusal(f"{path} is gone")
        if real(path) in (Path("/"), real(place_for_sockets())):
            raise Refusal(f"its folder {path} holds every seat's temporary files. Give it a folder of its own")
    # The referee's Python stays read-only inside a build's folder, but a checkout of the harness would not.
    source = real(runtimes.packages()[0].parent)
    if for_build and "-packages" not in source.name and within(source / "harness", map(real, own)):
        raise Refusal("its build could change the referee, which is installed in its folder. Move the bot elsewhere")


def _hidden(own: list[Path], confinement: Confinement, shared: list[Path]) -> list[Path]:
    """What must be covered wherever it lies within something that is shown."""
    mine = set(map(real, own))
    others = [real(path) for _, path in confinement.bots]
    # An installed program that another bot's command names is everyone's, and a module in its own folder is its own.
    others = [
        path
        for path in others
        if path not in mine and not (path.is_file() and (path.parent in mine or _is_program(path)))
    ]
    for what, path in confinement.secrets:
        if not os.path.exists(path) and within(real(path), map(real, shared)):
            raise Refusal(f"{what} ({path}) is inside a system folder that the bot can read. Choose another --out")
    ours: list[Path | str] = [
        machine.solves_folder(),
        builds.build_caches(),
        machine.state_folder(),
        place_for_sockets(),
    ]
    ours += confinement.also_hidden
    return [*others, *(real(path) for path in (*ours, *(path for _, path in confinement.secrets)))]


def _is_program(path: Path) -> bool:
    return path.parent.name == "bin" and os.access(path, os.X_OK)


def _runs_command(path: str, program: Runnable) -> bool:
    """Whether that dot name holds the bot's program, or is an environment that its command may run in."""
    if not program.command or program.command[0] in ("{python}", sys.executable):
        return False
    started = real(program.folder) / program.command[0]
    steps = [real(started), *map(Path, links_on(started))] if "/" in program.command[0] else []
    return is_environment(path) or any(step.is_relative_to(path) for step in steps)


def _runtimes(program: Runnable, confinement: Confinement, for_build: bool) -> runtimes.Runtimes:
    strangers = {real(builds.build_caches()), *(real(path) for _, path in confinement.bots if os.path.isdir(path))}
    named = [
        word
        for word in (program.build if for_build else program.command)[:1]
        if word not in ("{python}", sys.executable)
    ]
    found = runtimes.find_runtimes(named, program.folder, strangers, by_organiser=program.spec.startswith("cmd:"))
    if named or for_build:
        usual = runtimes.USUAL_PROGRAMS + (runtimes.USUAL_BUILD_TOOLS if for_build else ())
        more = runtimes.find_runtimes(usual, program.folder, strangers, by_organiser=False)
        found.paths += more.paths
        found.folders += more.folders
    if not (confinement.strict or program.entry):
        # The user chose this bot, so a virtual environment that its command names by its full path is shown too.
        found.paths += [part for word in named if os.path.isabs(word) for part in runtimes.environment_of(Path(word))]
    # A granted folder of programs is searched too.
    granted = [Path(path) for path in program.grants.get("read", ())]
    found.folders += [entry for entry in os.get_exec_path() if within(Path(entry), granted)]
    return found


def _is_certificates(path: str) -> bool:
    return os.path.isabs(path) and os.path.isfile(path)


def _granted_variables(program: Runnable) -> dict[str, str]:
    names = program.grants.get("env", ())
    if missing := [name for name in names if name not in os.environ]:
        raise Refusal(f"it is granted the variable {missing[0]}, which is not set. Export it first")
    return {name: os.environ[name] for name in names}
