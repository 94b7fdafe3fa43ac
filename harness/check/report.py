"""The checker's results as text, JSON and JUnit's XML."""

import contextlib
import re
import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent
from typing import Any
from xml.etree import ElementTree

import typer

from harness.check.checker import COUNT, NOT_STARTED, SEED, BotResults
from harness.check.diagram import diagram, legal
from harness.check.findings import RULES, CaseResult, Finding
from harness.common.errors import InputError
from harness.common.text import cut, one_line, plural, printable, say
from harness.config.options import Options
from harness.protocol import bot_pb2 as pb
from harness.runs.files import write_output

_SUBSCRIPTIONS = {number: name for name, number in pb.Subscription.items()}
_EARLIER_JUNIT = rb'\A<\?xml [^>]*>\s*<testsuites [^>]*>\s*<testsuite [^>]*name="bridge-harness check '
_COLOURS = {"pass": "green", "warn": "yellow", "fail": "red", "skip": "cyan"}


@dataclass(frozen=True, slots=True)
class CasePrinter:
    """Prints a line for each case as it ends, and at last one for each reason to skip."""

    shows_cases: bool
    to_stderr: bool = True
    is_quiet: bool = False

    def say(self, message: str) -> None:
        if not self.is_quiet:
            say(message)

    def show(self, result: CaseResult) -> None:
        if result.status != "skip":
            self._line(result.status, result.name, result.about + (result.remark and f" ({result.remark})"))

    def show_skips(self, results: Sequence[CaseResult]) -> None:
        skipped = [result for result in results if result.status == "skip" and result.remark != NOT_STARTED]
        for reason in dict.fromkeys(result.remark for result in skipped):
            first, *more = [result for result in skipped if result.remark == reason]
            if more:
                self._line("skip", f"{1 + len(more)} cases", f"({reason})")
            else:
                self._line("skip", first.name, f"{first.about} ({reason})")

    def _line(self, status: str, name: str, text: str) -> None:
        if self.shows_cases:
            typer.echo(f"{typer.style(status, _COLOURS[status])}  {name:<24}{text}", err=self.to_stderr)


@dataclass(frozen=True, slots=True)
class Report:
    """One bot's results in each form of output. `command` repeats the check, less its choice of cases and output."""

    bot_results: BotResults
    command: Sequence[str]
    # What a confined bot's author is told if it fails.
    advice: str = ""

    def detail(self, result: CaseResult) -> str:
        """The full text for one case. A rule that it broke many times is shown once."""
        if not result.findings:
            return result.remark or result.about
        by_rule: dict[str, list[Finding]] = {}
        for finding in result.findings:
            by_rule.setdefault(finding.rule, []).append(finding)
        parts = [self._finding(findings[0], len(findings)) for findings in by_rule.values()]
        return printable("\n\n".join(parts) + f"\nRerun: {self._rerun(result)}")

    def summary(self) -> str:
        counts = Counter(result.status for result in self.bot_results.results)
        words = [f"{counts['pass']} passed", f"{counts['fail']} failed"]
        words += [plural(counts["warn"], "warning")] if counts["warn"] else []
        words += [f"{counts['skip']} skipped"] if counts["skip"] else []
        rules = dict.fromkeys(
            finding.rule for result in self.bot_results.results for finding in result.findings if not finding.is_warning
        )
        return f"{self.bot_results.bot}: {', '.join(words)}." + (f" Rules broken: {', '.join(rules)}." if rules else "")

    def ready(self) -> dict[str, Any] | None:
        if (ready := self.bot_results.ready) is None:
            return None
        return {
            "name": cut(ready.name, 200),
            "version": cut(ready.version, 200),
            "max_tables": ready.max_tables,
            "parallel_turns": ready.parallel_turns,
            "subscription": _SUBSCRIPTIONS.get(ready.subscription, str(ready.subscription)),
        }

    def ready_line(self) -> str:
        ready = self.ready()
        if ready is None:
            return "No Ready was received."
        ready |= {key: f'"{ready[key]}"' for key in ("name", "version")}
        return one_line("Ready: " + ", ".join(f"{key} {value}" for key, value in ready.items()))

    def to_text(self) -> str:
        found = [result for result in self.bot_results.results if result.findings]
        parts = [f"\n── {each.status}: {each.name} ".ljust(72, "─") + f"\n{self.detail(each)}" for each in found]
        if any(result.status == "fail" for result in found) and self.advice not in "".join(parts):
            parts.append(f"\n{self.advice}")
        return "\n".join([*parts, "", self.ready_line(), self.summary()])

    def to_json(self) -> dict[str, Any]:
        results = self.bot_results.results
        return {
            "bot": self.bot_results.bot,
            "ready": self.ready(),
            "cases": [
                {
                    "name": result.name,
                    "status": result.status,
                    "detail": self.detail(result),
                    "rules": list(dict.fromkeys(finding.rule for finding in result.findings)),
                }
                for result in results
                if result.status != "skip"
            ],
            "skipped": [
                {"name": result.name, "detail": result.remark} for result in results if result.status == "skip"
            ],
        }

    def add_junit(self, root: ElementTree.Element) -> None:
        results = self.bot_results.results
        attributes = _totals(results)
        suite = ElementTree.SubElement(
            root, "testsuite", attributes, name=f"bridge-harness check {self.bot_results.bot}"
        )
        for result in results:
            case = ElementTree.SubElement(
                suite, "testcase", name=result.name, classname=self.bot_results.bot, time=f"{result.seconds:.3f}"
            )
            if result.status == "fail":
                first = next(finding for finding in result.findings if not finding.is_warning)
                message = one_line(self._sentence(first).partition("\n")[0])
                ElementTree.SubElement(case, "failure", type=first.rule, message=message).text = self.detail(result)
            elif result.status == "skip":
                ElementTree.SubElement(case, "skipped", message=result.remark)
            elif result.status == "warn":
                ElementTree.SubElement(case, "system-out").text = f"Warning: {self.detail(result)}"
        ElementTree.SubElement(suite, "system-out").text = self.ready_line()

    def _sentence(self, finding: Finding) -> str:
        seat = f" ({finding.position.chooser})" if finding.position else ""
        first, _, rest = finding.what.rstrip().partition("\n")
        first += "" if first.endswith((".", ":")) else "."
        return f"{self.bot_results.bot}{seat} {first}" + (f"\n{indent(rest, '  ')}" if rest else "")

    def _finding(self, finding: Finding, times: int) -> str:
        lines = [self._sentence(finding)]
        if finding.position:
            lines += ["", indent(diagram(finding.position), "  "), ""]
        if finding.output:
            lines += ["Its output ends:", indent(finding.output, "  ")]
        rule = self.bot_results.own_rules.get(finding.rule) or RULES[finding.rule]
        lines.append(f"Rule:  {finding.rule}" + (f" ({times:,} times)" if times > 1 else "") + f". {rule}")
        if finding.position:
            lines.append(f"Legal: {legal(finding.position)}")
        return "\n".join(lines)

    def _rerun(self, result: CaseResult) -> str:
        # One that cannot be read or built fails before any case.
        return shlex.join([*self.command, *["--case", result.name] * (result.name not in ("entry", "build"))])


def command_line(bot: str, options: Options) -> list[str]:
    """The words of a command that repeats the check, with every option that bears on the result."""
    words = [
        "bridge-harness",
        "check",
        bot,
        *["--bidding-only"] * options.bidding_only,
        *{None: [], True: ["--sandbox"], False: ["--no-sandbox"]}[options.sandbox],
        *(word for name in options.trust for word in ("--trust", name)),
        *["--online-builds"] * options.online_builds,
    ]
    for name in ("move_time", "deal_time", "start_time", "hang_time", "seed", "count", "memory"):
        value = getattr(options, name)
        if name in options.given_times or value not in (None, getattr(Options(seed=SEED, count=COUNT), name)):
            words += [f"--{name.replace('_', '-')}", f"{value:g}" if isinstance(value, float) else str(value)]
    return words + [word for setting in options.option for word in ("--option", setting)]


def _totals(results: Sequence[CaseResult]) -> dict[str, str]:
    counts = Counter(result.status for result in results)
    totals = {"tests": len(results), "failures": counts["fail"], "errors": 0, "skipped": counts["skip"]}
    return {key: str(count) for key, count in totals.items()} | {"time": f"{sum(each.seconds for each in results):.3f}"}


def junit(reports: Sequence[Report]) -> bytes:
    root = ElementTree.Element(
        "testsuites", _totals([each for report in reports for each in report.bot_results.results])
    )
    for report in reports:
        report.add_junit(root)
    ElementTree.indent(root)
    # XML has no way to spell these two, and `printable` has dealt with the rest.
    text = re.sub("[\ufffe\uffff]", "\ufffd", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


def write_junit(options: Options, reports: Sequence[Report]) -> None:
    """Writes the file of --junit, if there is one. It replaces the result of an earlier check."""
    if options.junit is None:
        return
    path = Path(options.junit)
    with contextlib.suppress(OSError):  # Writing the file gives the better message.
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        write_output(path, [junit(reports)] if reports else [], options.force, _EARLIER_JUNIT)
    except InputError as error:
        raise InputError(f"--junit: {error}") from None
