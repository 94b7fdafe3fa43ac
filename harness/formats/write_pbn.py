"""Writes a run in PBN 2.1's export format."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from harness import __version__
from harness.common.text import cut, one_line
from harness.formats.seeds import exported_seeds
from harness.rules import Format, Seat, Side
from harness.rules.formats import UnitScore
from harness.rules.play import tricks_of
from harness.rules.scoring import points
from harness.runs.lines import DealRecord, Pairing, Run
from harness.runs.state import State
from harness.runs.tally import Tally

# With its line end, a line has at most 255 characters. Bytes are counted, for readers that take it as Latin-1.
_LINE = 253
_MOST_NOTES = 32
_SCORING = {Format.TEAMS: "IMP", Format.SINGLE: "TotalPoints", Format.RUBBER: "Rubber"}
_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")


def write_pbn(state: State, tallies: Sequence[Tally]) -> Iterator[str]:
    yield "% PBN 2.1\r\n% EXPORT\r\n%Content-type: text/x-pbn; charset=UTF-8\r\n"
    gap = ""
    for _, deals in groupby(state.deals(tallies, begun=True), lambda deal: (deal.match, deal.room, deal.unit)):
        sheet = _RubberSheet()
        for deal in deals:
            extra = sheet.add(deal) if state.run.format is Format.RUBBER else {}
            if seeds := exported_seeds(state, deal):
                extra["SeatSeeds"] = seeds
            yield gap + "".join(
                f"{line}\r\n" for line in _game(state.run, state.tallies[deal.match - 1].pairing, deal, extra)
            )
            gap = "\r\n"


class _RubberSheet:
    def __init__(self) -> None:
        self._score = UnitScore(Format.RUBBER)
        # Each side's points below the line, in each game begun.
        self._below = {side: [0] for side in Side}

    def add(self, deal: DealRecord) -> dict[str, str]:
        """Scores the next deal, and gives its tags."""
        before = self._score.rubber
        if before is None or self._score.is_over:
            return {}
        self._score.add(deal.contract, deal.tricks, deal.board.vulnerability)
        after = self._score.rubber or before
        history, gains = [], []
        for side, games in self._below.items():
            below = 0
            if deal.contract and deal.tricks is not None and deal.contract.declarer.side is side:
                below = points(deal.contract, deal.tricks, before.vulnerability).contract
            history.append(f"{side.value} 0 {before[side].total - sum(games)} / {' '.join(map(str, games))}")
            gains.append(f"{side.value} {after[side].total - before[side].total - below}/{below}")
            games[-1] += below
            if any(after[each].games > before[each].games for each in Side):
                games.append(0)
        return {"ScoreRubber": " ".join(gains), "ScoreRubberHistory": " ".join(history)}


def _game(run: Run, pairing: Pairing, deal: DealRecord, extra: dict[str, str]) -> Iterator[str]:
    board, contract = deal.board, deal.contract
    north, east, south, west = deal.players
    date = _DATE.match(run.started)
    mandatory = {
        "Event": run.title or f"bridge-harness {run.command} {run.id}",
        "Site": "",
        "Date": ".".join(date.groups()) if date else "????.??.??",
        "Board": str(board.number),
        "West": west,
        "North": north,
        "East": east,
        "South": south,
        "Dealer": board.dealer.value,
        "Vulnerable": board.vulnerability.value,
        "Deal": f"{board.dealer.value}:" + " ".join(str(board.deal[board.dealer.after(step)]) for step in range(4)),
        "Scoring": _SCORING[run.format],
        "Declarer": contract.declarer.value if contract else "",
        "Contract": str(contract) if contract else "Pass",
        "Result": str(deal.tricks) if contract else "",
    }
    others = extra | {"Application": f"bridge-harness {__version__}", "Score": f"NS {deal.score_ns}"}
    if len(pairing.rooms) > 1:
        others |= {"HomeTeam": pairing.home, "VisitTeam": pairing.away}
        others |= {"Room": deal.room.title(), "Round": str(deal.round)}
    if run.format is not Format.TEAMS:
        others["DealId"] = f"{deal.match}.{deal.room}.{deal.unit}.{deal.index}"
    if run.settings.bidding_only:
        others["Description"] = "Bidding only: the result is double dummy"
    for name, value in (*mandatory.items(), *sorted(others.items())):
        yield _tag(name, value)
    yield from _auction(deal)
    if contract and deal.play:
        first = contract.declarer.left
        yield _tag("Play", first.value)
        for trick in filter(None, tricks_of(contract, deal.play)):
            cards: dict[Seat, object] = dict(trick)
            yield " ".join(str(cards.get(first.after(step), "-")) for step in range(4))


def _auction(deal: DealRecord) -> Iterator[str]:
    notes: dict[str, int] = {}
    words, beyond = [], []
    for place, call in enumerate(deal.auction):
        text = one_line(deal.explanations.get(place, "")).strip()
        if text and (text in notes or len(notes) < _MOST_NOTES):
            words.append(f"{call} ={notes.setdefault(text, len(notes) + 1)}=")
        else:
            words.append(str(call))
            beyond += [cut(f"; call {place + 1}, {call}: {text}", _LINE)] if text else []
    yield _tag("Auction", deal.board.dealer.value)
    for start in range(0, len(words), 4):
        yield " ".join(words[start : start + 4])
    for text, number in notes.items():
        yield _tag("Note", f"{number}:{text}")
    yield from beyond


def _tag(name: str, value: str) -> str:
    # Readers that know no escapes take the first "] for the tag's end.
    text = one_line(value).replace("\\", "\\\\").replace('"', '\\"').replace('"]', '" ]')
    if text.startswith("#"):  # It would copy an earlier game's value.
        text = " " + text
    room = _LINE - len(name) - len('[ ""]')
    if len(text.encode()) > room:
        text = cut(text, room - 3).rstrip("\\") + "..."
    return f'[{name} "{text}"]'
