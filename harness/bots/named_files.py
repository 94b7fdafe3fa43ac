"""Finds the files that a bot's command, options and Python sources name.

What a bot opens through Python is known from the SDK's reports. This adds what they cannot show when a run begins:
a model that a native library opens, and a module or a table that is loaded only in some later turn.
"""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness.bots.fingerprint import is_hidden_or_run

_QUOTED = re.compile(r"""(?<=["'])[^"'\n]{1,300}(?=["'])""")
_IMPORT = re.compile(r"(?m)(?:^|[:;])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|[\w., \t]+)")
_MODULE_SUFFIXES = (".py", ".pyc", ".so")
# The referee's own packages, which lie beside a bot that is kept in a clone.
_NEVER_NAMED = {"harness", "reference_bots", "__pycache__"}


def named_files(folder: Path, scripts: Iterable[Path], modules: Iterable[str], texts: Iterable[str]) -> set[Path]:
    """The files, in `folder` or beside a script, that are named by the scripts, the modules or the texts.

    A path counts as named if each of its parts is, so `HERE / "models" / "net.onnx"` names models/net.onnx.
    """
    unread = {path for path in scripts if path.suffix == ".py"}
    tops = {folder, *(path.parent for path in unread), *(path.resolve().parent for path in unread)}
    names = {part for text in texts for part in re.split("[/=]", text)}
    imported = {part for module in modules for part in module.split(".")}
    read: set[Path] = set()
    while True:
        for source in map(_text_of, unread):
            names.update(part for text in _QUOTED.findall(source) for part in text.split("/"))
            imported.update(word for parts in _IMPORT.findall(source) for word in re.findall(r"\w+", " ".join(parts)))
        read |= unread
        found = {path for top in tops for path in _matching(top, names, imported)}
        if not (unread := {path for path in found if path.suffix == ".py"} - read):
            return found


def _text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""


def _matching(folder: Path, names: set[str], imported: set[str], depth: int = 0) -> Iterator[Path]:
    try:
        entries = set(os.listdir(folder)) - _NEVER_NAMED
    except OSError:
        return
    for name in entries:
        stem = name.partition(".")[0]
        is_package_file = depth > 0 and stem in ("__init__", "__main__") and folder.name in imported
        is_module = name.endswith(_MODULE_SUFFIXES) and (stem in imported or is_package_file)
        if not (is_module or name in names or name in imported) or is_hidden_or_run(path := folder / name):
            continue
        if os.path.isdir(path):
            # Links to folders can form a circle.
            yield from _matching(path, names, imported, depth + 1) if depth < 8 else ()
        elif os.path.isfile(path) and (is_module or name in names):
            yield path
