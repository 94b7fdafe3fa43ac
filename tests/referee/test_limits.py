import contextlib
import socket

import pytest

from harness import api
from harness.bots.ports import reserve_port
from harness.protocol import LARGEST_REQUEST
from harness.referee import view
from harness.referee.batching import count_that_fits
from harness.referee.match import FaultCount
from tests.bots.classes import seats
from tests.support import log_lines, write_bot


def test_a_request_is_split_by_bytes():
    items = [b"x" * 40_000] * 100
    count = count_that_fits(items)
    assert len(view.request(2, items[:count])) <= LARGEST_REQUEST < len(view.request(2, items[: count + 1]))


def test_no_two_bots_get_one_port():
    with contextlib.ExitStack() as stack:
        # Without a reservation, this many draws usually hold a pair.
        ports = [stack.enter_context(reserve_port()).getsockname()[1] for _ in range(200)]
        assert len(set(ports)) == 200
        socket.create_server(("127.0.0.1", ports[-1])).close()


def test_the_last_unit_that_can_count_follows_unit_order():
    faults = FaultCount(3, (1, 0))
    seen = []
    for team, unit in ((0, 9), (0, 7), (1, 2), (0, 8), (0, 3), (0, 20)):
        faults.add(team, unit)
        seen.append(faults.last_unit)
    assert seen == [None, None, None, 9, 8, 8]


@pytest.mark.slow
def test_long_explanations_at_many_tables_are_sent_in_requests_that_fit(tmp_path):
    bot = write_bot(
        tmp_path / "talker.py",
        """
        class Talker(Bot):
            parallel_turns = 1024
            max_tables = 2048

            def act(self, turns):
                size = str(sum(turn._turn.ByteSize() for turn in turns))
                bids = [[call for call in turn.legal_calls if call.is_bid] or turn.legal_cards for turn in turns]
                return [Action(each[0] if each else Call.PASS, "x" * 200, size) for each in bids]
        """,
    )
    deals = log_lines(api.play(**seats(bot), count=1200, jobs=1, out=tmp_path / "run"), "deal")
    assert len(deals) == 1200 and not any(deal["faults"] for deal in deals)
    largest = max(int(note["text"]) for deal in deals for note in deal["notes"])
    assert 0.99 * LARGEST_REQUEST < largest < LARGEST_REQUEST
