"""Writes a run as Bridge Base's vugraph files are written: each match with its results, names and two rooms."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from harness.common.text import one_line
from harness.formats.lin import LIN_SEATS, SEEDS_KEY, VULNERABILITIES
from harness.formats.seeds import exported_seeds
from harness.rules import Call, Format, Hand
from harness.rules.cards import SPADES_FIRST
from harness.runs.lines import CLOSED, OPEN, DealRecord
from harness.runs.state import State
from harness.runs.tally import Tally

_CALLS = {Call.PASS: "p", Call.DOUBLE: "d", Call.REDOUBLE: "r"}
_VULNERABILITIES = {vulnerability: letter for letter, vulnerability in VULNERABILITIES.items()}


def write_lin(state: State, tallies: Sequence[Tally]) -> Iterator[str]:
    for tally in tallies:
        pairing = tally.pairing
        numbers, results = [], []
        for rooms in _boards(state, tally):
            numbers.append(next(iter(rooms.values())).board.number)
            results += [_result(rooms[room]) if room in rooms else "" for room in (OPEN, CLOSED)]
        if not numbers:
            continue
        # Viewers find a board's result by counting from the first, so other numbers stand in the heading alone.
        first = numbers[0] if numbers == list(range(numbers[0], numbers[0] + len(numbers))) else 1
        # LIN has no letter for total points. Under P, for pairs, nothing adds the rooms up to IMPs.
        scoring = "I" if state.run.format is Format.TEAMS else "P"
        event = state.run.title or f"bridge-harness {state.run.command}"
        title = f"{_name(event)},Round {pairing.round} match {pairing.number}"
        teams = f"{_name(pairing.home)},0,{_name(pairing.away)},0"
        names = [_name(pairing.seated(room)[seat.index]) for room in pairing.rooms for seat in LIN_SEATS]
        yield f"vg|{title},{scoring},{first},{first + len(numbers) - 1},{teams}|\r\n"
        yield f"rs|{','.join(results)}|\r\npn|{','.join(names)}|pg||\r\n"
        for position, rooms in enumerate(_boards(state, tally), first):
            for deal in rooms.values():
                yield _table(position, deal, exported_seeds(state, deal))


def _boards(state: State, tally: Tally) -> Iterator[dict[str, DealRecord]]:
    """The rooms that played each set of cards: one alone where the other's rubber had ended."""
    for _, unit in groupby(state.deals([tally], begun=True), lambda deal: deal.unit):
        for _, deals in groupby(sorted(unit, key=lambda deal: deal.index), lambda deal: deal.index):
            yield {deal.room: deal for deal in deals}


def _table(position: int, deal: DealRecord, seeds: str) -> str:
    board = deal.board
    hands = ",".join(_hand(board.deal[seat]) for seat in LIN_SEATS)
    lines = [
        f"qx|{deal.room[0]}{position}|st||md|{LIN_SEATS.index(board.dealer) + 1}{hands}|"
        f"rh||ah|Board {board.number}|sv|{_VULNERABILITIES[board.vulnerability]}|"
    ]
    lines[0] += f"{SEEDS_KEY}|{seeds}|" if seeds else ""
    for place, call in enumerate(deal.auction):
        word = _CALLS.get(call) or str(call)[:2]
        text = _text(deal.explanations.get(place, ""))
        lines[0] += f"mb|{word}|an|{text}|" if text else f"mb|{word}|"
    lines += ["".join(f"pc|{card}|" for card in deal.play[at : at + 4]) for at in range(0, len(deal.play), 4)]
    if deal.contract and len(deal.play) < 52:
        lines.append(f"mc|{deal.tricks}|")
    return "".join(f"{line}pg||\r\n" for line in lines)


def _hand(hand: Hand) -> str:
    return "".join(suit.letter + ranks for suit, ranks in zip(SPADES_FIRST, str(hand).split("."), strict=True))


def _result(deal: DealRecord) -> str:
    contract = deal.contract
    if contract is None or deal.tricks is None:
        return "PASS"
    over = deal.tricks - contract.tricks_needed
    outcome = f"{over:+}" if over else "="
    return f"{str(contract)[:2]}{contract.declarer.value}{contract.doubling.value.lower()}{outcome}"


def _text(text: str) -> str:
    # LIN has no escapes.
    return one_line(text).replace("|", "/").strip()


def _name(name: str) -> str:
    return _text(name).replace(",", ";")
