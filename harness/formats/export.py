"""A run's deals in another format."""

from collections.abc import Callable, Iterator

from harness.common.errors import InputError, nearest
from harness.common.text import plural
from harness.formats.write_csv import write_csv
from harness.formats.write_lin import write_lin
from harness.formats.write_pbn import write_pbn
from harness.runs.sharing import shareable
from harness.runs.state import State

_WRITERS = {"pbn": write_pbn, "lin": write_lin, "csv": write_csv}


def exported(state: State, to: str, match: int | None, say: Callable[[str], None]) -> Iterator[str]:
    """The text of the export, in pieces. `say` is told of anything that it lacks."""
    if (writer := _WRITERS.get(str(to).lower())) is None:
        raise InputError(f"--to cannot be {to!r:.80}. {nearest(str(to), _WRITERS)}")
    if match is not None and match not in range(1, len(state.tallies) + 1):
        raise InputError(f"{state.log.folder} has no match {match}: its matches are 1 to {len(state.tallies)}.")
    if match is not None and state.tallies[match - 1].is_void:
        raise InputError(f"Match {match} was cancelled by a ruling, so it cannot be exported.")
    state, left_out = shareable(state, match)
    if left_out:
        say(f"Left out: {plural(left_out, 'deal')} that another match has yet to play.")
    chosen = [tally for tally in state.counting if match in (None, tally.pairing.number)]
    if not all(tally.end for tally in chosen):
        say("The run is unfinished: this is what has been played so far.")
    begun = [tally for tally in chosen if tally.units or tally.open_units]
    if writer is write_lin and len(begun) > 1:
        say("Bridge Base's viewers expect one match in a file: choose it with --match N.")
    return writer(state, begun)
