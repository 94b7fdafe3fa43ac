"""One seat through a match: its clock, its requests' sizes, its faults, its restarts. A state machine with no I/O.

Each piece of work is a generator. It yields what it needs, a `Request` or `START`, and is sent what came of that.
"""

import math
from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from harness.common.text import cut
from harness.config.options import Settings
from harness.protocol import LARGEST_REQUEST, LONGEST_NOTE
from harness.protocol import bot_pb2 as pb
from harness.referee import judge, view
from harness.referee.table import Table
from harness.rules import Seat
from harness.runs.lines import Fault

T = TypeVar("T")
TURNS, UPDATES = pb.PlayRequest.TURNS_FIELD_NUMBER, pb.PlayRequest.UPDATES_FIELD_NUMBER
# Seconds that an answer may be late, for the journey there and back.
CLOCK_MARGIN = 0.05
# A late bot that answers within this many more seconds, or one more clock, is spared a restart.
_LATE_GRACE = 1.0
_MOST_ITEMS = 1024
DEAL_TIME, _SPENT = "deal-time", -math.inf


class Request(NamedTuple):
    """Its reply is the response and the seconds that it took, or `Broken`. `tick` is how finely it is timed."""

    data: bytes
    limit: float | None
    tick: float


# Its reply is the bot's Ready, or the words for why it did not start.
START = "start"
Steps = Generator[Request | str, Any, T]


class Broken(NamedTuple):
    """The stream is gone, and the bot with it. `seconds` is None if that was before the request."""

    kind: str
    detail: str
    seconds: float | None


@dataclass(frozen=True, slots=True)
class Failure:
    """A request that failed as a whole. `rule` is the protocol's, and `detail` completes "The bot ..."."""

    kind: str
    rule: str
    detail: str
    seconds: float = 0.0


class Ledger:
    """Where a seat's faults go, and who says which tables still matter."""

    @property
    def is_closing(self) -> bool:
        """Whether `counts` and `excuses` need asking."""
        return False

    def counts(self, table: Table) -> bool:
        return True

    def excuses(self, table: Table) -> bool:
        """Whether the referee now acts at that table without asking."""
        return False

    def failed(self, failure: Failure, tables: Sequence[Table]) -> None:
        """Hears of a failure before anything is made of it. The tables are those whose turns the request held."""

    def charge(self, table: Table | None, fault: Fault, is_breakdown: bool) -> None:
        """The table is None for a fault outside any turn. A breakdown has cost a wait or a restart."""
        raise NotImplementedError


class Player:
    """The referee's side of one bot in one seat. `absence` is why it no longer starts; it is then not asked again."""

    ledger: Ledger

    def __init__(self, seat: Seat, settings: Settings, is_person: bool = False, has_forfeited: bool = False) -> None:
        self.seat = seat
        self.is_seated = False
        self.absence: str | None = None
        self.max_tables = _MOST_ITEMS if has_forfeited else 1
        self.parallel_turns = 1
        self.hears_deal_ends = self.hears_actions = False
        self.updates: deque[tuple[Table, bytes]] = deque()
        # How many turns, and how many updates, the next request may hold.
        self.batch_size = dict.fromkeys((TURNS, UPDATES), _MOST_ITEMS)
        self._ceiling = dict(self.batch_size)
        self._is_gone, self._absence_charged = has_forfeited, False
        clock = self._clock = settings.move_time
        # People have no restart to be spared, and their table waits off the clock while they watch the others.
        self._update_clock = None if is_person else clock
        self._deal_time, self._has_bank = settings.deal_time, settings.deal_time is not None
        self._hang_time = None if is_person else settings.hang_time
        self._grace = CLOCK_MARGIN if is_person else max(clock or 0, _LATE_GRACE)

    def sit_down(self) -> Steps[bool]:
        """Starts the bot, unless it is running or known not to start. Gives whether it is seated."""
        if not self.is_seated and not self._is_gone:
            ready = yield START
            if isinstance(ready, str):
                self._is_gone, self.absence = True, cut(f"no longer starts. {ready}", LONGEST_NOTE)
            else:
                self.greeted(ready)
        return self.is_seated

    def greeted(self, ready: pb.Ready) -> None:
        self.is_seated = True
        self.max_tables = max(1, ready.max_tables)
        self.parallel_turns = min(max(1, ready.parallel_turns), _MOST_ITEMS)
        self.hears_actions = ready.subscription == pb.SUBSCRIPTION_EVERY_ACTION
        self.hears_deal_ends = self.hears_actions or ready.subscription == pb.SUBSCRIPTION_DEAL_END
        self.batch_size = dict.fromkeys(self.batch_size, self.parallel_turns)

    def announce(self, table: Table, score_ns: int | None = None) -> None:
        """Queues news of the table's latest action, or of its start, if the bot subscribes to that."""
        if self.hears_deal_ends:
            fault = view.latest_fault(table, self.seat)
            if self.hears_actions or fault or score_ns is not None:
                self.updates.append((table, view.update(table, self.seat, score_ns, fault)))

    def ask(self, tables: list[Table]) -> Steps[None]:
        """Moves each table on by one action, unless it can no longer count."""
        done = 0
        while done < len(tables):
            batch = tables[done : done + self.batch_size[TURNS]]
            done += len(batch)
            yield from self.ask_together(batch)

    def ask_together(self, tables: list[Table], encode: Callable[[Table], bytes] | None = None) -> Steps[bool]:
        """As `ask`, in one request if they fit. Gives whether that failed, and was charged to these very turns."""
        ledger, seat = self.ledger, self.seat.index
        if ledger.is_closing or self._has_bank:
            excused = {
                table for table in tables if ledger.excuses(table) or (table.banks and table.banks[seat] == _SPENT)
            }
            for table in excused:
                table.act_for_seat()
            tables = [table for table in tables if table not in excused and ledger.counts(table)]
        if not tables or not (self.is_seated or (yield from self.sit_down())):
            for table in tables:
                table.act_for_seat()
            return False
        turns = list(map(encode or (view.timed_turn if self._has_bank else view.turn), tables))
        if (count := fitting(turns)) < len(turns):
            yield from self.ask_together(tables[:count])
            return (yield from self.ask_together(tables[count:]))

        clock = self._clock
        if self._has_bank:
            # The request is late only when the fullest bank is spent.
            clock = min(
                clock or math.inf, max(0, *(table.banks[seat] - table.spent for table in tables if table.banks))
            )
        judged = self._judge(TURNS, count, clock, (yield self._request(TURNS, turns, clock)), judge.read_actions)
        if judged is None:
            return (yield from self.ask_together(tables))
        if isinstance(judged, Failure):
            return (yield from self._recover(tables, judged))
        actions, seconds = judged
        apply, share = judge.apply, self._share(seconds, count)
        allowed = None if self._clock is None else self._clock + CLOCK_MARGIN
        is_timed = clock is not None
        for table, action in zip(tables, actions, strict=True):
            if not (is_timed or table.spent or action.note or action.error) and table.play_code(action.card):
                table.times[seat].append(share)  # Most actions are such, and this is the referee's inmost loop.
                continue
            waited, table.spent = share + table.spent, 0.0
            table.times[seat].append(waited)
            if table.banks and self._spends(table, waited):
                self._charge_bank(table)
            elif allowed is not None and waited > allowed:
                self._fault(table, "timeout", f"took {waited:.2f} s in all on a clock of {self._clock:g} s")
            elif fault := apply(table, action):
                ledger.charge(table, fault, False)
                table.act_for_seat()
        return False

    def send_updates(self) -> Steps[None]:
        ledger = self.ledger
        while self.updates:
            batch = [self.updates.popleft() for _ in range(min(len(self.updates), self.batch_size[UPDATES]))]
            batch = [(table, update) for table, update in batch if ledger.counts(table) and not ledger.excuses(table)]
            if not batch or not (yield from self.sit_down()):
                continue
            count = fitting([update for _, update in batch])
            reply = yield self._request(UPDATES, [update for _, update in batch[:count]], self._update_clock)
            judged = self._judge(
                UPDATES, count, self._update_clock, reply, lambda data, _: judge.read_acknowledgement(data)
            )
            self.updates.extendleft(reversed(batch[0 if judged is None else count :]))
            if self._has_bank and judged:
                # Or a bot could do its thinking as it hears of the action before its turn.
                for table in {table for table, _ in batch[:count]}:
                    self._spends(table, judged.seconds if isinstance(judged, Failure) else judged[1])
            if isinstance(judged, Failure):
                self._update_failed(judged, [table for table, _ in batch[:count]])
            elif judged and judged[0]:
                self._fault(None, "error", judged[0])

    def charge_absence(self) -> bool:
        """Records, once, that the bot no longer starts, and says whether it did."""
        if self.absence is None or self._absence_charged:
            return False
        self._absence_charged = True
        self.ledger.charge(None, Fault(seat=self.seat, kind="crash", detail=self.absence, fatal=True), True)
        return True

    def dismiss(self) -> None:
        """It is asked no more."""
        self.is_seated, self._is_gone = False, True

    def broke(self, broken: Broken, clock: float | None = None) -> Failure:
        self.is_seated = False
        rule, detail = {"timeout": "hang", "malformed": "one-response"}.get(broken.kind, broken.kind), broken.detail
        if broken.kind == "timeout" and clock is not None:
            rule, detail = "clock", f"did not answer on a clock of {clock:g} s"
        return Failure(broken.kind, rule, detail, broken.seconds or 0)

    def _request(self, kind: int, items: list[bytes], clock: float | None) -> Request:
        if clock is None:
            return Request(view.request(kind, items), self._hang_time, 0.1)
        return Request(view.request(kind, items), clock + self._grace, 0.02)

    def _judge(
        self,
        kind: int,
        count: int,
        clock: float | None,
        reply: tuple[bytes, float] | Broken,
        read: Callable[[bytes, int], T],
    ) -> tuple[T, float] | Failure | None:
        """None where the stream had broken before the request, which is then charged, and is to be sent again."""
        if isinstance(reply, Broken):
            failure = self.broke(reply, clock)
            if reply.seconds is not None:
                return failure
            self.ledger.failed(failure, ())
            self._fault(None, failure.kind, failure.detail)
            return None
        response, seconds = reply
        if clock is not None:
            if seconds > clock + CLOCK_MARGIN:
                return Failure("timeout", "clock", f"took {seconds:.2f} s on a clock of {clock:g} s", seconds)
        elif self._has_bank:
            pass  # Requests never grow where a bot is timed.
        elif seconds > 1.5:
            self.batch_size[kind] = max(self.parallel_turns, int(count / seconds))
        elif seconds < 0.5 and count == self.batch_size[kind]:
            # In steps, not by the time taken, so that a quick bot's stream is the same from run to run.
            self.batch_size[kind] = min(2 * count, self._ceiling[kind])
        try:
            return read(response, count), seconds
        except judge.Malformed as wrong:
            return Failure("malformed", "one-action-a-turn" if kind == TURNS else "empty-response", str(wrong), seconds)

    def _recover(self, tables: list[Table], failure: Failure) -> Steps[bool]:
        ledger, share = self.ledger, self._share(failure.seconds, len(tables))
        is_bank = self._has_bank and failure.rule == "clock" and failure.seconds <= (self._clock or math.inf)
        ledger.failed(replace(failure, rule=DEAL_TIME) if is_bank else failure, tables)
        for table in tables:
            table.spent += share
        # On a clock each turn of a late request is late, and a second chance would be more time.
        if len(tables) == 1 or failure.rule == "clock":
            for table in tables:
                table.times[self.seat.index].append(table.spent)
                if table.banks and self._spends(table, table.spent):
                    self._charge_bank(table)
                else:
                    self._fault(table, failure.kind, failure.detail)
            return True
        # One by one, so that only the guilty turn is charged.
        is_found = False
        for table in tables:
            is_found |= yield from self.ask_together([table])
        # Where not all were asked again, the guilty turn may be in a unit that does not count.
        if is_found or self.absence or not all(ledger.counts(table) and not ledger.excuses(table) for table in tables):
            return False
        needed = sum(sum(table.times[self.seat.index][-1:]) - share for table in tables)
        if failure.kind == "timeout" and len(tables) > self.parallel_turns and needed > failure.seconds / 2:
            # It was the referee that chose to send a slow bot more turns than it asked for. It does so no more.
            self._ceiling[TURNS] = max(len(tables) // 4, self.parallel_turns)
        else:
            self._fault(
                None, failure.kind, f"{failure.detail} when sent {len(tables)} turns, though on none of them alone"
            )
        return False

    def _update_failed(self, failure: Failure, tables: list[Table]) -> None:
        self.ledger.failed(failure, ())
        if self._clock is not None:
            for table in set(tables):
                if not table.is_over and table.chooser is self.seat:
                    table.spent += (overrun := max(0, failure.seconds - self._clock))
                    if table.banks:  # Which has paid for the update, and will pay for all of the turn.
                        table.banks[self.seat.index] += overrun
        if failure.kind == "timeout" and len(tables) > self.parallel_turns:
            self._ceiling[UPDATES] = self.batch_size[UPDATES] = self.parallel_turns
        else:
            self._fault(None, failure.kind, failure.detail)

    def _spends(self, table: Table, seconds: float) -> bool:
        """Takes the time from the seat's bank, and says whether that is now overdrawn."""
        assert table.banks is not None
        table.banks[self.seat.index] -= seconds
        return table.banks[self.seat.index] < -CLOCK_MARGIN

    def _charge_bank(self, table: Table) -> None:
        assert table.banks is not None
        detail = f"spent its {self._deal_time:g} s for the deal, so the referee acts for it to the deal's end"
        self._fault(table, "timeout", detail, DEAL_TIME)
        table.banks[self.seat.index] = _SPENT

    def _share(self, seconds: float, count: int) -> float:
        """One turn's part of a request's time. Turns that are worked on side by side each have the whole."""
        return seconds * min(self.parallel_turns, count) / count

    def _fault(self, table: Table | None, kind: str, detail: str, rule: str | None = None) -> None:
        fault = Fault(
            seat=self.seat, kind=kind, action=table.action_number if table else None, rule=rule, detail=detail
        )
        self.ledger.charge(table, fault, kind == "timeout" or not self.is_seated)
        if table is not None:
            table.act_for_seat()


def fitting(items: list[bytes]) -> int:
    """How many of the items go into one request."""
    room = LARGEST_REQUEST - 16
    if sum(map(len, items)) <= room:
        return len(items)
    return next(count for count, item in enumerate(items) if (room := room - len(item)) < 0)
