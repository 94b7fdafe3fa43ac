"""Puts together the files that one bot sees. They keep their paths, so that its messages make sense outside."""

import os
from collections.abc import Container, Iterable
from pathlib import Path

from harness.bots.sandbox.spec import Access, FileView, ancestors, nearest

_MOST_LINKS = 40
# A folder with more entries than this is shown whole, and what must be hidden in it is covered.
_MOST_SHOWN_SINGLY = 40


def real(path: Path | str) -> Path:
    return Path(os.path.realpath(path))


def within(path: Path, folders: Iterable[Path]) -> bool:
    return not {path, *path.parents}.isdisjoint(folders)


def links_on(path: Path | str) -> dict[str, str]:
    """Every symbolic link on the way to a path, and its target."""
    links: dict[str, str] = {}
    here, ahead, followed = "/", list(Path(path).parts), 0
    while ahead and followed < _MOST_LINKS:
        step = os.path.normpath(os.path.join(here, ahead.pop(0)))
        if os.path.islink(step):
            links[step] = os.readlink(step)
            ahead[:0], followed = Path(links[step]).parts, followed + 1
        else:
            here = step
    return links


class ViewBuilder:
    """Collects rules for a `FileView`. A later rule for a path replaces an earlier one."""

    def __init__(self) -> None:
        self._rules: dict[str, Access] = {}
        self._links: dict[str, str] = {}
        self._listed: set[str] = set()

    def show(self, paths: Iterable[Path | str], access: Access = Access.READ) -> None:
        for path in filter(os.path.exists, paths):
            self._rules[os.path.realpath(path)] = access
            self.add_way_to(path)

    def add_way_to(self, path: Path | str) -> None:
        self._links |= links_on(path)

    def list_only(self, folders: Iterable[Path | str]) -> None:
        """Python must list a folder to import from it."""
        for folder in folders:
            self._listed.add(os.path.realpath(folder))
            self.add_way_to(folder)

    def hide(self, real_paths: Iterable[Path | str]) -> None:
        # A link gives nothing away, and a mount on it would land on its target.
        self._rules |= {str(path): Access.HIDDEN for path in real_paths if not os.path.islink(path)}

    def show_entries(self, folder: str, also_singly: Container[str]) -> None:
        """Shows a folder's present entries one by one, so that a run that is made there later is not among them."""
        with os.scandir(folder) as listing:
            entries = [entry for entry in listing if self._rules.get(entry.path) is not Access.HIDDEN]
        if len(entries) > _MOST_SHOWN_SINGLY:
            self._rules[folder] = Access.READ
            return
        self._listed.add(folder)
        for entry in entries:
            if entry.is_symlink():
                self._links[entry.path] = os.readlink(entry)
            elif entry.path in also_singly:
                self.show_entries(entry.path, also_singly)
            else:
                self._rules[entry.path] = Access.READ

    def build(self) -> FileView:
        """Leaves out each rule that changes nothing."""
        rules: dict[str, Access] = {}
        for path in sorted(self._rules):
            inherited = rules.get(above := nearest(path, rules), Access.HIDDEN)
            if self._rules[path] is not inherited:
                rules[path] = self._rules[path]
                if inherited is Access.WRITE:
                    # A folder with a rule cannot be moved, so a build cannot move what is hidden in it into view.
                    rules |= {folder: Access.WRITE for folder in ancestors(path) if len(folder) > len(above)}
        covered = FileView(rules)
        links = {path: target for path, target in self._links.items() if not covered.shows(path)}
        return FileView(rules, links, frozenset(path for path in self._listed if not covered.shows(path)))
