"""The bots' convention cards and findings, for the report."""

from harness.audit.sources import audit_run
from harness.rules import Format
from harness.runs.state import State
from harness.web.report_analysis import Json

# For each bot, on average. A report is written after every run, so it must not take long however long the run is.
_MOST_DEALS = 2000
_DEALS_IN_A_RUBBER = 6


def report_audits(state: State, is_whole: bool) -> Json:
    """`bots` has each bot's audit, or None for a person. `units` is how many of each match it covers, if not all."""
    if state.run.compared:  # It keeps only the boards that differ, which are not a fair sample of a bot's calls.
        return {"bots": [None] * len(state.bots), "units": None}
    tallies = state.counting
    deals_a_unit = sum(len(tally.pairing.rooms) for tally in tallies)
    deals_a_unit *= _DEALS_IN_A_RUBBER if state.run.format is Format.RUBBER else 1
    units = max(1, _MOST_DEALS * len(state.bots) // max(1, 2 * deals_a_unit))
    is_whole = is_whole or all(tally.units <= units for tally in tallies)
    deals = state.deals(tallies if is_whole else [tally.up_to(units) for tally in tallies])
    audits = {audit["name"]: audit for audit in audit_run(state, deals)}
    for audit in audits.values():
        for line in (*audit["findings"], *audit["card"]):
            del line["boards"]  # The page links to the examples, and a finding's boards can be very many.
    return {"bots": [audits.get(name) for name in state.bots], "units": None if is_whole else units}
