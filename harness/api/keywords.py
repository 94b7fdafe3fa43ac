"""The keywords of the API's calls. Generated from harness/config/options.py by scripts/generate-options."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Literal, TypedDict


class CheckKeywords(TypedDict, total=False):
    bidding_only: bool | None
    """No card play: score each contract double dummy."""
    case: Sequence[str] | None
    """Run only this case; repeatable, and * is a wildcard."""
    count: int | None
    """Random deals from each seat. Default: 8."""
    deal_time: float | None
    """A seat's bank of time for one deal. Default: none."""
    entries: str | PathLike[str] | None
    """Each folder, .py or .zip in it is an entrant."""
    force: bool | None
    """Replace an existing file with other content."""
    hang_time: float | None
    """How long a bot may take to answer with no clock. Default: 120."""
    jobs: int | None
    """Bots checked at once. Default: one for each core."""
    json: bool | None
    """Print the result alone, as JSON."""
    junit: str | PathLike[str] | None
    """Also write the result as JUnit XML."""
    memory: str | None
    """The cap on a confined seat's memory, as in 4G. Default: 3G, more on a large machine."""
    move_time: float | None
    """The clock for one action. Default: none."""
    online_builds: bool | None
    """Let the builds of zips and entries, and all under --sandbox, download."""
    option: Sequence[str] | None
    """A setting for the bot NAME; repeatable."""
    out: str | PathLike[str] | None
    """Where several bots' reports go. Default: a new folder under checks/."""
    sandbox: bool | None
    """Confine bots more strictly, or trust them all. Default: bots are confined."""
    seed: str | int | None
    """Fixes the random deals and the views' seeds. Default: 1."""
    start_time: float | None
    """How long a bot may take to start. Default: 60."""
    trust: Sequence[str] | None
    """That bot runs unconfined, with your rights; repeatable."""


class CompareKeywords(TypedDict, total=False):
    budget: Mapping[str, float] | Sequence[str] | None
    """Stop once the bots have reported this much usage; repeatable. Default: none."""
    cluster: str | None
    """Play on a Dask cluster: its scheduler's address."""
    count: int | None
    """Boards to bid. Default: 2,000; 100,000 with --sprt; all of --deals."""
    deal_time: float | None
    """A seat's bank of time for one deal. Default: none."""
    deals: str | PathLike[str] | None
    """Play the deals of a file. Default: dealt from the seed."""
    gate: bool | None
    """Exit with 1 unless NEW is significantly better and has no faults."""
    hang_time: float | None
    """How long a bot may take to answer with no clock. Default: 120."""
    jobs: int | None
    """Slices played at once. Default: fits the machine."""
    json: bool | None
    """Print the result alone, as JSON."""
    max_faults: int | None
    """More faults than this forfeit a match. Default: 20."""
    memory: str | None
    """The cap on a confined seat's memory, as in 4G. Default: 3G, more on a large machine."""
    move_time: float | None
    """The clock for one action. Default: none."""
    online_builds: bool | None
    """Let the builds of zips and entries, and all under --sandbox, download."""
    option: Sequence[str] | None
    """A setting for the bot NAME; repeatable."""
    out: str | PathLike[str] | None
    """The run's folder, new or empty. Default: a new one under runs/."""
    sandbox: bool | None
    """Confine bots more strictly, or trust them all. Default: bots are confined."""
    seed: str | int | None
    """Fixes the deals. Default: 128 random bits."""
    sprt: tuple[float, float] | str | None
    """Stop once NEW's gain in IMPs a board is significantly above LOW or below HIGH."""
    start_time: float | None
    """How long a bot may take to start. Default: 60."""
    tables: int | None
    """Most deals in progress in a room. Default: what its bots accept."""
    trust: Sequence[str] | None
    """That bot runs unconfined, with your rights; repeatable."""


class DealKeywords(TypedDict, total=False):
    count: int | None
    """Deals to write. Default: 32."""
    force: bool | None
    """Replace an existing file with other content."""
    seed: str | int | None
    """Fixes the deals. Default: 128 random bits."""


class MatchKeywords(TypedDict, total=False):
    bidding_only: bool | None
    """No card play: score each contract double dummy."""
    budget: Mapping[str, float] | Sequence[str] | None
    """Stop once the bots have reported this much usage; repeatable. Default: none."""
    cards: Sequence[str] | None
    """NAME bids, and SPEC plays its cards; repeatable."""
    cluster: str | None
    """Play on a Dask cluster: its scheduler's address."""
    count: int | None
    """Units in each match. Default: 32, or 4 rubbers; 1 for play; all of --deals."""
    deal_time: float | None
    """A seat's bank of time for one deal. Default: none."""
    deals: str | PathLike[str] | None
    """Play the deals of a file. Default: dealt from the seed."""
    format: Literal["teams", "single", "rubber"] | None
    """How deals are scored. Default: teams; single for play."""
    gate: bool | None
    """Exit with 1 unless HOME is significantly better, with no fault and no forfeit."""
    hang_time: float | None
    """How long a bot may take to answer with no clock. Default: 120."""
    jobs: int | None
    """Slices played at once. Default: fits the machine."""
    json: bool | None
    """Print the result alone, as JSON."""
    max_faults: int | None
    """More faults than this forfeit a match. Default: 20."""
    memory: str | None
    """The cap on a confined seat's memory, as in 4G. Default: 3G, more on a large machine."""
    move_time: float | None
    """The clock for one action. Default: none."""
    online_builds: bool | None
    """Let the builds of zips and entries, and all under --sandbox, download."""
    option: Sequence[str] | None
    """A setting for the bot NAME; repeatable."""
    out: str | PathLike[str] | None
    """The run's folder, new or empty. Default: a new one under runs/."""
    partner: Sequence[str] | None
    """SPEC sits South and West on NAME's side; repeatable."""
    play_only: bool | None
    """No bidding: both rooms start at the lead, after one auction."""
    same_deals: bool | None
    """Every round plays the same deals."""
    sandbox: bool | None
    """Confine bots more strictly, or trust them all. Default: bots are confined."""
    seed: str | int | None
    """Fixes the deals. Default: 128 random bits."""
    skip_broken: bool | None
    """Go on without entrants that cannot be read, built or started."""
    sprt: tuple[float, float] | str | None
    """Stop once HOME's margin a unit is significantly above LOW or below HIGH."""
    start_time: float | None
    """How long a bot may take to start. Default: 60."""
    tables: int | None
    """Most deals in progress in a room. Default: what its bots accept."""
    trust: Sequence[str] | None
    """That bot runs unconfined, with your rights; repeatable."""


class PlayKeywords(TypedDict, total=False):
    bidding_only: bool | None
    """No card play: score each contract double dummy."""
    budget: Mapping[str, float] | Sequence[str] | None
    """Stop once the bots have reported this much usage; repeatable. Default: none."""
    cluster: str | None
    """Play on a Dask cluster: its scheduler's address."""
    count: int | None
    """Units in each match. Default: 32, or 4 rubbers; 1 for play; all of --deals."""
    deal_time: float | None
    """A seat's bank of time for one deal. Default: none."""
    deals: str | PathLike[str] | None
    """Play the deals of a file. Default: dealt from the seed."""
    declare: bool | None
    """A person plays the contracts that a bot opposite wins."""
    format: Literal["teams", "single", "rubber"] | None
    """How deals are scored. Default: teams; single for play."""
    hang_time: float | None
    """How long a bot may take to answer with no clock. Default: 120."""
    host: str | None
    """Where the table for people listens. Default: 127.0.0.1."""
    jobs: int | None
    """Slices played at once. Default: fits the machine."""
    json: bool | None
    """Print the result alone, as JSON."""
    max_faults: int | None
    """More faults than this forfeit a match. Default: 20."""
    memory: str | None
    """The cap on a confined seat's memory, as in 4G. Default: 3G, more on a large machine."""
    move_time: float | None
    """The clock for one action. Default: none."""
    no_browser: bool | None
    """Print a person's link without opening it."""
    online_builds: bool | None
    """Let the builds of zips and entries, and all under --sandbox, download."""
    option: Sequence[str] | None
    """A setting for the bot NAME; repeatable."""
    out: str | PathLike[str] | None
    """The run's folder, new or empty. Default: a new one under runs/."""
    port: int | None
    """Its port. Default: a free one."""
    robots: Literal["random", "beginner", "intermediate", "expert", "master"] | None
    """The house robots in the empty seats. Default: intermediate."""
    sandbox: bool | None
    """Confine bots more strictly, or trust them all. Default: bots are confined."""
    seed: str | int | None
    """Fixes the deals. Default: 128 random bits."""
    skip_broken: bool | None
    """Go on without entrants that cannot be read, built or started."""
    start_time: float | None
    """How long a bot may take to start. Default: 60."""
    tables: int | None
    """Most deals in progress in a room. Default: what its bots accept."""
    trust: Sequence[str] | None
    """That bot runs unconfined, with your rights; repeatable."""


class ReplayKeywords(TypedDict, total=False):
    action: int | None
    """Only this call or card of --board, from 0."""
    bidding_only: bool | None
    """Only the calls of a file."""
    board: int | None
    """Only this board, and show each position."""
    gate: bool | None
    """Exit with 1 if any choice differs, or the bot makes a fault."""
    hang_time: float | None
    """How long a bot may take to answer with no clock. Default: 120."""
    json: bool | None
    """Print the result alone, as JSON."""
    last: bool | None
    """Only the last action of each record of a file."""
    match: int | None
    """Only this match."""
    memory: str | None
    """The cap on a confined seat's memory, as in 4G. Default: 3G, more on a large machine."""
    online_builds: bool | None
    """Let the builds of zips and entries, and all under --sandbox, download."""
    option: Sequence[str] | None
    """A setting for the bot NAME; repeatable."""
    pdb: bool | None
    """Stop inside a Python bot: at an exception, or at a decision."""
    room: Literal["open", "closed"] | None
    """Only this room."""
    sandbox: bool | None
    """Confine bots more strictly, or trust them all. Default: bots are confined."""
    start_time: float | None
    """How long a bot may take to start. Default: 60."""
    trust: Sequence[str] | None
    """That bot runs unconfined, with your rights; repeatable."""


class ResumeKeywords(TypedDict, total=False):
    budget: Mapping[str, float] | Sequence[str] | None
    """Stop once the bots have reported this much usage; repeatable. Default: none."""
    cluster: str | None
    """Play on a Dask cluster: its scheduler's address."""
    host: str | None
    """Where the table for people listens. Default: 127.0.0.1."""
    jobs: int | None
    """Slices played at once. Default: fits the machine."""
    json: bool | None
    """Print the result alone, as JSON."""
    no_browser: bool | None
    """Print a person's link without opening it."""
    port: int | None
    """Its port. Default: a free one."""
    skip_broken: bool | None
    """Go on without entrants that cannot be read, built or started."""
    tables: int | None
    """Most deals in progress in a room. Default: what its bots accept."""


class TournamentKeywords(TypedDict, total=False):
    bidding_only: bool | None
    """No card play: score each contract double dummy."""
    budget: Mapping[str, float] | Sequence[str] | None
    """Stop once the bots have reported this much usage; repeatable. Default: none."""
    cards: Sequence[str] | None
    """NAME bids, and SPEC plays its cards; repeatable."""
    cluster: str | None
    """Play on a Dask cluster: its scheduler's address."""
    count: int | None
    """Units in each match. Default: 32, or 4 rubbers; 1 for play; all of --deals."""
    cycles: int | None
    """How often each pair meets; home and away alternate. Default: 1."""
    deal_time: float | None
    """A seat's bank of time for one deal. Default: none."""
    deals: str | PathLike[str] | None
    """Play the deals of a file. Default: dealt from the seed."""
    entries: str | PathLike[str] | None
    """Each folder, .py or .zip in it is an entrant."""
    format: Literal["teams", "single", "rubber"] | None
    """How deals are scored. Default: teams; single for play."""
    gauntlet: Sequence[str] | None
    """Play only this entrant's matches; repeatable."""
    hang_time: float | None
    """How long a bot may take to answer with no clock. Default: 120."""
    jobs: int | None
    """Slices played at once. Default: fits the machine."""
    json: bool | None
    """Print the result alone, as JSON."""
    knockout: int | None
    """Then the best N, a power of two, play a knockout."""
    max_faults: int | None
    """More faults than this forfeit a match. Default: 20."""
    memory: str | None
    """The cap on a confined seat's memory, as in 4G. Default: 3G, more on a large machine."""
    move_time: float | None
    """The clock for one action. Default: none."""
    online_builds: bool | None
    """Let the builds of zips and entries, and all under --sandbox, download."""
    option: Sequence[str] | None
    """A setting for the bot NAME; repeatable."""
    out: str | PathLike[str] | None
    """The run's folder, new or empty. Default: a new one under runs/."""
    partner: Sequence[str] | None
    """SPEC sits South and West on NAME's side; repeatable."""
    play_only: bool | None
    """No bidding: both rooms start at the lead, after one auction."""
    same_deals: bool | None
    """Every round plays the same deals."""
    sandbox: bool | None
    """Confine bots more strictly, or trust them all. Default: bots are confined."""
    seed: str | int | None
    """Fixes the deals. Default: 128 random bits."""
    skip_broken: bool | None
    """Go on without entrants that cannot be read, built or started."""
    start_time: float | None
    """How long a bot may take to start. Default: 60."""
    swiss: int | None
    """Play a Swiss, and not a round-robin."""
    tables: int | None
    """Most deals in progress in a room. Default: what its bots accept."""
    trust: Sequence[str] | None
    """That bot runs unconfined, with your rights; repeatable."""


class TuneKeywords(TypedDict, total=False):
    budget: Mapping[str, float] | Sequence[str] | None
    """Stop once the bots have reported this much usage; repeatable. Default: none."""
    cluster: str | None
    """Play on a Dask cluster: its scheduler's address."""
    count: int | None
    """Boards in all, for the search and the test of its best setting. Default: 20,000."""
    deal_time: float | None
    """A seat's bank of time for one deal. Default: none."""
    hang_time: float | None
    """How long a bot may take to answer with no clock. Default: 120."""
    jobs: int | None
    """Slices played at once. Default: fits the machine."""
    json: bool | None
    """Print the result alone, as JSON."""
    max_faults: int | None
    """More faults than this forfeit a match. Default: 20."""
    memory: str | None
    """The cap on a confined seat's memory, as in 4G. Default: 3G, more on a large machine."""
    move_time: float | None
    """The clock for one action. Default: none."""
    online_builds: bool | None
    """Let the builds of zips and entries, and all under --sandbox, download."""
    option: Sequence[str] | None
    """A setting for the bot NAME; repeatable."""
    out: str | PathLike[str] | None
    """The run's folder, new or empty. Default: a new one under runs/."""
    sandbox: bool | None
    """Confine bots more strictly, or trust them all. Default: bots are confined."""
    seed: str | int | None
    """Fixes the deals. Default: 128 random bits."""
    start_time: float | None
    """How long a bot may take to start. Default: 60."""
    tables: int | None
    """Most deals in progress in a room. Default: what its bots accept."""
    trust: Sequence[str] | None
    """That bot runs unconfined, with your rights; repeatable."""
