"""Copies each submitted folder, .py or .zip into a folder of its own, under the run's entries/."""

import json
import os
import stat
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from unicodedata import normalize

from harness.bots.endpoints import SCRIPT_COMMAND
from harness.bots.entrant import Entrant
from harness.bots.manifest import MANIFEST, is_manifest
from harness.bots.reaper import remove_folder
from harness.bots.specs import read_entry
from harness.common.errors import InputError
from harness.common.text import file_name
from harness.common.zips import BadZip, member_name, open_zip, read_member
from harness.events.entries import Entry, SubmissionRefused

MOST_FILES = 10_000
LARGEST = 512 << 20
_CLUTTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", ".git"}
_PROGRAMS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe")


class _Item(NamedTuple):
    """One file, folder or link of a submission. `read` gives a file's content, and `target` is a link's."""

    path: PurePosixPath
    size: int
    mode: int
    read: Callable[[], Iterable[bytes]]
    target: str | None = None


def is_zip(spec: str) -> bool:
    return spec.lower().endswith(".zip") and os.path.isfile(os.path.expanduser(spec))


def stem(path: Path) -> str:
    return normalize("NFC", path.name if path.is_dir() else path.stem)


def unpacked_if_zip(given: Entry, home: Callable[[], Path]) -> Entry:
    """The entry, changed to unpack into `home()` when it is read if it names a zip."""
    name, spec = given.name, given.spec
    if not (name or spec.startswith(("cmd:", "/", "./", "../")) or is_zip(str(given.base / os.path.expanduser(spec)))):
        name, spec = spec.partition("=")[::2]
    if not is_zip(str(path := given.base / os.path.expanduser(spec))):
        return given
    return Entry(name or stem(path), spec, lambda: given.finish(copy_submission(path, name or stem(path), home)))


def submissions(folder: Path, home: Callable[[], Path], warn: Callable[[str], None]) -> list[Entry]:
    """An entry for each submission in the folder, by name. `home` makes the folder that the copies go into."""
    try:
        paths = sorted(path for path in folder.iterdir() if not _is_clutter(path.name) and path.name[0] != ".")
    except OSError as error:
        raise InputError(f"--entries: cannot read the folder {folder}: {error.strerror}.") from None
    sent = [path for path in paths if path.is_dir() or (path.suffix.lower() in (".py", ".zip") and path.is_file())]
    for path in sorted({*paths} - {*sent}):
        warn(f"{path} is not a folder, a .py or a .zip, so it is not entered.")
    if not sent:
        raise InputError(f"--entries: {folder} has no folder, .py or .zip in it.")
    stems = Counter(map(stem, sent))

    def refuse_twin(path: Path) -> Entrant:
        twins = " and ".join(each.name for each in sent if stem(each) == stem(path))
        raise SubmissionRefused(f"{path.name} is refused: {twins} would have the same name. Keep one.")

    return [
        Entry(
            stem(path),
            str(path),
            partial(refuse_twin, path) if stems[stem(path)] > 1 else partial(copy_submission, path, stem(path), home),
        )
        for path in sent
    ]


def copy_submission(source: Path, name: str, home: Callable[[], Path]) -> Entrant:
    """Copies or unpacks one submission, and reads the bot from the copy.

    Raises `SubmissionRefused` for a submission that cannot be unpacked, and `InputError` for a wrong `bot.toml`.
    """
    place = base = home().absolute() / file_name(name)
    for count in range(2, 10_000):
        if not os.path.lexists(place):
            break
        place = base.with_name(f"{base.name}-{count}")
    try:
        if base.is_relative_to(source.absolute()) or base.resolve().is_relative_to(source.resolve()):
            raise SubmissionRefused("it holds the run's own folder")
        if source.is_dir() or source.suffix.lower() != ".zip":
            _write(_walk(source), place)
        else:
            with open_zip(source) as archive:
                _write(_members(archive), place)
        _add_manifest(place)
    except (SubmissionRefused, BadZip, OSError, ValueError) as error:
        remove_folder(str(place))
        why = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
        why = why if isinstance(error, SubmissionRefused | BadZip) else f"it cannot be unpacked ({why:.200})"
        raise SubmissionRefused(f"{source.name} is refused: {why}.") from None
    try:
        entrant = read_entry(place, name)
    except InputError as error:
        # The file to mend is the one that was sent.
        remove_folder(str(place))
        raise InputError(str(error).replace(str(place), source.name)) from None
    if entrant.endpoint.trusted:
        remove_folder(str(place))
        raise SubmissionRefused(
            f"{source.name} is refused: it has no 'command', and a client started by hand is not confined."
        )
    return entrant


def _is_clutter(name: str) -> bool:
    return name in _CLUTTER or name.startswith("._")


def _walk(source: Path) -> Iterator[_Item]:
    if not source.is_dir():
        yield _Item(PurePosixPath(stem(source) + ".py"), source.stat().st_size, 0, partial(_read_file, source))
    waiting = [source] if source.is_dir() else []
    while waiting:
        for path in (path for path in waiting.pop().iterdir() if not _is_clutter(path.name)):
            found, name = path.lstat(), PurePosixPath(normalize("NFC", str(path.relative_to(source))))
            if stat.S_ISDIR(found.st_mode):
                waiting.append(path)
                yield _Item(name, 0, found.st_mode, tuple)
            elif stat.S_ISREG(found.st_mode) or path.is_symlink():
                target = os.readlink(path) if path.is_symlink() else None
                yield _Item(name, found.st_size, found.st_mode, partial(_read_file, path), target)
            else:
                raise SubmissionRefused(f"{name} in it is a pipe, a socket or a device")


def _read_file(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, 1 << 20), b"")


def _members(archive: zipfile.ZipFile) -> Iterator[_Item]:
    for member in archive.infolist():
        name = member_name(member)
        path, mode = PurePosixPath(name), member.external_attr >> 16
        if path.is_absolute() or ".." in path.parts or name[1:2] == ":":
            raise SubmissionRefused(f"its file {name!r:.200} points outside its folder")
        if path.parts and not any(map(_is_clutter, path.parts)):
            mode = stat.S_IFDIR if name.endswith("/") else mode
            read = partial(read_member, archive, member)
            target = os.fsdecode(next(read(), b"")[:4096]) if stat.S_ISLNK(mode) else None
            yield _Item(path, member.file_size, mode, read, target)


def _write(found: Iterator[_Item], place: Path) -> None:
    """Writes a submission's files into `place`, without any folders that merely wrap them. Enforces the limits."""
    items: list[_Item] = []
    # A build may count on an empty one.
    folders: list[_Item] = []
    size = 0
    for item in found:
        kind, noun = (folders, "folders") if stat.S_ISDIR(item.mode) else (items, "files")
        kind.append(item)
        if len(kind) > MOST_FILES:
            raise SubmissionRefused(f"it has more than the limit of {MOST_FILES:,} {noun}")
        if (size := size + item.size) > LARGEST:
            raise SubmissionRefused(f"unpacked, it is larger than the limit of {LARGEST >> 20} MiB")
    if any(len(item.path.parts) > 100 for item in items + folders):
        raise SubmissionRefused("its folders are more than the limit of 100 deep")
    while (
        items and all(len(item.path.parts) > 1 for item in items) and len({item.path.parts[0] for item in items}) == 1
    ):
        around = items[0].path.parts[0]
        items, folders = _inside(around, items), _inside(around, folders)
    place.mkdir(parents=True)
    for folder in {item.path.parent for item in items} | {item.path for item in folders}:
        (place / folder).mkdir(parents=True, exist_ok=True)
    # The links go last, so that nothing is written through one.
    for item in sorted(items, key=lambda item: item.target is not None):
        if item.target is not None:
            (place / item.path).symlink_to(normalize("NFC", item.target))
            continue
        with (place / item.path).open("w+b") as copy:
            copy.writelines(item.read())
            copy.seek(0)
            head = copy.read(4)
        # Zips made on Windows have lost the bit that lets a program run.
        (place / item.path).chmod(0o755 if item.mode & 0o111 or head.startswith(_PROGRAMS) else 0o644)
    for item in items:
        if item.target and not Path(os.path.realpath(place / item.path)).is_relative_to(os.path.realpath(place)):
            raise SubmissionRefused(f"its link {str(item.path)!r:.200} points outside its folder")


def _inside(folder: str, items: list[_Item]) -> list[_Item]:
    return [item._replace(path=item.path.relative_to(folder)) for item in items if item.path.is_relative_to(folder)]


def _add_manifest(place: Path) -> None:
    """Gives a lone .py the `bot.toml` that it lacks, so that it sees the files that were sent with it."""
    names = sorted(os.listdir(place))
    if any(map(is_manifest, names)):
        return
    scripts = [name for name in names if name.lower().endswith(".py") and (place / name).is_file()]
    if len(scripts) != 1:
        has = f"{len(scripts)} .py files" if scripts else "no .py file"
        raise SubmissionRefused(f"it has no {MANIFEST}, and {has} at its top. Add a {MANIFEST} that says what to run")
    command = json.dumps([*SCRIPT_COMMAND, f"./{scripts[0]}"], ensure_ascii=False)
    (place / MANIFEST).write_text(f"command = {command}\n", encoding="utf-8")
