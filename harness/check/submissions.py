"""Checks one bot, or many submissions in parallel, and writes a report for each that can be sent to its author."""

import asyncio
import contextlib
import os
import re
import site
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from msgspec import structs

from harness.bots.entrant import Entrant
from harness.bots.specs import with_distinct_names
from harness.check.checker import BotResults, check_bot, chosen_cases
from harness.check.findings import CaseResult, Finding
from harness.check.report import CasePrinter, Report, command_line, write_junit
from harness.common import machine
from harness.common.errors import InputError, StartError
from harness.common.tasks import all_of, run_interruptibly
from harness.common.text import file_names, one_line, printable
from harness.config.options import Options
from harness.events.confining import advice_on_failure, apply_sandbox_options, confined
from harness.events.entries import Entry, entry, options_by_name, with_options
from harness.events.intake import submissions, unpacked_if_zip
from harness.events.scratch import ScratchFolder
from harness.runs.files import write_output

# How a report ends: `Report.ready_line`, and then `Report.summary`.
_EARLIER_REPORT = rb"(?m)^(Ready: .*|No Ready was received\.)\n.*: \d+ passed, \d+ failed.*\n\Z"


def check_field(bots: Sequence[object], options: Options, by_name: object, lines: CasePrinter) -> list[Report]:
    """Checks the bots, and returns a report for each.

    A bot that cannot be read or built gets a report too, unless it is checked alone: then that is an error.
    """
    if not bots and options.entries is None:
        raise InputError("Name a bot to check, or a folder of them with --entries DIR.")
    is_alone = len(bots) == 1 and options.entries is None
    cases = chosen_cases(options.case, options.bidding_only)
    # Write the file first, so that a wrong path fails early and an old result cannot be mistaken for this one.
    write_junit(options, ())

    def warn(text: str) -> None:
        lines.say(f"Warning: {text}")

    with contextlib.closing(ScratchFolder()) as scratch:
        entries = [unpacked_if_zip(entry(bot), scratch.make) for bot in bots]
        if options.entries is not None:
            entries += submissions(Path(options.entries), scratch.make, warn)
        found = [_read(each, options, is_alone) for each in entries]
        scratch.add_caches()
        readable = with_distinct_names([each for each in found if isinstance(each, Entrant)])
        unread = {each.bot for each in found if isinstance(each, BotResults)} - {each.name for each in readable}
        names = [*(each.name for each in readable), *unread]
        # An option for a bot that cannot be read must not stop the others' checks.
        settings = [each for each in options.option if _bot_of_option(each, names) not in unread]
        tables = {name: table for name, table in options_by_name(by_name).items() if name not in unread}
        named = with_options(readable, settings, tables) if readable else {}
        named, settled = apply_sandbox_options(named, options, warn, left_out=bool(unread))
        named = confined(named, settled)
        entrants = iter(named.values())
        work = [next(entrants) if isinstance(each, Entrant) else each for each in found]
        results_by_place: dict[int, BotResults] = {}

        async def one(place: int, entrant: Entrant | BotResults, places: asyncio.Semaphore) -> None:
            async with places:
                results_by_place[place] = entrant if isinstance(entrant, BotResults) else await check_entrant(entrant)
            if not is_alone:
                lines.say(f"Checked {results_by_place[place].bot} ({len(results_by_place)} of {len(work)})")

        async def check_entrant(entrant: Entrant) -> BotResults:
            if entrant.endpoint.has_build:
                lines.say(f"Building {entrant.name} ...")
            try:
                return await check_bot(entrant, cases, options, lines.show if is_alone else lambda _: None)
            except StartError as error:
                if is_alone:
                    raise
                return _failed(entrant.name, "build", error)

        async def check_all() -> None:
            # On a clock, one bot must not slow another.
            places = asyncio.Semaphore(1 if options.is_timed else options.jobs or machine.cores())
            await all_of([one(place, each, places) for place, each in enumerate(work)])

        run_interruptibly(check_all)
    if is_alone:
        lines.show_skips(results_by_place[0].results)
    reports = []
    # An author who checks one bot wants paths that open.
    installed = {} if is_alone else _installed_paths()
    for place, each in enumerate(entries):
        name, spec = results_by_place[place].bot, each.spec
        own = tuple(setting for setting in options.option if _bot_of_option(setting, names) == name)
        if place >= len(bots):
            # Outside --entries its bot.toml would name it.
            spec = f"{name}=" * bool(own or name in options.trust) + f"./{Path(spec).name}"
        command = command_line(spec, structs.replace(options, option=own, trust=(name,) * (name in options.trust)))
        advice = advice_on_failure(bot) if isinstance(bot := work[place], Entrant) else ""
        reports.append(Report(_with_short_paths(results_by_place[place], scratch.folder, installed), command, advice))
    write_junit(options, reports)
    return reports


def _read(given: Entry, options: Options, is_alone: bool) -> Entrant | BotResults:
    try:
        (entrant := given.read()).refuse_unfit(options)
    except InputError as error:
        if is_alone:
            raise
        return _failed(given.left_out(error).name, "entry", error)
    return entrant


def _failed(name: str, rule: str, error: Exception) -> BotResults:
    what = str(error).removeprefix(f"{name} ") if rule == "build" else f"cannot be entered:\n{error}"
    return BotResults(name, None, [CaseResult(rule, "Is unpacked, read and built", [Finding(rule, what)])])


def _bot_of_option(setting: str, names: Sequence[str]) -> str | None:
    return max((name for name in names if setting.startswith(f"{name}.")), key=len, default=None)


def _installed_paths() -> dict[str, str]:
    """Where this machine keeps Python, its libraries and its user's files, each with what an entrant is shown."""
    libraries = [os.path.dirname(os.__file__), *site.getsitepackages(), site.getusersitepackages()]
    paths = {f"{folder}/": "" for folder in libraries} | {f"{Path(machine.__file__).parents[1]}/": "harness/"}
    if (home := os.path.expanduser("~")) != "/":
        paths[f"{home}/"] = "~/"
    return paths | {sys.executable: "python"}


def _with_short_paths(bot_results: BotResults, scratch: Path, installed: Mapping[str, str]) -> BotResults:
    """The results with paths that start from the entry's own folder, and installed ones in their short forms."""

    def hidden(text: str) -> str:
        text = text.replace(f"{scratch}/", "")
        for path in sorted(installed, key=len, reverse=True):
            text = re.sub(rf"(?<![\w.]){re.escape(path)}", installed[path], text)
        return text

    def plain(result: CaseResult) -> CaseResult:
        findings = [replace(each, what=hidden(each.what), output=hidden(each.output)) for each in result.findings]
        return replace(result, findings=findings)

    return replace(bot_results, results=list(map(plain, bot_results.results)))


def write_reports(reports: Sequence[Report], out: str | None, force: bool) -> Path:
    """Writes a text file for each bot, which replaces that of an earlier check, and returns their folder."""
    folder = Path("checks", f"{datetime.now():%Y%m%d-%H%M%S}") if out is None else Path(out)
    texts: dict[str, str] = {}
    for report in reports:
        # Two bots with the same name share a file. Both were refused because of the duplicate name.
        texts[report.bot_results.bot] = (
            texts.get(report.bot_results.bot, "") + printable(report.to_text().strip()) + "\n"
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, stem in file_names(texts).items():
            write_output(folder / f"{stem}.txt", [texts[name].encode()], force, _EARLIER_REPORT)
    except OSError as error:
        raise InputError(f"Cannot write the reports in {folder}: {error.strerror}. Choose another --out.") from None
    return folder


def field_table(reports: Sequence[Report], folder: Path) -> str:
    """A table with a row for each bot's result."""
    rows = [("Bot", "Result", "Passed", "Failed", "Rules broken")]
    for report in reports:
        statuses = [result.status for result in report.bot_results.results]
        rules = dict.fromkeys(finding.rule for result in report.bot_results.results for finding in result.findings)
        result = next((status for status in ("fail", "warn") if status in statuses), "pass")
        rows.append(
            (
                one_line(report.bot_results.bot),
                result,
                str(statuses.count("pass")),
                str(statuses.count("fail")),
                ", ".join(rules),
            )
        )
    width = max(len(row[0]) for row in rows)
    lines = [
        f"{name:<{width}}   {result:<6}   {passed:>6}   {failed:>6}   {rules}".rstrip()
        for name, result, passed, failed, rules in rows
    ]
    return "\n".join([*lines, "", one_line(f"A report for each entrant is in {folder}")])
