"""The files that one bot sees. They keep their paths, so that its messages make sense outside."""

import contextlib
import os
import stat
from collections.abc import Iterable, Sequence
from pathlib import Path

from harness.bots.sandbox.confinement import Confinement, Refusal
from harness.common import machine

_MOST_LINKS = 40


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def within(path: Path, folders: Iterable[Path]) -> bool:
    return not {path, *path.parents}.isdisjoint(folders)


def links_on(path: Path) -> dict[Path, str]:
    """Every symbolic link on the way to a path, and what it says."""
    links: dict[Path, str] = {}
    here, ahead, followed = Path("/"), list(path.parts), 0
    while ahead and followed < _MOST_LINKS:
        step = Path(os.path.normpath(here / ahead.pop(0)))
        if os.path.islink(step):
            links[step] = os.readlink(step)
            ahead[:0], followed = Path(links[step]).parts, followed + 1
        else:
            here = step
    return links


def refuse_leaks(own: Sequence[Path], granted: Sequence[Path], confinement: Confinement) -> None:
    """Raises `Refusal` if the bot's own paths, or those granted to it, would show what they must not."""
    secrets = [(what, real(path)) for what, path in confinement.secrets]
    bots = [(what, real(path)) for what, path in confinement.bots]
    for path in granted:
        if not os.path.exists(path):
            raise Refusal(f"it is granted {path}, which does not exist")
        for link in links_on(path):
            if within(link.parent, (folder for _, folder in bots)):
                raise Refusal(f"it is granted {path}, but {link} is a link that a bot chose. Grant the real path")
    mine = set(map(real, own))
    for path in (*own, *granted):
        shown = real(path)
        for what, hidden in (*secrets, *(bot for bot in bots if bot[1] not in mine)):
            if hidden == shown:
                raise Refusal(f"it could read {path}, which is {what}")
            if hidden.is_relative_to(shown):
                kind = "its folder" if path in own else "the granted folder"
                raise Refusal(f"{kind} {path} holds {what} ({hidden}). Keep the two apart")
        if path in granted and within(shown, (secret for _, secret in secrets)):
            raise Refusal(f"it is granted {path}, which is part of a run")


def refuse_contents(folder: Path) -> None:
    """Raises `Refusal` for a run in the folder, and for a pipe or a socket, which work even when read-only."""
    waiting = [str(folder)] if os.path.isdir(folder) else []
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
                    elif entry.is_file(follow_symlinks=False):
                        if entry.name == "log.jsonl" and _is_log(entry.path):
                            raise Refusal(f"{folder} holds a run ({os.path.dirname(entry.path)}). Move the run away")
                    elif not entry.is_symlink():
                        kind = "socket" if stat.S_ISSOCK(entry.stat().st_mode) else "pipe or device"
                        raise Refusal(f"{entry.path} is a {kind}, which its seats would share. Remove it")
        except OSError as error:
            raise Refusal(f"{error.filename!s:.300} cannot be looked into ({error.strerror})") from None


def _is_log(path: str) -> bool:
    with open(path, "rb") as file:
        return b'"type":"run"' in file.read(4096).replace(b" ", b"")


def mounts(
    own: Sequence[Path],
    granted: Sequence[Path],
    shared: Sequence[Path],
    folder: Path,
    confinement: Confinement,
    writable: bool,
) -> list[str]:
    """Bubblewrap's arguments. `shared` is the system and the runtimes; `writable` applies to `own`."""
    mine, given = set(map(real, own)), set(map(real, granted))
    hidden = {real(path): what for what, path in (*confinement.bots, *confinement.secrets)}
    # An installed program that another bot's command names is everyone's.
    hidden = {path: what for path, what in hidden.items() if path not in mine and not _is_installed(path)}
    shared = [path for path in dict.fromkeys(shared) if os.path.exists(path)]
    common = {path for path in map(real, shared) if not within(path, mine)}
    common = {path for path in common if not within(path.parent, common)}
    given = {path for path in given if not within(path, mine)}

    steps: dict[Path, list[str]] = {}
    for path in common | given | mine:
        steps[path] = ["--bind" if writable and path in mine else "--ro-bind", str(path), str(path)]
    covered = [path for path in hidden if within(path, common) and not within(path.parent, hidden)]
    secrets = {real(path) for _, path in confinement.secrets}
    for path in covered:
        if os.path.isdir(path):
            steps[path] = ["--tmpfs", str(path)]
        elif os.path.exists(path):
            steps[path] = ["--ro-bind", os.devnull, str(path)]
        elif path in secrets:
            raise Refusal(f"{hidden[path]} ({path}) would be among the programs that it reads. Choose another --out")
    shown = common | given | mine
    # Whoever can read the solves can test guesses at the hidden hands against their keys.
    solves = real(machine.solves_folder())
    if inside := [path for path in shown if within(path, [solves])]:
        raise Refusal(f"it could read {inside[0]}, which is the cache of solves")
    if within(solves, shown):
        with contextlib.suppress(OSError):  # Then no run can fill it either.
            solves.mkdir(mode=0o700, parents=True, exist_ok=True)
            steps[solves] = ["--tmpfs", str(solves)]
            covered.append(solves)
    for path in (*shared, *granted, *own, folder):
        for link, target in links_on(path).items():
            if not within(link, shown):
                steps[link] = ["--symlink", target, str(link)]
    if not within(real(folder), shown):
        steps[real(folder)] = ["--dir", str(real(folder))]
    # A folder before what is in it, so that the deeper rule wins.
    words = [word for path in sorted(steps) for word in steps[path]]
    return words + [word for path in covered if os.path.isdir(path) for word in ("--remount-ro", str(path))]


def _is_installed(path: Path) -> bool:
    return path.parent.name == "bin" and os.path.isfile(path) and os.access(path, os.X_OK)
