from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from harness.cli.event_options import with_event_options

if TYPE_CHECKING:
    from harness.events.options import Options


@with_event_options("tables", "jobs", "skip_broken", "cluster", "json")
def command(options: "Options", run: Annotated[Path, typer.Argument(metavar="RUN", help="The run's folder.")]) -> None:
    """Carry on a run that was stopped, from where its log ends."""
    from harness.cli.conduct import conduct
    from harness.events.running import resume_run
    from harness.records.log import Log

    log = Log(run)
    conduct(lambda watcher: resume_run(log, options, watcher), bool(options.json))
