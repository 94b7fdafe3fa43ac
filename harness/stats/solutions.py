"""A run's double-dummy solutions. Its folder keeps them, so that a copy of the run still has its analysis.

What a folder holds came with the run and proves nothing, so it never goes into the user's cache.
"""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from harness.common.errors import InputError
from harness.rules import Card, IllegalCard, Play
from harness.runs.files import ANALYSIS_CACHE
from harness.runs.lines import DealRecord
from harness.runs.state import State
from harness.solver.cache import seal
from harness.solver.pool import answers
from harness.solver.questions import CASES, Question
from harness.stats.analysis import Accuracy, DealAnalysis, add_to_bots, analyse

# A line is a question's key, its answer and, but in the oldest runs, their seal.
_LINE = re.compile(r"([0-9a-f]{32}) ([0-9a-d]+)(?: (\S+))?\n")
_HAND = r"\.".join(["A?K?Q?J?T?9?8?7?6?5?4?3?2?"] * 4)
_AS_WRITTEN = re.compile(f"N:{_HAND}(?: {_HAND}){{3}}")


def _questions(record: DealRecord) -> list[Question]:
    # Reading the cards takes ten times as long as looking for an answer, and most deals of a long run have none.
    deal, contract = record.deal if _AS_WRITTEN.fullmatch(record.deal) else str(record.board.deal), record.contract
    if contract is None or not record.play:
        return [Question(deal)]
    return [Question(deal), Question.of(deal, contract, " ".join(record.cards))]


def _choices(record: DealRecord) -> Iterator[tuple[Card, ...]]:
    """The legal cards at each card of the play."""
    assert record.contract is not None
    play = Play(record.board.deal, record.contract)
    for card in record.play:
        yield play.legal_cards
        play.add(card)


class Solutions:
    """The solutions that a run's folder holds. `solve` adds to them."""

    def __init__(self, state: State, folder: Path | None = None) -> None:
        """Reads them from `folder`, which is needed only where `state` is that of a published copy."""
        self._state = state
        self._path = (folder or state.log.folder) / ANALYSIS_CACHE
        self._answers: dict[str, str] = {}
        with contextlib.suppress(OSError), self._path.open(encoding="latin-1") as file:
            lines = (found.groups() for found in map(_LINE.fullmatch, file) if found)
            self._answers = {key: answer for key, answer, mark in lines if mark in (None, seal(key, answer))}

    def __len__(self) -> int:
        return len(self._answers)

    def of(self, deal: DealRecord) -> DealAnalysis | None:
        """A deal's analysis, if it has been solved."""
        questions = _questions(deal)
        if not all(map(self._has_answer, questions)):
            return None
        table, *totals = ([int(digit, 16) for digit in self._answers[each.key]] for each in questions)
        return analyse(deal, dict(zip(CASES, table, strict=True)), totals[0] if totals else ())

    def accuracy(self) -> tuple[dict[str, Accuracy], int, int]:
        """Each bot's figures, the number of solved deals that they come from, and the number of all deals."""
        bots: dict[str, Accuracy] = {}
        solved = total = 0
        for deal in self._state.shown_deals():
            total += 1
            if found := self.of(deal):
                solved += 1
                add_to_bots(bots, deal, found, self._state.tallies[deal.match - 1].pairing.stand_ins)
        return bots, solved, total

    def totals(self, deal: DealRecord) -> list[int] | None:
        """Declarer's tricks with perfect play before the lead and after each card; None until they are solved."""
        for question in _questions(deal)[1:]:
            return [int(digit, 16) for digit in self._answers[question.key]] if self._has_answer(question) else None
        return []

    def values(self, deal: DealRecord) -> list[dict[Card, int]] | None:
        """At each card, every legal one with the tricks that its side then takes; None until they are solved."""
        for question in _questions(deal)[1:]:
            if answer := self._answers.get(question._replace(every_card="yes").key):
                with contextlib.suppress(IllegalCard):
                    if sum(map(len, choices := list(_choices(deal)))) == len(answer):
                        digits = iter(answer)
                        return [{card: int(next(digits), 16) for card in legal} for legal in choices]
        return None

    def solve(
        self, deals: Iterable[DealRecord], on_progress: Callable[[int, int], None], with_tables: bool = True
    ) -> None:
        """Solves what is not yet known of the deals. An interruption loses nothing.

        `with_tables` adds what only the report shows: the table of tricks, and the value of every legal card.
        """
        if not (questions := dict.fromkeys(self._unanswered(deals, with_tables))):
            return
        on_progress(0, len(questions))
        self._save("\n")  # Ends a torn line.
        for done, (question, answer) in enumerate(answers(questions), 1):
            self._answers[key := question.key] = answer
            self._save(f"{key} {answer} {seal(key, answer)}\n")
            on_progress(done, len(questions))

    def _save(self, line: str) -> None:
        # A run that cannot be written to can still be explained.
        with contextlib.suppress(OSError), self._path.open("ab") as file:
            file.write(line.encode())

    def _has_answer(self, question: Question) -> bool:
        size = len(question.cards.split()) + 1 if question.contract else len(CASES)
        return len(self._answers.get(question.key, "")) == size

    def _unanswered(self, deals: Iterable[DealRecord], with_tables: bool) -> Iterator[Question]:
        for deal in deals:
            questions = [question for question in _questions(deal)[not with_tables :] if not self._has_answer(question)]
            if with_tables and self.values(deal) is None:
                questions += [question._replace(every_card="yes") for question in _questions(deal)[1:]]
            board = deal.board if questions else None  # Damaged cards are refused here, in a pass-out too.
            if board and deal.contract:
                try:
                    Play(board.deal, deal.contract, deal.play)
                except IllegalCard:
                    raise InputError(
                        f"{self._state.log.path} has an illegal card on board {deal.number} of match {deal.match}, "
                        "so it cannot be analysed. `bridge-harness verify` says more."
                    ) from None
            yield from questions
