"""A bot's options: their order, and the warning about one that it never reads."""

import copy
import json
import pickle

import pytest

from harness import api
from harness.sdk.options import WatchedOptions
from reference_bots import Random
from tests.support import cli, write_bot


@pytest.mark.parametrize(
    ("use", "unread"),
    [
        (lambda options: options["a"], {"b"}),
        (lambda options: options.get("b", "0"), {"a"}),
        (lambda options: options.get("c"), {"a", "b"}),
        (lambda options: "a" in options, {"b"}),
        (lambda options: options.pop("a"), {"b"}),
        (lambda options: {"c": "3"} | options, set()),
        (lambda options: dict(**options), set()),
        (lambda options: options.copy(), set()),
        (json.dumps, set()),
        (len, {"a", "b"}),
    ],
)
def test_every_way_of_reading_an_option_counts(use, unread):
    options = WatchedOptions({"b": "2", "a": "1"})
    assert use(options) == use({"a": "1", "b": "2"})
    assert options.unread == unread


def test_options_can_be_copied_and_pickled():
    options = WatchedOptions({"a": "1"})
    assert copy.deepcopy(options) == pickle.loads(pickle.dumps(options)) == {"a": "1"}


def test_options_come_in_order_of_key(tmp_path):
    seen = set()

    class Lister(Random):
        def start(self):
            seen.add("".join(self.seating.options))

    options = {"Lister": dict.fromkeys("hgfedcba", "1")}
    api.match(Lister, Random, count=1, options=options, out=tmp_path / "run", progress=False)
    assert seen == {"abcdefgh"}


@pytest.mark.slow
def test_only_an_option_that_no_seat_ever_reads_is_warned_of(tmp_path):
    source = """
        class Reader(Bot):
            def start(self):
                self.seating.options.get("early")

            def call(self, turn):
                if turn.board == 2 and turn.seat is Seat.NORTH:
                    self.seating.options.get("late")
                self.seating.options.get("depth")
                return Call.PASS
        """
    options = [f"--option=a.{key}=1" for key in ("early", "late", "dpeth")]
    bot = write_bot(tmp_path / "a.py", source)
    done = cli("match", bot, f"b={bot}", "--count", 2, *options, "--out", tmp_path / "run")
    assert [line for line in done.stderr.splitlines() if "never read" in line] == [
        "Warning: a never read its option 'dpeth', so it had no effect. Is it misspelt?"
    ]
