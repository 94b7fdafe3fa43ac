"""The first round of a contested auction."""

from harness.rules import Call, Suit
from reference_bots.intermediate.bidding.hands import (
    ANY,
    CLUBS,
    DIAMONDS,
    HEARTS,
    MAJORS,
    SPADES,
    Hands,
    hcp,
    length,
    longest,
)
from reference_bots.master.system.notrump import over_notrump
from reference_bots.master.system.rule import NEARLY_BALANCED, Force, Position, Rule, Rules, bid, nothing_else


def come_in(at: Position) -> Rules:
    """The opponents have opened, and our side has only passed."""
    theirs = at.last_bid
    if theirs is None or theirs.level > 3:
        return
    # In the last seat partner is marked with some points, so everything needs fewer.
    borrowed = 3 if at.calls[-2:] == [Call.PASS] * 2 else 0
    alone = theirs is at.since[0]
    if alone and theirs is bid(1, None):
        yield Rule(Call.DOUBLE, "Penalty", hcp(14 - borrowed))
        majors = length(HEARTS, 4) & length(SPADES, 4) & hcp(6 - borrowed)
        yield Rule(bid(2, CLUBS), "Both majors", majors, Force.ROUND, _choose, MAJORS)
        minors = length(CLUBS, 5) & length(DIAMONDS, 5)
        yield Rule(bid(2, None), "Both minors", minors & hcp(6), Force.ROUND, _choose, (DIAMONDS, CLUBS))
    elif theirs.suit in at.their_suits:
        shape = _takeout_shape(at) & hcp((7 if at.passed_hand else 8) + theirs.level - borrowed)
        yield Rule(Call.DOUBLE, "Takeout double", shape | hcp(17 - borrowed), then=_answer_takeout)
        if theirs.level == 1:
            yield from _two_suits(at, theirs.suit, alone and not borrowed)
        if theirs.level == 1 or (theirs.level == 2 and alone):
            values = hcp(11, 15) if borrowed and theirs.level == 1 else hcp(14, 18)
            yield Rule(at.bid(None), "Overcall", values & NEARLY_BALANCED, then=over_notrump)
    for suit in at.unbid_suits:
        level = at.cheapest(suit)
        least = 1 + 3 * min(level, 3) - borrowed
        hands = length(suit, 5) & hcp(least, 18) | length(suit, 6) & hcp(least - 2, 19)
        if level == 1:
            hands |= length(suit, 4) & hcp(7, 16)
        yield Rule(at.bid(suit), "Overcall", hands & longest(suit, at.unbid_suits))
        if at.since[0].level == 1 and not borrowed:
            for jump in range(1, 4 - level):
                hands = length(suit, 3 + level + jump) & hcp(2, 12)
                yield Rule(at.bid(suit, jump), "Weak jump overcall", hands)
        elif level <= 2:
            yield Rule(at.bid(suit, 1), "Jump overcall", length(suit, 6) & hcp(11, 18))
    yield from nothing_else(2)


def _takeout_shape(at: Position) -> Hands:
    hands = ANY
    for suit in at.unbid_suits:
        hands &= length(suit, 3 if suit.is_major or len(at.unbid_suits) < 3 else 2)
    for suit in at.their_suits:
        hands &= length(suit, 0, 3 if len(at.their_suits) == 1 else 4)
    return hands


def _two_suits(at: Position, theirs: Suit, direct: bool) -> Rules:
    high, low = at.unbid_suits[-2:]
    if at.calls[-2:] != [Call.PASS] * 2:
        hands = length(high, 5) & length(low, 5) & hcp(6)
        yield Rule(bid(2, None), "Unusual, the two lowest unbid suits", hands, Force.ROUND, _choose, (high, low))
    if direct:
        majors = tuple(suit for suit in MAJORS if suit is not theirs)
        other = length(CLUBS, 5) | length(DIAMONDS, 5) if theirs.is_major else length(HEARTS, 5)
        name = "Michaels, with a minor" if theirs.is_major else "Michaels"
        yield Rule(bid(2, theirs), name, length(majors[0], 5) & other & hcp(6), Force.ROUND, _choose, majors)


def _choose(at: Position) -> Rules:
    """Partner has shown two suits."""
    shown = at.suits(2, 4)
    for suit in shown:
        yield Rule(at.bid(suit), "Preference", longest(suit, shown))
    if len(shown) == 1:
        yield Rule(bid(2, None), "Asks for the minor", length(shown[0], 0, 2), Force.ROUND, shows=())


def _answer_takeout(at: Position) -> Rules:
    theirs = at.last_bid
    if theirs is not None and theirs.suit is not None:
        yield Rule(Call.PASS, "", length(theirs.suit, (5, 4, 3)[theirs.level - 1]))
        if theirs.level <= 2:
            yield Rule(at.bid(theirs.suit), "Cue bid", hcp(10), Force.ROUND, shows=())
    for suit in at.unbid_suits:
        hands = length(suit, 4) | length(suit, 3) & longest(suit, at.unbid_suits)
        yield Rule(at.bid(suit), "Answer to the double", hands & hcp(0, 12))
        if at.cheapest(suit) <= 2:
            yield Rule(at.bid(suit, 1), "Invitation", length(suit, 4) & hcp(7, 12))
    yield Rule(bid(1, None), "Natural", hcp(6, 11))


def respond_over(at: Position, opened: Suit) -> Rules:
    """Partner opened one of a suit, and the next player doubled or bid."""
    theirs = at.calls[-1]
    if theirs is Call.DOUBLE:
        yield Rule(Call.REDOUBLE, "Strength", hcp(10))
        yield Rule(bid(2, None), "Limit raise or better", _support(opened) & hcp(9), Force.ROUND, shows=(opened,))
    elif theirs.suit is None or theirs.level > 3:
        return
    else:
        majors = [suit for suit in at.unbid_suits if suit.is_major]
        if len(majors) == 2:
            one, other = (length(suit, 4) for suit in majors)
            shape = one & other if theirs.level == 1 else one | other
        else:
            shape = length(majors[0], 4) if majors else length(theirs.suit, 0, 3)
        yield Rule(Call.DOUBLE, "Negative double", shape & hcp(4 + theirs.level) | hcp(12), then=_answer_negative)
    yield from _raises(at, opened)
    force = Force.NONE if at.passed_hand else Force.ROUND
    for suit in at.unbid_suits:
        level = at.cheapest(suit)
        if level == 1:
            yield Rule(at.bid(suit), "New suit", length(suit, 5 if HEARTS in at.their_suits else 4) & hcp(5), force)
        elif theirs is Call.DOUBLE:
            yield Rule(at.bid(suit), "New suit", length(suit, 5) & hcp(5, 11))
        elif level <= 3:
            hands = length(suit, 5) & hcp(6 + 2 * level) | length(suit, 6) & hcp(4 + 2 * level)
            yield Rule(at.bid(suit), "New suit", hands | length(suit, 4) & hcp(12) * (not suit.is_major), force)
    yield Rule(bid(1, None), "Natural", hcp(6, 11))
    yield Rule(bid(2, None), "Invitation", hcp(10, 13))


def _answer_negative(at: Position) -> Rules:
    theirs = at.last_bid
    if theirs is not None and theirs.suit is not None:
        yield Rule(Call.PASS, "", length(theirs.suit, 4 if theirs.level < 3 else 3))
        if theirs.level <= 2:
            yield Rule(at.bid(theirs.suit), "Cue bid", hcp(17), Force.GAME, shows=())
    for suit in at.unbid_suits:
        yield Rule(at.bid(suit), "Answer to the double", length(suit, 3))


def _support(suit: Suit) -> Hands:
    return length(suit, 3 if suit.is_major else 4)


def _raises(at: Position, trump: Suit, support: Hands = 0) -> Rules:
    """A good raise goes through their suit, so that a jump can be weak."""
    support = support or _support(trump)
    cues = [suit for suit in at.their_suits[:1] if at.cheapest(suit) <= 3 and suit is not trump]
    for suit in cues:
        yield Rule(at.bid(suit), "Cue bid, a good raise", support & hcp(9), Force.ROUND, shows=(trump,))
    level = at.cheapest(trump)
    if level <= 3:
        yield Rule(at.bid(trump), "Raise", support & hcp(3, 10 if level == 2 else 12))
    if level == 2:
        yield Rule(bid(3, trump), "Pre-emptive raise", length(trump, 4) & hcp(0, 9))


def advance(at: Position, overcall: Suit) -> Rules:
    """Partner has overcalled in a suit."""
    yield from _raises(at, overcall, length(overcall, 3))
    for suit in at.unbid_suits:
        if (level := at.cheapest(suit)) <= 3:
            yield Rule(
                at.bid(suit), "New suit", length(suit, 5) & hcp(4 + 2 * level) | length(suit, 6) & hcp(2 + 2 * level)
            )


def support_double(at: Position, major: Suit) -> Rules:
    """Partner has responded in a major, and the next player came in below two of it."""
    for call in (Call.DOUBLE, Call.REDOUBLE):
        yield Rule(call, "Support", length(major, 3, 3), shows=(major,))
    yield Rule(bid(2, major), "Raise", length(major, 4) & hcp(0, 15))


def over_an_overcall_of_notrump(at: Position) -> Rules:
    theirs = at.calls[-1]
    if theirs.level != 2 or theirs.suit is None:
        return
    yield Rule(Call.DOUBLE, "Takeout double", hcp(6) & length(theirs.suit, 0, 3))
    for suit in at.unbid_suits:
        yield Rule(bid(2, suit), "To play", length(suit, 5) & hcp(0, 9))
        if suit.is_major:
            yield Rule(bid(3, suit), "Natural", length(suit, 5) & hcp(8), Force.GAME)
