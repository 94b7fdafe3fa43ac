"""Each option once. The flags, the API's keywords, an event file's keys, the log and the manual follow from this."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from harness.common.errors import InputError, nearest
from harness.config import fields
from harness.config.fields import Text, Words, whole

EVENTS = ("play", "match", "tournament")
COMPARISONS = ("compare", "tune")
_RUNS = (*EVENTS, *COMPARISONS)
_CHECK, _RESUME, _PEOPLE = (*_RUNS, "check"), (*_RUNS, "resume"), ("play", "resume")
_MATCHES, _GATED, _REPLAY = ("match", "tournament"), ("match", "compare"), ("replay",)
_STARTS_BOTS = (*_CHECK, *_REPLAY)
PENALTY, PLAY_OUT = "penalty", "play-out"
# The defaults that a bot.toml may raise for its own bot.
OWN_TIMES = ("start_time", "hang_time")
# In bytes: the name under which a bot reports usage, and a budget limits it.
LONGEST_USAGE_NAME = 64


@dataclass(frozen=True)
class Option:
    """`default` is in words, where the field's own value does not say it."""

    metavar: str | None
    help: str
    default: str = ""
    commands: tuple[str, ...] = EVENTS
    # The flag has an opposite, --no-NAME.
    can_be_negated: bool = False

    def flags(self, name: str) -> list[str]:
        flag = name.replace("_", "-")
        return [f"--{flag}", *[f"--no-{flag}"] * self.can_be_negated]


Seconds = Annotated[float, Meta(ge=0.001, le=1e6, description="0.001 to 1,000,000 seconds")]
OwnTime = Annotated[float, Meta(gt=0, le=600, description="a number of seconds above 0 and at most 600")]
Seed = Annotated[str, Meta(pattern="^[^\ud800-\udfff]{1,1000}\\Z", description="text of 1 to 1,000 characters")]
Address = Annotated[Text, Meta(min_length=1, description="a scheduler's address, as in tcp://HOST:8786")]


class Settings(Struct, frozen=True, kw_only=True):
    """The options that the log records. Times are in seconds, and None is no limit."""

    move_time: Annotated[Seconds | None, Option("SECONDS", "The clock for one action.", "none", _CHECK)] = None
    start_time: Annotated[Seconds, Option("SECONDS", "How long a bot may take to start.", "", _STARTS_BOTS)] = 60.0
    hang_time: Annotated[
        Seconds | None, Option("SECONDS", "How long a bot may take to answer with no clock.", "", _STARTS_BOTS)
    ] = 120.0
    max_faults: Annotated[
        Annotated[int, whole(0, 1_000_000_000)] | None, Option("N", "More faults than this forfeit a match.", "", _RUNS)
    ] = 20
    tables: Annotated[
        Annotated[int, whole(1, 16_384)] | None,
        Option("N", "Most deals in progress in a room.", "what its bots accept", _RESUME),
    ] = None
    jobs: Annotated[
        Annotated[int, whole(1, 256)] | None,
        Option("N", "Slices played at once.", "fits the machine", (*_RESUME, "check")),
    ] = None
    # Whether bots are confined, and whether that is the default confinement and not the stricter one of --sandbox.
    sandbox: bool = False
    sandbox_by_default: bool = False
    online_builds: Annotated[
        bool, Option(None, "Let the builds of zips and entries, and all under --sandbox, download.", "", _STARTS_BOTS)
    ] = False
    bidding_only: Annotated[
        bool, Option(None, "No card play: score each contract double dummy.", "", (*EVENTS, "check"))
    ] = False
    sprt: Annotated[
        tuple[float, float] | None,
        Option("LOW,HIGH", "Stop once HOME's margin a unit is significantly above LOW or below HIGH.", "", _GATED),
    ] = None
    forfeit_rule: Literal["penalty", "play-out"] = "penalty"
    play_only: Annotated[
        bool, Option(None, "No bidding: both rooms start at the lead, after one auction.", "", _MATCHES)
    ] = False
    same_deals: Annotated[bool, Option(None, "Every round plays the same deals.", "", _MATCHES)] = False
    gate: Annotated[
        bool, Option(None, "Exit with 1 unless HOME is significantly better, with no fault and no forfeit.", "", _GATED)
    ] = False
    deal_time: Annotated[Seconds | None, Option("SECONDS", "A seat's bank of time for one deal.", "none", _CHECK)] = (
        None
    )
    swiss: Annotated[
        Annotated[int, whole(1, 255)] | None,
        Option("ROUNDS", "Play a Swiss, and not a round-robin.", "", ("tournament",)),
    ] = None
    knockout: Annotated[
        Annotated[int, whole(2, 256)] | None,
        Option("N", "Then the best N, a power of two, play a knockout.", "", ("tournament",)),
    ] = None
    # Which of `OWN_TIMES` the command line or the event file set. No bot.toml changes those.
    given_times: tuple[str, ...] = ()

    def banks(self) -> list[float] | None:
        return None if self.deal_time is None else [self.deal_time] * 4

    @property
    def is_strict(self) -> bool:
        """Whether --sandbox was given."""
        return bool(self.sandbox) and not self.sandbox_by_default

    @property
    def is_timed(self) -> bool:
        return self.move_time is not None or self.deal_time is not None

    @property
    def phases(self) -> tuple[bool, ...]:
        """What bots are asked for: False stands for calls, and True for cards."""
        return (False,) if self.bidding_only else (True,) if self.play_only else (False, True)


class Options(Settings, frozen=True, kw_only=True):
    """All the options of a command."""

    # None until the plan has settled it.
    sandbox: Annotated[
        bool | None,
        Option(
            None,
            "Confine bots more strictly, or trust them all.",
            "bots are confined",
            _STARTS_BOTS,
            can_be_negated=True,
        ),
    ] = None  # type: ignore[assignment]
    trust: Annotated[
        Words, Option("NAME", "That bot runs unconfined, with your rights; repeatable.", "", _STARTS_BOTS)
    ] = ()
    memory: Annotated[
        Text | None,
        Option("SIZE", "The cap on a confined seat's memory, as in 4G.", "3G, more on a large machine", _STARTS_BOTS),
    ] = None
    format: Annotated[
        Literal["teams", "single", "rubber"] | None,
        Option("teams|single|rubber", "How deals are scored.", "teams; single for play"),
    ] = None
    count: Annotated[
        Annotated[int, whole(1, 10_000_000)] | None,
        Option("N", "Units in each match.", "32, or 4 rubbers; 1 for play; all of --deals", (*_CHECK, "deal")),
    ] = None
    deals: Annotated[
        Text | None, Option("FILE", "Play the deals of a file.", "dealt from the seed", (*EVENTS, "compare"))
    ] = None
    seed: Annotated[Seed | None, Option("TEXT", "Fixes the deals.", "128 random bits", (*_CHECK, "deal"))] = None
    option: Annotated[
        Words, Option("NAME.KEY=VALUE", "A setting for the bot NAME; repeatable.", "", (*_CHECK, "replay"))
    ] = ()
    cards: Annotated[Words, Option("NAME=SPEC", "NAME bids, and SPEC plays its cards; repeatable.", "", _MATCHES)] = ()
    partner: Annotated[
        Words, Option("NAME=SPEC", "SPEC sits South and West on NAME's side; repeatable.", "", _MATCHES)
    ] = ()
    skip_broken: Annotated[
        bool, Option(None, "Go on without entrants that cannot be read, built or started.", "", (*EVENTS, "resume"))
    ] = False
    budget: Annotated[
        Words, Option("KEY=AMOUNT", "Stop once the bots have reported this much usage; repeatable.", "none", _RESUME)
    ] = ()
    cluster: Annotated[
        Address | None, Option("ADDRESS", "Play on a Dask cluster: its scheduler's address.", "", _RESUME)
    ] = None
    out: Annotated[Text | None, Option("DIR", "The run's folder, new or empty.", "a new one under runs/", _CHECK)] = (
        None
    )
    json: Annotated[bool, Option(None, "Print the result alone, as JSON.", "", (*_RESUME, "check", "replay"))] = False
    entries: Annotated[
        Text | None, Option("DIR", "Each folder, .py or .zip in it is an entrant.", "", ("tournament", "check"))
    ] = None
    cycles: Annotated[
        int, whole(1, 1000), Option("N", "How often each pair meets; home and away alternate.", "", ("tournament",))
    ] = 1
    gauntlet: Annotated[Words, Option("BOT", "Play only this entrant's matches; repeatable.", "", ("tournament",))] = ()
    robots: Annotated[
        Literal["random", "beginner", "intermediate", "expert", "master"],
        Option("LEVEL", "The house robots in the empty seats.", "", ("play",)),
    ] = "intermediate"
    declare: Annotated[bool, Option(None, "A person plays the contracts that a bot opposite wins.", "", ("play",))] = (
        False
    )
    host: Annotated[Text | None, Option("ADDRESS", "Where the table for people listens.", "127.0.0.1", _PEOPLE)] = None
    port: Annotated[Annotated[int, whole(0, 65535)] | None, Option("N", "Its port.", "a free one", _PEOPLE)] = None
    no_browser: Annotated[bool, Option(None, "Print a person's link without opening it.", "", _PEOPLE)] = False
    case: Annotated[Words, Option("NAME", "Run only this case; repeatable, and * is a wildcard.", "", ("check",))] = ()
    junit: Annotated[Text | None, Option("FILE", "Also write the result as JUnit XML.", "", ("check",))] = None
    force: Annotated[bool, Option(None, "Replace an existing file with other content.", "", ("check", "deal"))] = False
    board: Annotated[
        Annotated[int, whole(0, 10**9)] | None, Option("N", "Only this board, and show each position.", "", _REPLAY)
    ] = None
    match: Annotated[Annotated[int, whole(1, 10**9)] | None, Option("N", "Only this match.", "", _REPLAY)] = None
    room: Annotated[Literal["open", "closed"] | None, Option("open|closed", "Only this room.", "", _REPLAY)] = None
    action: Annotated[
        Annotated[int, whole(0, 370)] | None, Option("N", "Only this call or card of --board, from 0.", "", _REPLAY)
    ] = None
    last: Annotated[bool, Option(None, "Only the last action of each record of a file.", "", _REPLAY)] = False
    pdb: Annotated[bool, Option(None, "Stop inside a Python bot: at an exception, or at a decision.", "", _REPLAY)] = (
        False
    )

    def budget_limits(self) -> dict[str, float]:
        return dict(map(_limit, self.budget))

    def settings(self) -> Settings:
        return Settings(**{name: getattr(self, name) for name in Settings.__struct_fields__})


# These mean something else to one command.
_OWN: dict[tuple[str, ...], dict[str, Option]] = {("deal",): {"count": Option("N", "Deals to write.", "32")}}
_OWN["compare",] = {
    "count": Option("N", "Boards to bid.", "2,000; 100,000 with --sprt; all of --deals"),
    "sprt": Option("LOW,HIGH", "Stop once NEW's gain in IMPs a board is significantly above LOW or below HIGH."),
    "gate": Option(None, "Exit with 1 unless NEW is significantly better and has no faults."),
}
_OWN["tune",] = {"count": Option("N", "Boards in all, for the search and the test of its best setting.", "20,000")}
_OWN["replay",] = {
    "gate": Option(None, "Exit with 1 if any choice differs, or the bot makes a fault."),
    "bidding_only": Option(None, "Only the calls of a file."),
}
_OWN["check",] = {
    "jobs": Option("N", "Bots checked at once.", "one for each core", ("check",)),
    "out": Option("DIR", "Where several bots' reports go.", "a new folder under checks/", ("check",)),
    "count": Option("N", "Random deals from each seat.", "8", ("check",)),
    "seed": Option("TEXT", "Fixes the random deals and the views' seeds.", "1", ("check",)),
}


def declared(*commands: str) -> dict[str, Option]:
    """The options of those commands by their names in Python, each with its default in words."""
    found = {}
    for name, hint in fields.hints(Options).items():
        for option in getattr(hint, "__metadata__", ()):
            if isinstance(option, Option) and set(commands) & set(option.commands):
                value = getattr(Options(), name)
                usual = f"{value:g}" if isinstance(value, float) else str(value or "")
                found[name] = replace(option, default=option.default or usual)
    return found | _OWN.get(commands, {})


def read_options(command: str, given: Mapping[str, Any], where: Callable[[str], str] = "--{}".format) -> Options:
    """Raises `InputError` for the first that is wrong; `where` words an option's name for the message."""
    values, names = {}, declared(command)
    for name, value in given.items():
        if name not in names:
            raise InputError(f"{command} has no option {name!r:.80}. {nearest(name, names)}")
        if getattr(value, "ndim", None) == 0:  # One of numpy's numbers.
            value = value.item()
        if name == "sprt" and value is not None:
            value = _bounds(value)
        elif name == "budget" and isinstance(value, Mapping):
            value = [f"{key}={amount}" for key, amount in value.items()]
        elif name == "seed" and type(value) is int:
            value = str(value)
        elif isinstance(value, str) and getattr(Options(), name) == ():
            value = (value,)
        values[name] = value
    values["given_times"] = [name for name in OWN_TIMES if values.get(name) is not None]
    options = fields.typed(Options, values, where)
    options.budget_limits()  # For its errors.
    return options


def _limit(text: str) -> tuple[str, float]:
    name, amount = (part.strip() for part in text.rpartition("=")[::2])
    try:
        limit = float(amount.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d*)?", amount) else amount)
    except ValueError:
        limit = math.nan
    if not (name.isprintable() and 0 < len(name.encode()) <= LONGEST_USAGE_NAME and 0 < limit <= 1e18):
        raise InputError(f"--budget must be KEY=AMOUNT with an amount above 0, as in tokens=50000; not {text!r:.80}")
    return name, limit


def _bounds(given: Any) -> tuple[float, float]:
    try:
        low, high = map(float, given.split(",") if isinstance(given, str) else given)
    except (ValueError, TypeError):
        low = high = math.nan
    if not -1e6 < low < high < 1e6:
        raise InputError(f"--sprt must be LOW,HIGH with LOW below HIGH, as in 0,0.5; not {given!r:.80}")
    return low, high
