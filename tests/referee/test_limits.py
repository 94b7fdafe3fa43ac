from harness.protocol import LARGEST_REQUEST
from harness.referee import view
from harness.referee.fault_count import FaultCount
from harness.referee.player import fitting
from tests.support import event, log_lines, write_bot


def test_a_request_is_split_by_bytes():
    items = [b"x" * 40_000] * 100
    count = fitting(items)
    assert len(view.request(2, items[:count])) <= LARGEST_REQUEST < len(view.request(2, items[: count + 1]))


def test_the_last_unit_that_can_count_follows_unit_order():
    faults = FaultCount(3, (1, 0))
    seen = []
    for team, unit in ((0, 9), (0, 7), (1, 2), (0, 8), (0, 3), (0, 20)):
        faults.add(team, unit)
        seen.append(faults.last_unit)
    assert seen == [None, None, None, 9, 8, 8]


def test_long_explained_auctions_at_many_tables_fault_nobody(tmp_path):
    # 160 explanations of 200 bytes at 150 tables are more than a gRPC server takes in one message.
    bot = write_bot(
        tmp_path / "talker.py",
        """
        class Talker(Bot):
            parallel_turns = 1024

            def call(self, turn):
                calls = turn._turn.legal_calls
                waits = set(turn._view.auction[-2:]) != {1} or len(calls) == 1
                return Action(Call.PASS if waits else turn.legal_calls[1], "x" * 200)

            def play(self, turn):
                return turn.legal_cards[0]
        """,
    )
    seats = [f"--{seat}={bot}" for seat in ("north", "east", "south", "west")]
    event(tmp_path / "run", "play", *seats, "--count", 300)
    deals = log_lines(tmp_path / "run", "deal")
    assert len(deals) == 300 and all(len(deal["auction"]) == 318 and not deal["faults"] for deal in deals)
