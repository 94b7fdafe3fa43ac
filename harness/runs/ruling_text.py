"""A ruling in plain words, for the terminal, `verify`, the report and the site."""

from collections.abc import Iterator, Sequence

from harness.common.text import plural
from harness.rules import Format
from harness.runs import stages
from harness.runs.lines import KNOCKOUT, SWISS, Pairing, Ruling
from harness.runs.state import State

# With more matches than this, a sentence counts them and names no opponents.
_MOST_NAMED = 3


def ruling_in_words(state: State, ruling: Ruling) -> str:
    """What the ruling changed, and the organiser's reason."""
    return f"{what_changed(state, ruling)} Reason: {ruling.reason}"


def what_changed(state: State, ruling: Ruling) -> str:
    """A few sentences on the ruling's effects. `state` already includes the ruling."""
    sentences = {"enter": _entry, "replace": _replacement, "withdraw": _withdrawal, "penalty": _penalty}[ruling.kind]
    return " ".join(sentences(state, ruling))


def _entry(state: State, ruling: Ruling) -> Iterator[str]:
    yield f"{ruling.name} was entered late, to play {_matches(ruling, ruling.matches)}{_deals(ruling)}."


def _replacement(state: State, ruling: Ruling) -> Iterator[str]:
    yield f"{ruling.name} was replaced by a new bot of the same name."
    if ruling.matches:
        yield f"The new bot replays {_matches(ruling, ruling.matches)}{_deals(ruling)}, and only the replay counts."
    if ruling.stage in (SWISS, KNOCKOUT):
        yield "Earlier results stand."


def _withdrawal(state: State, ruling: Ruling) -> Iterator[str]:
    yield f"{ruling.name} was withdrawn."
    if voided := [state.tallies[number - 1].pairing for number in ruling.voids]:
        yield f"This cancels {_matches(ruling, voided)}."
    if forfeited := [state.tallies[number - 1].pairing for number in ruling.forfeits]:
        yield f"It forfeited {_matches(ruling, forfeited)}."
    if ruling.stage == SWISS:
        yield "Its finished matches stand, it is not paired again, and it is listed last."
    elif ruling.stage == KNOCKOUT:
        yield _knockout_effect(state, ruling.name)


def _knockout_effect(state: State, name: str) -> str:
    lines = [line for line in state.rounds if line.stage == KNOCKOUT]
    for line, ties in zip(lines, stages.bracket(state), strict=True):
        for tie in ties if line.round == state.withdrawn[name].round else ():
            if name in tie.places:
                outcome = "wins the event" if len(ties) == 1 else "goes through"
                return f"{tie.winner or 'Nobody'} {outcome}."
    return "It had no place left in the knockout, so no result changes."


def _penalty(state: State, ruling: Ruling) -> Iterator[str]:
    amount = ruling.amount or 0
    noun = "victory point" if state.run.format is Format.TEAMS else "point"
    points = f"{abs(amount):,.10g} {noun}{'' if abs(amount) == 1 else 's'}"
    yield f"{ruling.name} lost {points} as a penalty." if amount > 0 else f"{ruling.name} was given back {points}."


def _matches(ruling: Ruling, matches: Sequence[Pairing]) -> str:
    """Such as "its matches against ann and bob", or "its 7 matches"."""
    opponents = list(dict.fromkeys(each.away if each.home == ruling.name else each.home for each in matches))
    if not 0 < len(opponents) <= _MOST_NAMED:
        return f"its {plural(len(matches), 'match')}"
    named = " and ".join(filter(None, [", ".join(opponents[:-1]), opponents[-1]]))
    stage = "knockout " if ruling.stage == KNOCKOUT else ""  # The two may have met in the first stage too.
    return f"its {stage}{'match' if len(matches) == 1 else 'matches'} against {named}"


def _deals(ruling: Ruling) -> str:
    return " on the same deals" if ruling.same_deals else " on new deals"
