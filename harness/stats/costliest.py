"""A bot's costliest units, each with the call or card to look at and the command that replays it."""

import shlex
from collections.abc import Iterator
from typing import Any

from harness.rules import Play, Seat
from harness.runs.lines import HOME, DealRecord, team_at
from harness.runs.state import State
from harness.solver import double_dummy_cards
from harness.stats.analysis import CardMistake
from harness.stats.parts import PARTS, SolvedDeal, bidding_mistake
from harness.stats.units import SolvedUnit

Json = dict[str, Any]
MOST_UNITS = 5


class CostliestUnits:
    """Keeps the few units that cost one entrant most. A board that it played again is listed once."""

    def __init__(self, name: str) -> None:
        self._name = name
        # By board, costliest first.
        self._kept: dict[str, tuple[int, SolvedUnit]] = {}

    def add(self, unit: SolvedUnit) -> None:
        name = self._name
        # Where the margin cannot be split, the cost is in tricks.
        cost = -unit.margin(_team(unit, name)) if unit.parts else sum(slip.tricks for _, slip in _slips(unit, name))
        if cost > self._kept.get(unit.board, (0,))[0] and _was_asked(unit, name):
            self._kept[unit.board] = cost, unit
            self._kept = dict(sorted(self._kept.items(), key=lambda item: -item[1][0])[:MOST_UNITS])

    def to_json(self, state: State) -> list[Json]:
        return [_costliest_action(state, unit, self._name) for _, unit in self._kept.values()]


def _team(unit: SolvedUnit, name: str) -> int:
    return unit.tally.pairing.players.index(name) % 2


def _slips(unit: SolvedUnit, name: str) -> Iterator[tuple[SolvedDeal, CardMistake]]:
    player = unit.tally.pairing.card_player
    return ((each, slip) for each in unit.deals for slip in each.slips if player(each.deal, slip.seat) == name)


def _was_asked(unit: SolvedUnit, name: str) -> bool:
    """After a forfeit the referee may play on for the bot, which leaves nothing to replay."""
    return any(
        player == name and (thinking.actions or not each.deal.times)
        for each in unit.deals
        for player, thinking in zip(each.deal.players, each.deal.thinking, strict=True)
    )


def _costliest_action(state: State, unit: SolvedUnit, name: str) -> Json:
    """The part in which the bot lost most, and its call or card there."""
    team = _team(unit, name)
    sign = 1 if team == HOME else -1
    part = min(PARTS, key=lambda part: sign * unit.parts[part]) if unit.parts else None
    slips = [(each, slip) for each, slip in _slips(unit, name) if part in (None, each.part_of(slip))]
    if part == "bidding" or not slips:
        kind, deal, action = bidding_mistake(unit.deals, team)
        seat, made = deal.dealer.after(action), deal.calls[action]
        details: Json = {"part": "bidding", "kind": kind, "better": None}
    else:
        solved, slip = max(slips, key=lambda found: (_points_lost(*found), found[1].tricks))
        deal = solved.deal
        action, seat, made = len(deal.calls) + slip.card, slip.seat, deal.cards[slip.card]
        details = {
            "part": solved.part_of(slip),
            "trick": slip.card // 4 + 1,
            "tricks": slip.tricks,
            "better": _best_card(deal, slip.card),
        }
    return {
        "match": deal.match,
        "unit": deal.unit,
        "index": deal.index,
        "board": deal.number,
        "room": deal.room,
        "margin": unit.margin(team_at(deal.room, seat)),
        "results": [_result(each.deal) for each in unit.deals if each.deal.index == deal.index],
        "seat": seat.value,
        "action": action,
        "made": made,
        "auction": deal.calls,
        **details,
        "replay": _replay_command(state, name, deal, action),
    }


def _replay_command(state: State, name: str, deal: DealRecord, action: int) -> str:
    words = ["bridge-harness", "replay", str(state.log.folder), "--as", name, "--board", str(deal.number)]
    if len(state.tallies) > 1:
        words += ["--match", str(deal.match)]
    return shlex.join([*words, "--room", deal.room, "--action", str(action)])


def _result(deal: DealRecord) -> Json:
    return {
        "room": deal.room,
        "contract": deal.bid,
        "tricks": deal.tricks,
        "declarer": deal.declarer and deal.declarer.value,
        "by": deal.declarer and deal.players[deal.declarer.index],
    }


def _points_lost(solved: SolvedDeal, slip: CardMistake) -> int:
    """What the tricks that a card gave away would have been worth, had the rest of the play gone as it did."""
    tricks = solved.stages[3] + (slip.tricks if slip.seat is solved.deal.declarer else -slip.tricks)
    return abs(SolvedDeal(solved.deal, [min(13, max(0, tricks))], ()).score(0) - solved.score(3))


def _best_card(deal: DealRecord, card: int) -> str:
    assert deal.contract is not None
    play = Play(deal.board.deal, deal.contract, deal.play[:card])
    values = double_dummy_cards({seat: play.hand(seat) for seat in Seat}, play.trick)
    return str(max(values, key=lambda each: (values[each], -each.rank)))
