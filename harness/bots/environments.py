"""A Python bot's own virtual environment. It is made with uv, once for each set of requirements, and kept."""

import json
import os
import re
import shutil
import site
import sys
import sysconfig
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from harness.bots import cache
from harness.bots.reaper import remove_folder
from harness.bots.requirements import Requirements

# uv's variables that say where packages come from, each with the older ones and pip's that stand in for it.
_INDEX_VARIABLES = {
    "UV_DEFAULT_INDEX": ("UV_INDEX_URL", "PIP_INDEX_URL"),
    "UV_INDEX": ("UV_EXTRA_INDEX_URL", "PIP_EXTRA_INDEX_URL"),
    "UV_FIND_LINKS": ("PIP_FIND_LINKS",),
}
# If a bot brings its own versions of these, they must still be compatible with the SDK.
_NEEDED_BY_SDK = re.compile(r"(grpcio|protobuf)\W")
_WANTED, _CONSTRAINTS = "bridge-requirements.txt", "bridge-constraints.txt"
# Without this every start would compile every import, for a seat cannot write there. No installed code is run.
_COMPILE = "import compileall, sys; compileall.compile_dir(sys.argv[1], quiet=2)"


@dataclass(frozen=True, slots=True)
class SetupCommand:
    """One command that sets up a virtual environment.

    It runs in `folder` as the bot's build would, and must be able to read the paths in `reads`.
    """

    words: tuple[str, ...]
    folder: Path
    env: Mapping[str, str]
    reads: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Environment:
    """A cached virtual environment for a Python bot.

    Bots share one only if all these fields are equal, so that no bot can corrupt another's.
    """

    requirements: Requirements
    wheels_only: bool
    is_confined: bool

    @property
    def folder(self) -> Path:
        """The folder with all of the environment that a seat must be able to read."""
        return self._place / "build"

    @property
    def python(self) -> Path:
        return self._prefix / "bin" / "python"

    @property
    def packages(self) -> dict[str, str] | None:
        """The version of each package by its name, or None until the environment is made."""
        try:
            return dict(json.loads((self._place / "packages.json").read_text()))
        except (OSError, ValueError):
            return None

    async def make(
        self,
        bot_folder: Path,
        hidden: Collection[Path],
        is_online: bool,
        run: Callable[[SetupCommand], Awaitable[None]],
    ) -> None:
        """Does nothing if it is made already. `hidden` is what the bot may not read in its folder."""
        from importlib.metadata import distributions

        async with cache.locked_async(self._place):
            if self.packages is not None:
                return cache.mark_used(self._place)
            cache.make_afresh(self._place)
            try:
                self._lay_out(bot_folder, hidden)
                await run(self._install_step(is_online))
                await run(SetupCommand(("{python}", "-I", "-c", _COMPILE, str(self._library)), self.folder, {}))
            except BaseException:
                remove_folder(str(self._place))
                raise
            remove_folder(str(self.folder / "downloads"))
            packages = {each.name: each.version for each in distributions(path=[str(self._library)])}
            (self._place / "packages.json").write_text(json.dumps(dict(sorted(packages.items()))))

    @property
    def _place(self) -> Path:
        wanted = self.requirements.text, sorted(self.requirements.files.items()), self.wheels_only, self.is_confined
        return cache.place_for("environments", repr((wanted, self._indexes(), sys.version, _referee_libraries())))

    @property
    def _prefix(self) -> Path:
        return self.folder / "environment"

    @property
    def _library(self) -> Path:
        return Path(sysconfig.get_path("purelib", "venv", {"base": str(self._prefix)}))

    def _indexes(self) -> dict[str, str]:
        found = {
            name: next(filter(None, map(os.getenv, (name, *others))), "") for name, others in _INDEX_VARIABLES.items()
        }
        found["UV_FIND_LINKS"] = ",".join(found["UV_FIND_LINKS"].split())
        # An address with an @ holds a password, which a requirements.txt could send elsewhere.
        return {name: value for name, value in found.items() if value and not (self.is_confined and "@" in value)}

    def _lay_out(self, bot_folder: Path, hidden: Collection[Path]) -> None:
        """Makes the empty environment, and puts beside it the requirements and the files that they name."""
        import venv
        from importlib.metadata import requires

        venv.create(self._prefix, symlinks=True)
        # These come after the bot's own packages, and give it the SDK.
        (self._library / "bridge-harness.pth").write_bytes(b"\n".join(map(os.fsencode, _referee_libraries())))
        base = bot_folder / self.requirements.source.parent
        for name in self.requirements.files:
            real = (base / name).resolve()
            if not os.path.isabs(name) and not any(map(real.is_relative_to, hidden)):
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(real, self.folder / name)
        (self.folder / _WANTED).write_text(self.requirements.text, encoding="utf-8")
        (self.folder / _CONSTRAINTS).write_text(
            "\n".join(filter(_NEEDED_BY_SDK.match, requires("bridge-harness") or ()))
        )

    def _install_step(self, is_online: bool) -> SetupCommand:
        from uv import find_uv_bin

        words = [find_uv_bin(), "pip", "install", "--python", str(self.python), "-r", _WANTED, "-c", _CONSTRAINTS]
        words += (
            ["--no-build"] * self.wheels_only + ["--no-config"] * self.is_confined + ["--offline"] * (not is_online)
        )
        # A cache that bots shared could be poisoned by one of them.
        env = {**self._indexes(), "UV_CACHE_DIR": str(self.folder / "downloads"), "UV_LINK_MODE": "copy"}
        named = (*env.get("UV_FIND_LINKS", "").split(","), *self.requirements.files)
        reads = [words[0], *(path for path in named if os.path.isabs(path) and os.path.exists(path))]
        return SetupCommand(tuple(words), self.folder, env, tuple(reads))


def _referee_libraries() -> list[str]:
    """The folders from which the referee imports the harness and its dependencies."""
    libraries = {*site.getsitepackages(), site.getusersitepackages()}
    return list(dict.fromkeys([*(entry for entry in sys.path if entry in libraries), str(Path(__file__).parents[2])]))
