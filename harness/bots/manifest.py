"""Reads a `bot.toml`."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from harness.bots import requirements
from harness.bots.bluechip.endpoint import BlueChip
from harness.bots.bluechip.switches import Switches
from harness.bots.endpoints import Program
from harness.bots.entrant import Entrant
from harness.common.errors import InputError
from harness.config import fields
from harness.config.fields import Plain, Text, Words
from harness.config.options import OWN_TIMES, OwnTime
from harness.config.toml_file import check_path, in_file, keys_of, read_toml

MANIFEST = "bot.toml"
INTERPRETER = re.compile(r"\{python\}|(python|pypy|node|java|ruby|perl|bash|sh|env)[\d.]*")
_Writable = Annotated[
    bool | Annotated[tuple[Text, ...], Meta(max_length=16)],
    Meta(description='true, or a list of at most 16 of its own folders, such as ["logs"]'),
]


class _Manifest(Switches, frozen=True, kw_only=True):
    """The keys of a `bot.toml`."""

    name: Text | None = None
    protocol: Literal["grpc", "bluechip"] = "grpc"
    build: Words = ()
    command: Words = ()
    system: Text = ""
    transport: Literal["unix", "tcp"] = "unix"
    options: Plain = {}
    env: Plain = {}
    writable: _Writable = False
    start_time: OwnTime | None = None
    hang_time: OwnTime | None = None


def is_manifest(name: str) -> bool:
    return name.lower() == MANIFEST


def find_manifest(folder: Path) -> Path:
    """The folder's `bot.toml`, in any letter case."""
    if os.path.isfile(folder / MANIFEST):
        return folder / MANIFEST
    try:
        names = sorted(name for name in os.listdir(folder) if is_manifest(name) and os.path.isfile(folder / name))
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}") from None
    if not names:
        raise InputError(f"{folder} has no {MANIFEST}. Add one, or name the bot's .py file.")
    if len(names) > 1:
        raise InputError(f"{folder} has both {names[0]} and {names[1]}. Keep one.")
    return folder / names[0]


def read_manifest(folder: Path) -> Entrant:
    where = str(find_manifest(folder))
    given = keys_of(read_toml(Path(where)), fields.hints(_Manifest), where)
    manifest = fields.typed(_Manifest, given, in_file(where))
    is_bluechip, command = manifest.protocol == "bluechip", manifest.command
    for key in () if is_bluechip else Switches.__struct_fields__:
        if key in given:
            raise InputError(f'{in_file(where)(key.replace("_", "-"))} is only for a bot with protocol = "bluechip"')
    if not (command and command[0]) and (not is_bluechip or "command" in given):
        wanted = 'the program and its arguments, such as ["./bot"]'
        raise fields.wrong(_Manifest, "command", given.get("command"), in_file(where), wanted)
    for key, words in (("command", command), ("build", manifest.build)):
        # Other arguments may be meant for a Windows program under Wine.
        program, *arguments = words or ("",)
        script = next((word for word in arguments if not word.startswith("-")), "")
        check_path(where, key, program, folder)
        if INTERPRETER.fullmatch(program) and re.fullmatch(r"[\w.:\\/\xa0][\w.:\\/\xa0-]*", script):
            check_path(where, key, script, folder)
    env = fields.as_texts(manifest.env)
    for name, value in env.items():
        if not name or "=" in name or "\0" in name + value:
            raise InputError(f"{where}: 'env' cannot set {name!r:.80} to {value!r:.80}")
    parts: dict[str, Any] = {"spec": str(folder), "folder": folder, "files": (folder,), "env": env}
    parts |= {"command": command, "build": manifest.build, "transport": manifest.transport}
    # With a build, a bare python may mean one that the build has set up.
    if command[:1] == ("{python}",) or (command[:1] in (("python",), ("python3",)) and not manifest.build):
        parts["requirements"] = requirements.of_command(command[1:], folder)
    parts["writable"] = (".",) * manifest.writable if isinstance(manifest.writable, bool) else manifest.writable
    for path in parts["writable"]:
        check_path(where, "writable", path, folder)
    return Entrant(
        name=folder.name if manifest.name is None else manifest.name,
        endpoint=BlueChip.of(given, where, **parts) if is_bluechip else Program(**parts),
        system=manifest.system,
        options=fields.as_texts(manifest.options),
        times={name: seconds for name in OWN_TIMES if (seconds := getattr(manifest, name))},
    )
