"""Reads a `bot.toml`."""

from pathlib import Path

from harness.errors import InputError
from harness.seats.entrant import Entrant
from harness.toml_file import Section, read_toml

MANIFEST = "bot.toml"
_KEYS = ("name", "build", "command", "system", "transport", "options", "env")


def read_manifest(folder: Path) -> Entrant:
    path = folder / MANIFEST
    section = Section(read_toml(path), str(path), _KEYS)
    command = section.words("command")
    if not command or not command[0]:
        raise section.wrong("command", 'the program and its arguments, such as ["./bot"]')
    env = section.texts("env")
    for name, value in env.items():
        if not name or "=" in name or "\0" in name + value:
            raise InputError(f"{path}: 'env' cannot set {name!r} to {value!r}")
    return Entrant(
        name=section.text("name", folder.name),
        spec=str(folder),
        command=command,
        build=section.words("build"),
        folder=folder,
        files=(folder,),
        env=env,
        transport=section.choice("transport", ("unix", "tcp")),
        system=section.text("system"),
        options=section.texts("options"),
    )
