"""Splits one unit's margin into bidding, lead, declarer play and defence, and finds the mistake in the bidding."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from harness.rules import Call, Contract, Doubling, Format, Side, duplicate_score, imps
from harness.rules.scoring import GAME, points
from harness.runs.lines import CLOSED, HOME, OPEN, DealRecord, team_at
from harness.stats.analysis import CardMistake, slips_of

PLAY_PARTS = ("lead", "declarer", "defence")
PARTS = ("bidding", *PLAY_PARTS)
KINDS = ("missed game", "missed slam", "too high", "wrong strain", "competition", "doubles", "wrong declarer")


@dataclass(frozen=True, slots=True)
class SolvedDeal:
    """A deal with its double-dummy solution.

    `stages` has declarer's tricks with perfect play from the start, after the lead, less declarer's own mistakes,
    and as played. `slips` are the cards that gave tricks away.
    """

    deal: DealRecord
    stages: Sequence[int]
    slips: Sequence[CardMistake]

    @classmethod
    def of(cls, deal: DealRecord, totals: Sequence[int]) -> "SolvedDeal":
        """`totals` is declarer's tricks with perfect play before the lead and after each card, if any were played."""
        tricks = deal.tricks or 0
        if not totals:
            return cls(deal, [tricks] * 4, ())
        slips = slips_of(deal, totals)
        given = sum(slip.tricks for slip in slips if slip.seat is deal.declarer)
        return cls(deal, [totals[0], totals[1], max(0, totals[1] - given), tricks], slips)

    def part_of(self, slip: CardMistake) -> str:
        return "declarer" if slip.seat is self.deal.declarer else "defence" if slip.card else "lead"

    def tricks_given_away(self, part: str) -> int:
        return sum(slip.tricks for slip in self.slips if self.part_of(slip) == part)

    def team_for(self, part: str) -> int:
        """The team that played this part of a contract's cards."""
        assert self.declaring_team is not None
        return self.declaring_team if part == "declarer" else 1 - self.declaring_team

    def score(self, stage: int, contract: Contract | None = None) -> int:
        """The home bot's score at a stage, in the contract reached unless another of the same strain is given."""
        if (contract := contract or self.deal.contract) is None:
            return 0
        score = duplicate_score(contract, self.stages[stage], self.deal.vulnerability)
        return score if team_at(self.deal.room, contract.declarer) == HOME else -score

    @property
    def declaring_team(self) -> int | None:
        return self.deal.declarer and team_at(self.deal.room, self.deal.declarer)

    @property
    def is_made(self) -> bool:
        """Whether the contract makes double dummy."""
        return self.deal.contract is not None and self.stages[0] >= self.deal.contract.tricks_needed

    @property
    def rank(self) -> int:
        """0 for a pass-out or a part-score, 1 for a game, 2 and 3 for slams."""
        if (contract := self.undoubled) is None or contract.level > 5:
            return contract.level - 4 if contract else 0
        return int(points(contract, 13, self.deal.vulnerability).contract >= GAME)

    @property
    def undoubled(self) -> Contract | None:
        return self.deal.contract and replace(self.deal.contract, doubling=Doubling.UNDOUBLED)


def split(deals: Sequence[SolvedDeal], format: Format) -> dict[str, int]:
    """The home bot's margin in each part. They add up to the unit's."""
    totals = (sum(each.score(stage) for each in deals) for stage in range(4))
    margins = [0, *(imps(total) if format is Format.TEAMS else total for total in totals)]
    return dict(zip(PARTS, (after - before for before, after in pairwise(margins)), strict=True))


def same_cards(deals: Sequence[SolvedDeal]) -> list[tuple[SolvedDeal, SolvedDeal]]:
    """A unit's deals that both rooms played, in pairs. One room may have had more: redeals, or a longer rubber."""
    open_room, closed_room = ([each for each in deals if each.deal.room == room] for room in (OPEN, CLOSED))
    return list(zip(open_room, closed_room, strict=False))


class BiddingMistake(NamedTuple):
    """What lost a unit in the bidding: one of `KINDS`, and the call's deal and place in the auction."""

    kind: str
    deal: DealRecord
    action: int


def bidding_mistake(deals: Sequence[SolvedDeal], loser: int) -> BiddingMistake:
    kind, solved = _classify_swing(*same_cards(deals)[-1], loser)
    return BiddingMistake(kind, solved.deal, _costly_call(solved, loser, kind))


def _costly_call(solved: SolvedDeal, team: int, kind: str) -> int:
    """The team's last bid or double where that went too far, and otherwise its last call that could have done more."""
    own, auction = _own_calls(solved.deal, team), solved.deal.auction
    active = [place for place in own if auction[place] is not Call.PASS]
    has_doubled = kind == "doubles" and bool(active) and not auction[active[-1]].is_bid
    if active and (has_doubled or (solved.declaring_team == team and not kind.startswith("missed"))):
        return active[-1]
    last_bid = max((place for place, call in enumerate(auction) if call.is_bid), default=-1)
    return next(place for place in own if place > last_bid)


def _classify_swing(one: SolvedDeal, other: SolvedDeal, loser: int) -> tuple[str, SolvedDeal]:
    """The kind of a swing in the bidding, and the room in which the loser went wrong."""
    rooms, sign = (one, other), 1 if loser == HOME else -1
    worse, better = sorted(rooms, key=lambda each: sign * each.score(0))
    # Where the same cards declared in both rooms: the loser's contract, and the winner's.
    ours, theirs = rooms if one.declaring_team == loser or other.declaring_team == 1 - loser else (other, one)
    our_contract, their_contract = ours.deal.contract, theirs.deal.contract
    same_side_declared = one.declaring_team != other.declaring_team
    if same_side_declared and our_contract and not ours.is_made and _is_higher(ours, theirs):
        return "competition" if _is_contested(ours) and not ours.rank else "too high", ours
    by_doubles = sum(each.score(0) - each.score(0, each.undoubled) for each in rooms)
    if -sign * by_doubles > max(0, -sign * (one.score(0) + other.score(0)) / 2):
        # It doubled a contract that makes, redoubled one that fails, or did not double as the winner did.
        is_redoubled = worse.deal.contract and worse.deal.contract.doubling is Doubling.REDOUBLED
        if worse.declaring_team != loser or is_redoubled:
            return "doubles", worse
        if better.declaring_team != loser:
            return "doubles", better
    if same_side_declared and theirs.is_made and theirs.rank > ours.rank:
        return "missed slam" if theirs.rank > 1 else "missed game", ours
    if not same_side_declared or our_contract is None or their_contract is None:
        return "competition", worse
    return "wrong strain" if our_contract.strain is not their_contract.strain else "wrong declarer", ours


def _is_higher(ours: SolvedDeal, theirs: SolvedDeal) -> bool:
    our_contract, their_contract = ours.deal.contract, theirs.deal.contract
    if our_contract is None or their_contract is None or ours.rank != theirs.rank:
        return their_contract is None or ours.rank > theirs.rank
    return our_contract.level > their_contract.level and (not ours.rank or our_contract.strain is their_contract.strain)


def _is_contested(solved: SolvedDeal) -> bool:
    deal = solved.deal
    return {deal.dealer.after(place).side for place, call in enumerate(deal.auction) if call.is_bid} == set(Side)


def _own_calls(deal: DealRecord, team: int) -> list[int]:
    """The places in the auction of a team's calls."""
    return [place for place in range(len(deal.calls)) if team_at(deal.room, deal.dealer.after(place)) == team]


def first_call(deals: Sequence[SolvedDeal], team: int) -> str:
    """The bot's earliest call other than a pass in either room, in brackets if the opponents had opened."""
    made = [
        (
            each.deal.index,
            place,
            any(call is not Call.PASS for call in each.deal.auction[:place]),
            each.deal.calls[place],
        )
        for each in deals
        for place in _own_calls(each.deal, team)
        if each.deal.auction[place] is not Call.PASS
    ]
    if not made:
        return "Pass"
    *_, is_overcall, call = min(made)
    return f"({call})" if is_overcall else call
