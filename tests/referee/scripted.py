"""A room with no process and no real time: North's replies, and how long each took, come from a function."""

from types import SimpleNamespace
from typing import NamedTuple

from harness.bots.link import LinkError
from harness.common.errors import StartError
from harness.config.options import Settings
from harness.protocol import bot_pb2 as pb
from harness.referee.match import FaultCount, MatchDirector
from harness.referee.player import Player
from harness.referee.room import Room
from harness.referee.table import Table
from harness.rules import Format, Seat, Vulnerability
from harness.rules.dealing import Board, Dealing
from harness.runs.lines import OPEN, Pairing

DEALING = Dealing(Format.TEAMS, "scripted", 1)


def new_tables(count):
    """North deals at each, and its board and deal id are its unit."""
    boards = (Board(unit, Seat.NORTH, Vulnerability.NONE, DEALING.shuffle(unit, 1)) for unit in range(1, count + 1))
    return [Table(board, board.number, (0,) * 4, unit=board.number) for board in boards]


def response(*actions):
    return pb.PlayResponse(actions=pb.Actions(actions=actions)).SerializeToString()


def opening(units, seconds=0.0):
    """A reply that opens 1C at each table, where the referee would pass."""
    return response(*[pb.Action(call=pb.CALL_1C)] * len(units)), seconds


class Broken(NamedTuple):
    """A reply that is a broken stream."""

    kind: str
    detail: str
    seconds: float


class ScriptedConnection:
    """Stands for a connection and for its link."""

    def __init__(self, seat):
        self.seat, self.ready, self.link = seat, seat.ready, self
        self.failure, self.waited = None, 0.0
        self.launched = SimpleNamespace(program=SimpleNamespace(confinement=seat.confinement))
        self.entrant = SimpleNamespace(grants=seat.grants)

    async def ask(self, data, limit, tick):
        if self.failure:
            raise self.failure
        request, seat = pb.PlayRequest.FromString(data), self.seat
        seat.sent.append([each.view.deal_id for each in (*request.turns.turns, *request.updates.updates)])
        seat.limits.append(limit)
        reply = seat.bot(seat.sent[-1])
        self.waited = reply[-1]
        if isinstance(reply, Broken):
            raise LinkError(reply.kind, reply.detail)
        return reply[0]

    async def explain(self, error):
        return str(error)

    async def abort(self):
        pass


class Uncounted(MatchDirector):
    """Rules on faults as in a match, and scores nothing."""

    async def score(self, table):
        return 0

    def finished(self, tables):
        pass

    def table_after(self, ended, deal_id):
        return None


def run(coroutine):
    """Nothing here waits, so it needs no event loop."""
    try:
        while True:
            coroutine.send(None)
    except StopIteration:
        pass


class Scripted:
    """North at some tables. `sent` has the units of each request, and `limits` how long it would be waited for.

    A bot is a function that is given the units of a request, and gives the reply. A start takes `start_seconds`,
    once `now` is the player's clock.
    """

    confinement, grants, start_seconds, seconds_passed = "confined", {}, 0.0, 0.0

    def __init__(self, count=1, parallel=1, subscription=0, is_person=False, has_forfeited=False, **settings):
        self.tables, self.sent, self.limits, self.starts = new_tables(count), [], [], 0
        # Words in its place are why the bot does not start.
        self.ready = pb.Ready(max_tables=1024, parallel_turns=parallel, subscription=subscription)
        self.count = FaultCount(settings.get("max_faults"), (0, 0))
        settings = Settings(**settings)
        self.player = player = Player(Seat.NORTH, settings, self.start, is_person, has_forfeited)
        self.room = Room([(player, player), *[(None, None)] * 3], settings)
        self.room.begin(Uncounted(OPEN, Pairing(1, 1, ("a",) * 4), settings, DEALING, {}, self.count, None))
        self.room.tables = list(self.tables)
        run(player.sit_down())

    async def start(self, is_restart):
        self.starts += 1
        self.seconds_passed += self.start_seconds
        if isinstance(self.ready, str):
            raise StartError(self.ready)
        return ScriptedConnection(self)

    def now(self):
        return self.seconds_passed

    def die(self):
        """Breaks the stream between requests."""
        self.player.connection.failure = LinkError("crash", "exited")
        self.player.connection.waited = 0.0

    def ask(self, bot, tables=None):
        """The bot gets turns alone, whatever it has subscribed to."""
        self.bot, self.player.queue_update = bot, lambda *_: None
        run(self.room.step_at(self.tables if tables is None else tables))
        return self

    def tell(self, bot):
        self.bot = bot
        for table in self.tables:
            self.player.queue_update(table)
        run(self.room.step_at([]))
        return self

    @property
    def calls(self):
        return [str(table.auction) for table in self.tables]

    @property
    def faults(self):
        return [(table.unit, fault.kind, fault.action) for table in self.tables for fault in table.faults]

    @property
    def times(self):
        return [seconds for table in self.tables for seconds in table.times.actions[Seat.NORTH.index]]

    @property
    def sizes(self):
        return list(map(len, self.sent))
