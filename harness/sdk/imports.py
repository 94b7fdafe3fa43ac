"""Lets a bot import the modules beside its file, even a `queue.py`, while libraries keep the standard `queue`.

A module beside the file whose name is already taken is called a clash. Where there is one, it is loaded under the
package `__beside__`, and the bot's own modules get an `__import__` that finds it there. No other code is affected.
"""

import builtins
import importlib
import os
import re
import sys
from collections.abc import Sequence
from functools import partial
from importlib.machinery import FrozenImporter, ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

_PACKAGE = "__beside__"
_BOT_CLASS = re.compile(rb"(?m)^class \w+\([^)]*\bBot\b")


class BotImports:
    """The finder for a bot's folder. `folder` is that of the real file, where `file` is a link.

    `builtins` is the value for `__builtins__` in the bot's modules.
    """

    def __init__(self, folder: str, file: str) -> None:
        self._folder = folder
        self._file = file
        self._own_names = {os.path.splitext(os.path.basename(each))[0] for each in (file, os.path.realpath(file))}
        self._clashes = _clashes(folder) - self._own_names
        self.builtins = {**vars(builtins), "__import__": self._import} if self._clashes else builtins
        self._importlib = ModuleType("importlib")

    def install(self) -> None:
        sys.path.insert(0, self._folder)
        if os.path.realpath(os.path.dirname(self._file)) != self._folder:
            sys.path.append(os.path.dirname(self._file))
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        if self._clashes:
            sys.modules[_PACKAGE] = ModuleType(_PACKAGE)
            sys.modules[_PACKAGE].__path__ = [self._folder]
            vars(self._importlib).update(import_module=self._import_module, __getattr__=partial(getattr, importlib))

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        # A bot called random.py or openai.py hides no library, neither from itself nor from the bots beside it.
        if path is None and (name in self._clashes or name in self._own_names or _holds_bot(self._folder, name)):
            spec = PathFinder.find_spec(name, [entry for entry in sys.path if entry != self._folder])
            if spec and spec.origin:
                return spec
        if not self._clashes:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader) and self._is_bots(name, spec.loader.path):
            spec.loader = _BotLoader(name, spec.loader.path, self.builtins)
            return spec
        return None

    def _is_bots(self, name: str, path: str) -> bool:
        """Whether a module is the bot's. A library may be below its folder too, in a virtual environment."""
        is_below = path.startswith(os.path.join(self._folder, ""))
        return is_below and "/site-packages/" not in path and name.partition(".")[0] != "harness"

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        # C code, such as pickle's, passes a list, and then looks up the plain name in sys.modules.
        if level == 0 and top in self._clashes and not isinstance(fromlist, list):
            module = builtins.__import__(f"{_PACKAGE}.{name}", fromlist=fromlist)
            return module if fromlist else sys.modules[f"{_PACKAGE}.{top}"]
        module = builtins.__import__(name, globals, locals, fromlist, level)
        return self._importlib if module is importlib else module

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        is_clash = name.partition(".")[0] in self._clashes
        return importlib.import_module(f"{_PACKAGE}.{name}" if is_clash else name, package)


class _BotLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, bot_builtins: object) -> None:
        super().__init__(name, path)
        self._builtins = bot_builtins

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._builtins
        super().exec_module(module)


def _holds_bot(folder: str, name: str) -> bool:
    try:
        with open(os.path.join(folder, f"{name}.py"), "rb") as file:
            return bool(_BOT_CLASS.search(file.read()))
    except (OSError, ValueError):
        return False


def _clashes(folder: str) -> set[str]:
    """The standard or already imported modules that a script in the folder would find there instead."""
    try:
        names = {entry.partition(".")[0] for entry in os.listdir(folder)}
    except OSError:
        return set()
    loaded = list(sys.modules)
    # Python has these before it starts a script. A module moves to the end of the list once it has loaded.
    at_start = loaded[: loaded.index("site") + 1] if "site" in loaded else ["encodings"]
    names &= {*sys.stdlib_module_names, *loaded} - {*at_start, *sys.builtin_module_names, "harness", "__main__"}
    names = {name for name in names if not _holds_bot(folder, name)}
    specs = (PathFinder.find_spec(name, [folder]) for name in names if not FrozenImporter.find_spec(name))
    # A folder with no __init__.py has no origin, and gives way to any module.
    return {
        spec.name
        for spec in specs
        if spec and spec.origin not in (None, getattr(sys.modules.get(spec.name), "__file__", None))
    }
