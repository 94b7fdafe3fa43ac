"""Chooses the checker's cases, and runs them on one bot."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from harness.bots.entrant import Entrant
from harness.bots.launcher import Launcher
from harness.check.bot_under_test import CaseAborted
from harness.check.cases import Case, all_cases, in_running_order
from harness.check.context import CaseContext
from harness.check.findings import CaseResult, DoesNotApply, Finding
from harness.common.errors import InputError, nearest
from harness.config.options import Options
from harness.protocol import bot_pb2 as pb

# Seconds spent on cases that hang, after which the rest are not run.
_MOST_HUNG_SECONDS = 300.0
SEED, COUNT = "1", 8
NOT_STARTED = "the bot did not start"


@dataclass(frozen=True, slots=True)
class BotResults:
    """The results of all the cases for one bot. `ready` is None if the bot never sent one."""

    bot: str
    ready: pb.Ready | None
    results: Sequence[CaseResult]
    own_rules: Mapping[str, str] = field(default_factory=dict)

    @property
    def exit_status(self) -> int:
        rules = {finding.rule for result in self.results for finding in result.findings}
        if self.ready is None and "start" in rules:
            return 2
        return int(any(result.status == "fail" for result in self.results))


def chosen_cases(patterns: Sequence[str], bidding_only: bool) -> list[Case]:
    """The cases that those names or wildcards match; all of them if there are none."""
    cases = all_cases()
    for pattern in patterns:
        matched = [case for case in cases if fnmatchcase(case.name, pattern)]
        if not matched:
            raise InputError(f"--case: there is no case '{pattern}'. {nearest(pattern, (case.name for case in cases))}")
        if bidding_only and all(case.plays_cards for case in matched):
            raise InputError(f"--case {pattern} is about the play, which --bidding-only leaves out.")
    return [
        case
        for case in cases
        if any(fnmatchcase(case.name, pattern) for pattern in patterns or "*")
        if not (bidding_only and case.plays_cards)
    ]


async def check_bot(
    entrant: Entrant,
    cases: Sequence[Case],
    options: Options,
    on_result: Callable[[CaseResult], None] = lambda result: None,
) -> BotResults:
    """Builds the bot and runs the cases. Raises `StartError` if it does not build."""
    results = {}
    async with Launcher() as launcher:
        await entrant.endpoint.prepare(launcher, entrant.name)
        settings = entrant.own_settings(options.settings())
        context = CaseContext(launcher, entrant, settings, options.seed or SEED, options.count or COUNT)
        given_up, hung = "", 0.0
        try:
            for case in in_running_order(cases):
                result = (
                    CaseResult(case.name, case.about, (), given_up, True) if given_up else await _run(case, context)
                )
                results[case.name] = result
                on_result(result)
                if any(finding.rule in ("hang", "start", "hello") for finding in result.findings):
                    hung += result.seconds
                if context.ready is None and result.findings:
                    given_up = NOT_STARTED
                elif hung > _MOST_HUNG_SECONDS:
                    given_up = "the bot has hung too often; try a shorter --hang-time"
        finally:
            await context.close()
    return BotResults(entrant.name, context.ready, [results[case.name] for case in cases], entrant.endpoint.own_rules)


async def _run(case: Case, context: CaseContext) -> CaseResult:
    began = time.monotonic()
    found: list[Finding] = []
    remark, skipped = "", False
    try:
        if context.entrant.endpoint.needs_whole_deals and not case.whole_deals:
            raise DoesNotApply("does not apply to a Blue Chip client, which plays only whole deals")
        remark = await case.run(context, found) or ""
        await context.clear_tables()
    except DoesNotApply as reason:
        remark, skipped = str(reason), True
    except CaseAborted as aborted:
        found.append(aborted.finding)
        await context.drop_unfinished()
    return CaseResult(case.name, case.about, found, remark, skipped, time.monotonic() - began)
