"""The command line."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import harness
from harness.cli import auditing, bots, comparing, events, organising, records, streams
from harness.cli.options import with_options
from harness.common.errors import UserError
from harness.common.text import printable

# The commands under their headings in --help, each group in the order of use.
_COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "For bot authors": (
        bots.new_bot,
        bots.check,
        events.match,
        bots.explain,
        bots.replay,
        comparing.compare,
        comparing.tune,
        bots.deal,
    ),
    "For organisers": (
        events.tournament,
        events.resume,
        organising.amend,
        auditing.audit,
        organising.publish,
        records.ladder,
    ),
    "For players": (events.play,),
    "For anyone with a run": (records.report, records.export, records.verify),
}
USAGE_STATUS, INTERRUPTED_STATUS = 2, 130


class _GroupedCommands(TyperGroup):
    """Lists the commands under headings. Typer does that itself only with Rich."""

    # The arguments are Click's, which some versions of Typer keep in a private module.
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, functions in _COMMANDS.items():
            names = map(_command_name, functions)
            rows = [(name.ljust(width), self.commands[name].get_short_help_str(limit=120)) for name in names]
            with formatter.section(heading):
                formatter.write_dl(rows)


def _command_name(function: Callable[..., None]) -> str:
    return function.__name__.replace("_", "-")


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
        cls=_GroupedCommands,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_top)
    for functions in _COMMANDS.values():
        for function in functions:
            name = _command_name(function)
            app.command(name)(with_options(name, function))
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
