"""The text of `audit`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from harness.common.text import one_line, plural
from harness.rules import Call, Hand, Seat
from harness.rules.cards import SPADES_FIRST
from harness.rules.meanings import LIMITS, range_text
from harness.terminal.columns import columns

Json = Mapping[str, Any]
_HANDS_SHOWN = 3
_TOTALS = ("calls", "explained", "checked", "untrue")


def audit_text(bots: Sequence[Json], with_cards: bool) -> str:
    rows = [[one_line(bot["name"]), *(f"{bot[key]:,}" for key in _TOTALS), len(bot["findings"])] for bot in bots]
    lines = ["What each bot said about its calls, against the hands that it held"]
    lines += columns(["Bot", *map(str.capitalize, _TOTALS), "Findings"], rows)
    for bot in bots:
        lines += _card(bot) if with_cards else ()
        for finding in bot["findings"]:
            lines += ["", one_line(f"{bot['name']}: {finding['summary']}")]
            lines += map(_example, finding["examples"][:_HANDS_SHOWN])
    if count := sum(len(bot["findings"]) for bot in bots):
        verdict = f"{plural(count, 'finding')}. A finding is evidence for the organiser, and changes no score."
    elif any(bot["checked"] for bot in bots):
        verdict = "No findings. An occasional untrue call is legal."
    else:
        verdict = "No findings, but no call had a meaning, or wording such as '15-17 HCP', to check."
    return "\n".join([*lines, "", verdict + ("" if with_cards else " For a convention card, add --bot NAME.")])


def _example(example: Json) -> str:
    places = [f"{key} {example[key]}" for key in ("match", "line", "board") if example[key] is not None]
    places += [f"{example['room']} room"] if example["room"] else []
    hand = Hand.parse(example["hand"])
    return f"  {hand.symbol}  {hand.high_card_points:2} HCP   {Seat(example['seat'])}, {one_line(', '.join(places))}"


def _card(bot: Json) -> Iterator[str]:
    if bot["card"]:
        yield ""
        yield one_line(f"The convention card of {bot['name']}, as played. Each range holds at least 9 hands in 10.")
    for section, group in groupby(bot["card"], lambda line: line["section"]):
        lines = list(group)
        rows = [
            [_calls(line), f"{line['times']:,}", *(range_text(line["usual"][name], 99) for name in LIMITS)]
            for line in lines
        ]
        table = columns([section, "Times", "HCP", *(suit.symbol for suit in SPADES_FIRST)], rows)
        yield ""
        for row, said in zip(table, ["Said", *(line["said"] or "" for line in lines)], strict=True):
            yield f"{row}   {one_line(said)}".rstrip()


def _calls(line: Json) -> str:
    """Such as `1♥ (1♠) X`: the opponents' calls are in brackets, and their passes are left out."""
    calls = [Call.parse(call) for call in (*line["auction"], line["call"])]
    words = [call.symbol if (len(calls) - place) % 2 else f"({call.symbol})" for place, call in enumerate(calls)]
    return " ".join(word for word in words if word != "(Pass)")
