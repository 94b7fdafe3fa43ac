"""The types of a log's lines, which docs/reference/log.md describes.

Parsing checks their form, and `verify` checks them against the rules.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, Self, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType, field

from harness.common.errors import InputError
from harness.config.options import OWN_TIMES, OwnTime, Settings
from harness.rules import Auction, Call, Card, Contract, Deal, Format, NotationError, Seat, Vulnerability
from harness.rules.calls import CALLS
from harness.rules.cards import DECK
from harness.rules.dealing import ALGORITHM, Board, Dealing, seed_hash
from harness.rules.meanings import Meaning
from harness.runs.meanings import MeaningRecord, meaning_record, recorded_meaning
from harness.runs.usage import Usage

T = TypeVar("T")
# The format version of a new log, and the newest that can be read.
VERSION = 2
NEWEST_VERSION = 3
# That of `compare` and `tune`, whose logs lack the deals of tied boards.
COMPARISON_VERSION = 3
OPEN, CLOSED = "open", "closed"
HOME, AWAY = 0, 1
# The spec of a person.
HUMAN = "human"
ROUND_ROBIN, SWISS, KNOCKOUT = "round-robin", "swiss", "knockout"
# The stages of `tune`.
SEARCH, CONFIRMATION = "search", "confirmation"
FAULT_KINDS = ("illegal", "malformed", "error", "timeout", "crash")

_CALLS, _CARDS = {str(call): call for call in CALLS}, {str(card): card for card in DECK}
_CALL_TEXTS, _CARD_TEXTS = list(_CALLS), list(_CARDS)
if TYPE_CHECKING:
    _CallText = str
    _CardText = str
else:
    _CallText, _CardText = Literal[*_CALLS], Literal[*_CARDS]


def team_at(room: str, seat: Seat) -> int:
    """HOME or AWAY: the home bot sits North-South in the open room."""
    return (seat.index + (room == CLOSED)) % 2


def role_at(seat: Seat, is_play: bool, roles: Container[str]) -> str:
    """The role that decides at that seat for a composed entrant: "partner", "cards", or "" for its own bot."""
    return "partner" if seat.index > 1 and "partner" in roles else "cards" if is_play else ""


def chooser_of(hand: Seat, contract: Contract, stand_ins: Container[Seat]) -> Seat:
    """Who chooses that hand's cards. Declarer chooses dummy's, unless dummy stands in and plays both hands."""
    if hand.side is not contract.declarer.side:
        return hand
    return contract.dummy if contract.dummy in stand_ins else contract.declarer


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Line(Struct, tag_field="type"):
    """Any line of a log."""


class Pairing(Struct, frozen=True):
    """One match, or the one table of `play`. `players` is the open room's, from North clockwise."""

    number: int = field(name="match")
    round: int
    players: tuple[str, ...]
    rooms: tuple[str, ...] = (OPEN, CLOSED)
    # Given only where it is not a round-robin.
    stage: str | UnsetType = UNSET
    # Under --declare, the seats that play their partners' contracts.
    declares: tuple[Seat, ...] | UnsetType = UNSET
    # Under `tune`: the match's own number of boards, and the setting that its home bot is sent.
    count: Annotated[int, Meta(ge=1)] | UnsetType = UNSET
    options: dict[str, str] | UnsetType = UNSET

    def options_for(self, name: str) -> Mapping[str, str]:
        """The options that this match adds to a bot's own."""
        return self.options if self.options and name == self.home else {}

    @property
    def stand_ins(self) -> tuple[Seat, ...]:
        return self.declares or ()

    def card_player(self, deal: "DealRecord", hand: Seat) -> str:
        """The entrant that chose that hand's cards."""
        return deal.players[(chooser_of(hand, deal.contract, self.stand_ins) if deal.contract else hand).index]

    @property
    def home(self) -> str:
        return self.players[HOME]

    @property
    def away(self) -> str:
        return self.players[AWAY]

    def check(self, number: int, names: Container[str | None]) -> None:
        seated = len(self.players) == 4 and all(name in names for name in self.players)
        if self.number != number or not seated or self.rooms not in ((OPEN,), (OPEN, CLOSED)):
            raise ValueError(f"match {number} is not one between the run's bots")

    def seated(self, room: str) -> tuple[str, ...]:
        """A room's players, from North clockwise."""
        return self.players if room == OPEN else (*self.players[1:], self.players[0])


class BotRecord(Struct, frozen=True, kw_only=True):
    """A bot as it was entered. `spec` has absolute paths; `folder` is where a `cmd:` runs."""

    name: str
    spec: str
    options: Mapping[str, str] = {}
    # The keys of `options` that the organiser set. The others come from its bot.toml. Stored logs may not say.
    given_options: tuple[str, ...] | UnsetType = UNSET
    house: bool = False
    # Of `master`, the one house robot whose choices change. Stored logs without it had version 1.
    version: str | UnsetType = UNSET
    trusted: bool = False
    fingerprint: str | None = None
    folder: str | None = None
    system: str = ""
    # What the organiser allows this bot inside the sandbox.
    grants: Mapping[str, Any] = {}
    # What else the fingerprint covers. None where it was taken without looking for any.
    uses: tuple[str, ...] | None = None
    # Its folder's name under the run's entries/, if the run has its own copy of it. Stored logs do not say.
    entry: str | UnsetType | None = UNSET
    # For SPEC@REV: the revision as it was written, and its commit, which `spec` names too.
    revision: str | UnsetType = UNSET
    commit: str | UnsetType = UNSET
    # The version of each package in its own environment.
    packages: Mapping[str, str] | UnsetType = UNSET
    # The bots that play its cards, and that sit South and West for it.
    cards: "BotRecord | UnsetType" = UNSET
    partner: "BotRecord | UnsetType" = UNSET
    # As its bot.toml asks.
    start_time: OwnTime | UnsetType = UNSET
    hang_time: OwnTime | UnsetType = UNSET

    @property
    def times(self) -> dict[str, float]:
        return {name: seconds for name in OWN_TIMES if (seconds := getattr(self, name))}

    @property
    def roles(self) -> dict[str, "BotRecord"]:
        return {role: part for role in ("cards", "partner") if (part := getattr(self, role))}

    @property
    def parts(self) -> list["BotRecord"]:
        return [self, *self.roles.values()]

    def part_for(self, seat: Seat, is_play: bool) -> "BotRecord":
        return self.roles.get(role_at(seat, is_play, self.roles), self)


class LeftOut(Struct, frozen=True):
    """An entrant that --skip-broken dropped before any play."""

    name: str
    spec: str
    reason: str

    @property
    def headline(self) -> str:
        return self.reason.partition("\n")[0]


class Remark(Struct, frozen=True, gc=False):
    """An explanation or a note, with the number of the call or card that it goes with."""

    action: int
    text: str


class GivenBoard(Struct, frozen=True, omit_defaults=True):
    """A board from the file of --deals. It has its auction only under --play-only."""

    board: int
    dealer: Seat
    vulnerability: Vulnerability
    deal: str
    auction: tuple[_CallText, ...] = ()
    explanations: tuple[Remark, ...] = ()

    @classmethod
    def of(cls, board: Board) -> Self:
        explained = tuple(Remark(action, text) for action, (_, text) in enumerate(board.calls) if text)
        calls = tuple(str(call) for call, _ in board.calls)
        return cls(board.number, board.dealer, board.vulnerability, str(board.deal), calls, explained)

    def read(self) -> Board:
        explained = {each.action: each.text for each in self.explanations}
        calls = tuple((_CALLS[call], explained.get(action, "")) for action, call in enumerate(self.auction))
        if calls and not Auction(self.dealer, [call for call, _ in calls]).is_over:
            raise ValueError(f"the auction of board {self.board} does not end")
        return Board(self.board, self.dealer, self.vulnerability, Deal.parse(self.deal), calls)


class VariedOption(Struct, frozen=True, omit_defaults=True):
    """An option that `tune` searches: either its `choices`, or a range with both ends included."""

    key: str
    choices: tuple[str, ...] = ()
    # Whole numbers where the range has only whole values.
    low: int | float | None = None
    high: int | float | None = None

    def __post_init__(self) -> None:
        if not self.choices and (self.low is None or self.high is None or not self.low < self.high):
            raise ValueError(f"the option {self.key!r:.80} has neither choices nor a range")


class ComparedBots(Struct, frozen=True, omit_defaults=True):
    """The bots of `compare` or `tune`, by name. Without a common opponent, the two versions meet each other."""

    new: str
    old: str
    against: str | None = None
    vary: tuple[VariedOption, ...] = ()
    # Whether some boards are bid again at the end, to find a bot that answers one turn in two ways.
    rechecks: bool = True

    @property
    def lineups(self) -> list[tuple[str, ...]]:
        """The open room's players in each match of one comparison."""
        if self.against is None:
            return [(self.new, self.old) * 2]
        return [(self.new, self.against) * 2, (self.old, self.against) * 2]

    def check(self, matches: Sequence[Pairing]) -> None:
        """Raises `ValueError` unless the matches make up whole comparisons."""
        size = len(self.lineups)
        for start in range(0, len(matches), size):
            group = matches[start : start + size]
            boards = {(match.round, match.count, match.stage, match.rooms) for match in group}
            if [match.players for match in group] != self.lineups or len(boards) > 1 or len(group[0].rooms) < 2:
                raise ValueError(f"match {group[0].number} does not begin a comparison of the run's two versions")


class Run(Line, tag="run", kw_only=True, dict=True):
    """The first line of a log: the run's bots, settings, seed and first matches."""

    version: int = 1
    id: str
    harness: str
    started: str
    command: str
    format: Format
    seed: str
    count: Annotated[int, Meta(ge=1)]
    bots: tuple[BotRecord, ...]
    matches: tuple[Pairing, ...]
    settings: Settings = Settings()
    # The boards of --deals, one for each unit, and the file that they came from.
    given: tuple[GivenBoard, ...] = field(name="boards", default=())
    deals_file: str | None = None
    event_file: str | None = None
    dealing: str = ALGORITHM
    left_out: tuple[LeftOut, ...] = ()
    gauntlet: tuple[str, ...] | UnsetType = UNSET
    # In a copy that `publish` wrote: the `seed_hash`, the event's `title`, and the entrant that it is `for`, if any.
    published: dict[str, str] | UnsetType = UNSET
    # In a partial copy: how many units each unfinished match has played, by the match's number.
    under_way: dict[int, int] | UnsetType = UNSET
    compared: ComparedBots | UnsetType = UNSET

    def __post_init__(self) -> None:
        names = {bot.name for bot in self.bots}
        for number, match in enumerate(self.matches, 1):
            match.check(number, names)
        if self.compared:
            if not self.matches or self.format is not Format.TEAMS:
                raise ValueError("a comparison needs a match of teams")
            self.compared.check(self.matches)
        if 0 < len(self.boards) < self.count:
            raise ValueError(f"'count' cannot be {self.count}")
        if self.settings.sprt and not self.settings.sprt[0] < self.settings.sprt[1]:
            raise ValueError(f"'sprt' cannot be {self.settings.sprt}")

    def __repr__(self) -> str:
        return f"Run(id={self.id!r})"  # Not the seed.

    @cached_property
    def boards(self) -> tuple[Board, ...]:
        return tuple(each.read() for each in self.given)

    @property
    def hash(self) -> str:
        return self.published.get("seed_hash", "") if self.published and not self.seed else seed_hash(self.seed)

    @property
    def title(self) -> str:
        """The event's name, which only a published copy has."""
        return self.published.get("title", "") if self.published else ""

    @property
    def is_partial(self) -> bool:
        """Whether this is a published copy that has no seed, and the results of some matches without their deals."""
        return bool(self.published) and not self.seed

    @property
    def reader(self) -> str:
        """In an entrant's copy of the log, which has no deals but its own, the entrant's name."""
        return self.published.get("for", "") if self.published else ""

    @property
    def is_one_table(self) -> bool:
        return self.command == "play"

    @property
    def shares_deals(self) -> bool:
        """Whether every match has the same cards."""
        return bool(self.given) or self.settings.same_deals

    def board_number(self, unit: int) -> int:
        return self.given[unit - 1].board if self.given and self.format is Format.TEAMS else unit

    def deals(self, round: int, units: Iterable[int] | None = None, seed: str | None = None) -> Dealing:
        """The deals of a round, by the run's seed or a ruling's; with `units`, only what those units need."""
        wanted = () if not self.boards else range(1, len(self.boards) + 1) if units is None else units
        given = {unit: self.boards[unit - 1] for unit in wanted}
        return Dealing(self.format, seed or self.seed, 1 if self.settings.same_deals else round, given)


class Fault(Struct, frozen=True, kw_only=True):
    """A bot's fault. `action` is None outside any turn.

    A `fatal` fault is enough to forfeit the match: the bot no longer starts.
    """

    seat: Seat
    kind: str
    action: int | None = None
    attempted: str | None = None
    rule: str | None = None
    detail: str
    fatal: bool | UnsetType | None = UNSET


class Thinking(Struct, frozen=True, gc=False):
    """A seat's time, in seconds, over the actions that its bot was asked for."""

    actions: int = 0
    total: float = 0.0
    worst: float = 0.0

    def __add__(self, other: "Thinking") -> "Thinking":
        return Thinking(self.actions + other.actions, self.total + other.total, max(self.worst, other.worst))


class BySeat(Struct, Generic[T], frozen=True, gc=False):
    """A value for each seat."""

    N: T
    E: T
    S: T
    W: T


_NO_THINKING = BySeat(*[Thinking()] * 4)
_contract = lru_cache(1024)(Contract.parse)


class DealRecord(Line, tag="deal", kw_only=True, dict=True):
    """One deal. Its fields are as the log spells them, and its properties give them in the rules' types."""

    round: int
    match: int
    room: Annotated[str, Meta(pattern=r"^(open|closed)\Z")]
    unit: int
    index: int
    number: int = field(name="board")
    seated: BySeat[str] = field(name="players")
    dealer: Seat
    vulnerability: Vulnerability
    deal: str
    calls: list[_CallText] = field(name="auction")
    cards: list[_CardText] = field(name="play")
    bid: str = field(name="contract")
    declarer: Seat | None
    tricks: Annotated[int, Meta(ge=0, le=13)] | None
    score_ns: Annotated[int, Meta(ge=-100_000, le=100_000)]
    explained: list[Remark] = field(name="explanations")
    promised: list[MeaningRecord] | UnsetType = field(name="meanings", default=UNSET)
    noted: list[Remark] = field(name="notes")
    # What the referee left out of a call that stood, such as an impossible range.
    warnings: list[Remark] | UnsetType = UNSET
    faults: Sequence[Fault]
    times: BySeat[Thinking] | None = field(name="thinking", default=None)
    # Each seat's sums of what its bot reported. It is absent where none reported any.
    usage: BySeat[Usage] | UnsetType = UNSET
    # The seeds of an entrant's own views, in the copy that it is sent.
    seeds: BySeat[Annotated[int, Meta(ge=0, lt=1 << 32)] | None] | UnsetType = UNSET

    def __post_init__(self) -> None:
        if self.bid == "Pass":
            if self.declarer is not None or self.tricks is not None:
                raise ValueError("a pass-out has no declarer and no tricks")
        elif self.contract is None or self.tricks is None:
            raise ValueError("a contract has a declarer and tricks")

    @classmethod
    def of(
        cls,
        board: Board,
        players: Sequence[str],
        auction: Sequence[Call],
        play: Sequence[Card],
        contract: Contract | None,
        explanations: Mapping[int, str] = {},
        notes: Mapping[int, str] = {},
        faults: Sequence[Fault] = (),
        times: BySeat[Thinking] = _NO_THINKING,
        meanings: Mapping[int, Meaning] = {},
        warnings: Mapping[int, str] = {},
        **plain: Any,
    ) -> Self:
        return cls(
            number=board.number,
            seated=BySeat(*players),
            dealer=board.dealer,
            vulnerability=board.vulnerability,
            deal=str(board.deal),
            calls=[_CALL_TEXTS[call.index] for call in auction],
            cards=[_CARD_TEXTS[card.index] for card in play],
            bid=str(contract) if contract else "Pass",
            declarer=contract.declarer if contract else None,
            explained=[Remark(*each) for each in explanations.items()],
            promised=[meaning_record(*each) for each in meanings.items()] if meanings else UNSET,
            noted=[Remark(*each) for each in notes.items()],
            warnings=[Remark(*each) for each in warnings.items()] if warnings else UNSET,
            faults=faults,
            times=times,
            **plain,
        )

    @cached_property
    def board(self) -> Board:
        # Parsed on demand, since this takes several times as long as reading the line.
        try:
            return Board(self.number, self.dealer, self.vulnerability, Deal.parse(self.deal))
        except NotationError as error:
            raise InputError(f"Board {self.number} of match {self.match} is damaged: {error!s:.300}") from None

    def expect(self, deal: Deal) -> None:
        """Offers the cards that the deal should have. If they match its text, `board` need not parse that."""
        if str(deal) == self.deal:
            vars(self)["board"] = Board(self.number, self.dealer, self.vulnerability, deal)

    @cached_property
    def auction(self) -> tuple[Call, ...]:
        return tuple(map(_CALLS.__getitem__, self.calls))

    @cached_property
    def play(self) -> tuple[Card, ...]:
        return tuple(map(_CARDS.__getitem__, self.cards))

    @property
    def contract(self) -> Contract | None:
        return self.declarer and _contract(self.bid, self.declarer)

    @property
    def players(self) -> tuple[str, ...]:
        """From North clockwise, as `thinking` is."""
        return self.seated.N, self.seated.E, self.seated.S, self.seated.W

    @property
    def thinking(self) -> tuple[Thinking, ...]:
        times = self.times or _NO_THINKING
        return times.N, times.E, times.S, times.W

    @cached_property
    def explanations(self) -> dict[int, str]:
        return {each.action: each.text for each in self.explained}

    @cached_property
    def meanings(self) -> dict[int, Meaning]:
        return {each.action: recorded_meaning(each) for each in self.promised or ()}

    @cached_property
    def notes(self) -> dict[int, str]:
        return {each.action: each.text for each in self.noted}


class MatchEnd(Line, tag="match_end"):
    """A match's result. Its first `units` count. `reason` is `complete`, `sprt` or `forfeit`; `margin` is home's."""

    match: int
    units: int
    reason: str
    margin: int
    forfeits: tuple[str, ...] = ()
    # In a partial copy: how many faults home and away made, which the standings need.
    faults: tuple[int, int] | UnsetType = UNSET


class Ties(Line, tag="ties"):
    """Boards of a comparison that both versions bid alike, and that so have no deals. `match` is its first match."""

    match: int
    units: list[int]
    # For each room, in score-card order: its seats' times over all these boards.
    thinking: list[BySeat[Thinking]] = []
    # What each entrant reported on them.
    usage: dict[str, Usage] | UnsetType = UNSET


class ChangedCall(Struct, frozen=True):
    """A turn that a bot answered in two ways. `action` is the call's place in the auction, from 0."""

    name: str
    match: int
    room: str
    unit: int
    action: int
    was: _CallText
    now: _CallText


class Recheck(Line, tag="recheck"):
    """The result of bidding some of a comparison's differing boards again with new processes.

    `changes` has the first changed call at each table.
    """

    match: int
    boards: int
    changes: tuple[ChangedCall, ...] = ()


class BotChanged(Line, tag="bot_changed"):
    """`resume` found that a bot's files are not those that it last played with."""

    name: str
    fingerprint: str | None
    time: str
    uses: tuple[str, ...] | None = None
    packages: Mapping[str, str] | UnsetType = UNSET


class BotLoaded(Line, tag="bot_loaded"):
    """Files that a bot has loaded in play and that its fingerprint lacks: the SHA-256 of each, by its path."""

    name: str
    files: Mapping[str, str]


class Budget(Line, tag="budget"):
    """The most that all bots together may report, by name. It holds until the next such line."""

    limits: Usage


class Spent(Line, tag="spent"):
    """Usage that bots have just reported under the budget's names. It counts even if its deals never end."""

    usage: Usage


class Round(Line, tag="round"):
    """A round that was paired from the results so far. A knockout's `bracket` has its places from the top down."""

    stage: Annotated[str, Meta(pattern=r"^(swiss|knockout|search|confirmation)\Z")]
    round: int
    matches: tuple[Pairing, ...]
    bye: str | None = None
    bracket: tuple[str | None, ...] = ()


class Ruling(Line, tag="ruling"):
    """An organiser's ruling, with its effects: the matches that it `voids`, `forfeits` and adds.

    `seed` deals the `matches` that it adds, unless they play the `same_deals` as every other match.
    """

    kind: str
    name: str
    reason: str
    time: str
    amount: float | None = None
    bot: BotRecord | None = None
    seed: str | None = None
    # In the seed's place, in a copy that is published before the run is over.
    seed_hash: str | None = None
    same_deals: bool = False
    voids: tuple[int, ...] = ()
    matches: tuple[Pairing, ...] = ()
    forfeits: tuple[int, ...] = ()
    # The stage that was open. The first releases named none, and treated every stage as an open round-robin.
    stage: Annotated[str, Meta(pattern=r"^(round-robin|swiss|knockout)\Z")] | UnsetType = UNSET

    def __post_init__(self) -> None:
        needs = {"enter": self.bot, "replace": self.bot, "withdraw": True, "penalty": self.amount}
        if not needs.get(self.kind) or (self.bot and self.bot.name != self.name):
            raise ValueError(f"it is not a whole ruling of the kind {self.kind!r:.40}")

    @property
    def hash(self) -> str | None:
        return seed_hash(self.seed.encode(errors="replace").decode()) if self.seed else self.seed_hash


Entry = DealRecord | MatchEnd | Ties | Recheck | BotChanged | BotLoaded | Budget | Spent | Round | Ruling
