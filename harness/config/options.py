"""Declares every option. The flags, API keywords, event file keys, logged settings and manual derive from this."""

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
    """An option's flag and help text. `default` describes the default where the field's own value does not."""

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

    move_time: Annotated[Seconds | None, Option("SECONDS", "Time limit for one call or card.", "none", _CHECK)] = None
    start_time: Annotated[Seconds, Option("SECONDS", "How long a bot may take to start.", "", _STARTS_BOTS)] = 60.0
    hang_time: Annotated[
        Seconds | None,
        Option("SECONDS", "How long a bot may take to answer when there is no other time limit.", "", _STARTS_BOTS),
    ] = 120.0
    max_faults: Annotated[
        Annotated[int, whole(0, 1_000_000_000)] | None,
        Option("N", "A bot that makes more than N faults forfeits the match.", "", _RUNS),
    ] = 20
    tables: Annotated[
        Annotated[int, whole(1, 16_384)] | None,
        Option("N", "The most deals that one room plays at the same time.", "as many as its bots accept", _RESUME),
    ] = None
    jobs: Annotated[
        Annotated[int, whole(1, 256)] | None,
        Option("N", "How many batches of deals to play in parallel.", "chosen for this machine", (*_RESUME, "check")),
    ] = None
    # Whether bots are confined, and whether that is the default confinement and not the stricter one of --sandbox.
    sandbox: bool = False
    sandbox_by_default: bool = False
    online_builds: Annotated[
        bool, Option(None, "Give network access to the builds of zips, --entries and --sandbox bots.", "", _STARTS_BOTS)
    ] = False
    bidding_only: Annotated[
        bool, Option(None, "Skip the card play, and score each contract double dummy.", "", (*EVENTS, "check"))
    ] = False
    sprt: Annotated[
        tuple[float, float] | None,
        Option(
            "LOW,HIGH",
            "Stop early when HOME's mean margin per board, deal or rubber is significantly above LOW or below HIGH.",
            "",
            _GATED,
        ),
    ] = None
    forfeit_rule: Literal["penalty", "play-out"] = "penalty"
    play_only: Annotated[
        bool, Option(None, "Compare card play only: both rooms use the same auction.", "", _MATCHES)
    ] = False
    same_deals: Annotated[bool, Option(None, "Use the same deals in every round.", "", _MATCHES)] = False
    gate: Annotated[
        bool,
        Option(None, "Exit with status 1 unless HOME is significantly better, with no fault or forfeit.", "", _GATED),
    ] = False
    deal_time: Annotated[
        Seconds | None, Option("SECONDS", "Total thinking time for one seat in one deal.", "none", _CHECK)
    ] = None
    swiss: Annotated[
        Annotated[int, whole(1, 255)] | None,
        Option("ROUNDS", "Play a Swiss tournament of ROUNDS rounds instead of a round-robin.", "", ("tournament",)),
    ] = None
    knockout: Annotated[
        Annotated[int, whole(2, 256)] | None,
        Option("N", "Finish with a knockout of the best N entrants. N is a power of two.", "", ("tournament",)),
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
            "--sandbox confines bots more strictly. --no-sandbox runs them all with your permissions.",
            "bots are confined",
            _STARTS_BOTS,
            can_be_negated=True,
        ),
    ] = None  # type: ignore[assignment]
    trust: Annotated[
        Words, Option("NAME", "Run this bot outside the sandbox, with your permissions. Repeatable.", "", _STARTS_BOTS)
    ] = ()
    memory: Annotated[
        Text | None,
        Option(
            "SIZE",
            "Memory limit for each seat of a confined bot, such as 4G.",
            "3G, more on a large machine",
            _STARTS_BOTS,
        ),
    ] = None
    format: Annotated[
        Literal["teams", "single", "rubber"] | None,
        Option("teams|single|rubber", "How deals are scored.", "teams; single for play"),
    ] = None
    count: Annotated[
        Annotated[int, whole(1, 10_000_000)] | None,
        Option(
            "N",
            "How many boards, deals or rubbers each match has.",
            "32, or 4 rubbers; 1 for `play`; with --deals, the whole file",
            (*_CHECK, "deal"),
        ),
    ] = None
    deals: Annotated[
        Text | None, Option("FILE", "Play the deals in this file.", "dealt from the seed", (*EVENTS, "compare"))
    ] = None
    seed: Annotated[
        Seed | None,
        Option("TEXT", "Random seed. The same seed gives the same deals.", "128 random bits", (*_CHECK, "deal")),
    ] = None
    option: Annotated[
        Words, Option("NAME.KEY=VALUE", "Set an option of the bot NAME. Repeatable.", "", (*_CHECK, "replay"))
    ] = ()
    cards: Annotated[
        Words, Option("NAME=SPEC", "The entrant NAME bids, and the bot SPEC plays its cards. Repeatable.", "", _MATCHES)
    ] = ()
    partner: Annotated[
        Words,
        Option("NAME=SPEC", "The bot SPEC partners the entrant NAME, as South or West. Repeatable.", "", _MATCHES),
    ] = ()
    skip_broken: Annotated[
        bool, Option(None, "Continue without entrants that cannot be read, built or started.", "", (*EVENTS, "resume"))
    ] = False
    budget: Annotated[
        Words,
        Option(
            "KEY=AMOUNT",
            "Stop when the bots' total usage reaches this, as in tokens=50000. Repeatable.",
            "none",
            _RESUME,
        ),
    ] = ()
    cluster: Annotated[
        Address | None, Option("ADDRESS", "Play on the Dask cluster whose scheduler has this address.", "", _RESUME)
    ] = None
    out: Annotated[
        Text | None, Option("DIR", "Where to save the run: a new or empty folder.", "a new one under runs/", _CHECK)
    ] = None
    json: Annotated[bool, Option(None, "Print only the result, as JSON.", "", (*_RESUME, "check", "replay"))] = False
    entries: Annotated[
        Text | None,
        Option("DIR", "Enter each folder, .py file and .zip file in DIR as a bot.", "", ("tournament", "check")),
    ] = None
    cycles: Annotated[
        int,
        whole(1, 1000),
        Option("N", "How many times each pair of entrants meets. Home and away alternate.", "", ("tournament",)),
    ] = 1
    gauntlet: Annotated[Words, Option("BOT", "Play only this entrant's matches. Repeatable.", "", ("tournament",))] = ()
    robots: Annotated[
        Literal["random", "beginner", "intermediate", "expert", "master"],
        Option("LEVEL", "Which house robot fills the empty seats.", "", ("play",)),
    ] = "intermediate"
    declare: Annotated[
        bool, Option(None, "When your bot partner is declarer, you play the cards instead.", "", ("play",))
    ] = False
    host: Annotated[
        Text | None, Option("ADDRESS", "The address on which to serve the table to browsers.", "127.0.0.1", _PEOPLE)
    ] = None
    port: Annotated[
        Annotated[int, whole(0, 65535)] | None,
        Option("N", "The port on which to serve the table.", "any free port", _PEOPLE),
    ] = None
    no_browser: Annotated[
        bool, Option(None, "Print the link to the table, but do not open a browser.", "", _PEOPLE)
    ] = False
    case: Annotated[Words, Option("NAME", "Run only this test case. * is a wildcard. Repeatable.", "", ("check",))] = ()
    junit: Annotated[Text | None, Option("FILE", "Also write the result as JUnit XML.", "", ("check",))] = None
    force: Annotated[bool, Option(None, "Overwrite the output file if it exists.", "", ("check", "deal"))] = False
    board: Annotated[
        Annotated[int, whole(0, 10**9)] | None,
        Option("N", "Replay only this board, and show each position.", "", _REPLAY),
    ] = None
    match: Annotated[Annotated[int, whole(1, 10**9)] | None, Option("N", "Replay only this match.", "", _REPLAY)] = None
    room: Annotated[Literal["open", "closed"] | None, Option("open|closed", "Replay only this room.", "", _REPLAY)] = (
        None
    )
    action: Annotated[
        Annotated[int, whole(0, 370)] | None,
        Option("N", "Replay only this call or card of --board. The first is 0.", "", _REPLAY),
    ] = None
    last: Annotated[
        bool, Option(None, "For a file: replay only the last call or card of each record.", "", _REPLAY)
    ] = False
    pdb: Annotated[
        bool, Option(None, "Open the debugger in a Python bot, at an exception or at a decision.", "", _REPLAY)
    ] = False

    def budget_limits(self) -> dict[str, float]:
        return dict(map(_limit, self.budget))

    def settings(self) -> Settings:
        return Settings(**{name: getattr(self, name) for name in Settings.__struct_fields__})


# These mean something else to one command.
_OWN: dict[tuple[str, ...], dict[str, Option]] = {("deal",): {"count": Option("N", "How many deals to write.", "32")}}
_OWN["compare",] = {
    "count": Option("N", "How many boards to bid.", "2,000; with --sprt, 100,000; with --deals, the whole file"),
    "sprt": Option("LOW,HIGH", "Stop early when NEW's gain in IMPs a board is significantly above LOW or below HIGH."),
    "gate": Option(None, "Exit with status 1 unless NEW is significantly better and has no faults."),
}
_OWN["tune",] = {"count": Option("N", "Total number of boards, for the search and the final test together.", "20,000")}
_OWN["replay",] = {
    "gate": Option(None, "Exit with status 1 if any choice differs, or the bot makes a fault."),
    "bidding_only": Option(None, "For a file: replay only the calls, not the cards."),
}
_OWN["check",] = {
    "jobs": Option("N", "How many bots to check in parallel.", "one for each core", ("check",)),
    "out": Option(
        "DIR", "Where to write the reports when several bots are checked.", "a new folder under checks/", ("check",)
    ),
    "count": Option("N", "How many random deals to play from each seat.", "8", ("check",)),
    "seed": Option("TEXT", "Random seed for the deals, and for the seeds that the bot is sent.", "1", ("check",)),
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
    """Raises `InputError` for the first that is wrong; `where` formats an option's name for the message."""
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
