"""Plans a seat's private, writable copy of its bot's folder, for a bot.toml with `writable`."""

import os
from collections.abc import Collection, Iterator, Sequence

from harness.bots.confinement.policy import Refusal
from harness.bots.sandbox.spec import CopyPlan, FileView, ancestors, nearest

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


def _sizes(folder: str, view: FileView, left_out: Collection[str]) -> Iterator[tuple[str, int]]:
    for entry in list(os.scandir(folder)):
        if view.shows(entry.path) and entry.path not in left_out:
            if entry.is_dir(follow_symlinks=False):
                yield from _sizes(entry.path, view, left_out)
            else:
                yield entry.path, entry.stat(follow_symlinks=False).st_size
