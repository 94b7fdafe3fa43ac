"""The notes on a file's record: what could not be checked, and the likely cause of a problem."""

from collections.abc import Iterator
from itertools import takewhile

from harness.formats.game import PASSED_OUT, Game, Problem
from harness.rules import Call, Seat
from harness.verify.game import Verdict

_PASSES = {1: "one pass", 2: "two passes", 3: "three passes"}


def add_remarks(game: Game, verdict: Verdict) -> None:
    verdict.remarks += game.remarks
    verdict.remarks += [Problem(line, "unchecked", text) for line, text in _unchecked(game, verdict)]
    verdict.remarks.sort(key=lambda remark: remark.line)
    if verdict.problems:
        _suggest_passes(game, verdict)


def _unchecked(game: Game, verdict: Verdict) -> Iterator[tuple[int, str]]:
    if game.calls and (game.contract or game.declarer) and "auction" not in game.irregular:
        if verdict.auction is None:
            why = "which is unfinished or faulty"
            yield game.line_of("contract"), f"the contract and declarer were not checked against the auction, {why}"
        elif game.declarer and not game.first_caller and verdict.auction.contract:
            yield game.line_of("declarer"), "the declarer was not checked: the record does not say who called first"
    if any(game.cards):
        yield from _unchecked_play(game, verdict)
    if verdict.contract == PASSED_OUT:
        if game.claim or any(game.result.values()):
            yield game.line_of("claim" if game.claim else "result"), "the tricks were not checked: it is a pass-out"
    elif game.result and None not in game.result and not verdict.declarer:
        yield game.line_of("result"), "the result was not checked: the record does not say who declared"
    if game.score and "score" not in verdict.checked:
        yield game.line_of("score"), f"the score was not checked: the record lacks {_lacking(game, verdict)}"
    if game.rubber_score and "rubber_score" not in verdict.checked:
        lacking = _lacking(game, verdict) if game.rubber else "ScoreRubberHistory"
        yield game.line_of("rubber_score"), f"ScoreRubber was not checked: the record lacks {lacking}"


def _unchecked_play(game: Game, verdict: Verdict) -> Iterator[tuple[int, str]]:
    line = game.lines.get("play", game.card_lines[0])
    if "play" not in verdict.checked:
        if verdict.contract != PASSED_OUT:
            yield line, f"the play was not checked: the record lacks a {'declarer' if verdict.contract else 'contract'}"
        return
    if game.hands is None:
        yield line, "the record has no deal, so the play was not checked for revokes or for who held each card"
    elif not game.deal and not any(game.hands):
        yield line, "the play was not checked for revokes or for who held each card, as the hands are unknown"
    if (place := verdict.played.lost_track) is not None:
        what = "checked only for who held each card" if game.first_column or game.is_leader_unnamed else "not checked"
        why = "a card of the trick before is unknown or wrong"
        yield game.card_lines[place], f"from trick {place // 4 + 1} on the play was {what}: {why}"
    # A problem or a remark on one of the cards shows as much.
    is_said = any(each.line in game.card_lines for each in (*verdict.problems, *verdict.remarks))
    if "tricks" not in verdict.checked and (game.result or game.claim is not None) and not is_said:
        fact = "result" if game.result else "claim"
        yield game.line_of(fact), f"the {fact} was not checked against the play, which is marked as irregular"


def _lacking(game: Game, verdict: Verdict) -> str:
    if game.scoring.startswith(("rubber", "chicago")) and not game.rubber:
        return "ScoreRubberHistory, and part-scores carry over"
    if verdict.contract == PASSED_OUT:
        return "the side that scored"
    needed = {"contract": verdict.contract, "declarer": verdict.declarer, "result": verdict.tricks}
    return next((f"a {name}" for name, value in needed.items() if value is None), "the vulnerability")


def _suggest_passes(game: Game, verdict: Verdict) -> None:
    """Some programs begin an auction at its first bid, which moves every call to another seat."""
    first, contract = game.first_caller, verdict.auction and verdict.auction.contract
    if first is None:
        return
    if game.dealer and game.dealer is not first:
        missing, rules = first.index - game.dealer.index, {"auction"}
    elif contract and (declarer := _declarer_by_lead(game) or game.declarer) and game.declarer in (None, declarer):
        missing, rules = declarer.index - contract.declarer.index, {"declarer", "play", "card-not-held"}
    else:
        return
    passes = len(list(takewhile(lambda call: call is Call.PASS, game.calls)))
    for place, problem in enumerate(verdict.problems):
        if problem.rule in rules and 0 < missing % 4 <= 3 - passes:
            hint = f"; it seems that the record leaves out the opening passes ({_PASSES[missing % 4]} would explain it)"
            verdict.problems[place] = problem._replace(message=problem.message + hint)
            return


def _declarer_by_lead(game: Game) -> Seat | None:
    lead = game.cards[0] if game.cards else None
    return next((seat.right for seat, hand in zip(Seat, game.hands or (), strict=False) if lead in hand), None)
