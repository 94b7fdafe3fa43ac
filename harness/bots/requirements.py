"""Reads the packages that a Python bot asks for: its inline script metadata (PEP 723), or its requirements.txt."""

import io
import os
import platform
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any

import msgspec

from harness.bots.fingerprint import digest_of, source_files
from harness.common.decoding import read_text
from harness.common.errors import InputError

REQUIREMENTS = "requirements.txt"
_LARGEST = 1 << 20
_LISTS = (".txt", ".in")
_NOT_CODE = (".whl", *_LISTS)
# A word that is surely a path: one after an option such as -r, or one with a slash, a leading dot or a file's ending.
_PATH = re.compile(
    r"(?:(?<!\S)(?:-[rcfe]|--(?:requirement|constraint|find-links|editable))[ =]*"
    r"|(?<![^\s@])(?=\.|\S*(?:/|\.whl|\.tar\.gz)))"
    r"(?:file:(?://)?)?([^\s;\[]+)"
)
_OPENING, _CLOSING = "# /// script", "# ///"
# Every environment has the SDK, which no index has.
_OURSELVES = re.compile(r"(?im)^[ \t]*bridge[-_.]+harness(?![\w.-]).*$")


@dataclass(frozen=True, slots=True)
class Requirements:
    """The packages that a Python bot requires.

    `text` is in the form of a requirements.txt. `source` is the file that it came from, within the bot's folder.
    `files` has the digest of each local file that it names, by its path from the source's folder or its full path.
    """

    text: str
    source: Path
    files: Mapping[str, bytes]

    def of_an_entry(self) -> "Requirements":
        """A copy for a submitted bot, without files outside its folder or files that an installer could run."""
        kept = (name for name in self.files if not os.path.isabs(name) and name.endswith(_NOT_CODE))
        return replace(self, files={name: self.files[name] for name in kept})


class _Metadata(msgspec.Struct, rename="kebab"):
    dependencies: tuple[Annotated[str, msgspec.Meta(pattern=r"^[^\n]*\Z")], ...] = ()
    requires_python: str = ""
    tool: dict[str, dict[str, Any]] = msgspec.field(default_factory=dict)


def of_script(script: Path, folder: Path) -> Requirements | None:
    """The requirements in a .py file's inline metadata."""
    if (block := _metadata_block(script)) is None:
        return None
    try:
        metadata = msgspec.convert(tomllib.loads(block), _Metadata)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{script}: its '{_OPENING}' block is wrong: {error!s:.200}") from None
    _check_python(script, metadata.requires_python)
    if metadata.tool.get("uv", {}).keys() & {"sources", "index"}:
        # Ignoring these keys would install some other package of the same name.
        raise InputError(f'{script}: [tool.uv] is not read. Write a package\'s source in dependencies: "NAME @ URL".')
    # A file may be all that its bot is allowed to see, so it gets nothing else from beside it but wheels.
    return _if_any("\n".join(metadata.dependencies), script, folder, (".whl",))


def of_command(arguments: Sequence[str], folder: Path) -> Requirements | None:
    """The requirements of a bot's folder, whose command gives Python these arguments."""
    paths = (Path(os.path.abspath(folder / word)) for word in arguments if word.endswith(".py"))
    script = next((path for path in paths if _is_file_within(path, folder)), None)
    if script and (own := of_script(script, folder)):
        return own
    for listed in (place / REQUIREMENTS for place in (script.parent if script else folder, folder)):
        if _is_file_within(listed, folder):
            return _if_any(_text_of(listed), listed, folder, ("",))
    return None


def _is_file_within(path: Path, folder: Path) -> bool:
    """Whether the file is really inside the folder. An untrusted link must not make the referee read another file."""
    return path.is_relative_to(folder) and os.path.isfile(path) and path.resolve().is_relative_to(folder.resolve())


def _if_any(text: str, source: Path, folder: Path, endings: tuple[str, ...]) -> Requirements | None:
    """The requirements in `text`, if there are any. `endings` are the suffixes of the local files that it may name."""
    text = _OURSELVES.sub("", text)
    if not re.search(r"(?m)^\s*[^#\s]", text):
        return None
    base, files, unread = source.parent, {}, [(text, source.parent)]
    while unread:
        for path in _paths_in(*unread.pop()):
            is_local = _is_file_within(path, base)
            name = str(path.relative_to(base) if is_local else path)
            if name not in files and name.endswith(endings if is_local else ".whl"):
                files[name] = digest_of(path)
                if name.endswith(_LISTS):
                    unread.append((_start_of(path).decode(errors="replace"), path.parent))
    return Requirements(text, source.relative_to(folder), files)


def _paths_in(text: str, folder: Path) -> Iterator[Path]:
    """The files that a list of requirements names, and those in the folders below its own that it names."""
    for word in _PATH.findall(re.sub(r"(?m)(?:^|\s)#.*", "", text)):
        path = Path(os.path.abspath(folder / word))
        if os.path.isfile(path) or path.is_relative_to(folder):
            yield from (file for file in source_files(path) if not file.name.startswith("."))


def _text_of(path: Path) -> str:
    if len(data := _start_of(path)) > _LARGEST:
        raise InputError(f"{path} is larger than the limit of 1 MiB")
    return "\n".join("".join(read_text(io.BytesIO(data))).removeprefix("\ufeff").splitlines())


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_LARGEST + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from None


def _metadata_block(script: Path) -> str | None:
    """The TOML in the comment lines between the two marks."""
    lines = [line.rstrip() for line in _start_of(script).decode("utf-8-sig", "replace").split("\n")]
    if _OPENING not in lines:
        return None
    comments = list(takewhile(lambda line: line[:2] in ("#", "# "), lines[lines.index(_OPENING) + 1 :]))
    if _CLOSING not in comments:
        raise InputError(f"{script}: its '{_OPENING}' block needs '# ' before each line, and '{_CLOSING}' at its end.")
    end = max(place for place, line in enumerate(comments) if line == _CLOSING)
    return "\n".join(line[2:] for line in comments[:end])


def _check_python(script: Path, wanted: str) -> None:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        is_met = SpecifierSet(wanted).contains(platform.python_version().rstrip("+"), prereleases=True)
    except InvalidSpecifier:
        raise InputError(f'{script}: requires-python is {wanted!r:.80}, and should be such as ">=3.11".') from None
    if not is_met:
        raise InputError(
            f"{script} has requires-python = {wanted!r:.80}, and the referee runs Python {platform.python_version()}. "
            "Change that line, or install bridge-harness in such a Python."
        )
