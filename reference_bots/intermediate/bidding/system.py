"""The system as a whole: the same rules choose a call, explain it and interpret it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, lru_cache

from harness.rules import Call, Hand, Rubber, Side, Vulnerability
from harness.sdk import View
from reference_bots.intermediate.bidding import defensive, notrump, placing, rebids, responses
from reference_bots.intermediate.bidding.hands import ANY, CLUBS, Hands, hcp, length, only, shown_as
from reference_bots.intermediate.bidding.natural import natural
from reference_bots.intermediate.bidding.openings import STRONG_TWO_CLUBS, openings
from reference_bots.intermediate.bidding.position import Interpretation, Position, Score
from reference_bots.intermediate.bidding.rule import FORCING, Asks, Rule

Scores = tuple[Score, Score]
_as_set = cache(frozenset[Call])
_comings_in: dict[object, list[Rule]] = {}


def _rules(at: Position) -> Iterator[Rule]:
    """The rules of a position, in order of preference."""
    last = at.last_bid
    if last is None:
        yield from openings(at)
    elif not at.our_actions:
        yield from _coming_in(at, last)
    elif not any(made.asks is Asks.PASS and made.call.is_bid for made in at.our_actions):
        yield from _conventions(at, last)
        # Partner's penalty double stands.
        if not (at.asked is Asks.PASS and at.right_passed):
            yield from natural(at)
    yield Rule(Call.PASS, "")


def _coming_in(at: Position, last: Call) -> list[Rule]:
    """A third of all positions are those of a side that has only passed, and few things tell them apart."""
    # This must hold all that the rules below read of such a position.
    key = last, at.their_suits, at.is_last_chance, at.vulnerable, at.partner.hcp[0]
    if key not in _comings_in:
        _comings_in[key] = [*defensive.overcalls(at, last), *natural(at)]
        for rule in _comings_in[key]:
            rule.hands = _shared(rule.hands)
    return _comings_in[key]


@cache
def _shared(hands: Hands) -> Hands:
    """One copy of a set, which takes 3 kB."""
    return hands


def _conventions(at: Position, last: Call) -> Iterator[Rule]:
    if at.is_ours and at.asked is Asks.ACES:
        yield from placing.answer_blackwood()
    elif at.asked is Asks.PLACING and (answer := at.history[-2].call.suit) is not None:
        yield from placing.after_blackwood(at, answer)
    elif at.is_ours and at.asked is Asks.MAJOR:
        yield from notrump.answer_stayman(at)
    elif at.is_ours and at.asked is Asks.TRANSFER:
        yield from notrump.complete_transfer(at)
    elif at.asked is not Asks.PASS and at.partners_actions:
        if at.part_score:
            yield from placing.to_the_score(at)
        yield from _early_rounds(at, last)


def _early_rounds(at: Position, last: Call) -> Iterator[Rule]:
    first, count = at.our_actions[0], len(at.our_actions)
    opened = first.call.suit if at.we_opened and first.call.level == 1 else None
    just_acted = at.partners_last is at.our_actions[-1]
    if notrump.conventions_apply(at):
        yield from notrump.over_notrump(at)
    elif first.name == STRONG_TWO_CLUBS and at.is_ours and just_acted:
        if count == 1 and last.suit is CLUBS:
            yield from responses.respond_to_two_clubs(at)
        elif count == 2 and at.our_actions[1].artificial:
            yield from rebids.rebid_after_two_clubs(at)
    elif opened and count == 1 and just_acted:
        yield from responses.respond(at, opened)
    elif opened and count == 2 and just_acted and at.my_actions == [first]:
        if at.partner.promised(opened) < 3 and at.asked is not Asks.GAME and last.level <= 2:
            yield from rebids.rebid(at, opened)
    elif at.asked is Asks.SUIT and not at.my_actions:
        yield from placing.slams(at)
        yield from defensive.answer_takeout(at, last)


# A position's rules take some 40 kB, and most positions come up once.
@lru_cache(maxsize=192)
def _legal_rules(at: Position) -> list[Rule]:
    legal = _as_set(at.auction.legal_calls)
    rules = [rule for rule in _rules(at) if rule.call in legal]
    special = {rule.call for rule in rules if rule.artificial or rule.asks in FORCING}
    first: dict[Call | None, Rule] = {}

    def is_kept(rule: Rule) -> bool:
        if (owner := first.get(rule.call)) is None:
            if rule.hands & at.me.hands:
                first[rule.call] = rule
            return True
        passable = owner.asks in FORCING and rule.asks not in FORCING and not at.must_bid
        return owner.artificial == rule.artificial and not passable

    return [rule for rule in rules if rule.call not in special or is_kept(rule)] if special else rules


class Reading:
    """A position with its rules."""

    def __init__(self, at: Position, calls: tuple[Call, ...], scores: Scores) -> None:
        self.at, self._calls, self._scores = at, calls, scores

    def after(self, call: Call) -> Reading:
        return read((*self._calls, call), self._scores)

    @property
    def rules(self) -> list[Rule]:
        """The rules whose calls are legal. A call that is artificial or forcing is not used for anything else."""
        return _legal_rules(self.at)

    def choose(self, hand: Hand, like: Hands = 0) -> Call:
        """The system's call. `like` is `only(hand)`, for a caller that asks about one hand many times."""
        like = like or only(hand)
        fitting = (rule.call for rule in self.rules if rule.hands & like and (not rule.needs or rule.needs(hand)))
        return next(filter(None, fitting))

    def interpret(self, call: Call) -> Interpretation:
        """What the call shows: the hands of its rules, less those that an earlier rule would have taken."""
        rules = self.rules
        end = len(rules)
        while end and rules[end - 1].call is not call:
            end -= 1
        # A player who has left the system, or plays another, is believed anew.
        for possible in (self.at.me.hands, ANY):
            hands, first = 0, None
            for rule in rules[:end]:
                if taken := rule.hands & possible:
                    if rule.call is call:
                        hands, first = hands | taken, first or rule
                    if rule.needs is None:
                        possible ^= taken
            if first:
                name = "" if call is Call.PASS else first.name
                return Interpretation(call, name, shown_as(hands), first.asks, first.artificial)
            if call is Call.PASS:
                break
        return self._guess(call)

    def _guess(self, call: Call) -> Interpretation:
        """A call that the system does not have is taken at face value."""
        before = self.at.me.hands
        if not call.is_bid:
            return Interpretation(
                call,
                {Call.DOUBLE: "Penalty", Call.REDOUBLE: "To play"}.get(call, ""),
                self.at.me,
                Asks.PASS if call is Call.DOUBLE else Asks.NOTHING,
            )
        hands = hcp(6)
        if call.suit is not None:
            hands &= length(call.suit, 3 if self.at.partner.promised(call.suit) >= 4 else 5)
        return Interpretation(call, "Natural", shown_as(before & hands or before))


# Four calls at each of a bot's 1,024 tables, so that a turn finds where the last one left off.
@lru_cache(maxsize=4096)
def read(calls: tuple[Call, ...], scores: Scores) -> Reading:
    """The position after those calls. `scores` has the dealer's side first."""
    if not calls:
        return Reading(Position((), (shown_as(ANY),) * 4, scores), calls, scores)
    before = read(calls[:-1], scores)
    return Reading(before.at.after(before.interpret(calls[-1])), calls, scores)


def scores_of(view: View) -> Scores:
    return _scores(view.auction.dealer.side, view.vulnerability, view.rubber)


@lru_cache(maxsize=64)
def _scores(side: Side, vulnerability: Vulnerability, rubber: Rubber | None) -> Scores:
    first, second = (
        Score(each in vulnerability, rubber[each].part_score if rubber else 0) for each in (side, side.opponents)
    )
    return first, second


def reading_of(view: View) -> Reading:
    return read(view.auction.calls, scores_of(view))
