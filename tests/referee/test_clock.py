"""A seat's clock, alone."""

import pytest

from harness.config.options import Settings
from harness.referee.clock import DEAL_TIME, Clock, DealTimes
from harness.rules import Seat
from harness.runs.lines import BySeat, Thinking


def clock(seat=Seat.NORTH, **settings):
    return Clock(seat, Settings(**settings))


def test_without_limits_no_turn_is_late_and_each_is_recorded():
    east, deal = clock(Seat.EAST), DealTimes()
    assert [east.end_turn(deal, seconds) for seconds in (0.25, 1000)] == [None, None]
    assert deal.thinking() == BySeat(Thinking(), Thinking(2, 1000.25, 1000), Thinking(), Thinking())


@pytest.mark.parametrize(("seconds", "is_late"), [(0.54, False), (0.56, True)])
def test_carried_time_counts_toward_one_turn_only(seconds, is_late):
    north, deal = clock(move_time=1), DealTimes()
    north.carry(deal, 0.5)
    assert (north.end_turn(deal, seconds) is not None) == is_late
    assert north.end_turn(deal, 1) is None
    assert deal.actions[0] == [0.5 + seconds, 1]


def test_each_seat_has_its_own_bank_and_loses_it_by_overrunning_it():
    north, south, deal = clock(deal_time=2), clock(Seat.SOUTH, deal_time=2), DealTimes()
    assert north.end_turn(deal, 1.5) is None
    assert (north.bank_left(deal), south.bank_left(deal), north.has_lost_bank(deal)) == (0.5, 2, False)
    assert north.end_turn(deal, 0.75).rule == DEAL_TIME
    assert (north.bank_left(deal), north.has_lost_bank(deal), south.has_lost_bank(deal)) == (0, True, False)


@pytest.mark.parametrize(("move_time", "limit"), [(None, 1.5), (1, 1), (3, 1.5)])
def test_a_request_may_take_what_the_fullest_bank_and_the_move_time_allow(move_time, limit):
    north, deals = clock(deal_time=2, move_time=move_time), [DealTimes(), DealTimes()]
    north.end_turn(deals[0], 1.75)
    north.carry(deals[1], 0.5)
    assert north.turn_limit(deals) == limit


@pytest.mark.parametrize(("is_on_turn", "carried"), [(True, 0.5), (False, 0)])
def test_the_bank_pays_once_for_an_update_and_only_the_turn_that_follows_has_its_overrun(is_on_turn, carried):
    north, deal = clock(deal_time=4, move_time=1), DealTimes()
    north.charge_update(deal, 1.5, is_on_turn)
    assert (north.bank_left(deal), deal.carried) == (2.5, carried)


def test_a_person_is_not_charged_for_watching():
    clock, deal = Clock(Seat.SOUTH, Settings(move_time=3, deal_time=10), is_person=True), DealTimes()
    clock.charge_update(deal, 60, is_on_turn=True)
    assert clock.bank_left(deal) == 10 and not clock.is_out_of_time(deal)
