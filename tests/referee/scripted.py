"""A seat with no process and no real time: its replies, and how long each took, come from a function."""

from harness.config.options import Settings
from harness.protocol import bot_pb2 as pb
from harness.referee.ledger import FaultCount, SideLedger
from harness.referee.seat import START, Player
from harness.referee.table import Table
from harness.rules import Format, Seat, Vulnerability
from harness.rules.dealing import Board, Dealing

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


class Scripted:
    """North at some tables. `sent` has the units of each request, and `limits` how long it would be waited for."""

    def __init__(self, count=1, parallel=1, subscription=0, is_person=False, has_forfeited=False, **settings):
        self.tables, self.sent, self.limits, self.starts = new_tables(count), [], [], 0
        # Words in its place are why the bot does not start.
        self.ready = pb.Ready(max_tables=1024, parallel_turns=parallel, subscription=subscription)
        self.player = Player(Seat.NORTH, Settings(**settings), is_person, has_forfeited)
        self.count = FaultCount(settings.get("max_faults"), (0, 0))
        self.player.ledger = SideLedger(self.count, 0, lambda: self.tables[0])
        self.run(self.player.sit_down(), None)

    def run(self, steps, bot):
        """`bot` is given the units of a request, and gives the reply."""
        reply = None
        while True:
            try:
                step = steps.send(reply)
            except StopIteration:
                return self
            if step == START:
                self.starts, reply = self.starts + 1, self.ready
                continue
            request = pb.PlayRequest.FromString(step.data)
            self.sent.append([each.view.deal_id for each in (*request.turns.turns, *request.updates.updates)])
            self.limits.append(step.limit)
            reply = bot(self.sent[-1])

    def ask(self, bot):
        return self.run(self.player.ask(self.tables), bot)

    def tell(self, bot):
        for table in self.tables:
            self.player.announce(table)
        return self.run(self.player.send_updates(), bot)

    @property
    def calls(self):
        return [str(table.auction) for table in self.tables]

    @property
    def faults(self):
        return [(table.unit, fault.kind, fault.action) for table in self.tables for fault in table.faults]

    @property
    def times(self):
        return [seconds for table in self.tables for seconds in table.times[Seat.NORTH.index]]

    @property
    def sizes(self):
        return list(map(len, self.sent))
