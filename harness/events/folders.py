"""Chooses and makes a new run's folder."""

import contextlib
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from harness.bots.reaper import remove_folder
from harness.common.errors import InputError
from harness.runs.files import ENTRIES
from harness.runs.log import LOG_NAME, is_empty_log

_RUNS = Path("runs")


class RunFolder:
    """The folder of a new run, which is made when it is first needed.

    Only its owner can read it, because the log gives away the deals to come.
    """

    def __init__(self, out: str | None, command: str) -> None:
        self._out, self._command = out, command
        self._made: Path | None = None
        self._is_new = False
        if out is not None:
            _check_free(Path(out))

    @property
    def place(self) -> Path:
        """The folder or, before it is made, the one in which it will be."""
        return self._made or Path(self._out or _RUNS)

    def make(self) -> Path:
        if self._made is None:
            stem, count = f"{datetime.now():%Y%m%d-%H%M%S}-{self._command}", 1
            folder = _RUNS / stem if self._out is None else Path(self._out)
            try:
                folder.parent.mkdir(parents=True, exist_ok=True)
                while not self._is_new and not (self._out is not None and folder.is_dir()):
                    try:
                        folder.mkdir(mode=0o700)
                        self._is_new = True
                    except FileExistsError:
                        if self._out is not None:
                            raise
                        folder = _RUNS / f"{stem}-{(count := count + 1)}"
                folder.chmod(0o700)
            except OSError as error:
                advice = "Choose one with --out."
                raise InputError(f"Cannot make the run's folder {folder}: {error.strerror}. {advice}") from None
            self._made = folder
        return self._made

    def entries(self) -> Path:
        """The subfolder for copies of submissions."""
        return self.make() / ENTRIES

    @contextlib.contextmanager
    def removed_on_failure(self) -> Iterator[None]:
        """Removes what was made for the run if the block fails before there is a log."""
        try:
            yield
        except BaseException:
            if self._made is not None and not (self._made / LOG_NAME).exists():
                remove_folder(str(self._made if self._is_new else self._made / ENTRIES))
            raise


def _check_free(folder: Path) -> None:
    if os.path.exists(folder / LOG_NAME) and not is_empty_log(folder / LOG_NAME):
        raise InputError(f"{folder} already holds a run. Choose another --out, or: bridge-harness resume {folder}")
    try:
        if any(path.name != LOG_NAME for path in folder.iterdir()):
            raise InputError(f"{folder} is not empty. A run needs a folder of its own: choose another --out.")
    except FileNotFoundError:
        pass
    except OSError as error:
        raise InputError(f"--out {folder} cannot be a run's folder: {error.strerror}") from None
