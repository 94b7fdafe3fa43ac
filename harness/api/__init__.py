"""All that the commands do, from Python. docs/reference/api.md describes it.

Keywords are the commands' options, with _ for -. A call works from any thread and under a running event loop, prints
only its progress, to standard error, and leaves nothing running. Bad input raises `Error`.
"""

from harness.api.auditing import audit
from harness.api.authoring import check, deal, explain, new_bot, replay
from harness.api.comparing import compare, tune
from harness.api.organising import amend, publish
from harness.api.playing import match, play, resume, tournament
from harness.api.reading import export, ladder, open_run, read, report, verify
from harness.api.results.audit import Audit
from harness.api.results.check import Checked
from harness.api.results.deal import PlayedDeal
from harness.api.results.explain import Explanation
from harness.api.results.ladder import Ladder
from harness.api.results.record import RecordedDeal
from harness.api.results.replay import Replayed
from harness.api.results.run import Match, Run, Standing
from harness.api.results.verify import Verification
from harness.api.running import BudgetReached
from harness.common.errors import UserError

Error = UserError

__all__ = [
    "Audit",
    "BudgetReached",
    "Checked",
    "Error",
    "Explanation",
    "Ladder",
    "Match",
    "PlayedDeal",
    "RecordedDeal",
    "Replayed",
    "Run",
    "Standing",
    "Verification",
    "amend",
    "audit",
    "check",
    "compare",
    "deal",
    "explain",
    "export",
    "ladder",
    "match",
    "new_bot",
    "open_run",
    "play",
    "publish",
    "read",
    "replay",
    "report",
    "resume",
    "tournament",
    "tune",
    "verify",
]
