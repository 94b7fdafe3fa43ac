import random

import pytest

from harness.bots.bluechip import lines
from harness.bots.bluechip.lines import Ready, SeatRequest
from harness.rules import Seat, Side
from harness.rules.calls import CALLS
from harness.rules.cards import DECK


def test_every_call_and_card_is_read_back_in_any_case():
    for write, choices in [(lines.calls, CALLS), (lines.plays, DECK)]:
        for choice in choices:
            line = write(Seat.WEST, choice)
            for spelt in (line, line.upper(), line.lower(), f" {line.replace(' ', '  ')}. More"):
                assert (lines.read(spelt).seat, lines.read(spelt).choice) == (Seat.WEST, choice)


@pytest.mark.parametrize(
    ("line", "heard"),
    [
        ('Connecting "WBridge5" as ANYPL using protocol version 18', SeatRequest("WBridge5", None, 18)),
        ('connecting  "a as East" as  SOUTH using protocol version 18 x', SeatRequest("a as East", Seat.SOUTH, 18)),
        ("WEST ready for  NORTH's bid", Ready("bid", Seat.NORTH)),
        ("West ready for dummy's card to trick 12", Ready("card", None, 12)),
        ("West ready for dummy", Ready("dummy")),
        ("West ready for dummy's cards", Ready("dummy")),
        ("West ready for cards.", Ready("cards")),
        ("Book North passes", None),
    ],
)
def test_requests(line, heard):
    assert lines.read(line) == heard


def test_timing_runs_into_hours():
    board, total = dict(zip(Side, (61, 0), strict=True)), dict(zip(Side, (3725, 0.2), strict=True))
    assert lines.timing(board, total) == (
        "Timing - N/S : this board  01:01,  total  1:02:05.  E/W : this board  00:00,  total  0:00:01."
    )


def test_any_line_can_be_read_and_any_text_written():
    chance = random.Random(1)
    words = ["North", "dummy", "bids", "plays", "ready for", "'s card", "Connecting", "as", "Alert.", "1", "10", "nt"]
    words += [" ", " ", " ", '"', "s", "\xa0", "\x85", "ſ", "²", "\t", "\n", "\x7f", "♥️", "version"]
    for _ in range(5000):
        text = "".join(chance.choices(words, k=chance.randrange(9)))
        lines.read(text)
        assert lines.plain(text).isascii() and lines.plain(text).isprintable()
        assert '"' not in lines.team_name(text) and lines.team_name(text)
