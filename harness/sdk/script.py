"""Loads a bot's file as `python FILE` would run it, but for its `__main__` block."""

import os
import sys
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any

from harness.common.errors import InputError
from harness.sdk.bot import Bot
from harness.sdk.imports import BotImports
from harness.sdk.opened_files import report_opened_files

# The file's `__name__`. It is not the file's own, which might be that of a module in use, such as random.
NAME = "__bot__"
# A script's `__name__` in the workers of multiprocessing.
_WORKER_NAME = "__mp_main__"
# Bytes. A smaller file compiles in no time, and so is spared a cache that can miss a quick edit.
_WORTH_CACHING = 20_000


def load(path: str) -> type[Bot]:
    """The one bot in a file, which takes over this process's `__main__`, `sys.argv` and `sys.path[0]`.

    Raises `InputError` if there is no such bot, and whatever the file itself raises.
    """
    file = os.path.abspath(path)
    if not os.path.isfile(file):
        raise InputError(f"{file} is not a Python file")
    sys.argv = [path]
    names = vars(_prepare(file, False).script.run(NAME)).values()
    bots = {each for each in names if isinstance(each, type) and issubclass(each, Bot)} - {Bot}
    bots = {bot for bot in bots if bot.__module__ == NAME} or bots
    bots -= {base for bot in bots for base in bot.__mro__[1:]}
    if len(bots) != 1:
        found = ", ".join(sorted(bot.__name__ for bot in bots)) or "none"
        raise InputError(f"{file} needs exactly one class that extends harness.sdk.Bot, and has {found}")
    return bots.pop()


class _Script:
    """A bot's file in one process: the bot's own, or a new worker of one of its pools.

    A worker runs the file only once it needs something from it, so that a pool can be made at the top of the file.
    `is_runaway` marks a worker that another worker started while running the top of the file.
    """

    def __init__(self, file: str, imports: BotImports, is_runaway: bool) -> None:
        self.file = file
        self.is_running_in_worker = False
        self._imports = imports
        self._is_runaway = is_runaway
        self._module: ModuleType | None = None

    def run(self, name: str) -> ModuleType:
        module = self._module = ModuleType(name)
        sys.modules[NAME] = sys.modules["__main__"] = sys.modules[_WORKER_NAME] = module
        loader = SourceFileLoader(name, self.file)
        vars(module).update(__file__=self.file, __cached__=None, __loader__=loader, __builtins__=self._imports.builtins)
        # Multiprocessing runs a script again in each new worker, unless its spec has this name.
        module.__spec__ = ModuleSpec("__main__", loader)
        code = loader.get_code(name) if os.path.getsize(self.file) > _WORTH_CACHING else None
        exec(code or compile(loader.get_data(self.file), self.file, "exec", dont_inherit=True), vars(module))
        return module

    def find_in_worker(self, name: str) -> Any:
        # Such names are asked of every module, as by inspect.
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)
        if self._is_runaway:
            raise RuntimeError(
                f"The top-level code of {self.file} sends work to a new process, which runs that code again in its "
                "bootstrapping phase, and so on without end. Move the code to the bot's `start` method."
            )
        if self._module is None:
            self.is_running_in_worker = True
            try:
                self.run(_WORKER_NAME)
            finally:
                self.is_running_in_worker = False
        return getattr(self._module, name)


class _PathEntry(str):
    """The file's folder in `sys.path`. That is the first thing that a new worker unpickles, which prepares it."""

    script: _Script

    def __reduce__(self) -> tuple[Any, ...]:
        return _prepare, (self.script.file, self.script.is_running_in_worker)


@cache
def _prepare(file: str, is_runaway: bool) -> _PathEntry:
    """Sets up a process's imports for the file."""
    entry = _PathEntry(os.path.dirname(os.path.realpath(file)))
    imports = BotImports(entry, file)
    imports.install()
    report_opened_files(os.path.dirname(file), entry)
    entry.script = _Script(file, imports, is_runaway)
    sys.modules[NAME] = sys.modules[_WORKER_NAME] = ModuleType(NAME)
    vars(sys.modules[NAME])["__getattr__"] = entry.script.find_in_worker
    return entry
