"""A seat's private, writable copy of its bot's folder, for a bot.toml with `writable`.

An overlay would spare the copying, but bubblewrap has one only from 0.11, and Landlock has none.
"""

import os
import shutil
from collections.abc import Callable, Collection, Iterator, Sequence

from harness.bots.sandbox.confinement import Refusal
from harness.bots.sandbox.spec import Access, CopyPlan, FileView, SandboxSpec, ancestors, nearest

# A file this large is a model or a library, which a copy for each seat would only waste memory on.
_LARGE = 64 << 20


def plan_copy(home: str, writable: Sequence[str], view: FileView, runtimes: Collection[str], room: int) -> CopyPlan:
    """`home` is the bot's folder, and `runtimes` are never copied. Raises `Refusal`."""
    wanted = set()
    for name in writable:
        wanted.add(path := os.path.realpath(os.path.join(home, name)))
        if not (nearest(path, [home]) and os.path.isdir(path) and view.shows(path)):
            raise Refusal(f"its bot.toml has {name!r:.80} as 'writable', which is not a folder within its own")
    folders = frozenset(path for path in wanted if wanted.isdisjoint(ancestors(path)))
    sizes = dict(each for folder in folders for each in _sizes(folder, view, runtimes))
    if (total := sum(size for size in sizes.values() if size < _LARGE)) > room:
        raise Refusal(
            f"a writable copy of its folder would take {total / 2**20:,.0f} MiB, and a seat has {room / 2**20:,.0f}. "
            'Name only the folders that it writes to, as in writable = ["logs"]'
        )
    large = (path for path, size in sizes.items() if size >= _LARGE)
    return CopyPlan(folders, frozenset([*large, *(path for path in runtimes if nearest(path, folders))]))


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


def _sizes(folder: str, view: FileView, left_out: Collection[str]) -> Iterator[tuple[str, int]]:
    for entry in list(os.scandir(folder)):
        if view.shows(entry.path) and entry.path not in left_out:
            if entry.is_dir(follow_symlinks=False):
                yield from _sizes(entry.path, view, left_out)
            else:
                yield entry.path, entry.stat(follow_symlinks=False).st_size
