"""Reads commits from a git repository, without touching the repository or its working tree."""

import os
import subprocess
import tempfile
from pathlib import Path

from harness.common.errors import InputError

# A hook that runs the harness has these set for its own repository.
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
# With these, making an index writes nothing in the repository, runs no hook and leaves out no file.
_SETTINGS = ("core.splitIndex=false", "core.fsmonitor=false", "core.sparseCheckout=false", "core.hooksPath=/dev/null")
_SUBMODULE_MODE = "160000"


class GitError(Exception):
    """git has failed. The message is its reason."""


def top_of(folder: Path) -> Path:
    """The top of the working tree that holds the folder."""
    return Path(_git(folder, "rev-parse", "--show-toplevel"))


def commit_of(top: Path, revision: str) -> str:
    # In two steps, since a suffix would become part of a revision such as :/message.
    named = _git(top, "rev-parse", "--verify", "--end-of-options", revision)
    return _git(top, "rev-parse", "--verify", f"{named}^{{commit}}")


def is_shallow(top: Path) -> bool:
    return _git(top, "rev-parse", "--is-shallow-repository") == "true"


def has_path(top: Path, commit: str, path: Path) -> bool:
    return path == Path() or bool(_git(top, "--literal-pathspecs", "ls-tree", commit, "--", str(path)))


def export(top: Path, commit: str, folder: Path) -> None:
    """Writes a commit's files as a checkout would, with those of each submodule that is checked out."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="bridge-") as scratch:
        index = f"{scratch}/index"
        _git(top, "read-tree", commit, index=index)
        _git(top, "checkout-index", "--all", f"--prefix={folder}/", index=index)
        entries = _git(top, "ls-files", "--stage", "-z", index=index).split("\0")
    for entry in (entry for entry in entries if entry.startswith(_SUBMODULE_MODE)):
        about, _, path = entry.partition("\t")
        if (top / path / ".git").exists():
            export(top / path, about.split()[1], folder / path)


def _git(folder: Path, *arguments: str, index: str | None = None) -> str:
    env = {name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY}
    env |= {"GIT_INDEX_FILE": index} if index else {}
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *settings, *arguments], env=env, stdin=subprocess.DEVNULL, capture_output=True
        )
    except OSError as error:
        raise InputError(f"A bot at a revision needs git, which cannot be run: {error.strerror}.") from None
    if done.returncode:
        lines = os.fsdecode(done.stderr).strip().split("\n")
        raise GitError(next((line for line in lines if line.startswith("fatal:")), lines[-1]).removeprefix("fatal: "))
    return os.fsdecode(done.stdout).removesuffix("\n")
