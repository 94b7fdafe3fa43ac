"""The result of `explain` as text."""

from collections.abc import Iterator, Mapping
from typing import Any

from harness.common.text import one_line, plural
from harness.rules import Call, Card, Contract, Seat
from harness.terminal.columns import columns

Json = Mapping[str, Any]
_PLAY_PARTS = {"lead": "opening lead", "declarer": "declarer play", "defence": "defence"}
_MOST_CALLS = 6


def explanation(found: Json) -> str:
    unit, scale, matches = found["unit"], found["scale"], found["matches"]
    paragraphs: list[list[str]] = []
    for match in matches:
        paragraphs.append([f"{match['home']} v {match['away']}: {_margin(match, unit, scale)}"])
        paragraphs += _account(match, match["home"], match["away"], unit, scale)
        if len(matches) == 1 and "bot" not in found:
            paragraphs += _bidding(match, match["home"], unit, scale)
    if own := found.get("bot"):
        paragraphs.append([f"{own['name']} in {plural(len(matches), 'match')}: {_margin(own, unit, scale)}"])
        paragraphs += _account(own, own["name"], own["opponents"], unit, scale)
        paragraphs += _bidding(own, own["name"], unit, scale)
    for name, costs in found["costliest"].items():
        lines = [line for cost in costs for line in _cost(cost, unit, scale, len(matches) > 1)]
        paragraphs.append([f"The costliest {unit}s of {name}", *lines])
    if len(matches) > 1 and "bot" not in found:
        paragraphs.append(
            ["Add --bot NAME for one entrant's totals over all its matches, with details of its bidding."]
        )
    return "\n\n".join("\n".join(map(one_line, lines)) for lines in paragraphs)


def _margin(account: Json, unit: str, scale: str) -> str:
    return f"{account['margin']:+,} {scale}s in {plural(account['units'], unit)}"


def _account(account: Json, home: str, away: str, unit: str, scale: str) -> Iterator[list[str]]:
    play = account["play"]
    was_played = bool(play["lead"]["home"]["contracts"] + play["lead"]["away"]["contracts"])
    if was_played:
        yield _card_play(play, home, away)
    if "parts" in account:
        bidding = account["parts"]["bidding"]
        interval = "{:+z,.2f} to {:+z,.2f}".format(*bidding["interval"]) if bidding["interval"] else "-"
        rows = [["bidding", f"{bidding['total']:+,}", f"{bidding['mean']:+z,.2f}", interval]]
        if was_played:
            # One sum, with no interval: how it divides depends on which bot declared, as much as on their skill.
            total, mean = (sum(account["parts"][part][key] for part in _PLAY_PARTS) for key in ("total", "mean"))
            rows.append(["card play", f"{total:+,}", f"{mean:+z,.2f}", ""])
        yield columns(["Where the margin came from", f"{scale}s", f"a {unit}", "95% interval"], rows)


def _card_play(play: Json, home: str, away: str) -> list[str]:
    def rate(side: Json) -> str:
        return f"{side['tricks'] / side['contracts']:.2f} in {side['contracts']:,}" if side["contracts"] else "-"

    rows = [
        [name, rate(play[part]["home"]), rate(play[part]["away"]), play[part]["better"] or "-"]
        for part, name in _PLAY_PARTS.items()
    ]
    compared = plural(play["lead"]["compared"], "deal")
    return [
        *columns(["Tricks given away per contract", home, away, "Significantly better"], rows),
        f"  The last column uses only the {compared} played in the same strain from the same seat.",
    ]


def _bidding(account: Json, name: str, unit: str, scale: str) -> Iterator[list[str]]:
    def rows(swings: Json) -> list[list[Any]]:
        ranked = sorted(swings.items(), key=lambda item: item[1]["total"])
        return [
            [key, f"{each['total']:+,}", f"{each['lost']:,}", f"{each['won']:,}", each["units"]]
            for key, each in ranked
            if each["lost"] or each["won"]
        ]

    headings = [f"{scale}s", "lost", "won", f"{unit}s"]
    if kinds := rows(account.get("bidding_by_kind", {})):
        yield columns([f"{name}'s bidding, by the loser's mistake", *headings], kinds)
        calls = rows(account["bidding_by_first_call"])
        if len(calls) > _MOST_CALLS + 3:
            calls = [*calls[:_MOST_CALLS], ["...", "", "", "", ""], *calls[-2:]]
        yield columns(["By its first call (overcalls in brackets)", *headings], calls)


def _cost(cost: Json, unit: str, scale: str, names_match: bool) -> Iterator[str]:
    where = f"{unit.title()} {cost['board']}"
    if unit == "rubber" or cost["index"] > 1:
        where += f", deal {cost['index']}"
    if names_match:
        where += f" of match {cost['match']}"
    results = "; ".join(map(_result, cost["results"]))
    yield f"  {where}, {cost['margin']:+,} {scale}s, {cost.get('kind') or _PLAY_PARTS[cost['part']]}: {results}"
    who = f"{Seat(cost['seat'])} in the {cost['room']} room"
    if cost["part"] == "bidding":
        calls = [Call.parse(call).symbol for call in cost["auction"]]
        calls[cost["action"]] = f"[{calls[cost['action']]}]"
        yield f"    {who} called {Call.parse(cost['made']).symbol}: {' '.join(calls)}"
    else:
        made, better = (Card.parse(cost[key]).symbol for key in ("made", "better"))
        tricks = plural(cost["tricks"], "trick")
        yield f"    {who} played {made} at trick {cost['trick']}, which cost {tricks}; {better} was better"
    yield f"    {cost['replay']}"


def _result(result: Json) -> str:
    if result["declarer"] is None:
        return "passed out"
    contract = Contract.parse(result["contract"], Seat(result["declarer"]))
    over = result["tricks"] - contract.tricks_needed
    return f"{result['by']} {contract.symbol}{f'{over:+}' if over else '='} by {result['declarer']}"
