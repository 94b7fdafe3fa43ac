"""Makes a seat's private, writable copy of its bot's folder.

An overlay would spare the copying, but bubblewrap has one only from 0.11, and Landlock has none.
"""

import os
import shutil
from collections.abc import Callable

from harness.bots.sandbox.spec import Access, SandboxSpec, ancestors, nearest


def make_copy(spec: SandboxSpec, target: str, share: Callable[[str, str], None]) -> None:
    """Makes `target` look like the bot's folder. `share(original, path)` stands in for what stays read-only."""
    assert spec.copy is not None
    plan, view = spec.copy, spec.view
    on_the_way = {folder for path in plan.folders for folder in ancestors(path)}
    above_shown = {folder for path, access in view.rules.items() if access is Access.READ for folder in ancestors(path)}

    def copy(source: str, target: str) -> None:
        os.mkdir(target)
        for entry in list(os.scandir(source)):
            path = f"{target}/{entry.name}"
            if not view.shows(entry.path) and entry.path not in above_shown:
                continue
            if entry.is_symlink():
                os.symlink(os.readlink(entry.path), path)
            elif entry.path in plan.shared or not (entry.path in on_the_way or nearest(entry.path, plan.folders)):
                share(entry.path, path)
            elif entry.is_dir():
                copy(entry.path, path)
            elif entry.is_file() and os.access(entry.path, os.R_OK):
                shutil.copy2(entry.path, path)

    copy(spec.folder, target)
