"""A room: four seats, the deals in progress between them, and the one loop that asks bots.

Play goes in steps: each seat gets all the turns that wait for it, and the next step begins when all four have
answered. Quick bots at few tables are asked one seat a step, clockwise, which takes half as many messages. Either way,
what a request holds depends on the calls and cards made, and on nothing hidden.
"""

import asyncio
import time
from collections.abc import Sequence

from harness.common.tasks import all_of
from harness.common.text import cut
from harness.config.options import Settings
from harness.protocol import LONGEST_NOTE
from harness.referee import judge
from harness.referee.batching import count_that_fits
from harness.referee.clock import DEAL_TIME
from harness.referee.director import Director
from harness.referee.meter import UsageMeter
from harness.referee.player import Answers, Failure, Player
from harness.referee.table import Move, Table
from harness.rules import Seat
from harness.runs.lines import Fault
from harness.runs.usage import add_usage

_FEW_TABLES = 512
# Asking one seat a step saves messages (`scripts/bench controllers one-seat-a-step`), but slow bots should think side
# by side. Bots count as quick within these seconds: to begin with, for each request, and for each turn in it.
_QUICK_START, _QUICK_REQUEST, _QUICK_TURN = 0.5, 0.004, 0.0001

_OUT_OF_TIME = "The referee acted here without asking, because an earlier fault had used up the seat's time."

# A seat's player for calls and its player for cards, which are usually the same. Where one is None, the director must
# preset those actions.
SeatPlayers = tuple[Player | None, Player | None]


class Room:
    """Owns the tables in play, and is the only one to move them. Its director says which deals those are.

    `seats` go from North clockwise. A room lasts for a match, with a new director for each slice, so that its players
    and the ids of its deals carry on.
    """

    def __init__(self, seats: Sequence[SeatPlayers], settings: Settings, last_deal_id: int = 0) -> None:
        self.players = list(dict.fromkeys(player for pair in seats for player in pair if player))
        self.last_deal_id = last_deal_id
        # In the order of their units.
        self.tables: list[Table] = []
        # Set for each slice of a run that has a budget.
        self.meter: UsageMeter | None = None
        self._seats, self._settings = seats, settings
        self._director = Director()
        self._last_asked = Seat.WEST
        self._slack = 0.0 if settings.is_timed else _QUICK_START

    def begin(self, director: Director) -> None:
        """Drops any deals in progress, and takes the next ones from that director."""
        self._director, self.tables = director, []
        for player in self.players:
            player.updates.clear()

    @property
    def most_tables(self) -> int:
        return min(self._settings.tables or 1 << 32, *[player.max_tables for player in self.players])

    def open(self, table: Table) -> None:
        """Puts a new deal in play. Its id must follow `last_deal_id`."""
        self.tables.append(self._set_up(table))

    async def play(self) -> None:
        """Plays until the director has no more deals."""
        while tables := self._fill():
            await self._send_updates()
            if len(tables) == 1 and not tables[0].is_over:
                await self._ask_lone_table(tables[0])
                await self._end_step(tables)
            else:
                await self._step(tables)

    async def step(self) -> bool:
        """Plays one step, if there is anything left to play, and says whether there was."""
        if tables := self._fill():
            await self._send_updates()
            await self._step(tables)
        return bool(tables)

    async def step_at(self, tables: list[Table]) -> None:
        """Plays one step at those tables alone."""
        await self._send_updates()
        await self._ask(tables)
        await self._end_step(tables)

    async def abandon(self) -> None:
        """Ends the deals in progress without asking anyone, so that bots that keep state by deal hear of their ends."""
        for table in self.tables:
            while not table.is_over:
                table.make(table.default_choice)
                self._make_preset_moves(table)
        await self._end_step(self.tables)

    async def _send_updates(self) -> None:
        waiting = [player for player in self.players if player.updates]
        if self._settings.is_timed:
            for player in waiting:
                await self._tell(player)
        elif waiting:
            await all_of([self._tell(player) for player in waiting])

    # A deal's way in and out of the room.

    def _fill(self) -> list[Table]:
        """Opens as many deals as there is space for, and returns the tables for the next step."""
        director = self._director
        most = director.most_tables(self.most_tables)
        if (last_unit := director.last_unit) is not None:
            self.tables = [table for table in self.tables if table.unit <= last_unit]
        while len(self.tables) < most and (table := director.next_table(self.last_deal_id + 1)):
            self.open(table)
        return self.tables[: None if last_unit is None else most]

    def _set_up(self, table: Table) -> Table:
        self.last_deal_id = table.deal_id
        self._make_preset_moves(table)
        return table

    def _make_preset_moves(self, table: Table) -> None:
        """Tells the bots of the position, and moves on until one of them has to choose."""
        while not table.is_over:
            for player in self.players:
                player.queue_update(table)
            if (move := self._director.preset_move(table)) is None:
                return
            table.make(*move)

    async def _step(self, tables: list[Table]) -> None:
        if self._slack > 0 and len(tables) <= _FEW_TABLES:
            tables, began = self._next_seats_tables(tables), time.monotonic()
            await self._ask(tables)
            self._slack += _QUICK_REQUEST + _QUICK_TURN * len(tables) - (time.monotonic() - began)
        else:
            await self._ask(tables)
        await self._end_step(tables)

    def _next_seats_tables(self, tables: list[Table]) -> list[Table]:
        while True:
            seat = self._last_asked = self._last_asked.left
            if waiting := [table for table in tables if table.chooser is seat]:
                return waiting

    async def _end_step(self, tables: list[Table]) -> None:
        """Tells the bots what has happened at those tables, and hands the finished deals to the director."""
        director = self._director
        listeners = [player for player in self.players if player.hears_deal_ends]
        if listeners or director.is_scripted:
            for table in tables:
                self._make_preset_moves(table)
        ended = [table for table in tables if table.is_over]
        for table in ended:
            score_ns = await director.score(table)
            for player in listeners:
                player.queue_update(table, score_ns)
        if listeners:
            # Before the deals are finished, so that a fault on the last update has a deal to be charged to.
            await self._send_updates()
        for player in self.players:
            if player.start_error is not None and not player.is_dismissed:
                self._dismiss(player)
        if ended:
            director.finished(ended)
            self._replace(ended)
        elif not any(player.is_seated for player in self.players):
            await asyncio.sleep(0)  # With no bot to wait for, no other task would get to run.

    def _replace(self, ended: list[Table]) -> None:
        successors: dict[Table, Table | None] = {}
        for table in ended:
            successor = self._director.table_after(table, self.last_deal_id + 1)
            successors[table] = successor and self._set_up(successor)
        self.tables = [kept for table in self.tables if (kept := successors.get(table, table))]

    # Asking for actions.

    async def _ask(self, tables: list[Table]) -> None:
        """Moves each table on by one action. On a clock one bot thinks at a time, so that none slows another."""
        waiting: dict[Player | None, list[Table]] = {player: [] for pair in self._seats for player in pair}
        queues = [(waiting[bidder], waiting[card_player]) for bidder, card_player in self._seats]
        for table in tables:
            if not table.is_over:  # Preset moves may have ended it.
                queues[table.chooser.index][table.play is not None].append(table)
        asked = [player for player in self.players if waiting[player]]
        if self._settings.is_timed:
            for player in asked:
                await self._ask_in_batches(player, waiting[player])
        elif asked:
            await all_of([self._ask_in_batches(player, waiting[player]) for player in asked])

    async def _ask_lone_table(self, table: Table) -> None:
        """Goes from seat to seat while nothing needs doing in between, which spares most of the work of a step."""
        director, tables = self._director, [table]
        is_plain = not director.is_scripted and all(each.is_seated and not each.hears_actions for each in self.players)
        while True:
            player = self._seats[table.chooser.index][table.play is not None]
            assert player is not None
            await self._ask_together(player, tables)
            if not is_plain or table.is_over or table.faults or director.last_unit is not None:
                return

    async def _ask_in_batches(self, player: Player, tables: list[Table]) -> None:
        done = 0
        while done < len(tables):
            batch = tables[done : done + player.turn_batches.size]
            done += len(batch)
            await self._ask_together(player, batch)

    async def _ask_together(self, player: Player, tables: list[Table]) -> bool:
        """Asks for the turns in one request, if they fit. Returns whether it failed and these turns were charged."""
        if self._director.last_unit is not None or player.clock.is_timed:
            tables = self._act_where_excused(player, tables)
        if tables and not player.is_seated and await self._restart(player):
            tables = self._act_where_excused(player, tables)
        if not tables or not player.is_seated:
            for table in tables:
                self._act_for_seat(table)
            return False
        turns = player.encode_turns(tables)
        if (count := count_that_fits(turns)) < len(turns):
            await self._ask_together(player, tables[:count])
            return await self._ask_together(player, tables[count:])
        limit = player.clock.turn_limit(table.times for table in tables) if player.clock.is_timed else None
        if self.meter:
            await self.meter.begin_request()
        reply = await player.ask(turns, limit)
        if self.meter:
            self.meter.end_request(reply.actions if isinstance(reply, Answers) else ())
        if isinstance(reply, Answers):
            self._apply(player, tables, reply)
            return False
        self._director.request_failed(player, reply, tables if reply.was_sent else ())
        if reply.was_sent:
            return await self._recover(player, tables, reply)
        self._charge_outside_turn(player, reply.kind, reply.detail)
        return await self._ask_together(player, tables)

    def _act_where_excused(self, player: Player, tables: list[Table]) -> list[Table]:
        """Returns the tables at which the player is still to be asked."""
        asked, clock = [], player.clock
        for table in tables:
            if self._is_excused(player, table):
                self._act_for_seat(table)
            elif clock.has_lost_bank(table.times) or clock.is_out_of_time(table.times):
                # What used up the time has its own fault, and one failure is one fault.
                if table.times.carried:
                    clock.end_turn(table.times, 0)
                table.notes[table.action_number] = _OUT_OF_TIME
                self._act_for_seat(table)
            elif self._counts(table):
                asked.append(table)
        return asked

    async def _restart(self, player: Player) -> bool:
        """Starts a bot that has been stopped, on its clock if it can remember. Returns whether it is seated."""
        seconds, clock, seat = await player.restart(), player.clock, player.seat.index
        if player.is_seated and clock.is_timed and seconds:
            shown, others = [], []
            for table in (table for table in self.tables if not table.is_over):
                if table.times.is_turn_shown and table.chooser is player.seat:
                    shown.append(table.times)
                elif player.hears_actions or table.times.actions[seat]:
                    others.append(table.times)
            clock.charge_restart(shown, others, seconds)
        return player.is_seated

    def _apply(self, player: Player, tables: list[Table], answers: Answers) -> None:
        """Makes each action that is legal and in time, and acts for the seat at the other tables."""
        clock, seat, seconds = player.clock, player.seat.index, player.share(answers.seconds, len(tables))
        is_plain = not clock.is_timed and not self._director.is_scripted
        for table, action in zip(tables, answers.actions, strict=True):
            times = table.times
            if action.usage:
                add_usage(table.usage.setdefault(player.seat, {}), action.usage)
            # Most actions are legal cards with nothing attached, and this is the referee's innermost loop.
            if is_plain and not (times.carried or action.note or action.error) and table.play_code(action.card):
                times.actions[seat].append(seconds)
                continue
            if overrun := clock.end_turn(times, seconds):
                self._charge_turn(player, table, "timeout", overrun.detail, overrun.rule)
                continue
            if action.note:
                table.notes[table.action_number] = action.note
            verdict = judge.check(table, action)
            if isinstance(verdict, Fault):
                self._charge(table, verdict, is_breakdown=False)
                self._act_for_seat(table, verdict)
            else:
                self._make(table, verdict)

    def _make(self, table: Table, move: Move, fault: Fault | None = None) -> None:
        if self._director.is_scripted:
            move = self._director.review(table, move, fault)
        table.make(*move)

    def _act_for_seat(self, table: Table, fault: Fault | None = None) -> None:
        table.times.next_turn()
        self._make(table, Move(table.default_choice), fault)

    async def _recover(self, player: Player, tables: list[Table], failure: Failure) -> bool:
        """Moves on the tables of a request that failed. Returns whether the failure was charged to their turns."""
        clock, seconds = player.clock, player.share(failure.seconds, len(tables))
        # On a clock each turn of a late request is late, and a second chance would be more time.
        if len(tables) == 1 or failure.rule == "clock":
            for table in tables:
                overrun = clock.end_turn(table.times, seconds)
                if overrun and overrun.rule == DEAL_TIME:
                    self._charge_turn(player, table, "timeout", overrun.detail, DEAL_TIME)
                else:
                    self._charge_turn(player, table, failure.kind, failure.detail)
            return True
        for table in tables:
            clock.carry(table.times, seconds)
            table.times.is_turn_shown = clock.is_timed
        is_found = await self._ask_one_by_one(player, tables)
        # Where not all were asked again, the guilty turn may be in a unit that does not count.
        if is_found or player.start_error is not None or not all(self._matters(player, table) for table in tables):
            return False
        needed = sum(sum(table.times.actions[player.seat.index][-1:]) - seconds for table in tables)
        if failure.kind == "timeout" and len(tables) > player.parallel_turns and needed > failure.seconds / 2:
            # It was the referee that chose to send a slow bot more turns than it asked for. It does so no more.
            player.turn_batches.limit_to(len(tables) // 4)
        else:
            detail = f"{failure.detail} when sent {len(tables)} turns"
            if not any(_OUT_OF_TIME in table.notes.values() for table in tables):
                detail += ", though on none of them alone"
            self._charge_outside_turn(player, failure.kind, detail)
        return False

    async def _ask_one_by_one(self, player: Player, tables: list[Table]) -> bool:
        """Asks the turns of a failed request again, so that only a guilty one is charged. Returns whether one was."""
        is_found, remembers = False, player.clock.is_timed
        for place, table in enumerate(tables, 1):
            remembers &= player.is_seated or player.remembers_restart
            waited_before = player.waited
            is_found |= await self._ask_together(player, [table])
            # A bot that remembers the later turns can think about them meanwhile, so their clocks run too.
            for later in tables[place:] if remembers else ():
                player.clock.carry(later.times, player.waited - waited_before)
        return is_found

    # Sending updates.

    async def _tell(self, player: Player) -> None:
        """Sends the player all the updates that wait for it."""
        queue = player.updates
        while queue:
            batch = [queue.popleft() for _ in range(min(len(queue), player.update_batches.size))]
            batch = [(table, update) for table, update in batch if self._matters(player, table)]
            if not batch or not (player.is_seated or await self._restart(player)):
                continue
            count = count_that_fits([update for _, update in batch])
            reply = await player.tell([update for _, update in batch[:count]])
            if isinstance(reply, Failure):
                self._director.request_failed(player, reply, ())
                count = count if reply.was_sent else 0
            queue.extendleft(reversed(batch[count:]))
            if player.clock.is_timed:
                for table in {table for table, _ in batch[:count]}:
                    is_on_turn = not table.is_over and table.chooser is player.seat
                    player.clock.charge_update(table.times, reply.seconds, is_on_turn)
            if not isinstance(reply, Failure):
                if reply.error:
                    self._charge_outside_turn(player, "error", reply.error)
            elif reply.kind == "timeout" and count > player.parallel_turns:
                # It was the referee that chose to send so many.
                player.update_batches.limit_to(player.parallel_turns)
            else:
                self._charge_outside_turn(player, reply.kind, reply.detail)

    # Faults.

    def _charge_turn(self, player: Player, table: Table, kind: str, detail: str, rule: str | None = None) -> None:
        fault = Fault(seat=player.seat, kind=kind, action=table.action_number, rule=rule, detail=detail)
        self._charge(table, fault, is_breakdown=kind == "timeout" or not player.is_seated)
        self._act_for_seat(table, fault)

    def _charge_outside_turn(self, player: Player, kind: str, detail: str) -> None:
        """Charges a fault that belongs to no turn, to the earliest deal in progress."""
        fault = Fault(seat=player.seat, kind=kind, detail=detail)
        self._charge(self.tables[0], fault, is_breakdown=kind == "timeout" or not player.is_seated)

    def _dismiss(self, player: Player) -> None:
        """Records that the bot no longer starts. Nobody is asked in its seat from now on."""
        detail = cut(f"no longer starts. {player.start_error}", LONGEST_NOTE)
        fault = Fault(seat=player.seat, kind="crash", detail=detail, fatal=True)
        self._charge(self.tables[0], fault, is_breakdown=True)
        for each in filter(None, self._seats[player.seat.index]):
            each.dismiss()

    def _charge(self, table: Table, fault: Fault, is_breakdown: bool) -> None:
        table.faults.append(fault)
        self._director.charge(table, fault, is_breakdown)

    def _counts(self, table: Table) -> bool:
        last_unit = self._director.last_unit
        return last_unit is None or table.unit <= last_unit

    def _is_excused(self, player: Player, table: Table) -> bool:
        return self._director.last_unit is not None and self._director.excuses(table, player.seat)

    def _matters(self, player: Player, table: Table) -> bool:
        """Whether the player is still asked at that table, and told of it."""
        return self._counts(table) and not self._is_excused(player, table)
