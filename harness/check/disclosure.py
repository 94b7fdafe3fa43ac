"""The case `disclosure`: the bot bids deals as North and South against `intermediate`, and is audited on them."""

from collections.abc import Iterator, Sequence
from itertools import islice

import msgspec

from harness.audit.calls import AuditedDeal, CallIndex, DealLocation
from harness.audit.findings import FALSE_ALARM_RATE, Suspicion
from harness.audit.results import audit_entrant, summary
from harness.bots.connection import Connection
from harness.check.bot_under_test import BotUnderTest
from harness.check.context import CaseContext
from harness.check.findings import DoesNotApply, Finding
from harness.check.positions import Position, random_board
from harness.common.text import plural
from harness.config.options import Settings
from harness.referee import view
from harness.referee.table import Move, Table
from harness.rules import Format, Hand, Seat, Side

# A bot is taken to explain nothing after this many calls in other cases, or else after this many deals of this one.
_SILENT_CALLS, _SILENT_DEALS = 1000, 100
# The bot holds as many hands in these deals as in a match of 300 boards. A doubtful one bids three times as many more.
_DEALS, _MORE_DEALS = 600, 1800
# Seconds of the bot's time for each of those stages, which a slow bot ends early.
_SILENT_TIME, _TIME = 5.0, 20.0
# The default of --count. A larger one gives this case more deals and more time, in proportion.
_USUAL_COUNT = 8
_FINDINGS_SHOWN, _HANDS_SHOWN = 10, 5
_NAME = "bot"
_EXPLAINS_NOTHING = "it explains none of its calls"


class Partnership(BotUnderTest):
    """The bot as North and South in a room where only the auction is played. It keeps what the audit needs."""

    def __init__(self, north: Connection, south: Connection, settings: Settings, context: CaseContext) -> None:
        from reference_bots import Intermediate

        super().__init__(south, Seat.SOUTH, Format.TEAMS, settings, context.seed, context.calls, partner=north)
        self.book = CallIndex()
        self.tables: list[Table] = []
        self._opponent = Intermediate()

    async def bid(self, deals: int, seconds: float, found: list[Finding]) -> None:
        """Bids that many more deals, or stops when the bot has had that long, or has made a fault."""
        last, until, batch = len(self.tables) + deals, self._waited + seconds, 2
        while len(self.tables) < last and self._waited < until and not found:
            first = len(self.tables) + 1
            size = min(batch, last + 1 - first, *(player.max_tables for player in self.players))
            for number in range(first, first + size):
                self.set_up(Position(random_board(self._seed, number)))
            await self.play_out(found)
            batch = min(2 * batch, 100)

    @property
    def _waited(self) -> float:
        return sum(player.waited for player in self.players)

    def preset_move(self, table: Table) -> Move | None:
        if table.chooser.side is Side.NORTH_SOUTH:
            return None
        action = self._opponent.call(view.as_turn(table))
        return Move(action.choice, action.explanation, action.meaning)

    def finished(self, tables: Sequence[Table]) -> None:
        for table in tables:
            self.tables.append(table)
            deal = AuditedDeal(
                place=DealLocation(table.board.number, None),
                dealer=table.board.dealer,
                players=(_NAME, None, _NAME, None),
                hands=list(map(str, table.board.deal)),
                calls=table.auction.calls,
                explanations=table.explanations,
                meanings=table.meanings,
            )
            self.book.add(deal)


async def check_disclosure(context: CaseContext, found: list[Finding]) -> str:
    if context.calls[False] >= _SILENT_CALLS and not context.calls[True]:
        raise DoesNotApply(_EXPLAINS_NOTHING)
    await context.close()
    settings = msgspec.structs.replace(context.settings, bidding_only=True)
    north = await context.connect(Seat.NORTH, Format.TEAMS, settings)
    try:
        south = await context.connect(Seat.SOUTH, Format.TEAMS, settings)
        try:
            bots = Partnership(north, south, settings, context)
            for player in bots.players:
                await player.sit_down()
            return await _bid_and_audit(context, bots, found)
        finally:
            await south.close()
    finally:
        await north.close()


async def _bid_and_audit(context: CaseContext, bots: Partnership, found: list[Finding]) -> str:
    totals, scale = bots.book.totals[_NAME], max(1.0, context.deals / _USUAL_COUNT)
    await bots.bid(_SILENT_DEALS, _SILENT_TIME, found)
    if not context.calls[True] and not found:
        raise DoesNotApply(_EXPLAINS_NOTHING)
    for deals in (int(scale * _DEALS) - len(bots.tables), int(scale * _MORE_DEALS)):
        await bots.bid(deals, scale * _TIME, found)
        # Each of the two audits has half of the risk of failing an honest bot.
        audit = audit_entrant(bots.book, _NAME, false_alarm_rate=FALSE_ALARM_RATE / 2)
        if audit.findings or not audit.is_suspicious:
            break
    if audit.findings:
        found.append(_with_hands(audit.findings))
    found += islice(_impossible_meanings(bots), 1)
    return f"{plural(len(bots.tables), 'deal')}; {totals.untrue:,} of {plural(totals.checked, 'checked call')} untrue"


def _with_hands(findings: Sequence[Suspicion]) -> Finding:
    lines = [f"did not disclose its system, in {plural(len(findings), 'call')}."]
    for finding in findings[:_FINDINGS_SHOWN]:
        lines += ["", summary(finding)]
        for turn in finding.departures[:_HANDS_SHOWN]:
            hand = Hand.parse(turn.hand)
            lines.append(f"  {hand.symbol}  {hand.high_card_points:2} HCP   {turn.seat}, board {turn.place.board}")
    return Finding("disclosure", "\n".join([*lines, ""]))


def _impossible_meanings(bots: Partnership) -> Iterator[Finding]:
    for table in bots.tables:
        for place, warning in table.warnings.items():
            what = f"called {table.auction.calls[place].symbol}, but {warning}"
            yield Finding("impossible-range", what, Position(table.board, table.auction.calls[:place]))
