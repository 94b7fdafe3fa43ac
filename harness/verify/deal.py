"""Verifies one deal of a log, which unlike a foreign record must be whole."""

import contextlib
from collections.abc import Collection, Iterable
from functools import lru_cache

from harness.common.text import plural
from harness.formats.game import ContractBid, Game, Problem, quoted
from harness.rules import Auction, Call, Card, IllegalCall, IllegalCard, Play, Seat
from harness.rules.hands import piles_of
from harness.rules.packed import PackedPlay
from harness.runs.lines import FAULT_KINDS, DealRecord, Fault, chooser_of
from harness.solver import double_dummy_tricks
from harness.verify.game import Verdict, verify_game
from harness.verify.replay import PlayedCards

# The other room often has the same contract.
_solve = lru_cache(maxsize=4096)(double_dummy_tricks)


def verify_deal(line: int, record: DealRecord, bidding_only: bool, stand_ins: Collection[Seat]) -> Verdict:
    """Checks the calls, the cards and the faults. Where the deal came from, and its score, depend on the run."""
    contract = record.contract
    verdict = _if_sound(line, record) or verify_game(_game(line, record))
    problems = verdict.problems
    if verdict.auction is None and not problems:
        problems.append(Problem(line, "auction", "the auction stops before its closing passes"))
    if bidding_only and record.play:
        problems.append(Problem(line, "play", "cards are played, but the run is of bidding only"))
    if not bidding_only and contract and len(record.play) < 52:
        problems.append(Problem(line, "play", f"the play stops after {plural(len(record.play), 'card')}"))
    if not problems:
        whys = (_check_fault(record, fault, stand_ins) for fault in record.faults)
        problems += [Problem(line, "fault", why) for why in whys if why]
        for fault in (fault for fault in record.faults if fault.rule == "deal-time" and fault.action is not None):
            if not problems and (
                why := _check_substitutes(record, [fault.seat], fault.action or 0, "had spent its time")
            ):
                problems.append(Problem(line, "fault", why))
        calls = len(record.auction)
        remarks: list[tuple[str, Iterable[int], int]] = [
            ("explanation", record.explanations, calls),
            ("meaning", record.meanings, calls),
            ("note", record.notes, calls + 52),
        ]
        for noun, texts, end in remarks:
            if stray := [action for action in texts if not 0 <= action < min(end, calls + len(record.play))]:
                problems.append(Problem(line, noun, f"action {stray[0]} of this deal cannot have the {noun} given"))
    return verdict


def _if_sound(line: int, record: DealRecord) -> Verdict | None:
    """The verdict on a deal that is legally bid and played out as recorded, without the cost of explaining one."""
    board, contract = record.board, record.contract
    try:
        auction = Auction(board.dealer, record.auction)
    except IllegalCall:
        return None
    if contract is None or not auction.is_over or auction.contract != contract:
        return None
    play = PackedPlay(piles_of(board.deal), contract.trump, contract.declarer.index)
    is_legal = all(map(play.add, [card.index + 1 for card in record.play]))
    if not is_legal or play.legal or play.declarer_tricks != record.tricks:
        return None
    played = PlayedCards(record.play, play.declarer_tricks, play.defender_tricks)
    told = ContractBid.of(contract), contract.declarer, record.tricks
    return Verdict(line, board.number, "", True, *told, auction=auction, played=played, checked={"play", "tricks"})


def _game(line: int, record: DealRecord) -> Game:
    board, contract = record.board, record.contract
    return Game(
        line,
        board=board.number,
        dealer=board.dealer,
        hands=tuple(board.deal),
        deal=board.deal,
        first_caller=board.dealer,
        calls=list(record.auction),
        call_lines=[line] * len(record.auction),
        cards=list(record.play),
        card_lines=[line] * len(record.play),
        contract=ContractBid.of(contract),
        declarer=contract.declarer if contract else None,
        result={} if record.tricks is None else {None: record.tricks},
    )


def check_double_dummy(record: DealRecord, verdict: Verdict) -> None:
    """Raises `SolverMissing` where DDS is not installed."""
    if contract := record.contract:
        tricks = _solve(record.board.deal, contract.strain, contract.declarer)
        if tricks != record.tricks:
            message = f"the result is recorded as {record.tricks} tricks, but double dummy declarer takes {tricks}"
            verdict.problems.append(Problem(verdict.line, "result", message))


def check_absence(record: DealRecord, seats: Collection[Seat]) -> str | None:
    """What shows that the referee did not act throughout for the seats of a side that had forfeited."""
    for fault in record.faults:
        if fault.seat in seats:
            return f"{fault.seat} is charged with a fault, though its side had forfeited"
    return _check_substitutes(record, seats, 0, "had forfeited")


def _check_substitutes(record: DealRecord, seats: Collection[Seat], first: int, why: str) -> str | None:
    with contextlib.suppress(IllegalCard, IndexError):  # That has been reported.
        actions: list[Call | Card] = [*record.auction, *record.play]
        for action, made in enumerate(actions[first:], first):
            seat, due = _substitute(record, action)
            if seat in seats and made is not due:
                return f"{seat} {why}, so action {action} must be {due.symbol}, not {made.symbol}"
    return None


def _check_fault(record: DealRecord, fault: Fault, stand_ins: Collection[Seat]) -> str | None:
    if fault.kind not in FAULT_KINDS:
        return f"{quoted(fault.kind)} is not a kind of fault"
    if fault.action is None:
        return None
    actions: list[Call | Card] = [*record.auction, *record.play]
    if not 0 <= fault.action < len(actions):
        return f"{fault.seat} has a fault at action {fault.action}, which this deal does not have"
    seat, due = _substitute(record, fault.action, stand_ins)
    if seat is not fault.seat:
        return f"the fault at action {fault.action} is charged to {fault.seat}, but it was {seat}'s turn"
    if actions[fault.action] is not due:
        made = actions[fault.action].symbol
        return f"after {seat}'s fault at action {fault.action} the referee must choose {due.symbol}, not {made}"
    return None


def _substitute(record: DealRecord, action: int, stand_ins: Collection[Seat] = ()) -> tuple[Seat, Call | Card]:
    """Who decides that action, and what the referee does in their place."""
    cards = action - len(record.auction)
    if cards < 0 or record.contract is None:
        return record.board.dealer.after(action), Call.PASS
    play = Play(record.board.deal, record.contract, record.play[:cards])
    return chooser_of(play.turn, record.contract, stand_ins), play.legal_cards[0]
