"""The calls for an organiser, between and after the matches."""

from __future__ import annotations

import contextlib
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from harness.api.arguments import (
    StrPath,
    as_path,
    watcher_for,
)
from harness.api.results.run import Run
from harness.common.errors import InputError, UserError
from harness.runs.log import Log

if TYPE_CHECKING:
    from harness.events.entries import BotLike


def amend(
    run: StrPath,
    *,
    reason: str,
    enter: BotLike | None = None,
    replace: tuple[str, BotLike] | str | None = None,
    withdraw: str | None = None,
    penalty: tuple[str, float] | str | None = None,
    trust: str | None = None,
    progress: bool = True,
) -> Run:
    """Adds one ruling: enter=bot, replace=(name, bot), withdraw=name or penalty=(name, amount). It plays nothing.

    To run the entered or replaced bot without the sandbox, give its name as `trust`.
    """
    from harness.events.amending import amend
    from harness.web.report import write_report

    rulings = {"enter": enter, "replace": replace, "withdraw": withdraw, "penalty": penalty}
    given = [(kind, value) for kind, value in rulings.items() if value is not None]
    if len(given) != 1:
        raise InputError("Give one ruling at a time: --enter, --replace, --withdraw or --penalty.")
    watcher = watcher_for(progress)
    state = amend(Log(as_path(run)), *given[0], reason, watcher.say, trust)
    with contextlib.suppress(UserError):  # The next `resume` or `report` writes it.
        write_report(state)
    if not state.is_over:
        watcher.say(
            f"To play the matches that are left:\n  {shlex.join(['bridge-harness', 'resume', str(state.log.folder)])}"
        )
    return Run(state)


def publish(run: StrPath, folder: StrPath, *, title: str | None = None) -> Path:
    """Writes a static site in folder/public, and a zip for each entrant in folder/private. Returns the site's path.

    `title` is the event's name. By default it is the name of the run's folder.
    """
    from harness.publishing.site import publish

    publish(Log(as_path(run)), as_path(folder), title)
    return as_path(folder) / "public"
