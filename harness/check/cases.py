"""The checker's cases. A case notes what it finds and goes on, unless a request fails as a whole."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from harness.check.bot_under_test import BotUnderTest, CaseAborted
from harness.check.context import CaseContext
from harness.check.disclosure import check_disclosure
from harness.check.findings import DoesNotApply, Finding
from harness.check.positions import Position, any_call, named_positions, random_board
from harness.common.text import plural
from harness.protocol import wire
from harness.referee.table import Table
from harness.rules import Auction, Call, Card, Format, Seat
from harness.runs.lines import Fault

# A field that no message has. Below 16, so that its tag is one byte.
_UNKNOWN_FIELD = wire.field(15, b"\x08\x01")
_MOST_TABLES = 4096
# Seconds. A slow bot is spared the rest of its tables, and a busy machine has time to end a process.
_TABLES_TIME = 5.0
_END_TIME = 5.0

Findings = list[Finding]


@dataclass(frozen=True, slots=True)
class Case:
    """One test of a bot. `run` adds to the findings, and may return a remark."""

    name: str
    about: str
    run: Callable[[CaseContext, Findings], Awaitable[str | None]]
    plays_cards: bool = False
    # It plays deals only from start to end, which is all that a Blue Chip client can do.
    whole_deals: bool = False
    # The process that it shares with other cases; None where it ends or replaces one.
    place: tuple[Seat, Format] | None = (Seat.SOUTH, Format.TEAMS)


async def _start(context: CaseContext, found: Findings) -> str:
    return f"ready in {(await context.bot_in_seat()).connection.seconds:.2f} s"


async def _position(position: Position, context: CaseContext, found: Findings) -> None:
    bot = await context.bot_in_seat(position.chooser, position.format)
    found += await bot.ask([bot.set_up(position)])


async def _batch(context: CaseContext, found: Findings) -> str:
    bot = await context.bot_in_seat()
    size = min(_several_tables(bot), 7)
    if context.settings.is_timed and (size := min(size, bot.player.parallel_turns)) == 1:
        raise DoesNotApply("with a time limit, it is sent only one turn in each request")
    bot.player.turn_batches.size = size
    found += await bot.ask([bot.set_up(_early_in_auction(context.seed, number)) for number in range(1, size + 1)])
    return f"{size} turns in one request"


async def _many_tables(context: CaseContext, found: Findings) -> str:
    bot = await context.bot_in_seat()
    claimed, until = _several_tables(bot), bot.player.waited + _TABLES_TIME
    tables: list[Table] = []
    while (left := min(claimed, _MOST_TABLES) - len(tables)) and bot.player.waited < until:
        numbers = range(len(tables) + 1, len(tables) + 1 + min(left, bot.player.turn_batches.size))
        batch = [bot.set_up(_early_in_auction(context.seed, number), goes_on=number <= 8) for number in numbers]
        found += await bot.ask(batch)
        tables += batch
    # Back to the oldest, which a bot with too little room will have forgotten.
    found += await bot.ask([table for table in tables[:8] if not table.is_over])
    # Quicker than seeing all those deals out, and no later case inherits them.
    await bot.connection.close()
    return f"{len(tables):,} of {claimed:,} tables" + (f", all that fit in {_TABLES_TIME:g} s" if left else "")


async def _unknown_request(context: CaseContext, found: Findings) -> None:
    bot = await context.bot_in_seat()
    try:
        response = await bot.ask_raw(_UNKNOWN_FIELD)
    except CaseAborted as aborted:
        what = f"{aborted.finding.what} on a kind of request that it does not know"
        raise CaseAborted(replace(aborted.finding, rule="empty-response", what=what)) from None
    if response:
        found.append(Finding("empty-response", f"answered an unknown request with {plural(len(response), 'byte')}"))
    await _position(_named("dealer-south"), context, found)


async def _unknown_field(context: CaseContext, found: Findings) -> None:
    bot = await context.bot_in_seat()
    bot.player.extra_field = _UNKNOWN_FIELD
    found += await bot.ask([bot.set_up(_named("dealer-south"))])
    bot.player.extra_field = b""


async def _fault_update(context: CaseContext, found: Findings) -> None:
    bot = await context.bot_in_seat()
    if not bot.player.hears_deal_ends:
        raise DoesNotApply("it subscribes to no updates")
    before, detail = _named("partners-bid"), "took 1.50 s on a clock of 1 s"
    fault = Fault(seat=bot.seat, kind="timeout", action=len(before.calls), detail=detail)
    position = replace(before, calls=(*before.calls, *map(Call.parse, ("Pass", "1S", "Pass", "2S"))))
    found += await bot.ask([bot.set_up(position, faults=[fault])])


async def _restart(context: CaseContext, found: Findings) -> None:
    position = _named("after-a-redouble" if context.settings.bidding_only else "declarer-follows-suit")
    bot = await context.restart_bot(position.chooser)
    bot.room.last_deal_id = 40
    table = bot.set_up(position)
    bot.player.updates.clear()
    failures = await _findings_of(bot.ask([table]))
    found += await _attribute_to_rule("restart", failures, context, position.chooser, range(1, 5))


async def _second_stream(context: CaseContext, found: Findings) -> None:
    await _position(_named("dealer-south"), context, found)
    first = await context.bot_in_seat()
    await first.clear_tables()
    if not await first.connection.link.close(_END_TIME):
        found.append(Finding("second-stream", f"had not ended its stream {_END_TIME:g} s after the referee closed it"))
    try:
        # In another seat, and with the deals numbered from 1 again.
        await context.open_stream(Seat.WEST, first.format, first.connection.launched)
    except CaseAborted as aborted:
        what = aborted.finding.what.replace("did not start", "did not serve a second stream", 1)
        raise CaseAborted(Finding("second-stream", what)) from None
    await _position(_named("after-a-redouble"), context, found)


async def _exit(context: CaseContext, found: Findings) -> None:
    bot = await context.bot_in_seat(Seat.WEST)
    if (launched := bot.connection.launched) is None:
        raise DoesNotApply("the referee does not start a bot at an address, or a class")
    # The stream stays open, as it does for a moment when the referee is killed.
    launched.process.close_input()
    if not await launched.process.wait(_END_TIME):
        found.append(Finding("exit", f"was still running {_END_TIME:g} s after its standard input closed"))
    await bot.connection.abort()


async def _same_answer(context: CaseContext, found: Findings) -> str:
    positions = [_early_in_auction(context.seed, number) for number in range(1, 9)]
    if not context.settings.bidding_only:
        positions += map(_named, ("declarer-leads", "lead-from-dummy", "void-in-dummy", "void-with-trumps"))

    async def answer(bot: BotUnderTest, position: Position) -> Call | Card | None:
        faults = await bot.ask([bot.set_up(position)])
        found.extend(faults)
        await bot.clear_tables()
        return None if faults else bot.latest_choice

    bot = await context.bot_in_seat()
    answers = [await answer(bot, position) for position in positions]
    # A new process has new hash seeds, and the opposite order shows up a generator that runs on from turn to turn.
    bot = await context.restart_bot()
    for position, first in reversed(list(zip(positions, answers, strict=True))):
        second = await answer(bot, position)
        if first and second and first is not second:
            found.append(
                Finding("same-answer", f"chose {first.symbol}, and {second.symbol} when asked again", position)
            )
    return f"{len(positions)} turns"


async def _clock(context: CaseContext, found: Findings) -> str:
    if context.settings.move_time is None:
        raise DoesNotApply("there is no --move-time")
    # A new process, because the first answer is often the slowest.
    bot = await context.restart_bot()
    for number in range(1, 5):
        await _play_out(context, bot, [number], found)
    return f"slowest answer {bot.player.slowest:.3f} s of {context.settings.move_time:g} s"


async def _deals(seat: Seat, context: CaseContext, found: Findings) -> str:
    bot = await context.bot_in_seat(seat)
    for number in range(1, context.deals + 1):
        await _play_out(context, bot, [seat.index * context.deals + number], found)
    return plural(context.deals, "deal")


async def _interleaved(context: CaseContext, found: Findings) -> str:
    bot = await context.bot_in_seat()
    numbers = range(1, 1 + min(_several_tables(bot), 4))

    async def side_by_side() -> Findings:
        failures: Findings = []
        await _play_out(context, bot, numbers, failures)
        return failures

    found += await _attribute_to_rule("mixed-deals", await _findings_of(side_by_side()), context, bot.seat, numbers)
    return plural(len(numbers), "deal")


async def _findings_of(asking: Awaitable[Findings]) -> Findings:
    try:
        return await asking
    except CaseAborted as aborted:
        return [aborted.finding]


async def _attribute_to_rule(
    rule: str, failures: Findings, context: CaseContext, seat: Seat, numbers: Sequence[int]
) -> Findings:
    """The failures as breaches of that rule, if the bot has none when it plays whole deals one at a time."""
    if not failures or failures[0].rule in ("one-action-a-turn", "clock"):
        return failures
    alone: Findings = []
    try:
        bot = await context.restart_bot(seat)
        for number in numbers:
            await _play_out(context, bot, [number], alone)
    except CaseAborted:
        return failures
    return failures if alone else [replace(finding, rule=rule) for finding in failures]


async def _play_out(context: CaseContext, bot: BotUnderTest, numbers: Sequence[int], found: Findings) -> None:
    """Plays those random boards side by side, with random legal actions from the other seats."""
    for number in numbers:
        bot.set_up(Position(random_board(context.seed, number)), goes_on=True)
    await bot.play_out(found)


def _early_in_auction(seed: str, number: int) -> Position:
    """South's first turn on a random board."""
    board = random_board(seed, number)
    auction, random = Auction(board.dealer), Random(f"{seed}/{number}")
    while auction.turn is not Seat.SOUTH:
        auction.add(any_call(auction, random))
    return Position(board, auction.calls)


def _named(name: str) -> Position:
    return named_positions()[name][1]


def _several_tables(bot: BotUnderTest) -> int:
    """The number of tables that the bot accepts. The case does not apply if that is one."""
    if bot.player.max_tables == 1:
        raise DoesNotApply("it accepts only one table at a time")
    return bot.player.max_tables


def in_running_order(cases: Sequence[Case]) -> list[Case]:
    """The cases in the order in which they run: those that share a process together, and those that end one last."""
    places = [*(case.place for case in cases if case.place), None]
    return sorted(cases, key=lambda case: places.index(case.place))


def all_cases() -> list[Case]:
    """Every case, in the order of a report."""
    return [
        Case("start", "Listens in time, and answers Hello with Ready", _start, whole_deals=True),
        *(
            Case(
                name,
                about,
                partial(_position, position),
                position.play is not None,
                place=(position.chooser, position.format),
            )
            for name, (about, position) in named_positions().items()
        ),
        Case("batch", "One action for each turn of a request", _batch),
        Case("unknown-request", "A kind of request from a later version of the protocol", _unknown_request),
        Case("unknown-field", "A turn with a field from a later version of the protocol", _unknown_field),
        Case("fault-update", "An update says that the referee has acted in its place", _fault_update),
        *(
            Case(
                f"deals-{seat.name.lower()}",
                f"Random deals as {seat}",
                partial(_deals, seat),
                whole_deals=True,
                place=(seat, Format.TEAMS),
            )
            for seat in Seat
        ),
        Case("interleaved-deals", "Several random deals at the same time", _interleaved),
        Case("many-tables", "As many deals in progress as its Ready claims", _many_tables),
        Case("clock", "A new process plays whole deals within --move-time", _clock, whole_deals=True, place=None),
        Case("restart", "A new process joins a deal in the middle, as after a crash", _restart, place=None),
        Case("same-answer", "The same turns get the same answers from a new process", _same_answer, place=None),
        Case("second-stream", "Its stream is closed, and another is opened", _second_stream, place=None),
        Case("exit", "Exits when its standard input closes", _exit, place=None),
        Case("disclosure", "Its explanations of its calls match its hands", check_disclosure, place=None),
    ]
