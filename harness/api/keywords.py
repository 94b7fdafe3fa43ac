"""The API's keywords. Generated from harness/config/options.py by scripts/generate-reference."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Literal, TypedDict


class CheckKeywords(TypedDict, total=False):
    bidding_only: bool | None
    """Skip the card play, and score each contract double dummy."""
    case: Sequence[str] | None
    """Run only this test case. * is a wildcard. Repeatable."""
    count: int | None
    """How many random deals to play from each seat. Default: 8."""
    deal_time: float | None
    """Total thinking time for one seat in one deal. Default: none."""
    entries: str | PathLike[str] | None
    """Enter each folder, .py file and .zip file in DIR as a bot."""
    force: bool | None
    """Overwrite the output file if it exists."""
    hang_time: float | None
    """How long a bot may take to answer when there is no other time limit. Default: 120."""
    jobs: int | None
    """How many bots to check in parallel. Default: one for each core."""
    json: bool | None
    """Print only the result, as JSON."""
    junit: str | PathLike[str] | None
    """Also write the result as JUnit XML."""
    memory: str | None
    """Memory limit for each seat of a confined bot, such as 4G. Default: 3G, more on a large machine."""
    move_time: float | None
    """Time limit for one call or card. Default: none."""
    online_builds: bool | None
    """Give network access to the builds of zips, --entries and --sandbox bots."""
    option: Sequence[str] | None
    """Set an option of the bot NAME. Repeatable."""
    out: str | PathLike[str] | None
    """Where to write the reports when several bots are checked. Default: a new folder under checks/."""
    sandbox: bool | None
    """--sandbox confines bots more strictly. --no-sandbox runs them all with your permissions. Default: bots are
    confined."""
    seed: str | int | None
    """Random seed for the deals, and for the seeds that the bot is sent. Default: 1."""
    start_time: float | None
    """How long a bot may take to start. Default: 60."""
    trust: Sequence[str] | None
    """Run this bot outside the sandbox, with your permissions. Repeatable."""


class CompareKeywords(TypedDict, total=False):
    budget: Mapping[str, float] | Sequence[str] | None
    """Stop when the bots' total usage reaches this, as in tokens=50000. Repeatable. Default: none."""
    cluster: str | None
    """Play on the Dask cluster whose scheduler has this address."""
    count: int | None
    """How many boards to bid. Default: 2,000; with --sprt, 100,000; with --deals, the whole file."""
    deal_time: float | None
    """Total thinking time for one seat in one deal. Default: none."""
    deals: str | PathLike[str] | None
    """Play the deals in this file. Default: dealt from the seed."""
    gate: bool | None
    """Exit with status 1 unless NEW is significantly better and has no faults."""
    hang_time: float | None
    """How long a bot may take to answer when there is no other time limit. Default: 120."""
    jobs: int | None
    """How many batches of deals to play in parallel. Default: chosen for this machine."""
    json: bool | None
    """Print only the result, as JSON."""
    max_faults: int | None
    """A bot that makes more than N faults forfeits the match. Default: 20."""
    memory: str | None
    """Memory limit for each seat of a confined bot, such as 4G. Default: 3G, more on a large machine."""
    move_time: float | None
    """Time limit for one call or card. Default: none."""
    online_builds: bool | None
    """Give network access to the builds of zips, --entries and --sandbox bots."""
    option: Sequence[str] | None
    """Set an option of the bot NAME. Repeatable."""
    out: str | PathLike[str] | None
    """Where to save the run: a new or empty folder. Default: a new one under runs/."""
    sandbox: bool | None
    """--sandbox confines bots more strictly. --no-sandbox runs them all with your permissions. Default: bots are
    confined."""
    seed: str | int | None
    """Random seed. The same seed gives the same deals. Default: 128 random bits."""
    sprt: tuple[float, float] | str | None
    """Stop early when NEW's gain in IMPs a board is significantly above LOW or below HIGH."""
    start_time: float | None
    """How long a bot may take to start. Default: 60."""
    tables: int | None
    """The most deals that one room plays at the same time. Default: as many as its bots accept."""
    trust: Sequence[str] | None
    """Run this bot outside the sandbox, with your permissions. Repeatable."""


class DealKeywords(TypedDict, total=False):
    count: int | None
    """How many deals to write. Default: 32."""
    force: bool | None
    """Overwrite the output file if it exists."""
    seed: str | int | None
    """Random seed. The same seed gives the same deals. Default: 128 random bits."""


class MatchKeywords(TypedDict, total=False):
    bidding_only: bool | None
    """Skip the card play, and score each contract double dummy."""
    budget: Mapping[str, float] | Sequence[str] | None
    """Stop when the bots' total usage reaches this, as in tokens=50000. Repeatable. Default: none."""
    cards: Sequence[str] | None
    """The entrant NAME bids, and the bot SPEC plays its cards. Repeatable."""
    cluster: str | None
    """Play on the Dask cluster whose scheduler has this address."""
    count: int | None
    """How many boards, deals or rubbers each match has. Default: 32, or 4 rubbers; 1 for `play`; with --deals, the
    whole file."""
    deal_time: float | None
    """Total thinking time for one seat in one deal. Default: none."""
    deals: str | PathLike[str] | None
    """Play the deals in this file. Default: dealt from the seed."""
    format: Literal["teams", "single", "rubber"] | None
    """How deals are scored. Default: teams; single for play."""
    gate: bool | None
    """Exit with status 1 unless HOME is significantly better, with no fault or forfeit."""
    hang_time: float | None
    """How long a bot may take to answer when there is no other time limit. Default: 120."""
    jobs: int | None
    """How many batches of deals to play in parallel. Default: chosen for this machine."""
    json: bool | None
    """Print only the result, as JSON."""
    max_faults: int | None
    """A bot that makes more than N faults forfeits the match. Default: 20."""
    memory: str | None
    """Memory limit for each seat of a confined bot, such as 4G. Default: 3G, more on a large machine."""
    move_time: float | None
    """Time limit for one call or card. Default: none."""
    online_builds: bool | None
    """Give network access to the builds of zips, --entries and --sandbox bots."""
    option: Sequence[str] | None
    """Set an option of the bot NAME. Repeatable."""
    out: str | PathLike[str] | None
    """Where to save the run: a new or empty folder. Default: a new one under runs/."""
    partner: Sequence[str] | None
    """The bot SPEC partners the entrant NAME, as South or West. Repeatable."""
    play_only: bool | None
    """Compare card play only: both rooms use the same auction."""
    same_deals: bool | None
    """Use the same deals in every round."""
    sandbox: bool | None
    """--sandbox confines bots more strictly. --no-sandbox runs them all with your permissions. Default: bots are
    confined."""
    seed: str | int | None
    """Random seed. The same seed gives the same deals. Default: 128 random bits."""
    skip_broken: bool | None
    """Continue without entrants that cannot be read, built or started."""
    sprt: tuple[float, float] | str | None
    """Stop early when HOME's mean margin per board, deal or rubber is significantly above LOW or below HIGH."""
    start_time: float | None
    """How long a bot may take to start. Default: 60."""
    tables: int | None
    """The most deals that one room plays at the same time. Default: as many as its bots accept."""
    trust: Sequence[str] | None
    """Run this bot outside the sandbox, with your permissions. Repeatable."""


class PlayKeywords(TypedDict, total=False):
    bidding_only: bool | None
    """Skip the card play, and score each contract double dummy."""
    budget: Mapping[str, float] | Sequence[str] | None
    """Stop when the bots' total usage reaches this, as in tokens=50000. Repeatable. Default: none."""
    cluster: str | None
    """Play on the Dask cluster whose scheduler has this address."""
    count: int | None
    """How many boards, deals or rubbers each match has. Default: 32, or 4 rubbers; 1 for `play`; with --deals, the
    whole file."""
    deal_time: float | None
    """Total thinking time for one seat in one deal. Default: none."""
    deals: str | PathLike[str] | None
    """Play the deals in this file. Default: dealt from the seed."""
    declare: bool | None
    """When your bot partner is declarer, you play the cards instead."""
    format: Literal["teams", "single", "rubber"] | None
    """How deals are scored. Default: teams; single for play."""
    hang_time: float | None
    """How long a bot may take to answer when there is no other time limit. Default: 120."""
    host: str | None
    """The address on which to serve the table to browsers. Default: 127.0.0.1."""
    jobs: int | None
    """How many batches of deals to play in parallel. Default: chosen for this machine."""
    json: bool | None
    """Print only the result, as JSON."""
    max_faults: int | None
    """A bot that makes more than N faults forfeits the match. Default: 20."""
    memory: str | None
    """Memory limit for each seat of a confined bot, such as 4G. Default: 3G, more on a large machine."""
    move_time: float | None
    """Time limit for one call or card. Default: none."""
    no_browser: bool | None
    """Print the link to the table, but do not open a browser."""
    online_builds: bool | None
    """Give network access to the builds of zips, --entries and --sandbox bots."""
    option: Sequence[str] | None
    """Set an option of the bot NAME. Repeatable."""
    out: str | PathLike[str] | None
    """Where to save the run: a new or empty folder. Default: a new one under runs/."""
    port: int | None
    """The port on which to serve the table. Default: any free port."""
    robots: Literal["random", "beginner", "intermediate", "expert", "master"] | None
    """Which house robot fills the empty seats. Default: intermediate."""
    sandbox: bool | None
    """--sandbox confines bots more strictly. --no-sandbox runs them all with your permissions. Default: bots are
    confined."""
    seed: str | int | None
    """Random seed. The same seed gives the same deals. Default: 128 random bits."""
    skip_broken: bool | None
    """Continue without entrants that cannot be read, built or started."""
    start_time: float | None
    """How long a bot may take to start. Default: 60."""
    tables: int | None
    """The most deals that one room plays at the same time. Default: as many as its bots accept."""
    trust: Sequence[str] | None
    """Run this bot outside the sandbox, with your permissions. Repeatable."""


class ReplayKeywords(TypedDict, total=False):
    action: int | None
    """Replay only this call or card of --board. The first is 0."""
    bidding_only: bool | None
    """For a file: replay only the calls, not the cards."""
    board: int | None
    """Replay only this board, and show each position."""
    gate: bool | None
    """Exit with status 1 if any choice differs, or the bot makes a fault."""
    hang_time: float | None
    """How long a bot may take to answer when there is no other time limit. Default: 120."""
    json: bool | None
    """Print only the result, as JSON."""
    last: bool | None
    """For a file: replay only the last call or card of each record."""
    match: int | None
    """Replay only this match."""
    memory: str | None
    """Memory limit for each seat of a confined bot, such as 4G. Default: 3G, more on a large machine."""
    online_builds: bool | None
    """Give network access to the builds of zips, --entries and --sandbox bots."""
    option: Sequence[str] | None
    """Set an option of the bot NAME. Repeatable."""
    pdb: bool | None
    """Open the debugger in a Python bot, at an exception or at a decision."""
    room: Literal["open", "closed"] | None
    """Replay only this room."""
    sandbox: bool | None
    """--sandbox confines bots more strictly. --no-sandbox runs them all with your permissions. Default: bots are
    confined."""
    start_time: float | None
    """How long a bot may take to start. Default: 60."""
    trust: Sequence[str] | None
    """Run this bot outside the sandbox, with your permissions. Repeatable."""


class ResumeKeywords(TypedDict, total=False):
    budget: Mapping[str, float] | Sequence[str] | None
    """Stop when the bots' total usage reaches this, as in tokens=50000. Repeatable. Default: none."""
    cluster: str | None
    """Play on the Dask cluster whose scheduler has this address."""
    host: str | None
    """The address on which to serve the table to browsers. Default: 127.0.0.1."""
    jobs: int | None
    """How many batches of deals to play in parallel. Default: chosen for this machine."""
    json: bool | None
    """Print only the result, as JSON."""
    no_browser: bool | None
    """Print the link to the table, but do not open a browser."""
    port: int | None
    """The port on which to serve the table. Default: any free port."""
    skip_broken: bool | None
    """Continue without entrants that cannot be read, built or started."""
    tables: int | None
    """The most deals that one room plays at the same time. Default: as many as its bots accept."""


class TournamentKeywords(TypedDict, total=False):
    bidding_only: bool | None
    """Skip the card play, and score each contract double dummy."""
    budget: Mapping[str, float] | Sequence[str] | None
    """Stop when the bots' total usage reaches this, as in tokens=50000. Repeatable. Default: none."""
    cards: Sequence[str] | None
    """The entrant NAME bids, and the bot SPEC plays its cards. Repeatable."""
    cluster: str | None
    """Play on the Dask cluster whose scheduler has this address."""
    count: int | None
    """How many boards, deals or rubbers each match has. Default: 32, or 4 rubbers; 1 for `play`; with --deals, the
    whole file."""
    cycles: int | None
    """How many times each pair of entrants meets. Home and away alternate. Default: 1."""
    deal_time: float | None
    """Total thinking time for one seat in one deal. Default: none."""
    deals: str | PathLike[str] | None
    """Play the deals in this file. Default: dealt from the seed."""
    entries: str | PathLike[str] | None
    """Enter each folder, .py file and .zip file in DIR as a bot."""
    format: Literal["teams", "single", "rubber"] | None
    """How deals are scored. Default: teams; single for play."""
    gauntlet: Sequence[str] | None
    """Play only this entrant's matches. Repeatable."""
    hang_time: float | None
    """How long a bot may take to answer when there is no other time limit. Default: 120."""
    jobs: int | None
    """How many batches of deals to play in parallel. Default: chosen for this machine."""
    json: bool | None
    """Print only the result, as JSON."""
    knockout: int | None
    """Finish with a knockout of the best N entrants. N is a power of two."""
    max_faults: int | None
    """A bot that makes more than N faults forfeits the match. Default: 20."""
    memory: str | None
    """Memory limit for each seat of a confined bot, such as 4G. Default: 3G, more on a large machine."""
    move_time: float | None
    """Time limit for one call or card. Default: none."""
    online_builds: bool | None
    """Give network access to the builds of zips, --entries and --sandbox bots."""
    option: Sequence[str] | None
    """Set an option of the bot NAME. Repeatable."""
    out: str | PathLike[str] | None
    """Where to save the run: a new or empty folder. Default: a new one under runs/."""
    partner: Sequence[str] | None
    """The bot SPEC partners the entrant NAME, as South or West. Repeatable."""
    play_only: bool | None
    """Compare card play only: both rooms use the same auction."""
    same_deals: bool | None
    """Use the same deals in every round."""
    sandbox: bool | None
    """--sandbox confines bots more strictly. --no-sandbox runs them all with your permissions. Default: bots are
    confined."""
    seed: str | int | None
    """Random seed. The same seed gives the same deals. Default: 128 random bits."""
    skip_broken: bool | None
    """Continue without entrants that cannot be read, built or started."""
    start_time: float | None
    """How long a bot may take to start. Default: 60."""
    swiss: int | None
    """Play a Swiss tournament of ROUNDS rounds instead of a round-robin."""
    tables: int | None
    """The most deals that one room plays at the same time. Default: as many as its bots accept."""
    trust: Sequence[str] | None
    """Run this bot outside the sandbox, with your permissions. Repeatable."""


class TuneKeywords(TypedDict, total=False):
    budget: Mapping[str, float] | Sequence[str] | None
    """Stop when the bots' total usage reaches this, as in tokens=50000. Repeatable. Default: none."""
    cluster: str | None
    """Play on the Dask cluster whose scheduler has this address."""
    count: int | None
    """Total number of boards, for the search and the final test together. Default: 20,000."""
    deal_time: float | None
    """Total thinking time for one seat in one deal. Default: none."""
    hang_time: float | None
    """How long a bot may take to answer when there is no other time limit. Default: 120."""
    jobs: int | None
    """How many batches of deals to play in parallel. Default: chosen for this machine."""
    json: bool | None
    """Print only the result, as JSON."""
    max_faults: int | None
    """A bot that makes more than N faults forfeits the match. Default: 20."""
    memory: str | None
    """Memory limit for each seat of a confined bot, such as 4G. Default: 3G, more on a large machine."""
    move_time: float | None
    """Time limit for one call or card. Default: none."""
    online_builds: bool | None
    """Give network access to the builds of zips, --entries and --sandbox bots."""
    option: Sequence[str] | None
    """Set an option of the bot NAME. Repeatable."""
    out: str | PathLike[str] | None
    """Where to save the run: a new or empty folder. Default: a new one under runs/."""
    sandbox: bool | None
    """--sandbox confines bots more strictly. --no-sandbox runs them all with your permissions. Default: bots are
    confined."""
    seed: str | int | None
    """Random seed. The same seed gives the same deals. Default: 128 random bits."""
    start_time: float | None
    """How long a bot may take to start. Default: 60."""
    tables: int | None
    """The most deals that one room plays at the same time. Default: as many as its bots accept."""
    trust: Sequence[str] | None
    """Run this bot outside the sandbox, with your permissions. Repeatable."""
