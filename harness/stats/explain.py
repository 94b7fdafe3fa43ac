"""`explain`: where each match's margin came from, and each bot's costliest boards."""

import heapq
import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from harness.common.errors import InputError, nearest
from harness.rules import Call, Format, Play, Seat
from harness.rules.formats import MARGIN_NOUN, UNIT_NOUN
from harness.runs.lines import AWAY, HOME, DealRecord, team_at
from harness.runs.state import State
from harness.runs.tally import Tally
from harness.solver import double_dummy_cards
from harness.stats.parts import KINDS, PARTS, Solved, blame, compared, first_call, own_calls, split
from harness.stats.solutions import Solutions
from harness.stats.statistics import estimate

Json = dict[str, Any]
COSTLIEST = 5


@dataclass(frozen=True, slots=True)
class Unit:
    """`parts` is the home bot's, and empty where a unit cannot be split. `kind` is that of a swing in the bidding."""

    tally: Tally
    number: int
    deals: Sequence[Solved]
    parts: dict[str, int]
    kind: str | None

    def margin(self, team: int) -> int:
        return self.tally.margins[self.number - 1] * (1 if team == HOME else -1)


def units_of(state: State, solutions: Solutions, tally: Tally) -> Iterator[Unit]:
    """Those that count, and whose deals are solved."""
    for number, lines in groupby(state.deals([tally]), lambda deal: deal.unit):
        if unit := unit_of(solutions, tally, number, lines):
            yield unit


def unit_of(solutions: Solutions, tally: Tally, number: int, lines: Iterable[DealRecord]) -> Unit | None:
    """None until its deals are solved."""
    totals = [(deal, solutions.totals(deal)) for deal in lines]
    deals = [Solved.of(deal, found) for deal, found in totals if found is not None]
    if len(deals) < len(totals):
        return None
    can_split = tally.run.format is not Format.RUBBER and not tally.run.is_one_table
    parts = split(deals, tally.run.format) if can_split else {}
    kind = blame(*compared(deals), HOME if parts["bidding"] < 0 else AWAY)[0] if parts.get("bidding") else None
    return Unit(tally, number, deals, parts, kind)


class Account:
    """Sums units from one bot's side."""

    def __init__(self) -> None:
        self._margins: list[int] = []
        self._parts: defaultdict[str, list[int]] = defaultdict(list)
        self._kinds: defaultdict[str, list[int]] = defaultdict(list)
        self._calls: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, unit: Unit, team: int) -> None:
        sign, self._format = 1 if team == HOME else -1, unit.tally.run.format
        self._margins.append(unit.margin(team))
        for part, margin in unit.parts.items():
            self._parts[part].append(sign * margin)
        if unit.kind:
            self._kinds[unit.kind].append(sign * unit.parts["bidding"])
        if unit.parts and not unit.tally.run.settings.play_only:
            self._calls[first_call(unit.deals, team)].append(sign * unit.parts["bidding"])

    def to_json(self) -> Json:
        found: Json = {"units": len(self._margins), "margin": sum(self._margins)}
        if not self._parts:
            return found
        calls = sorted(self._calls.items(), key=lambda item: sum(item[1]))
        return found | {
            "parts": {part: _figures(self._parts[part], self._format) for part in PARTS},
            "bidding_by_kind": {kind: _swings(self._kinds[kind]) for kind in KINDS},
            "bidding_by_first_call": {call: _swings(margins) for call, margins in calls},
        }


def _figures(margins: Sequence[int], format: Format) -> Json:
    found = estimate(margins, format)
    return {"total": sum(margins), "mean": found.mean, "interval": found.interval}


def _swings(margins: Sequence[int]) -> Json:
    won, lost = (sum(max(0, sign * margin) for margin in margins) for sign in (1, -1))
    return {"total": won - lost, "won": won, "lost": lost, "units": len(margins)}


def explain(state: State, bot: str | None, on_progress: Callable[[int, int], None]) -> Json:
    if bot is not None and bot not in state.bots:
        raise InputError(f"--bot {bot}: no bot of the run is named so. {nearest(str(bot), state.bots)}")
    tallies = [tally for tally in state.counting if tally.units and (bot is None or bot in tally.pairing.players)]
    if not tallies:
        raise InputError(f"{state.log.folder} has no finished {UNIT_NOUN[state.run.format]} to explain.")
    solutions = Solutions(state)
    solutions.solve(state.deals(tallies), on_progress, with_tables=False)
    matches, own = [], Account()
    worst: defaultdict[str, list[tuple[int, int, int, Unit]]] = defaultdict(list)
    for tally in tallies:
        account, pairing = Account(), tally.pairing
        given: dict[str, Counter[str]] = {name: Counter(dict.fromkeys(PARTS[1:], 0)) for name in pairing.players}
        for unit in units_of(state, solutions, tally):
            account.add(unit, HOME)
            for each in unit.deals:
                for slip in each.slips:
                    given[pairing.card_player(each.deal, slip.seat)][each.part_of(slip)] += slip.tricks
            for name in given:
                team = pairing.players.index(name) % 2
                if name == bot:
                    own.add(unit, team)
                cost = -unit.margin(team) if unit.parts else sum(slip.tricks for _, slip in _slips(unit, name))
                if cost > 0 and bot in (None, name) and _was_asked(unit, name):
                    heapq.heappush(worst[name], (cost, -pairing.number, -unit.number, unit))
                    if len(worst[name]) > COSTLIEST:
                        heapq.heappop(worst[name])
        # At a table of `play`, partners may be different bots.
        home, away = (" & ".join(dict.fromkeys(pairing.players[team::2])) for team in (HOME, AWAY))
        found = {"match": pairing.number, "home": home, "away": away} | account.to_json()
        matches.append(found | {"tricks_given_away": {name: dict(tricks) for name, tricks in given.items()}})
    costliest = {
        name: [_cost(state, unit, name) for *_, unit in sorted(worst[name], reverse=True)]
        for name in state.bots
        if worst[name] and state.run.reader in ("", name)
    }
    nouns = {"unit": UNIT_NOUN[state.run.format], "scale": MARGIN_NOUN[state.run.format]}
    return {
        "matches": matches,
        **({"bot": {"name": bot} | own.to_json()} if bot else {}),
        "costliest": costliest,
    } | nouns


def _slips(unit: Unit, name: str) -> Iterator[tuple[Solved, Any]]:
    player = unit.tally.pairing.card_player
    return ((each, slip) for each in unit.deals for slip in each.slips if player(each.deal, slip.seat) == name)


def _was_asked(unit: Unit, name: str) -> bool:
    """After a forfeit the referee may play on for the bot, which leaves nothing to replay."""
    return any(
        player == name and (thinking.actions or not each.deal.times)
        for each in unit.deals
        for player, thinking in zip(each.deal.players, each.deal.thinking, strict=True)
    )


def _cost(state: State, unit: Unit, name: str) -> Json:
    """The part in which the bot lost most, and the call or card to look at."""
    team = unit.tally.pairing.players.index(name) % 2
    sign = 1 if team == HOME else -1
    part = min(PARTS, key=lambda part: sign * unit.parts[part]) if unit.parts else None
    slips = [(each, slip) for each, slip in _slips(unit, name) if part in (None, each.part_of(slip))]
    if part == "bidding" or not slips:
        kind, solved = blame(*compared(unit.deals), team)
        action, more = _call(solved, team, kind), {"part": "bidding", "kind": kind, "better": None}
        seat, made = solved.deal.dealer.after(action), solved.deal.calls[action]
    else:
        solved, slip = max(slips, key=lambda found: (_worth(*found), found[1].tricks))
        action, seat, made = len(solved.deal.calls) + slip.card, slip.seat, solved.deal.cards[slip.card]
        more = {"part": solved.part_of(slip), "trick": slip.card // 4 + 1, "tricks": slip.tricks}
        more["better"] = _better_card(solved.deal, slip.card)
    deal = solved.deal
    words = ["bridge-harness", "replay", str(state.log.folder), "--as", name, "--board", str(deal.number)]
    words += ["--match", str(deal.match)] * (len(state.tallies) > 1) + ["--room", deal.room, "--action", str(action)]
    return {
        "match": deal.match,
        "unit": deal.unit,
        "index": deal.index,
        "board": deal.number,
        "room": deal.room,
        "margin": unit.margin(team_at(deal.room, seat)),
        "results": [_result(each.deal) for each in unit.deals if each.deal.index == deal.index],
        **{"seat": seat.value, "action": action, "made": made, "auction": deal.calls} | more,
        "replay": shlex.join(words),
    }


def _result(deal: DealRecord) -> Json:
    declarer = deal.declarer and {"declarer": deal.declarer.value, "by": deal.players[deal.declarer.index]}
    return {"room": deal.room, "contract": deal.bid, "tricks": deal.tricks} | (
        declarer or {"declarer": None, "by": None}
    )


def _worth(solved: Solved, slip: Any) -> int:
    """The points that its tricks would have been worth, had the rest gone as it did."""
    tricks = solved.stages[3] + (slip.tricks if slip.seat is solved.deal.declarer else -slip.tricks)
    return abs(Solved(solved.deal, [min(13, max(0, tricks))], ()).score(0) - solved.score(3))


def _call(solved: Solved, team: int, kind: str) -> int:
    """Its last bid or double where that went too far, and otherwise the last call that could have done more."""
    deal = solved.deal
    own, auction = own_calls(deal, team), deal.auction
    active = [place for place in own if auction[place] is not Call.PASS]
    has_doubled = kind == "doubles" and bool(active) and not auction[active[-1]].is_bid
    if active and (has_doubled or (solved.declaring_team == team and not kind.startswith("missed"))):
        return active[-1]
    last_bid = max((place for place, call in enumerate(auction) if call.is_bid), default=-1)
    return next(place for place in own if place > last_bid)


def _better_card(deal: DealRecord, card: int) -> str:
    assert deal.contract is not None
    play = Play(deal.board.deal, deal.contract, deal.play[:card])
    values = double_dummy_cards({seat: play.hand(seat) for seat in Seat}, play.trick)
    return str(max(values, key=lambda each: (values[each], -each.rank)))
