"""What `replay` found, as text."""

from collections import Counter
from collections.abc import Iterator
from textwrap import indent

from harness.check.diagram import diagram
from harness.check.positions import Position
from harness.common.text import plural, printable
from harness.terminal.columns import columns
from harness.workbench.findings import KINDS, FileFindings, Replayed, ReplayFindings, actions_before, kind_of, place_of

_MOST_SHOWN = 5
_PART_NAMES = {"calls": "Calls", "lead": "Opening leads", "declarer": "Declarer play", "defence": "Defence"}


def replayed(found: ReplayFindings) -> str:
    lines = [line for each in found.kept for line in _position(each)] if found.keeps_all else [*_diff(found)]
    faults = found.faults
    if faults and not found.keeps_all:
        lines += [
            f"{plural(len(faults), 'fault')}, where the referee chose for the bot. The first:",
            *_position(faults[0]),
        ]
    share = f"{len(found.changed):,} of {plural(found.asked.total(), 'decision')}"
    if isinstance(found, FileFindings):
        records = plural(found.records, "record")
        skipped = f" Skipped {plural(found.skipped, 'record')}." if found.skipped else ""
        lines += [*_agreement(found), "", f"{found.name} differs in {share}, from {records}.{skipped}"]
    else:
        lines.append(f"{found.name}: {share} changed.")
    if found.is_gate:
        lines.append("--gate passed." if found.has_passed else "--gate failed.")
    return printable("\n".join(lines))


def _agreement(found: FileFindings) -> list[str]:
    rows = [
        [
            _PART_NAMES[name],
            f"{part.decisions:,}",
            f"{part.same:,} ({part.same / part.decisions:.0%})",
            *((f"{part.tricks:,}", f"{part.recorded_tricks:,}") if part.solved else ("", "")),
        ]
        for name, part in found.parts.items()
        if part.decisions
    ]
    size = 5 if any(part.solved for part in found.parts.values()) else 3
    headings = ["", "decisions", "same", "tricks given away", "by the record"]
    return columns(headings[:size], [row[:size] for row in rows]) if rows else []


def _place(decision: Replayed) -> str:
    return f"{place_of(decision.source)}, action {decision.action}, {decision.seat}"


def _extra_cost(found: ReplayFindings, decision: Replayed) -> int:
    """How many more tricks the bot's card gave away than the record's, where that is known."""
    cost, recorded_cost = (isinstance(found, FileFindings) and found.cost_of(decision)) or (0, 0)
    return cost - recorded_cost


def _diff(found: ReplayFindings) -> Iterator[str]:
    for kind in KINDS:
        if changed := [each for each in found.changed if kind_of(each) == kind]:
            yield f"{kind.capitalize()}: {len(changed):,} of {found.asked[kind]:,} changed"
            if kind in KINDS[:3]:
                common = Counter(f"{each.was.symbol} → {each.now.symbol}" for each in changed).most_common(8)
                yield "  " + ", ".join(f"{change} ({count:,})" for change, count in common)
            for each in sorted(changed, key=lambda each: -_extra_cost(found, each))[:_MOST_SHOWN]:
                extra = _extra_cost(found, each)
                cost = f", {plural(abs(extra), 'trick')} {'worse' if extra > 0 else 'better'}" if extra else ""
                yield f"  {_place(each)}: {each.was.symbol} → {each.now.symbol}{cost}"
            yield from [f"  and {len(changed) - _MOST_SHOWN:,} more, which --json lists"] * (len(changed) > _MOST_SHOWN)
            yield ""


def _position(decision: Replayed) -> Iterator[str]:
    deal, action, recording = decision.source, decision.action, decision.recording
    explanations = {place: move.explanation for place, move in enumerate(recording.moves[:action]) if move.explanation}
    position = Position(recording.board, *actions_before(decision), explanations, rubber=recording.rubber)
    yield f"── {_place(decision)} ".ljust(72, "─")
    yield diagram(position) + "\n"
    for label, choice, note in (("Was", decision.was, deal.notes.get(action)), ("Now", decision.now, decision.note)):
        mark = "  (changed)" if label == "Now" and choice is not decision.was else ""
        yield f"{label}: {choice.symbol}{mark}" + (f"\n{indent(note, '     ')}" if note else "")
    if fault := decision.fault:
        yield f"That is the referee's choice, after a fault ({fault.kind}):\n{indent(fault.detail.rstrip(), '     ')}"
    yield ""
