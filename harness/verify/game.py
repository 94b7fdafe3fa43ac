"""Compares what one record says with what its calls and cards show."""

from dataclasses import dataclass, field, replace

from harness.common.text import plural
from harness.formats.game import PASSED_OUT, ContractBid, Game, Problem
from harness.rules import Auction, Contract, Rank, Rubber, Seat, Side, Vulnerability, duplicate_score
from harness.rules.scoring import points
from harness.verify.replay import PlayedCards, replay_auction, replay_play

_MARKED = " (the record marks this with ^ as an irregularity at the table)"


@dataclass(slots=True)
class Verdict:
    """The result of verifying one record.

    Contract, declarer and tricks are as recorded, or else as replayed. The score is what the rules give.
    A remark is worth knowing, but is not an error. `auction` is set if it is legal and has ended.
    """

    line: int
    board: int | None = None
    # What tells this record from others of its board, such as "open room".
    table: str = ""
    has_deal: bool = False
    contract: ContractBid | None = None
    declarer: Seat | None = None
    tricks: int | None = None
    score_ns: int | None = None
    problems: list[Problem] = field(default_factory=list)
    remarks: list[Problem] = field(default_factory=list)
    auction: Auction | None = None
    played: PlayedCards = field(default_factory=PlayedCards)
    # Any of play, tricks, score and rubber_score, which a record may tell too little to check.
    checked: set[str] = field(default_factory=set)
    # Whether its deal is an earlier record's, which it leaves out.
    has_copied_deal: bool = False


def verify_game(game: Game) -> Verdict:
    verdict = Verdict(game.line, game.board, f"{game.room} room" if game.room else "")
    verdict.has_deal, verdict.has_copied_deal = (
        game.hands is not None and not game.has_copied_deal,
        game.has_copied_deal,
    )
    verdict.problems += game.problems
    if verdict.has_deal and not game.deal and all(problem.rule != "deal" for problem in game.problems):
        verdict.remarks.append(Problem(game.line_of("deal"), "partial-deal", f"the deal is partial: {game.hand_sizes}"))
    contract = _check_auction(game, verdict)
    is_legal = _check_play(game, verdict, contract)
    _check_tricks(game, verdict, is_legal)
    _check_score(game, verdict)
    verdict.problems.sort(key=lambda problem: problem.line)
    return verdict


def describe(bid: ContractBid) -> str:
    return "a pass-out" if bid == PASSED_OUT else str(bid)


def _report(game: Game, verdict: Verdict, fact: str, message: str) -> None:
    problem = Problem(game.line_of(fact), fact.replace("_", "-"), message)
    if fact in game.irregular:
        verdict.remarks.append(problem._replace(message=message + _MARKED))
    else:
        verdict.problems.append(problem)


def _check_auction(game: Game, verdict: Verdict) -> Contract | None:
    """Gives the contract that the cards were played in."""
    verdict.contract = game.contract
    verdict.declarer = None if game.contract == PASSED_OUT else game.declarer
    if "auction" in game.irregular:
        _report(game, verdict, "auction", f"the auction was not checked from call {len(game.calls) + 1} on")
    if game.dealer and game.first_caller and game.first_caller is not game.dealer:
        _report(game, verdict, "auction", f"{game.first_caller} calls first, but {game.dealer} is the dealer")
    auction = verdict.auction = replay_auction(game, verdict.problems)
    if auction is None:
        return game.contract and game.contract.by(game.declarer)
    contract = auction.contract
    bid = ContractBid.of(contract)
    if game.contract and game.contract != bid:
        message = f"the contract is recorded as {describe(game.contract)}, but the auction ends in {describe(bid)}"
        _report(game, verdict, "contract", message)
    verdict.contract = game.contract or bid
    declarer = contract.declarer if contract and game.first_caller else game.declarer
    if contract and game.declarer and game.declarer is not declarer:
        message = f"the declarer is recorded as {game.declarer}, but the auction makes it {declarer}"
        _report(game, verdict, "declarer", message)
    verdict.declarer = None if verdict.contract == PASSED_OUT else game.declarer or declarer
    # The lead shows whether it is the auction or the Declarer tag that the play goes with.
    if game.declarer and game.first_column is game.declarer.left:
        declarer = game.declarer
    return bid.by(declarer)


def _check_play(game: Game, verdict: Verdict, contract: Contract | None) -> bool:
    """Gives whether the play is legal, so that its tricks can be trusted."""
    if not any(game.cards):
        return True
    if contract is None:
        if verdict.contract == PASSED_OUT:
            _report(game, verdict, "play", "cards are played, but the deal was passed out")
        return True
    declarer = contract.declarer
    if game.first_caller and verdict.auction and (bid := verdict.auction.contract):
        declarer = bid.declarer
    if game.first_column and game.first_column is not declarer.left and "declarer" not in game.irregular:
        message = f"the Play tag has {game.first_column} lead, but {declarer.left} is on declarer's left"
        _report(game, verdict, "play", message)
    if game.is_leader_unnamed:
        game = replace(game, first_column=contract.declarer.left)
    verdict.checked.add("play")
    problems: list[Problem] = []
    verdict.played = replay_play(game, contract, problems)
    if "play" in game.irregular:
        verdict.remarks += [problem._replace(message=problem.message + _MARKED) for problem in problems]
    else:
        verdict.problems += problems
    return not problems and "play" not in game.irregular


def _check_tricks(game: Game, verdict: Verdict, is_legal: bool) -> None:
    if verdict.contract == PASSED_OUT:
        return
    if is_legal:
        verdict.checked.add("tricks")
    won, lost = verdict.played.won, verdict.played.lost
    ours = verdict.declarer and verdict.declarer.side
    recorded = {
        count if side in (None, ours) else 13 - count for side, count in game.result.items() if ours or not side
    }
    if len(recorded) > 1:
        _report(game, verdict, "result", "the two sides' tricks do not add up to 13")
    result = min(recorded, default=None)
    for fact, count in (("result", result), ("claim", game.claim)):
        if count is not None and is_legal and not won <= count <= 13 - lost:
            left = 13 - won - lost
            shown = f"declarer took {won}" + (f" with {left} left to play" if left else "")
            _report(game, verdict, fact, f"the {fact} is recorded as {plural(count, 'trick')}, but {shown}")
            break
    else:
        if result is not None and game.claim is not None and result != game.claim:
            message = f"the result is recorded as {plural(result, 'trick')}, but the claim is for {game.claim}"
            _report(game, verdict, "result", message)
    replayed = won if won + lost == 13 else None
    verdict.tricks = next((count for count in (result, game.claim, replayed) if count is not None), None)


def _check_score(game: Game, verdict: Verdict) -> None:
    contract = verdict.contract and verdict.contract.by(verdict.declarer)
    ours = verdict.declarer and verdict.declarer.side
    recorded = [figure * _sign(side or ours) for side, figure in game.score.items() if side or ours or not figure]
    if len(recorded) == 2 and 0 in recorded:  # "NS 420 EW 0" gives each side's own column.
        recorded = [sum(recorded)]
    if game.rubber or game.scoring.startswith(("rubber", "chicago")):
        # Part-scores carry over, so without the rubber so far there is nothing to check against.
        verdict.score_ns = 0 if verdict.contract == PASSED_OUT else recorded[0] if recorded else None
        if game.rubber and (verdict.contract == PASSED_OUT or (contract and verdict.tricks is not None)):
            _check_rubber(game, verdict, game.rubber, contract, recorded)
        return
    if verdict.contract == PASSED_OUT:
        verdict.score_ns = 0
    elif contract and verdict.tricks is not None and game.vulnerability:
        verdict.score_ns = duplicate_score(contract, verdict.tricks, game.vulnerability) * _sign(ours)
    else:
        verdict.score_ns = recorded[0] if recorded else None
        return
    if recorded:
        verdict.checked.add("score")
    if wrong := [figure for figure in recorded if figure != verdict.score_ns]:
        outcome = _outcome(contract, verdict.tricks, game.vulnerability)
        message = f"the score is recorded as NS {wrong[0]}, but {outcome} scores NS {verdict.score_ns}"
        _report(game, verdict, "score", message)


def _check_rubber(game: Game, verdict: Verdict, before: Rubber, contract: Contract | None, recorded: list[int]) -> None:
    verdict.checked |= {"score", "rubber_score"} if recorded else {"rubber_score"}
    if game.vulnerability and game.vulnerability is not before.vulnerability:
        message = f"the vulnerability is recorded as {game.vulnerability}, but the rubber makes it"
        _report(game, verdict, "vulnerability", f"{message} {before.vulnerability}")
    after, below = before, dict.fromkeys(Side, 0)
    if contract and verdict.tricks is not None:
        after = before.after(contract, verdict.tricks)
        below[contract.declarer.side] = points(contract, verdict.tricks, before.vulnerability).contract
    # Any deal may be the last of an unfinished rubber, and other programs count honours.
    sheets = [
        {
            side: (end[side].total - before[side].total - below[side] + honours.get(side, 0), below[side])
            for side in Side
        }
        for honours in ({}, _honours(game, contract))
        for end in (after, after.stopped())
    ]
    written = {side or (contract.declarer.side if contract else None): two for side, two in game.rubber_score.items()}
    fitting = [sheet for sheet in sheets if all(sheet[side] == two for side, two in written.items() if side)]
    if not fitting:
        right = " ".join(f"{side.value} {above}/{under}" for side, (above, under) in sheets[0].items())
        _report(game, verdict, "rubber_score", f"the points above and below the line should be {right}")
    gains = [sum(sheet[Side.NORTH_SOUTH]) - sum(sheet[Side.EAST_WEST]) for sheet in fitting or sheets]
    verdict.score_ns = next((gain for gain in gains if gain in recorded), gains[0])
    if wrong := [figure for figure in recorded if figure != verdict.score_ns]:
        message = f"the score is recorded as NS {wrong[0]}, but in this rubber it is NS {verdict.score_ns}"
        _report(game, verdict, "score", message)


def _honours(game: Game, contract: Contract | None) -> dict[Side, int]:
    for seat, hand in zip(Seat, game.hands or (), strict=False):
        if contract is None:
            break
        if contract.trump is None:
            if sum(card.rank is Rank.ACE for card in hand) == 4:
                return {seat.side: 150}
        elif (held := sum(card.rank >= Rank.TEN for card in hand[contract.trump])) >= 4:
            return {seat.side: 50 * (held - 2)}
    return {}


def _outcome(contract: Contract | None, tricks: int | None, vulnerability: Vulnerability | None) -> str:
    if contract is None or tricks is None or vulnerability is None:
        return "a pass-out"
    state = "vulnerable" if contract.declarer.side in vulnerability else "not vulnerable"
    return f"{contract} by {contract.declarer}, {state}, with {plural(tricks, 'trick')}"


def _sign(side: Side | None) -> int:
    return -1 if side is Side.EAST_WEST else 1
