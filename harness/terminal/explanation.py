"""What `explain` found, as text."""

from collections.abc import Iterator, Mapping
from typing import Any

from harness.common.text import one_line, plural
from harness.rules import Call, Card, Contract, Seat

Json = Mapping[str, Any]
_PARTS = {"bidding": "bidding", "lead": "opening lead", "declarer": "declarer play", "defence": "defence"}
_MOST_CALLS = 6


def explanation(found: Json) -> str:
    unit, scale, matches = found["unit"], found["scale"], found["matches"]
    lines: list[str] = []
    for match in matches:
        lines.append(f"{match['home']} v {match['away']}: {_margin(match, unit, scale)}")
        if "parts" in match:
            lines += _parts(match, unit, scale)
            lines += _bidding(match, match["home"], unit, scale) if len(matches) == 1 and "bot" not in found else ()
        else:
            rows = [[name, *tricks.values()] for name, tricks in match["tricks_given_away"].items()]
            lines += _columns(["tricks given away", *list(_PARTS.values())[1:]], rows)
    if own := found.get("bot"):
        lines.append(f"{own['name']} in {plural(len(matches), 'match')}: {_margin(own, unit, scale)}")
        lines += [*_parts(own, unit, scale), *_bidding(own, own["name"], unit, scale)] if "parts" in own else [""]
    for name, costs in found["costliest"].items():
        lines.append(f"The costliest {unit}s of {name}")
        for cost in costs:
            lines += _cost(cost, unit, scale, len(matches) > 1)
        lines.append("")
    if len(matches) > 1 and "bot" not in found:
        lines.append("--bot NAME sums one entrant over its matches, and splits its bidding.")
    return "\n".join(map(one_line, lines)).rstrip()


def _margin(account: Json, unit: str, scale: str) -> str:
    return f"{account['margin']:+,} {scale}s in {plural(account['units'], unit)}"


def _columns(heads: list[str], rows: list[list[Any]]) -> Iterator[str]:
    cells = [[str(cell) for cell in row] for row in (heads, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for first, *rest in cells:
        yield "   ".join(["  " + first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
    yield ""


def _parts(account: Json, unit: str, scale: str) -> Iterator[str]:
    rows = []
    for part, name in _PARTS.items():
        figures = account["parts"][part]
        interval = "{:+z,.2f} to {:+z,.2f}".format(*figures["interval"]) if figures["interval"] else "-"
        rows.append([name, f"{figures['total']:+,}", f"{figures['mean']:+z,.2f}", interval])
    return _columns(["", f"{scale}s", f"a {unit}", "95% interval"], rows)


def _bidding(account: Json, name: str, unit: str, scale: str) -> Iterator[str]:
    def rows(swings: Json) -> list[list[Any]]:
        ranked = sorted(swings.items(), key=lambda item: item[1]["total"])
        return [
            [key, f"{s['total']:+,}", f"{s['lost']:,}", f"{s['won']:,}", s["units"]]
            for key, s in ranked
            if s["lost"] or s["won"]
        ]

    heads = [f"{scale}s", "lost", "won", f"{unit}s"]
    if kinds := rows(account["bidding_by_kind"]):
        yield from _columns([f"{name}'s bidding, by the loser's mistake", *heads], kinds)
        calls = rows(account["bidding_by_first_call"])
        if len(calls) > _MOST_CALLS + 3:
            calls = [*calls[:_MOST_CALLS], ["...", "", "", "", ""], *calls[-2:]]
        yield from _columns(["by its first call; (1S) is an overcall", *heads], calls)


def _cost(cost: Json, unit: str, scale: str, names_match: bool) -> Iterator[str]:
    where = f"{unit.title()} {cost['board']}" + (
        f", deal {cost['index']}" if unit == "rubber" or cost["index"] > 1 else ""
    )
    where += f" of match {cost['match']}" if names_match else ""
    results = "; ".join(map(_result, cost["results"]))
    yield f"  {where}, {cost['margin']:+,} {scale}s, {cost.get('kind') or _PARTS[cost['part']]}: {results}"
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
