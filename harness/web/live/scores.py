"""The table's score, from the deals in the log."""

from harness.rules import Format, Side
from harness.runs.lines import DealRecord
from harness.runs.score_sheet import Entry, ScoreSheet
from harness.web.live.scenes import Json


class Scores:
    """The running score of a table."""

    def __init__(self, format: Format) -> None:
        self._sheet = ScoreSheet(format)
        self._unit = 1
        self._totals = dict.fromkeys(Side, 0)
        self._outcomes: list[Json] = []

    def add(self, deal: DealRecord) -> tuple[Json, Json]:
        """Scores a deal. Returns the score with its entries highlighted, and the deal's result."""
        sheet = self._sheet
        entries = sheet.add(deal.contract, deal.tricks, deal.board.vulnerability)
        for entry in entries:
            self._totals[entry.side] += entry.points
        outcome: Json = {"board": deal.board.number, "points": deal.score_ns}
        if deal.contract is not None and deal.tricks is not None:
            outcome["contract"], outcome["declarer"] = str(deal.contract), deal.contract.declarer.value
            outcome["over"] = deal.tricks - deal.contract.tricks_needed
            if sheet.format is not Format.RUBBER:
                self._outcomes.append(outcome)
        winner = sheet.score.rubber and sheet.score.rubber.winner
        result = outcome | {
            "lines": [_line(entry) for entry in entries],
            "endsUnit": sheet.score.is_over,
            "rubberWinner": winner and winner.value,
        }
        score = self.score(fresh=sheet.score.deals)
        if sheet.score.is_over:
            self._sheet, self._unit = ScoreSheet(sheet.format), self._unit + 1
        return score, result

    def score(self, fresh: int | None = None) -> Json:
        """The score as the page takes it: a rubber's own `sheet`, or else the `outcomes` of the whole run."""
        score: Json = {"unit": self._unit, "totals": {side.value: total for side, total in self._totals.items()}}
        if self._sheet.format is Format.RUBBER:
            return score | {"sheet": [_line(entry) | {"fresh": entry.deal == fresh} for entry in self._sheet.entries]}
        return score | {"outcomes": list(self._outcomes)}


def _line(entry: Entry) -> Json:
    return {"side": entry.side.value, "reason": entry.reason, "points": entry.points, "game": entry.game}
