"""Natural bidding, for every position that has no rules of its own and every hand that those leave out."""

from collections.abc import Iterator

from harness.rules import Call, Suit
from reference_bots.intermediate.bidding.defensive import takeout_shape
from reference_bots.intermediate.bidding.hands import ANY, NO_SHORTNESS, hcp, length, longer, longest, points
from reference_bots.intermediate.bidding.placing import game, in_a_fit, part_score, reach, slams
from reference_bots.intermediate.bidding.position import Position, bid
from reference_bots.intermediate.bidding.rule import Asks, Rule, honours, stops
from reference_bots.intermediate.bidding.values import fit, inviting, likely_trumps, worth


def natural(at: Position) -> Iterator[Rule]:
    suits = likely_trumps(at)
    majors, minors = [suit for suit in suits if suit.is_major], [suit for suit in suits if not suit.is_major]
    yield from slams(at)
    if at.is_game and not at.must_bid:
        if at.last_bid is bid(3, None):
            for suit in majors:
                yield Rule(bid(4, suit), "Prefers our fit", fit(at, suit))
        return
    if not at.partners_actions:
        yield from _alone(at, suits)
        return
    for suit in majors:
        yield from in_a_fit(at, suit)
    yield from _look_for_a_major(at, majors)
    yield from game(at, None, ANY)
    for suit in minors:
        yield reach(at, 5, suit, "Game", fit(at, suit) & worth(at, 5, suit, 1))
    yield from _double(at)
    yield from _explore(at, suits)
    for suit in minors:
        yield from part_score(at, suit)
    yield from _without_a_fit(at, suits)
    if at.must_bid:
        yield from _forced(at, suits)


def _alone(at: Position, suits: list[Suit]) -> Iterator[Rule]:
    """Partner has only passed."""
    if at.is_ours:
        return
    if at.my_actions:
        for suit in suits:
            level = at.cheapest(suit)
            if level <= 4:
                yield Rule(bid(level, suit), "Long suit", length(suit, 6) & points(suit, 9 + 3 * level) & hcp(11))
        if at.last_bid is not None and at.last_bid.suit is not None and at.last_bid.level <= 3:
            least = 9 + 2 * at.last_bid.level + (0 if at.is_last_chance else 3)
            support = takeout_shape(at) | length(at.last_bid.suit, 0, 2) & hcp(least + 2) | hcp(19)
            yield Rule(Call.DOUBLE, "Takeout double", support & hcp(least), Asks.SUIT)
            for suit in at.unbid_suits:
                if (level := at.cheapest(suit)) <= 3:
                    yield Rule(bid(level, suit), "Second suit", length(suit, 5) & hcp(7 + 3 * level))
            yield Rule(bid(1, None), "Natural", hcp(18, 19) & NO_SHORTNESS, needs=stops(at.their_suits))
            return
    yield from _double(at)


def _look_for_a_major(at: Position, majors: list[Suit]) -> Iterator[Rule]:
    """Shows length that partner does not know of and may be able to raise."""
    for suit in majors:
        level, most = at.cheapest(suit), at.partner.lengths[suit][1]
        cards = max(4 if level == 1 or at.must_bid else 5, 8 - most, at.me.promised(suit) + 1)
        if suit in at.unbid_suits and at.me.promised(suit) < 5:
            if level <= 3:
                values = worth(at, 3, None, 1) if level == 3 else inviting(at, 3, None)
                yield Rule(bid(level, suit), "New suit, forcing", length(suit, cards) & values, Asks.ANY_BID)
        else:
            six = length(suit, 6)
            if cards <= 5 and level <= 3:
                call = bid(3, suit)
                yield Rule(call, "Offers a choice of games", length(suit, 5) & worth(at, 3, None, 1), Asks.ANY_BID)
            elif at.me.promised(suit) < 6 and most >= 2:
                yield from game(at, suit, six)


def _explore(at: Position, suits: list[Suit]) -> Iterator[Rule]:
    """With the values for game and no clear one, makes partner bid again."""
    strong = worth(at, 3, None)
    for suit in suits:
        if suit in at.unbid_suits and at.cheapest(suit) <= 3:
            yield Rule(bid(at.cheapest(suit), suit), "New suit, forcing", strong & length(suit, 4), Asks.ANY_BID)
    for suit in at.their_suits:
        if at.cheapest(suit) <= 3 and not any(made.artificial for made in at.our_actions):
            yield Rule(bid(at.cheapest(suit), suit), "Cue bid, forcing", strong, Asks.ANY_BID, artificial=True)


def _double(at: Position) -> Iterator[Rule]:
    theirs = at.last_bid
    if theirs is None or at.is_ours:
        return
    partner = at.partner.hcp[0]
    if theirs.suit is None:
        yield Rule(Call.DOUBLE, "Penalty", hcp(23 - theirs.level - partner), Asks.PASS)
        return
    if theirs.level >= 4:
        yield Rule(Call.DOUBLE, "Penalty", hcp(max(25 - theirs.level, 19) - partner) & hcp(8), Asks.PASS)
    elif theirs.level == 3:
        yield Rule(Call.DOUBLE, "Penalty", hcp(23 - partner) & length(theirs.suit, 3), Asks.PASS)
    if theirs.level >= 2:
        trumps = length(theirs.suit, 4) & hcp(max(8, 27 - 3 * theirs.level - partner))
        yield Rule(Call.DOUBLE, "Penalty", trumps, Asks.PASS, honours(theirs.suit, 2))


def _without_a_fit(at: Position, suits: list[Suit]) -> Iterator[Rule]:
    """A long suit of our own, a preference between partner's two, or a cheap notrump."""
    last = at.last_bid
    playing = last.suit if last is not None and at.is_ours else None
    for suit in suits:
        level = at.cheapest(suit)
        if suit is playing or level > 3:
            continue
        if at.me.promised(suit) < 6 and (level <= 2 or not at.is_ours):
            values = worth(at, level, suit, 3) if not at.is_ours or suit in at.unbid_suits else ANY
            cards = 5 if suit in at.unbid_suits and at.me.promised(suit) < 5 and not at.we_opened else 6
            yield Rule(bid(level, suit), "Long suit", length(suit, cards) & values)
        if playing is not None and at.partner.promised(suit) >= 4 and last is not None and level <= last.level + 1:
            by = at.partner.promised(playing) - at.partner.promised(suit) + 1
            if level <= 2 or level == last.level:
                yield Rule(bid(level, suit), "Preference", longer(suit, playing, by) & length(suit, 2))
    yield Rule(bid(1, None), "Natural", worth(at, 1, None, 2), needs=stops(at.their_suits))


def _forced(at: Position, suits: list[Suit]) -> Iterator[Rule]:
    """The least bad bid, when partner's call may not be passed."""
    cheap = sorted(suits, key=lambda suit: (at.cheapest(suit), suit))
    for suit in cheap:
        if at.me.promised(suit) >= 3 and at.cheapest(suit) <= 2:
            yield Rule(bid(at.cheapest(suit), suit), "Nothing more to show", length(suit, 5))
    yield Rule(bid(min(3, at.cheapest(None)), None), "Nothing more to show", needs=stops(at.their_suits))
    for suit in cheap:
        yield Rule(bid(at.cheapest(suit), suit), "Nothing more to show", fit(at, suit, 7))
    for suit in cheap:
        yield Rule(bid(at.cheapest(suit), suit), "Nothing more to show", longest(suit, tuple(suits)))
