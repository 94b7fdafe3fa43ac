"""What `replay` found, as text."""

from collections import Counter
from collections.abc import Iterator
from textwrap import indent

from harness.check.diagram import diagram
from harness.check.positions import Position
from harness.common.text import plural, printable
from harness.workbench.replay import LoggedDecision
from harness.workbench.replaying import KINDS, Findings, kind_of

_MOST_SHOWN = 5


def replayed(found: Findings) -> str:
    lines = [line for each in found.kept for line in _position(each)] if found.keeps_all else [*_diff(found)]
    faults = [each for each in found.kept if each.fault]
    if faults and not found.keeps_all:
        lines += [
            f"{plural(len(faults), 'fault')}, for which the referee's choice stands. The first:",
            *_position(faults[0]),
        ]
    lines.append(f"{found.name}: {len(found.changed):,} of {plural(found.asked.total(), 'decision')} changed.")
    return printable("\n".join(lines))


def _place(decision: LoggedDecision) -> str:
    deal = decision.source
    redeal = f", deal {deal.index}" if deal.index > 1 else ""
    return (
        f"board {deal.number}{redeal}, match {deal.match}, {deal.room} room, action {decision.action}, {decision.seat}"
    )


def _diff(found: Findings) -> Iterator[str]:
    for kind in KINDS:
        if changed := [each for each in found.changed if kind_of(each) == kind]:
            yield f"{kind.capitalize()}: {len(changed):,} of {found.asked[kind]:,} changed"
            if kind in KINDS[:3]:
                common = Counter(f"{each.was.symbol} → {each.now.symbol}" for each in changed).most_common(8)
                yield "  " + ", ".join(f"{change} ({count:,})" for change, count in common)
            for each in changed[:_MOST_SHOWN]:
                yield f"  {_place(each)}: {each.was.symbol} → {each.now.symbol}"
            yield from [f"  and {len(changed) - _MOST_SHOWN:,} more, which --json lists"] * (len(changed) > _MOST_SHOWN)
            yield ""


def _position(decision: LoggedDecision) -> Iterator[str]:
    deal, action = decision.source, decision.action
    told = {place: text for place, text in deal.explanations.items() if place < action}
    cards = deal.play[: max(0, action - len(deal.calls))]
    position = Position(deal.board, deal.auction[:action], cards, told, rubber=decision.recording.rubber)
    yield f"── {_place(decision)} ".ljust(72, "─")
    yield diagram(position) + "\n"
    for label, choice, note in (("Was", decision.was, deal.notes.get(action)), ("Now", decision.now, decision.note)):
        mark = "  (changed)" if label == "Now" and choice is not decision.was else ""
        yield f"{label}: {choice.symbol}{mark}" + (f"\n{indent(note, '     ')}" if note else "")
    if fault := decision.fault:
        yield f"That is the referee's choice, after a fault ({fault.kind}):\n{indent(fault.detail.rstrip(), '     ')}"
    yield ""
