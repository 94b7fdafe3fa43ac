"""The result of `check`."""

from typing import Literal

from harness.api.results.base import PrintableResult, Result


class Ready(Result):
    """What a bot said of itself when it started."""

    name: str
    version: str
    max_tables: int
    parallel_turns: int
    subscription: str


class Case(Result):
    """One case that was run. `rules` names the rules that the bot broke, and `detail` is the report's text."""

    name: str
    status: Literal["pass", "warn", "fail"]
    detail: str
    rules: list[str]


class SkippedCase(Result):
    """One case that was not run, and why."""

    name: str
    detail: str


class CheckedBot(Result):
    """One bot's cases."""

    bot: str
    ready: Ready | None
    """None if the bot never answered `Hello`."""
    cases: list[Case]
    skipped: list[SkippedCase]


class Checked(PrintableResult, CheckedBot):
    """The result of `check`. If several bots were checked, it has only `bots` and `exit_status`."""

    bots: list[CheckedBot]
    exit_status: int = 0
    """1 if a rule was broken, and 2 if a single bot was checked and it did not start."""
