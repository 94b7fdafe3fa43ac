"""The command line."""

import atexit
import gc
import os
import signal
import sys
from typing import Annotated

import typer

import harness
from harness.cli import auditing, bots, comparing, events, organising, records, streams
from harness.cli.options import with_options
from harness.common.errors import UserError
from harness.common.text import printable

_COMMANDS = {
    events: ("play", "match", "tournament", "resume"),
    comparing: ("compare", "tune"),
    bots: ("check", "new-bot", "explain", "replay", "deal"),
    auditing: ("audit",),
    organising: ("amend", "publish"),
    records: ("verify", "export", "report", "ladder"),
}
USAGE_STATUS, INTERRUPTED_STATUS = 2, 130


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"bridge-harness {harness.__version__}")
        raise typer.Exit


def _top(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """A referee for contract-bridge bots. To see it work: bridge-harness tournament"""


def make_app() -> typer.Typer:
    # Plain help, because importing Rich would double the time that --help takes.
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_top)
    for module, names in _COMMANDS.items():
        for name in names:
            app.command(name)(with_options(name, getattr(module, name.replace("-", "_"))))
    return app


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # No accented name or path could be read or opened. The workers and the bots inherit the variable.
        os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"})
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) is not signal.SIG_IGN:  # As under nohup.
            signal.signal(number, signal.default_int_handler)
    atexit.register(gc.freeze)  # Or the interpreter's last collections take a tenth of a short match's time.
    try:
        with streams.guarded():
            make_app()(prog_name="bridge-harness")
    except UserError as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(USAGE_STATUS)
    except ModuleNotFoundError as error:
        if not error.name or error.name not in sys.stdlib_module_names:
            raise
        lack = f"This command needs Python's module {error.name.lstrip('_')}, and {sys.executable} was built without it"
        print(f"Error: {printable(lack)}. Install bridge-harness in a complete Python.", file=sys.stderr)
        sys.exit(USAGE_STATUS)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED_STATUS)
