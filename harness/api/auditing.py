"""The call that audits what bots said about their calls."""

from functools import partial

from harness.api.arguments import StrPath, as_path, state_of
from harness.api.results.audit import Audit


def audit(path: StrPath, *, bot: str | None = None) -> Audit:
    """Checks that the explanations of calls match the hands, in a run or a file of records."""
    from harness.audit.sources import audit_file, audit_run
    from harness.runs.files import is_run
    from harness.terminal.audit import audit_text

    only = None if bot is None else str(bot)
    if is_run(source := as_path(path)):
        state = state_of(source)
        bots = audit_run(state, state.deals(), only)
    else:
        bots = audit_file(source, only)
    return Audit({"bots": bots}, partial(audit_text, bots, with_cards=only is not None))
