"""After an opening of one in a suit, while the opponents are silent."""

from functools import partial

from harness.rules import Call, Suit
from reference_bots.intermediate.bidding.hands import (
    ANY,
    BALANCED,
    CLUBS,
    DIAMONDS,
    HEARTS,
    MAJORS,
    NO_SHORTNESS,
    SPADES,
    Hands,
    hcp,
    length,
    longer,
    longest,
    points,
)
from reference_bots.master.system.rule import NEARLY_BALANCED, Force, Position, Rule, Rules, bid, nothing_else


def respond(at: Position) -> Rules:
    [opened] = at.suits(2)
    yield Rule(Call.PASS, "", hcp(0, 6))
    yield from _raise_major(at, opened) if opened.is_major else _raise_minor(at, opened)
    for suit in at.unbid_suits:
        if suit > opened:
            force = Force.NONE if at.passed_hand else Force.ROUND
            yield Rule(bid(1, suit), "New suit", hcp(3) & one_level(suit), force, _rebid)
            if suit.is_major:
                yield Rule(bid(2, suit), "Weak jump shift", hcp(2, 7) & length(suit, 6))
        elif at.passed_hand:
            yield Rule(bid(2, suit), "New suit", hcp(9) & length(suit, 5))
        else:
            hands = points(None, 12) & length(suit, {CLUBS: 3, DIAMONDS: 4}.get(suit, 5))
            yield Rule(
                bid(2, suit), "Two over one", hands & (longest(suit) | BALANCED), Force.GAME, _rebid_in_a_game_force
            )
            yield Rule(bid(3, suit), "Invitation", hcp(8, 11) & length(suit, 6))
    no_major = ANY
    for major in MAJORS:
        no_major &= length(major, 0, 3 if major > opened else 2 if major is opened else 13)
    yield Rule(bid(1, None), "No fit", hcp(4, 13 if opened.is_major else 11) & no_major, then=_rebid)
    yield Rule(bid(2, None), "Invitation", hcp(11, 13) & no_major)
    yield Rule(bid(3, None), "To play", hcp(12, 16) & BALANCED & no_major)
    yield from nothing_else(3)


def one_level(suit: Suit) -> Hands:
    """The longer major, spades with five of each and hearts with four."""
    spades = longer(SPADES, HEARTS) | length(SPADES, 5) & longer(SPADES, HEARTS, 0)
    return length(suit, 4) & {SPADES: spades, HEARTS: ~spades}.get(suit, longest(suit))


def _raise_major(at: Position, major: Suit) -> Rules:
    support = length(major, 3)
    yield Rule(bid(2, major), "Raise", support & hcp(3, 10), then=_game_tries)
    yield Rule(bid(3, major), "Limit raise", support & hcp(7, 12) & points(major, 9))
    yield Rule(bid(4, major), "Pre-emptive raise", length(major, 4) & hcp(0, 11))
    if at.passed_hand:
        drury = support & hcp(8)
        yield Rule(bid(2, CLUBS), "Drury, a good raise", drury, Force.ROUND, shows=(major,))
        return
    strong = length(major, 4) & points(major, 12)
    yield Rule(bid(2, None), "Jacoby raise", strong & hcp(11), Force.GAME, _show_shortness, (major,))
    for suit in at.unbid_suits:
        yield Rule(
            at.bid(suit, 2),
            f"Splinter, short in {suit}",
            strong & hcp(9, 15) & length(suit, 0, 1),
            Force.GAME,
            shows=(major,),
        )


def _raise_minor(at: Position, minor: Suit) -> Rules:
    no_major = length(HEARTS, 0, 3) & length(SPADES, 0, 3)
    force = Force.NONE if at.passed_hand else Force.ROUND
    yield Rule(bid(2, minor), "Inverted raise", length(minor, 4) & hcp(10) & no_major, force)
    yield Rule(bid(3, minor), "Weak raise", length(minor, 5) & hcp(3, 9) & no_major)


def _show_shortness(at: Position) -> Rules:
    [major] = at.suits(2)
    for suit in at.unbid_suits:
        yield Rule(bid(3, suit), f"Short in {suit}", length(suit, 0, 1), Force.ROUND, shows=())
    yield Rule(bid(3, major), "Strong, with no singleton", NO_SHORTNESS & hcp(16))
    yield Rule(bid(3, None), "Sound, with no singleton", NO_SHORTNESS & hcp(14, 15), Force.ROUND, shows=())
    yield Rule(bid(4, major), "Minimum", hcp(0, 13))
    yield from nothing_else()


def _game_tries(at: Position) -> Rules:
    for suit in at.unbid_suits:
        yield Rule(at.bid(suit), "Game try", length(suit, 3) & hcp(13), Force.ROUND)


def _rebid(at: Position) -> Rules:
    """After a response at the one level."""
    [opened], answer = at.suits(4, 4), at.calls[-2].suit
    no_fit = ANY
    if answer is not None:
        no_fit = length(answer, 0, 3) if answer.is_major else ANY
        yield Rule(bid(2, answer), "Raise", hcp(0, 15) & (length(answer, 4) | length(answer, 3) & ~BALANCED))
        yield Rule(bid(3, answer), "Invitation", hcp(13, 18) & length(answer, 4))
        yield Rule(bid(4, answer), "Game", hcp(15) & length(answer, 4))
        flat = no_fit & (NEARLY_BALANCED | length(answer, 1, 1) & length(opened, 0, 5))
        yield Rule(bid(1, None), "Natural", hcp(0, 14) & flat, then=_check_back)
    yield Rule(bid(2, None), "Natural", hcp(17, 19) & no_fit & ~length(opened, 7), then=_after_a_strong_rebid)
    yield Rule(bid(2, opened), "Rebid", hcp(0, 16) & length(opened, 6 if opened.is_major else 5) & no_fit)
    yield Rule(bid(3, opened), "Jump rebid", hcp(14, 18) & length(opened, 6) & no_fit)
    yield Rule(bid(3, None), "To play", hcp(16) & no_fit)
    for suit in at.unbid_suits:
        hands = length(suit, 4) & no_fit
        if at.cheapest(suit) == 2 and suit > opened:
            yield Rule(bid(2, suit), "Reverse", hands & hcp(16) & ~BALANCED, Force.ROUND)
            if answer is not None and answer.is_major:
                short = length(answer, 4) & length(suit, 0, 1) & hcp(15)
                yield Rule(bid(3, suit), f"Splinter, short in {suit}", short, Force.GAME, shows=(answer,))
        else:
            if answer is None and opened.is_major and not suit.is_major:
                hands = length(suit, 3)
            yield Rule(at.bid(suit), "Second suit", hands & hcp(0, 18), then=_fourth_suit)
            yield Rule(at.bid(suit, 1), "Jump shift", hands & hcp(18), Force.GAME)
    yield from nothing_else(3)


def _rebid_in_a_game_force(at: Position) -> Rules:
    [opened] = at.suits(4, 4)
    yield Rule(bid(2, opened), "Rebid", length(opened, 5))
    yield Rule(bid(3, opened), "Jump rebid", length(opened, 6) & hcp(15))
    yield Rule(bid(2, None), "Natural", NEARLY_BALANCED | length(opened, 4, 4))
    yield Rule(bid(3, None), "Natural", NEARLY_BALANCED & hcp(15, 19))
    for suit in at.unbid_suits:
        yield Rule(at.bid(suit), "Second suit", length(suit, 4) & hcp(14 if at.cheapest(suit) == 3 else 0))


def _check_back(at: Position) -> Rules:
    major = at.calls[-4].suit
    if major is not None and major.is_major:
        minor = DIAMONDS if CLUBS not in at.unbid_suits else CLUBS
        hands = hcp(10) & (length(major, 5) | length(HEARTS, 4) & length(SPADES, 4) | hcp(15))
        yield Rule(bid(2, minor), "New minor, asks about the majors", hands, Force.ROUND, partial(_majors, major), ())
    yield Rule(bid(2, None), "Invitation", hcp(10, 13))


def _majors(major: Suit, at: Position) -> Rules:
    yield Rule(bid(2, major), "Support, with a minimum", length(major, 3) & hcp(0, 13))
    yield Rule(bid(3, major), "Support, with a maximum", length(major, 3) & hcp(13), Force.GAME)
    yield Rule(bid(2, None), "No support, with a minimum", length(major, 0, 2) & hcp(0, 13))
    yield Rule(bid(3, None), "No support, with a maximum", length(major, 0, 2) & hcp(13))
    for suit in at.unbid_suits:
        if suit.is_major:
            yield Rule(bid(2, suit), "Natural", length(suit, 4), Force.ROUND)
    yield from nothing_else()


def _after_a_strong_rebid(at: Position) -> Rules:
    for suit in Suit:
        own = suit in at.suits(4, 4)
        yield Rule(bid(3, suit), "Natural", length(suit, 5 if own else 3 if suit in at.suits(2, 4) else 4), Force.GAME)


def _fourth_suit(at: Position) -> Rules:
    if len(at.unbid_suits) == 1 and not at.passed_hand:
        [suit] = at.unbid_suits
        yield Rule(at.bid(suit), "Fourth suit, artificial", hcp(12), Force.GAME, shows=())
    yield Rule(bid(2, None), "Invitation", hcp(10, 13))
