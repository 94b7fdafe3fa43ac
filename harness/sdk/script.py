"""Loads a bot's file as `python FILE` would run it, but for its `__main__` block."""

import builtins
import os
import sys
from functools import cache, partial
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any

from harness.common.errors import InputError
from harness.sdk import neighbours
from harness.sdk.bot import Bot

# The file's `__name__`. It is not the file's own, which might be that of a module in use, such as random.
NAME = "__bot__"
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
    _enter(file)
    names = vars(_run(file)).values()
    bots = {each for each in names if isinstance(each, type) and issubclass(each, Bot)} - {Bot}
    bots = {bot for bot in bots if bot.__module__ == NAME} or bots
    bots -= {base for bot in bots for base in bot.__mro__[1:]}
    if len(bots) != 1:
        found = ", ".join(sorted(bot.__name__ for bot in bots)) or "none"
        raise InputError(f"{file} needs exactly one class that extends harness.sdk.Bot, and has {found}")
    return bots.pop()


def _run(file: str) -> ModuleType:
    module = sys.modules[NAME] = sys.modules["__main__"] = sys.modules["__mp_main__"] = ModuleType(NAME)
    loader = SourceFileLoader(NAME, file)
    vars(module).update(__file__=file, __cached__=None, __loader__=loader, __builtins__=builtins)
    code = loader.get_code(NAME) if os.path.getsize(file) > _WORTH_CACHING else None
    # Multiprocessing runs a script again in each new worker, unless its spec has this name. A worker that the top
    # of the file starts would fail there, starting its own, so it runs the file only if it needs something from it.
    module.__spec__ = ModuleSpec("__main__", loader)
    exec(code or compile(loader.get_data(file), file, "exec", dont_inherit=True), vars(module))
    module.__spec__ = None
    return module


class _Folder(str):
    """The file's entry in `sys.path`, which is the first thing that a pool's new worker unpickles."""

    file: str

    def __reduce__(self) -> tuple[Any, ...]:
        return _enter, (self.file,)


@cache
def _enter(file: str) -> _Folder:
    """Prepares a process for the file, be it the bot's own or a worker."""
    sys.modules[NAME] = ModuleType(NAME)
    vars(sys.modules[NAME])["__getattr__"] = partial(_find_in_worker, file)
    folder = _Folder(os.path.dirname(os.path.realpath(file)))
    folder.file = file
    neighbours.put_first(folder, file)
    return folder


def _find_in_worker(file: str, name: str) -> Any:
    # Such names are asked of every module, as by inspect.
    if name.startswith("__") and name.endswith("__"):
        raise AttributeError(name)
    if getattr(sys.modules.get("__mp_main__"), "__file__", None) != file:
        from multiprocessing import current_process, spawn

        # As when a worker starts: a file that starts workers of its own is stopped, and does not breed for ever.
        vars(current_process())["_inheriting"] = True
        try:
            spawn.import_main_path(file)
        finally:
            vars(current_process())["_inheriting"] = False
    return getattr(sys.modules["__mp_main__"], name)
