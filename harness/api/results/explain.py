"""The result of `explain`."""

from harness.api.results.base import PrintableResult, Result


class Part(Result):
    """One part of a margin, with its mean for one unit and that mean's 95% interval."""

    total: int
    mean: float | None
    interval: list[float] | None


class Parts(Result):
    """A margin, split by where it was won and lost. To compare the bots' card play, use `play`."""

    bidding: Part
    lead: Part
    declarer: Part
    defence: Part


class Swings(Result):
    """What a group of units won and lost in the bidding."""

    total: int
    won: int
    lost: int
    units: int


class PlayRate(Result):
    """The tricks that one side's cards gave away, double dummy, and the number of contracts in which it played them."""

    contracts: int
    tricks: int


class PlayComparison(Result):
    """Both sides in one part of the play."""

    home: PlayRate
    away: PlayRate
    compared: int
    """The deals that both played in the same strain from the same seat. Only these decide `better`."""
    better: str | None
    """The side that gives away significantly fewer tricks, if either does."""


class CardPlay(Result):
    """The comparison of two sides' card play."""

    lead: PlayComparison
    declarer: PlayComparison
    defence: PlayComparison


class Account(Result):
    """One bot's margin, broken down by where it was won and lost.

    For rubbers and for the command `play`, it has only `units`, `margin` and `play`.
    """

    units: int
    margin: int
    play: CardPlay
    parts: Parts
    bidding_by_kind: dict[str, Swings]
    bidding_by_first_call: dict[str, Swings]


class TricksGivenAway(Result):
    """The tricks that a bot's cards cost, double dummy."""

    lead: int
    declarer: int
    defence: int


class ExplainedMatch(Account):
    """One match, from the home bot's side."""

    match: int
    home: str
    away: str
    tricks_given_away: dict[str, TricksGivenAway]


class ExplainedBot(Account):
    """One entrant, over all its matches. In `play` it is `home`, and `opponents` names `away`."""

    name: str
    opponents: str


class RoomResult(Result):
    """The result of a deal in one room. `by` is the declarer's entrant."""

    room: str
    contract: str
    tricks: int | None
    declarer: str | None
    by: str | None


class CostlyAction(Result):
    """The call or card that cost a bot most on one of its worst units. `replay` is the command that shows it."""

    match: int
    unit: int
    index: int
    board: int
    room: str
    margin: int
    results: list[RoomResult]
    seat: str
    action: int
    made: str
    auction: list[str]
    part: str
    better: str | None
    replay: str
    kind: str
    """Only for a call."""
    trick: int
    """This and `tricks`, the number of tricks that the card cost, are present only for a card."""
    tricks: int


class Explanation(PrintableResult):
    """The result of `explain`. `unit` and `scale` are nouns, such as "board" and "IMP"."""

    matches: list[ExplainedMatch]
    bot: ExplainedBot
    """Only with `bot=`."""
    costliest: dict[str, list[CostlyAction]]
    """Each bot's five worst units."""
    unit: str
    scale: str
