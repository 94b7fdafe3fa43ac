"""Turns `[NAME=]SPEC` into an entrant."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import UNSET

from harness.bots import requirements
from harness.bots.endpoints import SCRIPT_COMMAND, Address, Program
from harness.bots.entrant import Entrant
from harness.bots.house import SYSTEMS, house_robot
from harness.bots.in_process import CLASS, InProcess
from harness.bots.manifest import INTERPRETER, MANIFEST, find_manifest, is_manifest, read_manifest
from harness.bots.revisions import Revision, check_out, split_revision
from harness.common.errors import InputError, nearest
from harness.common.text import one_line
from harness.config.toml_file import as_typed, path_mistake
from harness.runs.files import ENTRIES
from harness.runs.lines import BotRecord

LONGEST_NAME = 64
# In bytes. Both go into a Hello, and one bot's system into another's.
LONGEST_SYSTEM = 4096
LARGEST_OPTIONS = 65536

_FORMS = "A bot is a house robot, a .py or .zip file, a folder with a bot.toml, cmd:COMMAND or grpc://HOST:PORT."
_ADDRESS = re.compile(r"grpc(s?)://((?:[\w.-]+|\[[0-9a-fA-F:.]+\]):(\d{1,5}))/?")


def parse_bot(text: str, base: Path | None = None) -> Entrant:
    """Reads `[NAME=]SPEC`. Paths start from `base`, by default the working directory."""
    base = base or Path.cwd()
    name, equals, spec = text.partition("=")
    is_path = os.path.exists(base / text) or name.startswith(("/", "./", "../"))
    if not equals or is_path or name.startswith(("cmd:", "grpc://", "grpcs://")):
        return parse_spec(text, base)
    return checked(replace(_entrant(spec, base), name=name))


def parse_spec(spec: str, base: Path, name: str | None = None) -> Entrant:
    entrant = _entrant(spec, base)
    return checked(entrant if name is None else replace(entrant, name=name))


def _entrant(spec: str, base: Path) -> Entrant:
    if not spec.strip() or "\0" in spec:
        raise InputError(f"{spec!r} does not name a bot. {_FORMS}")
    # A checkout of one's own bot is often called this, and meant that before there was such a robot.
    if spec in SYSTEMS and not (spec == "master" and os.path.isfile(base / spec / MANIFEST)):
        return house_robot(spec)
    if spec.startswith("cmd:"):
        return _command(spec, base)
    if spec.startswith(("grpc:", "grpcs:")):
        found = _ADDRESS.fullmatch(spec)
        if not found or not 0 < int(found[3]) < 65536:
            raise InputError(f"'{spec}' is not an address: write grpc://HOST:PORT, or grpcs://HOST:PORT for TLS")
        # Not the address, because a name is published.
        return Entrant(name="remote", endpoint=Address(spec=spec, address=found[2], tls=bool(found[1])))

    if parts := split_revision(spec, base):
        return _at_revision(check_out(Path(os.path.abspath(base / os.path.expanduser(parts[0]))), parts[1]))

    path = Path(os.path.abspath(base / os.path.expanduser(spec)))
    if os.path.isdir(path):
        return read_manifest(path)
    if os.path.isfile(path):
        if is_manifest(path.name):
            if not path.samefile(found_first := find_manifest(path.parent)):
                raise InputError(f"{path.parent} has both {found_first.name} and {path.name}. Keep one.")
            return read_manifest(path.parent)
        if path.suffix != ".py":
            raise InputError(f"{path} is not a bot. {_FORMS}")
        program = Program(spec=str(path), command=(*SCRIPT_COMMAND, path.name), folder=path.parent, files=(path,))
        program = replace(program, requirements=requirements.of_script(path, path.parent))
        return Entrant(name=path.stem[:LONGEST_NAME], endpoint=program)
    if spec == "human":
        raise InputError("A human can sit only at the table of `play`, as in: bridge-harness play --south human")
    if cause := path_mistake(spec):
        raise InputError(f"There is no bot at {as_typed(spec):.200}. {cause}.")
    if re.search(r"[/.]", spec):
        raise InputError(f"There is no bot at {path}. {_FORMS}")
    raise InputError(f"There is no bot '{spec}'. {nearest(spec, SYSTEMS)} {_FORMS}")


def _at_revision(revision: Revision) -> Entrant:
    """The bot in a revision's copy. By default its name is NAME@REV."""
    written = f"{revision.original}@{revision.written}"
    if revision.copy.suffix.lower() == ".zip" or not revision.copy.exists():
        raise InputError(f"{written} is a zip or a broken link. A revision is of a .py file or of a bot's folder.")
    try:
        entrant = _entrant(str(revision.copy), revision.copy)
    except InputError as error:
        raise InputError(str(error).replace(str(revision.copy), written)) from None
    assert isinstance(entrant.endpoint, Program)
    suffix = f"@{revision.label}"[: LONGEST_NAME // 2]
    program = replace(entrant.endpoint, spec=revision.spec, revision=revision)
    return replace(entrant, name=entrant.name[: LONGEST_NAME - len(suffix)] + suffix, endpoint=program)


def _command(spec: str, base: Path) -> Entrant:
    try:
        words = tuple(shlex.split(spec.removeprefix("cmd:")))
    except ValueError as error:
        raise InputError(f"Cannot read the command in '{spec}': {error}") from None
    if not words or not words[0]:
        raise InputError("'cmd:' needs a command after it")
    own = [word for word in words if not INTERPRETER.fullmatch(Path(word).name) and not re.match(r"-|\w+=", word)]
    name = Path(own[0] if own else words[0]).stem
    files = tuple(Path(os.path.abspath(base / word)) for word in own if os.path.isfile(base / word))
    usable = re.fullmatch(r"[\w.-]{1,40}", name)
    return Entrant(name=name if usable else "cmd", endpoint=Program(spec=spec, command=words, folder=base, files=files))


def checked(entrant: Entrant) -> Entrant:
    """The entrant, if its texts are within the limits."""
    name = entrant.name
    if not name.strip() or len(name) > LONGEST_NAME or one_line(name) != name:
        raise InputError(
            f"{entrant.endpoint.spec}: {name!r:.80} cannot be a bot's name, which has 1 to {LONGEST_NAME} printable "
            "characters. Enter the bot as NAME=SPEC."
        )
    try:
        system, options = entrant.system.encode(), "".join([*entrant.options, *entrant.options.values()]).encode()
    except UnicodeEncodeError:
        raise InputError(f"The options of {name} are not UTF-8") from None
    if len(system) > LONGEST_SYSTEM:
        raise InputError(f"{entrant.endpoint.spec}: 'system' is longer than the limit of {LONGEST_SYSTEM:,} bytes")
    if len(options) > LARGEST_OPTIONS:
        raise InputError(f"{entrant.endpoint.spec}: the options are larger than the limit of {LARGEST_OPTIONS:,} bytes")
    return entrant


def with_distinct_names(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Gives the second of a name `-2`, and so on."""
    wanted = {entrant.name for entrant in entrants}
    named: dict[str, Entrant] = {}
    for entrant in entrants:
        name, count = entrant.name, 1
        while name in named or (count > 1 and name in wanted):
            count += 1
            name = f"{entrant.name[: LONGEST_NAME - 4]}-{count}"
        named[name] = replace(entrant, name=name)
    return list(named.values())


def read_entry(copy: Path, name: str) -> Entrant:
    """The bot in one folder of a run's entries/."""
    entrant = parse_spec(str(copy), copy, name)
    assert isinstance(entrant.endpoint, Program)
    return replace(entrant, endpoint=replace(entrant.endpoint, entry=copy.name))


def logged_entrant(bot: BotRecord, run_folder: Path) -> Entrant:
    """The bot that the log names, without the others that it is composed with."""
    if bot.spec.startswith(CLASS):
        return Entrant(name=bot.name, endpoint=InProcess.named(bot.spec, bot.fingerprint))
    entries, logged = run_folder.absolute() / ENTRIES, Path(bot.spec)
    # Stored logs do not mark their entries, which show by their paths.
    if bot.entry or (bot.entry is UNSET and logged.parent.name == ENTRIES and os.path.isdir(entries / logged.name)):
        entrant = read_entry(entries / logged.name, "logged")
    else:
        entrant = parse_spec(bot.spec, Path(bot.folder or "/"), "logged")
    # Their bots played in the referee's environment, whatever they asked for.
    if bot.entry is UNSET and isinstance(entrant.endpoint, Program):
        entrant = replace(entrant, endpoint=replace(entrant.endpoint, requirements=None))
    return replace(entrant, name=bot.name)
