"""Choosing the level: slams, games, invitations and part-scores, from what partner has shown."""

from collections.abc import Iterator

from harness.rules import Call, Suit
from reference_bots.intermediate.bidding.hands import SUITS, Hands, length, points
from reference_bots.intermediate.bidding.position import Position, bid
from reference_bots.intermediate.bidding.rule import Asks, Rule, Test, aces, stops
from reference_bots.intermediate.bidding.values import fit, inviting, likely_trumps, worth


def reach(
    at: Position,
    level: int,
    trump: Suit | None,
    name: str,
    hands: Hands,
    asks: Asks = Asks.NOTHING,
    needs: Test | None = None,
) -> Rule:
    """Bids a contract, or passes if it is ours already."""
    call = bid(level, trump)
    return Rule(Call.PASS if call is at.last_bid and at.is_ours else call, name, hands, asks, needs)


def slams(at: Position) -> Iterator[Rule]:
    if not at.partners_actions:
        return
    over_notrump = at.partners_actions[-1].is_notrump
    hope = 2 if at.asked is Asks.SLAM else 1
    for suit in likely_trumps(at):
        hands = fit(at, suit) & worth(at, 6, suit, hope)
        if not over_notrump:
            yield Rule(bid(4, None), "Blackwood, asks for aces", hands, Asks.ACES, artificial=True)
        yield reach(at, 6, suit, "Slam", hands & worth(at, 6, suit), Asks.PASS, aces(2, 3, 4))
    yield Rule(bid(7, None), "Grand slam", worth(at, 7, None), Asks.PASS)
    yield Rule(bid(6, None), "Slam", worth(at, 6, None, hope), Asks.PASS, stops(at.their_suits))
    if over_notrump and at.is_ours:
        yield Rule(bid(4, None), "Invites 6NT", inviting(at, 6, None), Asks.SLAM)


def answer_blackwood() -> Iterator[Rule]:
    for suit, name in zip(Suit, ("No ace, or all four", "One ace", "Two aces", "Three aces"), strict=True):
        yield Rule(bid(5, suit), name, asks=Asks.PLACING, needs=aces(suit, suit + 4), artificial=True)


def after_blackwood(at: Position, answer: Suit) -> Iterator[Rule]:
    partners = int(answer)
    all_four = aces(4 - partners, *([] if partners else [0]))
    three = aces(3 - partners, 4 - partners, *([] if partners else [0]))
    # The second round is for a hand that asked without a fit.
    for trumps in (8, 6):
        for suit in likely_trumps(at):
            hands = fit(at, suit, trumps)
            yield Rule(bid(7, suit), "Grand slam", hands & worth(at, 7, suit, 1), Asks.PASS, all_four)
            yield Rule(bid(6, suit), "Slam", hands, Asks.PASS, three)
            yield reach(at, 5, suit, "Two aces are missing", hands, Asks.PASS)
            yield Rule(bid(5, None), "Two aces are missing", hands, Asks.PASS)


def game(at: Position, trump: Suit | None, hands: Hands) -> Iterator[Rule]:
    """Bids game with enough for it, and invites with a little less where there is room."""
    level, cheapest = at.game_level(trump), at.cheapest(trump)
    stopped = stops(at.their_suits) if trump is None and not _partner_stops(at) else None
    # When the opponents have the contract, the cheapest bid only competes.
    room = cheapest <= level - (1 if at.is_ours else 2) and at.asked is not Asks.GAME
    if not at.is_ours and cheapest > level and at.part_score:
        level = cheapest
    yield reach(at, level, trump, "Game", hands & worth(at, level, trump, 1 if room else 2), needs=stopped)
    if room:
        yield Rule(bid(level - 1, trump), "Invitation", hands & inviting(at, level, trump), Asks.GAME, stopped)


def _partner_stops(at: Position) -> bool:
    return any(made.is_notrump for made in at.partners_actions)


def part_score(at: Position, suit: Suit) -> Iterator[Rule]:
    """With a fit: plays in it, and competes for as many tricks as our side has trumps."""
    level, last = at.cheapest(suit), at.last_bid
    if at.partner.promised(suit) < 2 and at.me.promised(suit) < 4:
        return
    if at.is_ours and last is not None and last.suit is suit and not at.must_bid:
        if level == 2:
            yield Rule(bid(2, suit), "Raise", fit(at, suit) & worth(at, 2, suit, 4) & points(suit, 6))
        yield Rule(Call.PASS, "", fit(at, suit))
    elif at.must_bid or (at.is_ours and level <= 3 and not at.is_game and (suit.is_major or level <= 2)):
        yield Rule(bid(level, suit), "Our fit", fit(at, suit))
    elif not at.is_ours:
        if level <= 4:
            enough = worth(at, level, suit, 4) & fit(at, suit)
            by_trumps = fit(at, suit, max(8, level + 6)) & worth(at, max(1, level - 1 - (not at.vulnerable)), suit, 4)
            yield Rule(bid(level, suit), "Competing", (enough | by_trumps) & points(suit, 6))
        elif level == 5:
            yield Rule(bid(5, suit), "Competing", fit(at, suit, 10) & worth(at, 5, suit, 2))


def in_a_fit(at: Position, suit: Suit) -> Iterator[Rule]:
    yield from game(at, suit, fit(at, suit))
    yield from part_score(at, suit)


def to_the_score(at: Position) -> Iterator[Rule]:
    """With a part-score, game comes lower, and only a slam is worth bidding past it."""
    yield from slams(at)
    for suit in likely_trumps(at):
        if at.partner.promised(suit) >= 3 and at.game_level(suit) < (4 if suit.is_major else 5):
            stands = at.is_ours and at.last_bid is not None and at.last_bid.suit is suit
            level = max(at.game_level(suit), at.cheapest(suit) - stands)
            yield reach(at, level, suit, "Game, with our part-score", fit(at, suit) & worth(at, level, suit, 1))
    if at.game_level(None) < 3 and at.partners_actions[-1].is_notrump:
        no_long_major = ~length(SUITS[0], 5) & ~length(SUITS[1], 5)
        level = max(at.game_level(None), at.partners_actions[-1].call.level)
        yield reach(at, level, None, "Game, with our part-score", no_long_major & worth(at, level, None, 1))
