"""A unit as the report's scripts take it: whole, for its replay, and as a row of the list.

Every deal of a run passes through here as the run ends, so the long fields of its line are copied unread.
"""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Raw, Struct

from harness.rules import Contract, Format, Seat, Vulnerability
from harness.runs.lines import team_at
from harness.runs.log import decode
from harness.runs.score_sheet import ScoreSheet
from harness.runs.tally import Tally
from harness.web.report_analysis import Json, ReportAnalysis


class _Deal(Struct, gc=False, omit_defaults=True):
    room: str
    dealer: Raw
    vulnerability: str
    deal: Raw
    auction: Raw
    play: Raw
    contract: str
    declarer: str | None
    tricks: int | None
    score_ns: int
    explanations: Raw
    notes: Raw
    faults: list[Json]
    # Not from the log.
    entries: Any = None
    analysis: Any = None


_read, encode = msgspec.json.Decoder(_Deal).decode, msgspec.json.Encoder().encode


def unit_data(tally: Tally, unit: int, lines: Sequence[bytes], findings: ReportAnalysis) -> tuple[Json, list[Any]]:
    """A unit's data for its own page, and its shorter row for the list."""
    run, names = tally.run, tally.pairing.rooms
    rooms: list[list[_Deal]] = [[] for _ in names]
    results: list[list[Any]] = [[] for _ in names]
    deals, more = list(map(_deal, lines)), dict[str, Any]()
    for deal in deals:
        deal.entries, deal.analysis = (
            _duplicate_entries(deal.contract, deal.declarer, deal.tricks, deal.vulnerability),
            None,
        )
        rooms[room := names.index(deal.room)].append(deal)
        results[room].append((deal.contract, deal.declarer, deal.tricks, deal.score_ns))
        for fault in deal.faults:
            more.setdefault("faults", [0, 0])[team_at(deal.room, Seat(fault["seat"]))] += 1
    if run.format is Format.RUBBER:
        more["winners"] = list(map(_score_rubber, rooms))
    if findings.has_any:
        records = list(map(decode, lines))
        more |= findings.of_unit(tally, unit, records)
        for deal, record in zip(deals, records, strict=True):
            deal.analysis = findings.of_deal(record)
        if run.format is not Format.RUBBER and (par := (deals[-1].analysis or {}).get("par")):
            more["par"] = par
    match, board = tally.pairing.number, run.board_number(unit)
    margin = tally.margins[unit - 1] if unit <= len(tally.margins) else None
    whole = {"match": match, "unit": unit, "board": board, "margin": margin, "rooms": rooms, **more}
    return whole, [match, unit, board, margin, results, more]


def _deal(line: bytes) -> _Deal:
    try:
        return _read(line)
    except msgspec.DecodeError:
        # A path that is not UTF-8 is logged with lone surrogates.
        return _read(json.dumps(json.loads(line), ensure_ascii=False).encode(errors="replace"))


def _score_rubber(deals: Iterable[_Deal]) -> str | None:
    """Fills in each deal's score-sheet entries, and returns the side that won the rubber."""
    sheet = ScoreSheet(Format.RUBBER)
    for deal in deals:
        deal.entries = _sheet_entries(sheet, deal.contract, deal.declarer, deal.tricks, deal.vulnerability)
    return next((entry.side.value for entry in sheet.entries if entry.reason == "rubber"), None)


@lru_cache(1 << 14)
def _duplicate_entries(contract: str, declarer: str | None, tricks: int | None, vulnerability: str) -> Raw:
    return _sheet_entries(ScoreSheet(Format.TEAMS), contract, declarer, tricks, vulnerability)


def _sheet_entries(
    sheet: ScoreSheet, contract: str, declarer: str | None, tricks: int | None, vulnerability: str
) -> Raw:
    bid = Contract.parse(contract, Seat(declarer)) if declarer else None
    entries = sheet.add(bid, tricks, Vulnerability(vulnerability))
    return Raw(encode([(entry.side, entry.reason, entry.points, entry.game) for entry in entries]))
