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
    """One case that was run. `rules` names those that the bot broke."""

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
    cases: list[Case]
    skipped: list[SkippedCase]


class Checked(PrintableResult, CheckedBot):
    """The result of `check`: one bot's cases or, where several were checked, only `bots`."""

    bots: list[CheckedBot]
    exit_status: int = 0
    """The command's: 1 if a rule was broken, and 2 if the one bot did not start."""
