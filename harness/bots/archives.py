"""Packs the bots' files into one archive for a cluster's workers, and unpacks it there."""

import contextlib
import hashlib
import os
import stat
import sys
import tarfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import IO

from harness.bots.confinement.builder import shown_paths
from harness.bots.confinement.policy import Refusal
from harness.bots.confinement.refusals import refuse_leaks
from harness.bots.endpoints import Program
from harness.bots.entrant import Endpoint, Entrant
from harness.bots.fingerprint import source_files
from harness.bots.house import house_robot
from harness.bots.version import Version
from harness.common.errors import InputError, StartError, UserError
from harness.config.toml_file import read_toml
from harness.runs.log import LOG_NAME

_NEVER_SENT = {".git", ".hg", ".svn", "__pycache__"}
# At the top of a folder that has a `build`, which makes them anew for the worker's own system.
_BUILT = {"node_modules", "target", "venv", ".venv"}
# The limits up to which the folder of a .py file is sent with it.
_MOST_FILES_BESIDE, _MOST_BYTES_BESIDE = 2_000, 64 << 20


@dataclass(frozen=True, slots=True)
class PackedBot:
    """An entrant whose files are in the archive. They have their full paths there, below `root`."""

    entrant: Entrant
    root: str = ""
    # A house robot's fingerprint.
    fingerprint: str | None = None
    # The hash of each file that its command names by a full path.
    named: Mapping[str, str | None] = field(default_factory=dict)


def refusal(entrant: Entrant) -> StartError | None:
    """What the sandbox has against a bot's folder as it is here, where its copy on a worker would look harmless."""
    try:
        if isinstance(program := entrant.endpoint, Program) and program.confinement is not None:
            refuse_leaks(shown_paths(program, program.confinement), (), program.confinement)
    except Refusal as reason:
        return reason.for_bot(entrant.name)
    return None


def is_sent_alone(entrant: Entrant) -> bool:
    """Whether the bot's folder stays behind."""
    if not isinstance(program := entrant.endpoint, Program) or program.house:
        return False
    return program.folder not in program.files and not _files_beside(program)


def _is_alone(program: Program) -> bool:
    """Whether its sandbox shows it nothing but the files that it consists of."""
    return program.confinement is not None and shown_paths(program, program.confinement) == list(program.files)


def _files_beside(program: Program) -> list[Path]:
    """The files in the folder of a .py, which it may load by any name. There are none if they are too many to send."""
    if not program.reports_imports or _is_alone(program) or program.folder == Path.home():
        return []
    files = list(islice(source_files(program.folder), _MOST_FILES_BESIDE + 1))
    is_small = len(files) <= _MOST_FILES_BESIDE and sum(map(os.path.getsize, files)) <= _MOST_BYTES_BESIDE
    return files if is_small else []


def _files_to_send(entrant: Entrant, program: Program, others: set[Path]) -> set[Path]:
    """The files and folders that make up a bot. `others` are those of all the entrants."""
    if _is_alone(program) or program.folder in program.files:
        return set(program.files)
    named = (program.folder / name for name in Version.of(program, entrant.options.values()).used)
    inner_bots = {path for path in others if program.folder in path.parents}
    return {
        *program.files,
        *(path for path in (*named, *_files_beside(program)) if inner_bots.isdisjoint(path.parents)),
    }


def pack(
    entrants: Mapping[str, Entrant], secrets: Sequence[Path], archive: IO[bytes], warn: Callable[[str], None]
) -> dict[str, PackedBot]:
    """Runs, event files and `secrets` stay behind, even where they lie in a bot's folder."""
    programs = [each.endpoint for each in entrants.values() if isinstance(each.endpoint, Program)]
    committed = [each.revision.copy_of(path) for each in programs if each.revision for path in secrets]
    withheld = {_inode(path) for path in (*secrets, *committed) if path} - {None}
    packed_bots: dict[str, PackedBot] = {}
    roots: dict[tuple[object, ...], str] = {}
    all_bots = {path for entrant in entrants.values() for path in entrant.endpoint.own_paths}
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, entrant in entrants.items():
            if not isinstance(program := entrant.endpoint, Program) or program.house:
                packed_bots[name] = PackedBot(entrant, fingerprint=program.facts().get("fingerprint"))
                continue
            try:
                files = _files_to_send(entrant, program, all_bots)
                if (key := (program.spec, program.folder, frozenset(files))) not in roots:
                    roots[key] = str(len(roots))
                    _add(tar, roots[key], name, program, files, withheld, warn)
            except OSError as error:
                raise InputError(f"Cannot pack the files of {name} for the cluster: {error}") from None
            sent = {str(path) for path in program.files if path.is_file() and not _is_withheld(path, withheld)}
            named = {word: _hash(word) for word in program.command if word in sent}
            portable = replace(entrant, endpoint=_with_words(program, {sys.executable: "{python}"}))
            packed_bots[name] = PackedBot(portable, roots[key], named=named)
    archive.flush()
    return packed_bots


def unpack(archive: IO[bytes], packed_bots: Mapping[str, PackedBot], folder: Path) -> dict[str, Entrant]:
    """The entrants as they are on this machine."""
    archive.seek(0)
    with tarfile.open(fileobj=archive) as tar:
        # `pack` made it, and put the links last so that nothing is written through one.
        tar.extraction_filter = lambda member, _: member
        tar.extractall(folder)
    placed = {name: _placed(packed, folder / packed.root) for name, packed in packed_bots.items()}
    # The sandbox hides these copies as well as the originals, which a shared disk may show.
    copies = tuple((f"the bot {name}", path) for name, endpoint in placed.items() for path in endpoint.own_paths)
    for name, each in placed.items():
        if isinstance(each, Program) and each.confinement:
            placed[name] = replace(each, confinement=replace(each.confinement, bots=each.confinement.bots + copies))
    return {name: replace(packed_bots[name].entrant, endpoint=endpoint) for name, endpoint in placed.items()}


def _placed(packed: PackedBot, root: Path) -> Endpoint:
    if not isinstance(program := packed.entrant.endpoint, Program):
        return program
    if program.house:
        own = house_robot(program.spec).endpoint
        if own.facts()["fingerprint"] != packed.fingerprint:
            raise UserError(f"its house robot {program.spec} differs from this machine's")
        return own

    def moved(path: Path) -> Path:
        return root / path.relative_to(path.anchor)

    # A program that the worker has too is better run where it is installed, among its libraries.
    lacking = {word: str(moved(Path(word))) for word, digest in packed.named.items() if _hash(word) != digest}
    files = tuple(path if str(path) in packed.named.keys() - lacking else moved(path) for path in program.files)
    # A revision's kept build is the coordinator's, and a worker makes its own.
    return replace(_with_words(program, lacking), folder=moved(program.folder), files=files, revision=None)


def _with_words(program: Program, changes: Mapping[str, str]) -> Program:
    return replace(program, command=tuple(changes.get(word, word) for word in program.command))


def _add(
    tar: tarfile.TarFile,
    root: str,
    name: str,
    program: Program,
    files: set[Path],
    withheld: set[object],
    warn: Callable[[str], None],
) -> None:
    paths = {program.folder}
    links: set[Path] = set()
    for top in files:
        paths.add(top)
        for path in _contents(top, _BUILT if program.build else ()):
            (links if path.is_symlink() else paths).add(path)
            if path.is_symlink() and not path.resolve().is_relative_to(top.resolve()):
                warn(f"{path} links to a file outside the folder of {name}. That file is not sent to the cluster.")
    for path in sorted(paths):
        if _is_withheld(path, withheld):
            warn(f"{path} is private to the organiser, so it is not sent to the cluster with {name}.")
            continue
        member, found = tarfile.TarInfo(f"{root}{path}"), path.stat()
        member.mode, member.mtime = found.st_mode & 0o777 | 0o600, int(found.st_mtime)
        if stat.S_ISDIR(found.st_mode):
            member.type, member.mode = tarfile.DIRTYPE, 0o755
            tar.addfile(member)
        elif stat.S_ISREG(found.st_mode):
            member.size = found.st_size
            with path.open("rb") as file:
                tar.addfile(member, file)
    # Never followed, or a stranger's link would fetch any file of the organiser's.
    for path in sorted(links - {parent for each in paths for parent in (each, *each.parents)}):
        member = tarfile.TarInfo(f"{root}{path}")
        member.type, member.linkname = tarfile.SYMTYPE, os.readlink(path)
        if os.path.isabs(member.linkname) and Path(member.linkname).is_relative_to(program.folder):
            member.linkname = os.path.relpath(member.linkname, path.parent)
        tar.addfile(member)


def _contents(folder: Path, left_out: Iterable[str] = ()) -> Iterator[Path]:
    for path in folder.iterdir() if folder.is_dir() else ():
        if path.name not in _NEVER_SENT and path.name not in left_out and not _is_run(path):
            yield path
            if not path.is_symlink():
                yield from _contents(path)


def _is_run(folder: Path) -> bool:
    with contextlib.suppress(OSError):
        if (folder / LOG_NAME).is_file():
            with (folder / LOG_NAME).open("rb") as log:
                return b'"run"' in log.read(20)
    return False


def _is_withheld(path: Path, withheld: set[object]) -> bool:
    if _inode(path) in withheld:
        return True
    # An event file is told by what it holds, so that copies and other events' stay behind too.
    with contextlib.suppress(InputError):
        if path.suffix.lower() == ".toml" and path.is_file():
            bots = read_toml(path).get("bot")
            return isinstance(bots, list) and any(isinstance(bot, dict) and "spec" in bot for bot in bots)
    return False


def _inode(path: Path) -> object:
    """The same for all the names of one file."""
    with contextlib.suppress(OSError):
        return path.stat()[stat.ST_INO : stat.ST_DEV + 1]
    return None


def _hash(path: str) -> str | None:
    with contextlib.suppress(OSError), open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return None
