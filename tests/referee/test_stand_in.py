"""A seat that plays its partner's contract."""

from harness.protocol import bot_pb2 as pb
from harness.referee import view
from harness.referee.table import Table
from harness.rules import Call, Deal, Seat, Vulnerability
from harness.rules.dealing import Board
from harness.sdk import View

DEAL = Deal.parse("N:AQ32.KJ4.KQ5.J32 K54.Q532.J43.K54 876.876.T876.AQ6 JT9.AT9.A92.T987")


def notrump_by(dealer, stand_ins):
    table = Table(Board(1, dealer, Vulnerability.NONE, DEAL), 1, (1, 2, 3, 4), stand_ins=stand_ins)
    for call in ("1NT", "Pass", "Pass", "Pass"):
        table.call(Call.parse(call))
    return table


def test_it_has_declarers_turns_and_from_the_lead_on_declarers_views():
    table, plain = notrump_by(Seat.NORTH, (Seat.SOUTH,)), notrump_by(Seat.NORTH, ())
    assert View(pb.View.FromString(view.view(table, Seat.SOUTH))).hand == DEAL.south
    while not table.is_over:
        assert table.chooser is (Seat.SOUTH if plain.chooser is Seat.NORTH else plain.chooser)
        assert view.turn(table) == view.turn(plain)
        table.make(table.default_choice)
        plain.make(plain.default_choice)
        for seat in Seat:
            assert view.view(table, seat) == view.view(plain, Seat.NORTH if seat is Seat.SOUTH else seat)


def test_nothing_changes_when_it_defends_or_declares():
    for dealer in (Seat.EAST, Seat.SOUTH, Seat.WEST):
        table, plain = notrump_by(dealer, (Seat.SOUTH,)), notrump_by(dealer, ())
        while not table.is_over:
            assert table.chooser is plain.chooser
            assert all(view.view(table, seat) == view.view(plain, seat) for seat in Seat)
            table.make(table.default_choice)
            plain.make(plain.default_choice)
